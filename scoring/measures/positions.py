"""Position evaluation: values match when they stand in the same place."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from scoring.measures.pairing import Pairs, pair_by_counts
from scoring.records import Value

# Exactly half is a match, whatever rounding has done to it.
_HALF = 0.5 - 1e-9
_ROWS_AT_ONCE = 64  # Keeps the arrays of overlaps small for long tables.


def same_place(truth: Value, published: Value) -> bool:
    """On the same page (the first, if none is named), with boxes that overlap by at least half."""
    if truth.box is None or published.box is None or _page(truth) != _page(published):
        return False
    return _overlap_by_half(truth.box, published.box, min, max)


def pair_by_place(
    truth: Sequence[Sequence[Value | None]], published: Sequence[Sequence[Value | None]]
) -> Pairs:
    """`pair_rows` for boxes, which have no key: overlapping is not transitive."""
    if not truth or not published:
        return []
    both_filled = np.zeros((len(truth), len(published)), np.int16)
    correct, edits = np.zeros_like(both_filled), np.zeros_like(both_filled)
    for column in range(len(truth[0])):
        places = np.array([_place(row[column]) for row in truth]).T[:, :, None]
        theirs = np.array([_place(row[column]) for row in published]).T[:, None, :]
        for start in range(0, len(truth), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            ours = places[:, rows]
            overlap = _overlap_by_half(ours[2:], theirs[2:], np.minimum, np.maximum)
            match = (ours[1] == theirs[1]) & overlap
            left_out = (ours[0] > 0) & np.isnan(ours[1])
            both_filled[rows] += ours[0] * theirs[0] > 0
            correct[rows] += match
            edits[rows] += (ours[0] + theirs[0] > 0) & ~match & ~left_out
    return pair_by_counts(both_filled, correct, (edits == 0) & (correct > 0))


def _overlap_by_half(a: Any, b: Any, least: Any, most: Any) -> Any:
    """For two boxes, or two arrays of them."""
    width = most(least(a[2], b[2]) - most(a[0], b[0]), 0)
    height = most(least(a[3], b[3]) - most(a[1], b[1]), 0)
    shared = width * height
    union = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared
    return (shared > 0) & (shared >= _HALF * union)


def _page(value: Value) -> int:
    return 1 if value.page is None else value.page


def _place(value: Value | None) -> tuple[float, ...]:
    """Whether it is filled, its page and its box."""
    if value is None or value.box is None:
        return (value is not None, *[float("nan")] * 5)
    return (1, _page(value), *value.box)
