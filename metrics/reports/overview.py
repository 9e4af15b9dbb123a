"""The headline figures, and their trend."""

from datetime import date
from typing import Any

from django.utils import timezone

from metrics.analysis import flow, groups
from metrics.analysis.periods import Period, trend
from metrics.analysis.savings import Savings, results
from metrics.analysis.scope import ReportScope, straight_through
from metrics.analysis.selection import OutcomeSelection
from metrics.outcomes.rows import ARRIVALS
from scoring.measures.blocks import Block
from scoring.measures.document import FINAL, MACHINE


def build(scope: ReportScope) -> Block:
    documents, filters, savings = scope.documents, scope.filters, Savings(scope)
    unit, steps = trend(scope, documents)
    # A document of another day can still be in a day's backlog.
    undated = filters.between(None, None)
    history = scope.reader.read(undated) if filters.first_day or filters.last_day else documents
    arrived = [history[group].days(ARRIVALS) for group in (groups.handled, groups.waiting)]
    left = history[groups.handled].days()

    def waiting_after(day: date) -> int:
        came = sum(count for days in arrived for each, count in days.items() if each <= day)
        return came - sum(count for each, count in left.items() if each <= day)

    return {
        **scope.heading(),
        "documents": len(documents),
        **scope.headline(),
        "estimate": flow.estimate(documents, filters.convention, filters.evaluation),
        "review": _review(scope),
        "roi": savings.block(),
        "backlog": _backlog(undated.outcomes(), len(history[groups.waiting])),
        "trend_unit": unit,
        "trend": [
            _step(scope, savings, period, own)
            | {"backlog": {"documents": waiting_after(period.last)}}
            for period, own in steps.items()
        ],
        **scope.caveats(),
    }


def _review(scope: ReportScope) -> Block | None:
    """What people put in between the machine's values and the delivered ones."""
    if not (reviewed := scope.documents[groups.reviewed]):
        return None
    timed = reviewed.amounts("review_seconds")
    return {
        "documents": len(reviewed),
        "timed": timed.documents,
        "mean_seconds": timed.total({"amount": 1}) / timed.documents if timed.documents else None,
    }


def _backlog(outcomes: Any, count: int) -> Block:
    arrivals = (
        outcomes.filter(groups.waiting.q).order_by("arrived").values_list("arrived", flat=True)
    )
    now = timezone.now()
    oldest, median = (
        (now - arrivals[at]).total_seconds() if count else None for at in (0, count // 2)
    )
    return {"documents": count, "oldest_seconds": oldest, "median_seconds": median}


def _step(
    scope: ReportScope, savings: Savings, period: Period, documents: OutcomeSelection
) -> Block:
    checked, finished = scope.figures(documents[groups.checked]), len(documents[groups.finished])
    return {
        **period.as_json(),
        "finished": finished,
        "efficiency": _brief(scope.figures(documents[groups.reviewed]).efficiency()),
        "machine": _brief(scope.figures(documents[groups.scored]).accuracy()),
        "paired": {
            "machine": _brief(checked.accuracy(MACHINE)),
            "machine_plus_human": _brief(checked.accuracy(FINAL)),
        },
        "straight_through": straight_through(documents),
        **results(savings.effort_of(documents) if documents[groups.real_work] else None),
    }


def _brief(block: Any) -> Block | None:
    """For accuracy, the value is F1."""
    return block and {
        "value": block.get("value", block.get("f1")),
        "interval": block["interval"] if "interval" in block else block["intervals"]["f1"],
        "documents": block["documents"],
        "truth": block["truth"],
    }
