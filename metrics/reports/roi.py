"""The whole sum, and how the saving has built up."""

from metrics.analysis import groups
from metrics.analysis.periods import trend
from metrics.analysis.savings import Savings, results
from metrics.analysis.scope import ReportScope
from scoring.measures.blocks import Block


def build(scope: ReportScope) -> Block:
    savings = Savings(scope)
    unit, steps = trend(scope, scope.documents[groups.real_work])
    return {
        **savings.block(),
        **scope.heading(),
        "trend_unit": unit,
        "trend": [
            {
                **period.as_json(),
                "documents": len(own[groups.delivered]),
                **results(savings.effort_of(own)),
            }
            for period, own in steps.items()
        ],
    }
