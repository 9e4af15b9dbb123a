"""The headline figures, each with its trend."""

from typing import Any

from django.utils import timezone

from metrics.analysis import figures, flow, groups
from metrics.analysis.backlog import Backlog
from metrics.analysis.periods import Period, by_period, divide
from metrics.analysis.savings import Savings, results
from metrics.analysis.selection import Selection
from metrics.analysis.study import Study
from metrics.filters import start_of
from metrics.reports.summary import caveats
from scoring.measures.blocks import Block

COLUMNS = ()
WITH_HISTORY = True


def build(study: Study) -> dict[str, Any]:
    documents, filters = study.documents, study.filters
    savings, queue = Savings(study), Backlog(study.history)
    now = timezone.now().timestamp()
    unit, periods = _periods(study, queue, now)
    return {
        **study.heading(),
        "documents": len(documents),
        **figures.headline(documents, filters),
        "auto_approved": flow.auto_approved(study),
        "estimate": flow.estimate(study),
        "roi": savings.block(),
        "backlog": queue.at(now),
        "trend_unit": unit,
        "trend": [
            _step(study, savings, period, own) | {"backlog": queue.at(min(period.until, now))}
            for period, own in by_period(documents, periods)
        ],
        **caveats(study),
    }


def _periods(study: Study, queue: Backlog, now: float) -> tuple[str | None, list[Period]]:
    at, last_day = study.documents["at"], study.filters.last_day
    if not len(at):
        return None, []
    last = at.max().item()
    if queue.at(now)["documents"]:
        last = max(last, min(now, start_of(last_day).timestamp()) if last_day else now)
    return divide(at.min().item(), last, len(at))


def _step(study: Study, savings: Savings, period: Period, documents: Selection) -> Block:
    pair = figures.paired(documents, study.filters) or {}
    finished = len(groups.finished(documents))
    return {
        **period.as_json(),
        "finished": finished,
        "efficiency": _brief(figures.efficiency(documents, weighted=False)),
        "machine": _brief(figures.accuracy(groups.scored(documents), "machine", study.filters)),
        "paired": {side: _brief(pair.get(side)) for side in ("machine", "machine_plus_human")},
        "straight_through": figures.share(documents, groups.straight, groups.finished),
        **results(savings.effort_of(documents) if finished else None),
    }


def _brief(block: Block | None) -> Block | None:
    """For accuracy, the value is F1."""
    return block and {
        "value": block.get("value", block.get("f1")),
        "interval": block["interval"] if "interval" in block else block["intervals"]["f1"],
        "documents": block["documents"],
        "truth": block["truth"],
    }
