"""The whole sum, and how the saving has built up."""

from typing import Any

from metrics.analysis import groups
from metrics.analysis.periods import by_period, divide
from metrics.analysis.savings import Savings, results
from metrics.analysis.study import Study

COLUMNS = ()


def build(study: Study) -> dict[str, Any]:
    savings, documents = Savings(study), study.documents
    work = documents.where(groups.finished.test(documents) | groups.opened.test(documents))
    at = work["at"]
    unit, periods = divide(at.min(), at.max(), len(at)) if len(at) else (None, [])
    return {
        **savings.block(),
        **study.heading(),
        "trend_unit": unit,
        "trend": [
            {
                **period.as_json(),
                "documents": len(groups.delivered(own)),
                **results(savings.effort_of(own)),
            }
            for period, own in by_period(work, periods)
        ],
    }
