"""Turns descriptions of candidates into features: one column of numbers for each trait.

Many candidates share a start, an end or a label, so each distinct key is described only once.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np

Features = dict[str, np.ndarray]
Traits = dict[str, float]
Key = TypeVar("Key", bound=Hashable)


def columns(describe: Callable[[Key], Traits], keys: Iterable[Key]) -> Features:
    """`describe` must give the same traits, in the same order, for every key."""
    names, table = _table(describe, keys)
    return dict(zip(names, table.T, strict=True))


def pooled(
    describe: Callable[[Key], Traits], groups: Sequence[Sequence[Key]], summed: Iterable[str]
) -> Features:
    """For each group of keys, the largest value of each trait, or the sum of those in `summed`."""
    names, table = _table(describe, chain.from_iterable(groups))
    starts = np.cumsum([0, *map(len, groups[:-1])])
    features = dict(zip(names, np.maximum.reduceat(table, starts).T, strict=True))
    sums = np.add.reduceat(table, starts)
    return features | {name: sums[:, names.index(name)] for name in summed}


def _table(describe: Callable[[Key], Traits], keys: Iterable[Key]) -> tuple[list[str], np.ndarray]:
    distinct: dict[Key, int] = {}
    order = [distinct.setdefault(key, len(distinct)) for key in keys]
    rows = [describe(key) for key in distinct]
    if not rows:
        return [], np.zeros((0, 0), np.float32)
    values = np.fromiter(chain.from_iterable(map(dict.values, rows)), np.float32)
    return list(rows[0]), values.reshape(len(rows), -1).take(order, axis=0)
