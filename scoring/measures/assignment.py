"""Giving each row of a matrix a column of its own, for the greatest total gain.

SciPy does this quickly but takes long to import, so plain Python tries first. It gives up after a
number of steps rather than a time, so that the same input always gets the same answer.
"""

from math import inf
from typing import Any

MOST_STEPS = 6_000_000
"""Plain Python takes about half as long over these as SciPy does to import."""


def assign_in_python(gains: list[list[int]]) -> list[tuple[int, int]] | None:
    """By shortest augmenting paths, for no more rows than columns. None if it gave up."""
    width, steps = len(gains[0]), 0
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
            steps += len(unseen)
            unseen.remove(nearest)
            seen.append(nearest)
            i = row_of[nearest]
        if steps > MOST_STEPS:
            return None
        row_price[start] -= reached
        for j in seen[:-1]:
            row_price[row_of[j]] -= reached - distance[j]
            column_price[j] += reached - distance[j]
        j = seen[-1]
        while j >= 0:
            i = row_of[j] = came_from[j]
            column_of[i], j = j, column_of[i]
    return list(enumerate(column_of))


def assign_with_scipy(gains: Any) -> list[tuple[int, int]]:
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(gains, maximize=True)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))
