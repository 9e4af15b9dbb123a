"""Efficiency against the number of documents reviewed."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from metrics.analysis import groups
from metrics.analysis.scope import ReportScope
from scoring.measures.blocks import Block, efficiency_block
from scoring.measures.document import OBSERVED
from scoring.measures.intervals import Moments
from scoring.measures.learning import has_dropped, step_size
from scoring.measures.summary import REVIEWERS
from scoring.measures.totals import OutcomeTotals

# With more reviews than this, the curve's steps are made of whole days.
MOST_READ_SINGLY = 20_000
# The recent reviews are set against up to this many times as many before them.
_BASELINE = 4
_FEWEST_RECENT = 10
_QUICK_WARNING = 100
_LONGEST_RECENT = 1_000


class _Run(NamedTuple):
    """Reviews in a row, of one type and model: a single one, or those of a day."""

    type_id: int
    version: int | None
    documents: int
    points: Any


def build(scope: ReportScope) -> Block:
    reviewed = scope.documents[groups.reviewed]
    runs, size = _in_review_order(scope, len(reviewed)), step_size(len(reviewed))
    firsts: dict[tuple[int, int | None], int] = {}
    steps: list[list[_Run]] = []
    done = 0
    for run in runs:
        firsts.setdefault((run.type_id, run.version), done + 1)
        # A last step of only a few documents would swing about, so it joins the one before.
        if not steps or (done // size >= len(steps) and len(reviewed) - done >= size / 2):
            steps.append([])
        steps[-1].append(run)
        done += run.documents
    models = reviewed.split(lambda part: (part.document_type_id, part.model_version))
    types = {pk: _drop(scope, pk, len(own)) for pk, own in reviewed.by_type().items()}
    return {
        **scope.heading(),
        "documents": len(reviewed),
        "efficiency": scope.figures(reviewed).efficiency(),
        "step": size,
        "curve": list(_curve(steps)),
        "models": [
            {
                "type": scope.type_name(key[0]),
                "version": key[1],
                "first": first,
                "documents": len(models[key]),
                "efficiency": scope.figures(models[key]).efficiency(),
            }
            for key, first in firsts.items()
        ],
        # Type by type, or a change in the mix would look like a drop.
        "drops": [{"type": scope.type_name(pk), **drop} for pk, drop in types.items() if drop],
    }


def _in_review_order(scope: ReportScope, count: int) -> list[_Run]:
    if count <= MOST_READ_SINGLY:
        reviews = scope.filters.outcomes().filter(groups.reviewed.q).order_by("at", "pk")
        rows = reviews.values_list("document_type", "model_version", "spp", "htp")
        return [_Run(row[0], row[1], 1, row[2:]) for row in rows]
    days = scope.regrouped(by_day=True)[groups.reviewed].split(
        lambda part: (part.day, part.model_version or 0, part.document_type_id)
    )
    return [
        _Run(type_id, version or None, len(own), own.moments(OBSERVED))
        for (_, version, type_id), own in sorted(days.items(), key=lambda item: item[0])
    ]


def _curve(steps: Iterable[Sequence[_Run]]) -> Iterable[Block]:
    done = 0
    for step in steps:
        yield (stretch := _stretch([run.points for run in step], done))
        done = stretch["last"]


def _stretch(points: Sequence[Any], before: int) -> Block:
    """`points` are the moments of whole days, or else each review's own pair."""
    if isinstance(points[0], Moments):
        moments = sum(points, Moments())
    else:
        moments = OutcomeTotals.of([(OBSERVED, (("", pair) for pair in points))]).moments(OBSERVED)
    return {
        "first": before + 1,
        "last": before + moments.documents,
        "efficiency": efficiency_block(moments, REVIEWERS),
    }


def _drop(scope: ReportScope, type_id: int, count: int) -> Block | None:
    """Looks at the last step of the curve, and sooner than that where the steps are long."""
    step = min(max(_FEWEST_RECENT, step_size(count)), _LONGEST_RECENT)
    reviews = scope.filters.outcomes().filter(groups.reviewed.q, document_type=type_id)
    latest = list(
        reviews.order_by("-at", "-pk").values_list("spp", "htp")[: step * (1 + _BASELINE)]
    )
    for size in sorted({step, min(step, _QUICK_WARNING)}, reverse=True):
        if count >= 2 * size:
            earlier = latest[size : size * (1 + _BASELINE)]
            before = _stretch(earlier, count - size - len(earlier))
            recent = _stretch(latest[:size], count - size)
            if has_dropped(before["efficiency"], recent["efficiency"]):
                return {"before": before, "recent": recent}
    return None
