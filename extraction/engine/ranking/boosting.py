"""Fits a `Forest` to choose among rows, starting from scores that are already known.

scikit-learn's own boosters take neither a starting score for each row nor a choice among rows,
so this drives its trees directly.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from extraction.engine.ranking.trees import Forest

_SHRINKAGE = 1.0
_NEGLIGIBLE = 0.02


def choice_chances(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row's chance of being its group's answer. "None of these" scores zero."""
    odds = np.exp(np.clip(scores, -40, 40))
    return odds / (1 + np.bincount(groups, odds)[groups])


def choice_errors(
    chances: np.ndarray, right: np.ndarray, groups: np.ndarray, noise: float = 0.0
) -> np.ndarray:
    """The gradient of log(`noise` + the chance that a group's answer is chosen)."""
    wanted = chances * right
    errors = wanted / np.maximum(np.bincount(groups, wanted)[groups], 1e-300) - chances
    if not noise:
        return errors
    answer = answer_chances(chances, right, groups)
    return errors * (answer / (answer + noise))[groups]


def answer_chances(chances: np.ndarray, right: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each group, the chance of its right rows, or of "none of these" if it has none."""
    none = np.maximum(1 - np.bincount(groups, chances), 1e-16)
    return np.where(np.bincount(groups, right) > 0, np.bincount(groups, chances * right), none)


def fit_forest(
    rows: np.ndarray,
    right: np.ndarray,
    *,
    groups: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    baseline: np.ndarray | None = None,
    trees: int = 100,
    depth: int = 4,
    rate: float = 0.15,
    noise: float = 0.0,
    seed: int = 0,
) -> Forest:
    """Trees whose margin, added to `baseline`, is the log-odds that a row is `right`.

    Rows with the same number in `groups` compete; without groups each stands alone.
    """
    rows = np.ascontiguousarray(rows, np.float32)
    groups = np.arange(len(rows)) if groups is None else groups
    scale = np.ones(len(rows)) if weights is None else weights
    scores = np.zeros(len(rows)) if baseline is None else baseline.astype(float)
    random = np.random.RandomState(seed)
    columns: list[int] = []
    thresholds: list[float] = []
    leaves: list[float] = []
    for _ in range(trees):
        chances = choice_chances(scores, groups)
        errors = choice_errors(chances, right, groups, noise)
        curvature = np.maximum(chances * (1 - chances), np.abs(errors) / 4)
        # Most rows are hopeless and teach next to nothing, so a sample stands in for them.
        share = np.minimum(curvature / _NEGLIGIBLE, 0.8)
        used = np.flatnonzero(random.random_sample(len(rows)) < share)
        if len(used) < 4:
            continue
        mass = curvature[used] * scale[used] / share[used]
        tree = _fit_tree(rows[used], errors[used] / curvature[used], mass, depth, rate, random)
        scores += tree.margin(rows)
        columns += tree.columns
        thresholds += tree.thresholds
        leaves += tree.leaves
    return Forest(depth, columns, thresholds, leaves)


def _fit_tree(
    rows: np.ndarray,
    steps: np.ndarray,
    mass: np.ndarray,
    depth: int,
    rate: float,
    random: np.random.RandomState,
) -> Forest:
    learner = DecisionTreeRegressor(
        max_depth=depth,
        max_features=0.3,
        min_samples_leaf=3,
        min_weight_fraction_leaf=min(0.3 / mass.sum(), 0.25),
        random_state=random,
    )
    with config_context(skip_parameter_validation=True):
        tree = learner.fit(rows, steps, sample_weight=mass, check_input=False).tree_
    held = tree.weighted_n_node_samples
    values = rate * tree.value[:, 0, 0] * held / (held + _SHRINKAGE)
    return forest_of([(tree, values)], depth)


def forest_of(trees: Sequence[tuple[Any, np.ndarray]], depth: int) -> Forest:
    """scikit-learn's trees, each with a value for every node, as plain data."""
    columns: list[int] = []
    thresholds: list[float] = []
    leaves: list[float] = []
    for tree, values in trees:
        level = np.zeros(1, np.intp)
        for _ in range(depth):
            # A branch that ends early repeats its leaf on both sides, to keep the tree complete.
            splits = tree.children_left[level] >= 0
            columns += np.where(splits, tree.feature[level], 0).tolist()
            thresholds += tree.threshold[level].tolist()
            children = (tree.children_left, tree.children_right)
            level = np.column_stack([np.where(splits, c[level], level) for c in children]).ravel()
        leaves += values[level].tolist()
    return Forest(depth, columns, thresholds, leaves)
