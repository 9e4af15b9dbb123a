"""Pairing published rows with true rows so that the fewest cells need an edit.

Left unpaired, each filled cell of two rows is an edit. Pairing them saves two edits for a cell
that matches, and one for a cell that is filled in both but differs. So the best pairing is the
assignment with the greatest saving, and rows that would save nothing stay apart.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from scoring.measures.assignment import assign_in_python, assign_with_scipy

Keys = tuple[str, ...]
"""A row's cells as text. An empty cell is ""."""

Pairs = list[tuple[int, int]]

# With more possible pairs than this, plain Python is not even tried.
_SMALL = 1500 * 1500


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


def pair_by_counts(both_filled: Any, correct: Any, whole: Any) -> Pairs:
    """The best pairing, given NumPy matrices of what each possible pair of rows would have."""
    if correct.shape[0] > correct.shape[1]:
        return [(i, j) for j, i in pair_by_counts(both_filled.T, correct.T, whole.T)]
    gains = _gains_of_counts(both_filled, correct, whole)
    chosen = gains.size <= _SMALL and assign_in_python(gains.astype(int).tolist())
    return [(i, j) for i, j in chosen or assign_with_scipy(gains) if both_filled[i, j]]


def _gains_of_counts(both_filled: Any, correct: Any, whole: Any = False) -> Any:
    rows = min(correct.shape) + 1
    gains = (both_filled + correct).astype(float)
    gains *= rows * int(correct.max()) + 1
    gains += correct
    gains *= rows
    gains += whole
    return gains


def _pair_unequal(left: list[Keys], right: list[Keys]) -> Pairs:
    if len(left) > len(right):
        return [(i, j) for j, i in _pair_unequal(right, left)]
    if len(left) * len(right) <= _SMALL:
        gains = _gains(left, right)
        if chosen := assign_in_python(gains):
            return [(i, j) for i, j in chosen if gains[i][j]]
    matrix = _gains_of_counts(*_count_matrices(left, right))
    return [(i, j) for i, j in assign_with_scipy(matrix) if matrix[i, j]]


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
