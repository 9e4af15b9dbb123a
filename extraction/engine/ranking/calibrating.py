"""Fits confidence to how often values were right on documents that the ranking had not seen."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from extraction.engine.ranking.boosting import forest_of
from extraction.engine.ranking.confidence import ConfidenceModel, blend_terms, untrained_calibration
from extraction.engine.ranking.logistic import fit_logistic
from scoring.schema import Field

JudgedChoice = tuple[dict[str, float], bool]
"""A chosen value as `describe_choice` describes it, and whether it was right."""

_LEAST_ERRORS = 15
_TREES, _DEPTH = 80, 8


def fit_calibration(field: Field, terms: np.ndarray, right: np.ndarray) -> np.ndarray:
    return fit_logistic(
        terms, right, untrained_calibration(field), (1.0, 12.0, 12.0, 0.5, 1.0, 1.0)
    )


def fit_confidence_model(judged: Sequence[JudgedChoice], seed: int) -> ConfidenceModel | None:
    right = np.array([was_right for _, was_right in judged], float)
    if min(right.sum(), len(right) - right.sum()) < _LEAST_ERRORS:
        return None
    names = sorted({name for case, _ in judged for name in case})
    rows = np.array([[case.get(name, 0.0) for name in names] for case, _ in judged], np.float32)
    learner = ExtraTreesRegressor(
        _TREES,
        max_depth=_DEPTH,
        min_samples_leaf=3,
        max_features=0.2,
        bootstrap=True,
        oob_score=True,
        random_state=seed,
    ).fit(rows, right)
    trees = [(tree.tree_, tree.tree_.value[:, 0, 0] / _TREES) for tree in learner.estimators_]
    terms = blend_terms(rows[:, names.index("odds")], learner.oob_prediction_)
    base, own, second = fit_logistic(terms, right, (0.0, 0.4, 0.6), (0.5, 30.0, 30.0)).tolist()
    return ConfidenceModel(names, forest_of(trees, _DEPTH), (base, own, second))
