"""Boosted trees as plain data, evaluated with NumPy alone."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np

MAX_DEPTH = 8


class Forest(msgspec.Struct, frozen=True, dict=True):
    """Complete binary trees of one depth, each stored level by level.

    A row goes to the right where its value in `columns[node]` exceeds `thresholds[node]`.
    """

    depth: int
    columns: list[int]
    thresholds: list[float]
    leaves: list[float]

    def __post_init__(self) -> None:
        if not 1 <= self.depth <= MAX_DEPTH:
            raise ValueError("The trees are too deep or have no depth")
        trees, rest = divmod(len(self.leaves), 2**self.depth)
        nodes = len(self.leaves) - trees
        if rest or len(self.columns) != nodes or len(self.thresholds) != nodes:
            raise ValueError("The trees are incomplete")
        if min(self.columns, default=0) < 0:
            raise ValueError("A tree reads a column that cannot exist")
        if not np.isfinite(self.thresholds).all() or not (np.abs(self.leaves) < 1e6).all():
            raise ValueError("A tree holds a number that is out of range")

    @property
    def width(self) -> int:
        """The fewest columns that the rows must have."""
        return max(self.columns, default=-1) + 1

    @cached_property
    def _arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return np.array(self.columns, np.intp), np.array(self.thresholds), np.array(self.leaves)

    def margin(self, rows: np.ndarray) -> np.ndarray:
        """What the trees add to each row's log-odds."""
        columns, thresholds, leaves = self._arrays
        inner = 2**self.depth - 1
        trees = np.arange(len(leaves) // (inner + 1))
        roots = trees * inner
        values = np.ascontiguousarray(rows, np.float32).ravel()
        starts = np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = roots
        for _ in range(self.depth):
            goes_right = values.take(starts + columns.take(nodes)) > thresholds.take(nodes)
            nodes = 2 * nodes + (1 - roots) + goes_right
        return leaves.take(nodes + (trees - inner)).sum(axis=1)


def joined(forests: Sequence[Forest]) -> Forest:
    """Forests of one depth as one, whose margin is the sum of theirs."""
    return Forest(
        forests[0].depth,
        [column for forest in forests for column in forest.columns],
        [threshold for forest in forests for threshold in forest.thresholds],
        [leaf for forest in forests for leaf in forest.leaves],
    )
