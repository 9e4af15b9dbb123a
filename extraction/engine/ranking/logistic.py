"""Logistic regression that few examples cannot pull far from its start."""

from collections.abc import Sequence

import numpy as np


def fit_logistic(
    terms: np.ndarray, right: np.ndarray, start: Sequence[float], firmness: Sequence[float] | float
) -> np.ndarray:
    """The weight of each column of `terms`. `firmness` is how hard each holds to its start."""
    from scipy import optimize, special

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, pull = terms @ weights, (weights - start) * firmness
        value = np.logaddexp(0, odds).sum() - odds @ right + pull @ (weights - start) / 2
        return value, (special.expit(odds) - right) @ terms + pull

    return optimize.minimize(loss, np.array(start), jac=True, method="L-BFGS-B").x
