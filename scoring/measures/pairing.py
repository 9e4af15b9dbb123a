"""Pairing published rows with true rows so that the fewest cells need an edit.

Left unpaired, each filled cell of two rows is an edit. Pairing them saves two edits for a cell
that matches, and one for a cell that is filled in both but differs. So the best pairing is the
assignment with the greatest saving, and rows that would save nothing stay apart.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy  # It loads `scipy.optimize` on first use, which keeps every process quick to start.

Keys = tuple[str, ...]
"""A row's cells as text. An empty cell is ""."""

Pairs = list[tuple[int, int]]


def pair_rows(
    truth: Sequence[Keys], published: Sequence[Keys], keys: Sequence[Callable[[str], str]] = ()
) -> Pairs:
    """Indexes of true and published rows that belong together.

    Two cells match if they are equal, or if their column's function in `keys` makes them so.
    Ties go to the most correct cells, then to the most wholly correct rows. Any that remain are
    settled by the rows' contents, so only the order among identical rows has any effect.
    """
    # Edits are a distance between rows, so some best pairing joins all the identical ones.
    waiting: dict[Keys, list[int]] = {}
    for index, row in enumerate(published):
        waiting.setdefault(row, []).append(index)
    pairs, left = [], []
    for index, row in enumerate(truth):
        if same := waiting.get(row):
            pairs.append((index, same.pop(0)))
        else:
            left.append(index)
    right = [index for indexes in waiting.values() for index in indexes] if left else []
    if not right:
        return pairs
    left.sort(key=truth.__getitem__)
    right.sort(key=published.__getitem__)
    ours, theirs = [truth[at] for at in left], [published[at] for at in right]
    if len(ours) == len(theirs) == 1:
        rest = [(0, 0)] if any(map(all, zip(*ours, *theirs, strict=True))) else []
    elif keys:
        rest = pair_rows(_keyed(ours, keys), _keyed(theirs, keys))
    else:
        rest = pair_by_counts(*_count_matrices(ours, theirs))
    return pairs + [(left[i], right[j]) for i, j in rest]


def _keyed(rows: list[Keys], keys: Sequence[Callable[[str], str]]) -> list[Keys]:
    # A value that is all punctuation has an empty loose key, and yet is filled.
    columns = [
        [text and (key(text) or " ") for text in column]
        for key, column in zip(keys, zip(*rows, strict=True), strict=True)
    ]
    return list(zip(*columns, strict=True))


def pair_by_counts(both_filled: Any, correct: Any, whole: Any = False) -> Pairs:
    """The best pairing, given matrices of what each possible pair of rows would have."""
    # Each aim is weighed so that it outdoes any amount of those after it.
    rows = min(correct.shape) + 1
    gains = (both_filled + correct).astype(float)
    gains *= rows * int(correct.max()) + 1
    gains += correct
    gains *= rows
    gains += whole
    ours, theirs = scipy.optimize.linear_sum_assignment(gains, maximize=True)
    pairs = zip(ours.tolist(), theirs.tolist(), strict=True)
    return [(i, j) for i, j in pairs if both_filled[i, j]]


def _count_matrices(left: list[Keys], right: list[Keys]) -> tuple[Any, Any]:
    """For each pair of rows: the cells that are filled in both, and those that match."""
    codes = {"": 0}
    ours, theirs = (
        np.array([[codes.setdefault(key, len(codes)) for key in row] for row in rows])
        for rows in (left, right)
    )
    both_filled = (ours > 0).astype(np.int16) @ (theirs > 0).T.astype(np.int16)
    correct = np.zeros_like(both_filled)
    for column, other in zip(np.where(ours > 0, ours, -1).T, theirs.T, strict=True):
        correct += np.equal.outer(column, other)
    return both_filled, correct
