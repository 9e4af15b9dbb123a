"""What a confidence is worth: thresholds, the ROC curve and calibration, from a histogram."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from math import floor, fsum

from scoring.measures.blocks import Block
from scoring.measures.outcomes import ratio
from scoring.records import FORMULA, Record, filled_values

Histogram = Mapping[tuple[float, bool], int]
"""How many values had each confidence and were right, or were not. Histograms add up."""

THRESHOLDS = (*(tenth / 10 for tenth in range(9)), 0.85, 0.9, 0.95, 0.98, 0.99, 0.995, 0.999)
MAX_CURVE_POINTS = 200

_BIN_EDGES = [tenth / 10 for tenth in range(1, 10)]
_Level = tuple[float, int, int]  # A confidence, and how many were right and wrong at it.


def confidence_block(
    histogram: Histogram,
    *,
    true_values: int | None = None,
    published: int | None = None,
    thresholds: Sequence[float] = THRESHOLDS,
) -> Block | None:
    """Recall is a share of `true_values`, and `automated` a share of `published`.

    Both default to the histogram's size, which is right for classes: one for each document.
    """
    levels = _levels(histogram)
    if not levels:
        return None
    size = sum(histogram.values())
    true_values = size if true_values is None else true_values
    published = size if published is None else published
    return {
        "values": size,
        "without_confidence": published - size,
        "thresholds": _threshold_table(levels, thresholds, true_values, published),
        **_roc(levels),
        **_calibration(levels, size),
    }


def roc_block(histogram: Histogram) -> Block:
    """`auc`, and `roc` as pairs of false and true positive rates. None unless both kinds occur."""
    return _roc(_levels(histogram))


@lru_cache(maxsize=1 << 16)
def confidence_bin(confidence: float) -> float:
    """The middle of its bin. Bins are 0.01 wide, and ten times finer past each further nine.

    A confidence on an edge has a bin to itself, so no threshold or tenth splits a bin.
    """
    places = next((n for n in (2, 3, 4) if confidence < 1 - 10**-n), 5)
    if confidence == round(confidence, places):
        return confidence
    return (floor(confidence * 10**places) + 0.5) / 10**places


def lowest_confidence(record: Record) -> float | None:
    """The least confidence of any value, empty field or set of rows.

    None if the record gives no confidence at all, or holds a value that has none.
    """
    confidences = list(record.empty_confidence.values())
    for _, value in filled_values(record):
        if value.source == FORMULA:
            continue
        if value.confidence is None:
            return None
        confidences.append(value.confidence)
    return min(confidences, default=None)


def _levels(histogram: Histogram) -> list[_Level]:
    """Most confident first."""
    counts: dict[float, list[int]] = defaultdict(lambda: [0, 0])
    for (confidence, right), times in histogram.items():
        if times:
            counts[confidence][not right] += times
    return sorted(((level, right, wrong) for level, (right, wrong) in counts.items()), reverse=True)


def _threshold_table(
    levels: list[_Level], thresholds: Sequence[float], true_values: int, published: int
) -> list[Block]:
    table = []
    at = right = accepted = 0
    for threshold in sorted(thresholds, reverse=True):
        while at < len(levels) and levels[at][0] >= threshold:
            right += levels[at][1]
            accepted += levels[at][1] + levels[at][2]
            at += 1
        table.append(
            {
                "threshold": threshold,
                "accepted": accepted,
                "errors": accepted - right,
                "precision": ratio(right, accepted),
                "recall": ratio(right, true_values),
                "automated": ratio(accepted, published),
            }
        )
    return table[::-1]


def _roc(levels: list[_Level]) -> Block:
    rights = list(accumulate((level[1] for level in levels), initial=0))
    wrongs = list(accumulate((level[2] for level in levels), initial=0))
    if not rights[-1] or not wrongs[-1]:
        return {"auc": None, "roc": None}
    corners = list(zip(wrongs, rights, strict=True))
    doubled = sum((x2 - x1) * (y1 + y2) for (x1, y1), (x2, y2) in pairwise(corners))
    curve = [[wrong / wrongs[-1], right / rights[-1]] for wrong, right in corners]
    if len(curve) > MAX_CURVE_POINTS:
        # Evenly along the curve, whose length in x + y is 2. The area uses every point.
        steps = {round((x + y) * (MAX_CURVE_POINTS - 2) / 2): [x, y] for x, y in curve[1:]}
        curve = [curve[0], *steps.values()]
    return {"auc": doubled / (2 * rights[-1] * wrongs[-1]), "roc": curve}


def _calibration(levels: list[_Level], size: int) -> Block:
    bins: list[list[_Level]] = [[] for _ in range(10)]
    for level in levels:
        bins[bisect_left(_BIN_EDGES, level[0])].append(level)
    diagram, gaps = [], []
    for tenth, members in enumerate(bins):
        count = sum(right + wrong for _, right, wrong in members)
        were_right = sum(right for _, right, _ in members)
        promised = fsum(confidence * (right + wrong) for confidence, right, wrong in members)
        gaps.append(abs(promised - were_right))
        diagram.append(
            {
                "from": tenth / 10,
                "to": (tenth + 1) / 10,
                "count": count,
                "confidence": ratio(promised, count),
                "accuracy": ratio(were_right, count),
            }
        )
    return {"ece": fsum(gaps) / size, "reliability": diagram}
