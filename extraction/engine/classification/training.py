"""Fits the classifier: ridge regression, solved through the likeness of each pair of examples.

In that form, what the model would say of each example had it not seen it comes for free. Those
answers set the confidence, with no examples held back and however few there are.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from extraction.engine.classification.features import hashed_views, rarity, weighted
from extraction.engine.classification.model import FORMAT, Classifier, TaughtType
from extraction.engine.examples import Example

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Time grows with the cube of this.
MOST_EXAMPLES = 2000
_RIDGE = 0.3
_INTERCEPT = 0.05
# Scores become log-odds at about this rate, until there are examples enough to tell.
_USUAL_SHARPNESS = 7.0
# The familiarities assumed of a type whose examples are too few to measure them.
_USUAL, _LEAST = 0.5, 0.3


def train_classifier(examples: Sequence[Example], seed: int = 0) -> Classifier:
    """An example's class is its record's type. One type, or one example of a type, will do."""
    chosen = _balanced_sample(examples, seed)
    if not chosen:
        raise ValueError("There is no document with a confirmed type to learn from.")
    names = sorted({example.record.type or "" for example in chosen})
    member = np.array([[e.record.type == name for name in names] for e in chosen], float)
    sizes = member.sum(axis=0)
    hashes, vectors = _vectors(chosen)
    counts = (vectors > 0).T @ member

    # A rare type weighs as much as a common one.
    importance = member @ (len(chosen) / len(names) / sizes)
    likeness = (vectors @ vectors.T).toarray() + _INTERCEPT
    inverse = np.linalg.inv(likeness + np.diag(_RIDGE / importance))
    targets = member - 1 / len(names)
    duals = inverse @ targets
    unseen_scores = targets - duals / np.diag(inverse)[:, None]
    telling = member @ sizes > 1
    sharpness, shifts = _calibration(unseen_scores[telling], member[telling], importance[telling])

    biases = sharpness * _INTERCEPT * duals.sum(axis=0) + shifts
    familiarity = vectors.power(2) @ (counts > 1)
    types = tuple(
        _taught(name, biases[at], familiarity[member[:, at] > 0, at])
        for at, name in enumerate(names)
    )
    weights = sharpness * (vectors.T @ duals)
    arrays = hashes.astype("<u4"), counts.astype("<u2"), weights.astype("<f4")
    return Classifier(FORMAT, types, *(array.tobytes() for array in arrays))


def _balanced_sample(examples: Sequence[Example], seed: int) -> list[Example]:
    """Past the limit, the commonest types give way. Half of what they keep is their newest."""
    by_type = defaultdict(list)
    for example in sorted(examples, key=lambda example: -example.key):
        if example.record.type:
            by_type[example.record.type].append(example)
    shuffler = random.Random(seed)
    newest = MOST_EXAMPLES // max(len(by_type), 1) // 2
    queues = [
        group[:newest] + shuffler.sample(group[newest:], len(group[newest:]))
        for group in by_type.values()
    ]
    in_turns = (example for turn in zip_longest(*queues) for example in turn if example)
    return list(in_turns)[:MOST_EXAMPLES]


def _vectors(examples: Sequence[Example]) -> tuple[np.ndarray, "csr_array"]:
    """All the hashes, and a row of weights over them for each example."""
    from scipy.sparse import csr_array

    documents = [hashed_views(example.pages) for example in examples]
    own = [np.concatenate(views) for views in documents]
    hashes, columns, seen_in = np.unique(
        np.concatenate(own), return_inverse=True, return_counts=True
    )
    rarities = rarity(seen_in, len(examples))
    values = [
        weighted([rarities[np.searchsorted(hashes, v)] for v in views]) for views in documents
    ]
    starts = np.cumsum([0, *map(len, own)])
    return hashes, csr_array((np.concatenate(values), columns, starts), (len(own), len(hashes)))


def _calibration(
    scores: np.ndarray, member: np.ndarray, importance: np.ndarray
) -> tuple[float, np.ndarray]:
    """The factor, and the shift for each type, that turn scores into log-odds."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    # Halfway to equal types: rare ones are found, and confidence stays near the truth.
    weights = importance**0.5
    start = np.array([_USUAL_SHARPNESS, *np.zeros(member.shape[1])])
    firmness = np.array([0.05, *np.ones(member.shape[1])])

    def loss(terms: np.ndarray) -> tuple[float, np.ndarray]:
        chances = log_softmax(terms[0] * scores + terms[1:], axis=1)
        errors = (np.exp(chances) - member) * weights[:, None]
        drift = terms - start
        slope = np.array([(errors * scores).sum(), *errors.sum(axis=0)]) + firmness * drift
        return firmness @ drift**2 / 2 - weights @ (chances * member).sum(axis=1), slope

    bounds = [(1, 30)] + [(-5, 5)] * member.shape[1]
    terms = minimize(loss, start, jac=True, bounds=bounds).x if len(scores) else start
    return float(terms[0]), terms[1:]


def _taught(name: str, bias: float, familiarities: np.ndarray) -> TaughtType:
    count = len(familiarities)
    usual, least = np.quantile(familiarities, [0.5, 0.05]) if count > 1 else (_USUAL, _LEAST)
    return TaughtType(name, count, float(bias), min(float(usual), 1), min(float(least), _USUAL))
