"""Pairing published rows with true rows so that the fewest cells need an edit.

Left unpaired, each filled cell of two rows is an edit. Pairing them saves two edits for a cell
that matches, and one for a cell that is filled in both but differs. So the best pairing is the
assignment with the greatest saving, and rows that would save nothing stay apart.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import inf
from typing import Any

Keys = tuple[str, ...]
"""A row's cells as text. An empty cell is ""."""

Pairs = list[tuple[int, int]]

# Up to this many possible pairs, plain Python has finished before SciPy has been imported.
_SMALL = 250 * 250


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
    if keys:
        rest = pair_rows(_keyed(ours, keys), _keyed(theirs, keys))
    else:
        rest = _pair_unequal(ours, theirs)
    return pairs + [(left[i], right[j]) for i, j in rest]


def _keyed(rows: list[Keys], keys: Sequence[Callable[[str], str]]) -> list[Keys]:
    # A value that is all punctuation has an empty loose key, and yet is filled.
    columns = [
        [text and (key(text) or " ") for text in column]
        for key, column in zip(keys, zip(*rows, strict=True), strict=True)
    ]
    return list(zip(*columns, strict=True))


def pair_by_counts(both_filled: Any, correct: Any, whole: Any = False) -> Pairs:
    """The best pairing, given NumPy matrices of what each possible pair of rows would have."""
    from scipy.optimize import linear_sum_assignment

    rows = min(correct.shape) + 1
    gains = (both_filled + correct).astype(float)
    gains *= rows * int(correct.max()) + 1
    gains += correct
    gains *= rows
    gains += whole
    chosen = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
    return [(int(i), int(j)) for i, j in chosen if both_filled[i, j]]


def _pair_unequal(left: list[Keys], right: list[Keys]) -> Pairs:
    if len(left) * len(right) > _SMALL:
        return pair_by_counts(*_count_matrices(left, right))
    if len(left) > len(right):
        return [(i, j) for j, i in _pair_unequal(right, left)]
    gains = _gains(left, right)
    return [(i, j) for i, j in enumerate(_assign(gains)) if gains[i][j]]


def _count_matrices(left: list[Keys], right: list[Keys]) -> tuple[Any, Any]:
    import numpy as np

    codes = {"": 0}
    ours, theirs = (
        np.array([[codes.setdefault(key, len(codes)) for key in row] for row in rows]).T
        for rows in (left, right)
    )
    both_filled = np.zeros((len(left), len(right)), np.int16)
    correct = np.zeros_like(both_filled)
    for column, other in zip(ours, theirs, strict=True):
        filled = np.outer(column > 0, other > 0)
        both_filled += filled
        correct += filled & np.equal.outer(column, other)
    return both_filled, correct


def _gains(left: list[Keys], right: list[Keys]) -> list[list[int]]:
    edit = len(left) * len(left[0]) + 1  # One edit outweighs any number of correct cells.
    holders: dict[tuple[int, str], list[int]] = defaultdict(list)
    for j, row in enumerate(right):
        for cell in enumerate(row):
            if cell[1]:
                holders[cell].append(j)
    shapes = [_filled(row) for row in right]
    by_shape: dict[int, list[int]] = {}
    gains = []
    for row in left:
        shape = _filled(row)
        if shape not in by_shape:
            by_shape[shape] = [edit * (shape & other).bit_count() for other in shapes]
        gain = by_shape[shape].copy()
        for cell in enumerate(row):
            for j in holders.get(cell, ()):
                gain[j] += edit + 1
        gains.append(gain)
    return gains


def _filled(row: Keys) -> int:
    """One bit for each filled cell."""
    if all(row):
        return (1 << len(row)) - 1
    return sum(1 << at for at, key in enumerate(row) if key)


def _assign(gains: list[list[int]]) -> list[int]:
    """A column for each row, with the greatest total gain, by shortest augmenting paths."""
    width = len(gains[0])
    row_price: list[float] = [max(row) for row in gains]
    column_price = [0.0] * width
    column_of, row_of = [-1] * len(gains), [-1] * width
    # Nearly every row simply gets its favourite.
    for i, row in enumerate(gains):
        j = row.index(int(row_price[i]))
        if row_of[j] < 0:
            column_of[i], row_of[j] = j, i
    for start in [i for i, j in enumerate(column_of) if j < 0]:
        distance, came_from = [inf] * width, [-1] * width
        unseen, seen = list(range(width)), []
        i, reached = start, 0.0
        while i >= 0:
            row, base, nearest, reached = gains[i], reached + row_price[i], -1, inf
            for j in unseen:
                if (length := base + column_price[j] - row[j]) < distance[j]:
                    distance[j], came_from[j] = length, i
                if distance[j] < reached or (distance[j] == reached and row_of[j] < 0):
                    nearest, reached = j, distance[j]
            unseen.remove(nearest)
            seen.append(nearest)
            i = row_of[nearest]
        row_price[start] -= reached
        for j in seen[:-1]:
            row_price[row_of[j]] -= reached - distance[j]
            column_price[j] += reached - distance[j]
        j = seen[-1]
        while j >= 0:
            i = row_of[j] = came_from[j]
            column_of[i], j = j, column_of[i]
    return column_of
