"""The blocks of a report, built from merged counts. Each is None where there is nothing in it."""

from collections.abc import Iterable, Mapping
from typing import Any, NotRequired, TypedDict, cast

from scoring.measures.intervals import (
    Form,
    Interval,
    Moments,
    mean_interval,
    ratio_interval,
    wilson,
)
from scoring.measures.outcomes import COUNTED_AS, OUTCOMES, RATIOS, Points, Tally, ratio, ratios

Block = dict[str, Any]
POINTS = Points._fields

_EDITS = {"wrong": 1, "spurious": 1, "missed": 1}


class Share(TypedDict):
    count: int
    documents: int
    value: float
    interval: list[float] | None


class Counts(TypedDict):
    tp: int
    fp: int
    fn: int
    tn: int
    precision: float | None
    recall: float | None
    f1: float | None
    accuracy: float | None
    support: int
    outcomes: dict[str, int]


class Accuracy(Counts):
    intervals: dict[str, list[float] | None]
    convention: str
    documents: int
    truth: str
    fields: NotRequired[dict[str, "Accuracy"]]
    rows: NotRequired[dict[str, "Accuracy"]]
    tables: NotRequired[dict[str, "Accuracy"]]
    types: NotRequired[dict[str, "Accuracy"]]
    whole_documents: NotRequired[Share | None]
    averages: NotRequired[Block | None]


class PointsShare(TypedDict):
    spp: float
    htp: float
    value: float | None
    interval: list[float] | None


class Efficiency(PointsShare):
    touches_per_document: float
    documents: int
    truth: str
    weighted: NotRequired[PointsShare]
    strict: NotRequired[PointsShare]


def tally_of(outcomes: Moments) -> Tally:
    return Tally(*(int(outcomes.total({name: 1})) for name in OUTCOMES))


def tally_block(tally: Tally, convention: str) -> Counts:
    """Counts and ratios with no intervals. `support` is the number of true values."""
    counts = tally.counts(convention)
    more = {"support": tally.true_values, "outcomes": tally._asdict()}
    return cast(Counts, counts | ratios(counts) | more)


def accuracy_block(outcomes: Moments, convention: str, truth: str) -> Accuracy | None:
    """`machine` or `machine_plus_human`, from the moments of each document's OUTCOMES."""
    tally = tally_of(outcomes)
    if not any(tally):
        return None
    return {
        **tally_block(tally, convention),
        "intervals": _intervals(outcomes, convention, outcomes),
        "convention": str(convention),
        "documents": outcomes.documents,
        "truth": truth,
    }


def estimate_block(
    samples: Iterable[tuple[Moments, float]], convention: str, truth: str
) -> Block | None:
    """Ratios for a whole flow, from the OUTCOMES of each kind and the rate at which it was checked.

    It has no counts, since counts are always raw.
    """
    raw, weighted, flow = Moments(), Moments(), 0.0
    for outcomes, rate in samples:
        raw, weighted = raw + outcomes, weighted + outcomes.scaled(1 / rate)
        flow += outcomes.documents / rate
    if not any(tally_of(raw)):
        return None
    values = {
        name: ratio(*(weighted.total(_form(side, convention)) for side in sides))
        for name, sides in RATIOS.items()
    }
    return values | {
        "intervals": _intervals(weighted, convention, raw),
        "convention": str(convention),
        "documents": raw.documents,
        "represents": round(flow),
        "truth": truth,
    }


def efficiency_block(
    points: Moments, truth: str, *, weighted: Moments | None = None, strict: Moments | None = None
) -> Efficiency | None:
    """`efficiency` or `expected_efficiency`, from the moments of each document's POINTS."""
    values = points.total({"spp": 1, "htp": 1})
    if not values:
        return None
    block: Efficiency = {
        **_efficiency(points, values),
        "touches_per_document": points.total({"htp": 1}) / points.documents,
        "documents": points.documents,
        "truth": truth,
    }
    if weighted is not None:
        block["weighted"] = _efficiency(weighted, values)
    if strict is not None:
        block["strict"] = _efficiency(strict, values)
    return block


def expected_points(outcomes: Moments) -> Moments:
    """The POINTS of a perfect reviewer, from the moments of OUTCOMES."""
    return outcomes.derive(spp={"correct": 1}, htp=_EDITS)


def share_block(count: int, documents: int) -> Share | None:
    """A share of documents, such as those wholly correct, untouched or straight through."""
    if not documents:
        return None
    value = count / documents
    return {
        "count": count,
        "documents": documents,
        "value": value,
        "interval": _listed(wilson(value, documents)),
    }


def averages_block(blocks: Iterable[Mapping[str, Any]]) -> Block | None:
    """Micro, macro and weighted averages over the blocks of some fields or classes.

    As in scikit-learn, one that was never published has precision 0 here: leaving it out would
    reward silence. One that is neither true nor published anywhere is left out.
    """
    used = [block for block in blocks if block["tp"] + block["fp"] + block["fn"]]
    if not used:
        return None
    pooled = ratios({name: sum(block[name] for block in used) for name in ("tp", "fp", "fn", "tn")})

    def mean(name: str, weights: list[int]) -> float | None:
        if pooled[name] is None:
            return None
        parts = sorted(w * (block[name] or 0) for w, block in zip(weights, used, strict=True))
        return ratio(sum(parts), sum(weights))

    names = ("precision", "recall", "f1")
    return {
        "micro": {name: pooled[name] for name in names},
        "macro": {name: mean(name, [1] * len(used)) for name in names},
        "weighted": {name: mean(name, [block["support"] for block in used]) for name in names},
    }


def difference_block(differences: Mapping[int, int]) -> Block | None:
    """Touches of one extractor less those of another, from how many documents had each gap."""
    moments = Moments.from_counts(["gap"], {(gap,): n for gap, n in differences.items()})
    if not moments.documents:
        return None
    interval = mean_interval(moments, {"gap": 1})
    return {
        "total": moments.total({"gap": 1}),
        "per_document": moments.total({"gap": 1}) / moments.documents,
        "interval": _listed(interval),
        "clear": interval is not None and (interval[0] > 0 or interval[1] < 0),
        "fewer": sum(n for gap, n in differences.items() if gap < 0),
        "same": differences.get(0, 0),
        "more": sum(n for gap, n in differences.items() if gap > 0),
        "documents": moments.documents,
    }


def _efficiency(points: Moments, values: float) -> PointsShare:
    total = Points(points.total({"spp": 1}), points.total({"htp": 1}))
    interval = ratio_interval(points, {"spp": 1}, {"spp": 1, "htp": 1}, values=values)
    return {
        "spp": total.spp,
        "htp": total.htp,
        "value": total.efficiency,
        "interval": _listed(interval),
    }


def _intervals(outcomes: Moments, convention: str, raw: Moments) -> dict[str, list[float] | None]:
    intervals = {}
    for name, sides in RATIOS.items():
        above, below = (_form(side, convention) for side in sides)
        values = raw.total({outcome: 1 for outcome, times in below.items() if times})
        intervals[name] = _listed(ratio_interval(outcomes, above, below, values=values))
    return intervals


def _form(side: Mapping[str, int], convention: str) -> Form:
    """A sum of `tp`, `fp`, `fn` and `tn` as a sum of outcomes."""
    return {
        outcome: sum(side.get(name, 0) for name in names)
        for outcome, names in COUNTED_AS[convention].items()
    }


def _listed(interval: Interval | None) -> list[float] | None:
    return None if interval is None else list(interval)
