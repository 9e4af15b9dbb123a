"""Fits one field's ranker: a linear stage, trees on top of it, and the calibration of both.

Each stage learns from what the stage before made of documents that it had not seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from scipy import optimize, sparse

from extraction.engine.candidates.known_values import DOUBT
from extraction.engine.candidates.options import Options
from extraction.engine.evidence.labels import profile
from extraction.engine.evidence.words import words_of
from extraction.engine.model import Ranker, tree_rows
from extraction.engine.ranking.boosting import choice_chances, choice_errors, fit_forest
from extraction.engine.ranking.calibrating import Judged, fit_calibration
from extraction.engine.ranking.confidence import Choices, case_of, choices_of
from extraction.engine.ranking.trees import Forest
from scoring.records import Value
from scoring.schema import Field
from scoring.values import match_key

_FOLDS = 4
_LEAST_FOR_TREES = 40
_FEATURE_PENALTY = 0.6
_WORD_PENALTY = 1.5
_TREES = 50


@dataclass
class Exercise:
    """One field of one document, with nothing that keeps its pages alive."""

    document: int
    names: list[str]
    table: np.ndarray
    prior: np.ndarray
    # The hashed words of all its candidates, and how many each has.
    words: np.ndarray
    word_counts: list[int]
    choices: Choices
    right: np.ndarray


def exercise_from(document: int, options: Options, field: Field, truth: Value | None) -> Exercise:
    choices = choices_of(options, field)
    wanted = match_key(field, truth.value) if truth else None
    words = words_of(options, field.type)
    return Exercise(
        document,
        list(options.rows),
        options.table[:-1].T,
        options.prior,
        np.fromiter(chain.from_iterable(words), np.uint32),
        list(map(len, words)),
        choices,
        np.array([key == wanted for key in choices.keys]),
    )


def fit_ranker(
    field: Field, exercises: Sequence[Exercise], seed: int
) -> tuple[Ranker, list[Judged]]:
    """The ranker, and how each exercise's value fared while that exercise was held out."""
    names = sorted({name for exercise in exercises for name in exercise.names})
    table = np.vstack([_aligned(exercise, names) for exercise in exercises])
    used = np.logical_and(table.any(axis=0), [not name.startswith(DOUBT) for name in names])
    names, table = list(compress(names, used)), table[:, used]
    words, worded = _word_table(exercises)
    rows = sparse.hstack([sparse.csr_array(table), worded], format="csr", dtype=np.float64)
    penalties = np.repeat([_FEATURE_PENALTY, _WORD_PENALTY], [len(names), len(words)])
    prior = np.concatenate([exercise.prior for exercise in exercises])
    right = np.concatenate([exercise.right for exercise in exercises])
    sizes = [len(exercise.prior) for exercise in exercises]
    groups = np.repeat(np.arange(len(exercises)), sizes)
    documents, of_exercise = np.unique(
        [exercise.document for exercise in exercises], return_inverse=True
    )
    folds = (np.random.default_rng(seed).permutation(len(documents)) % _FOLDS)[of_exercise][groups]
    held_out = [held for fold in range(_FOLDS) if (held := folds == fold).any()]

    weights = _fit_linear(rows, prior, right, groups, penalties)
    scores, by_words = prior.copy(), np.zeros(len(prior))
    for held in held_out if len(documents) > 1 else ():
        partial = _fit_linear(rows[~held], prior[~held], right[~held], groups[~held], penalties)
        scores[held] += rows[held] @ partial
        by_words[held] = worded[held] @ partial[len(names) :]

    bounds = np.cumsum(sizes)[:-1]
    forests: list[Forest] = []
    if len(documents) >= _LEAST_FOR_TREES:
        pieces = (np.split(column, bounds) for column in (table, scores, by_words))
        stacked = np.vstack([tree_rows(*piece) for piece in zip(*pieces, strict=True)])
        linear = scores.copy()
        for held in held_out:
            forests.append(fit_forest(
                stacked[~held], right[~held], groups=groups[~held], baseline=linear[~held],
                trees=_TREES, rate=0.1, seed=seed,
            ))  # fmt: skip
            scores[held] += forests[-1].margin(stacked[held])

    learned = dict(zip(words, weights[len(names) :].round(4).tolist(), strict=True))
    calibration, judged = _calibrate(field, exercises, np.split(scores, bounds))
    ranker = Ranker(
        field.type,
        profile(field).role,
        names,
        weights[: len(names)].tolist(),
        {word: weight for word, weight in learned.items() if abs(weight) > 0.005},
        forests,
        calibration,
    )
    return ranker, judged


def _aligned(exercise: Exercise, names: list[str]) -> np.ndarray:
    table = np.zeros((len(exercise.prior), len(names)), np.float32)
    table[:, np.searchsorted(names, exercise.names)] = exercise.table
    return table


def _word_table(exercises: Sequence[Exercise]) -> tuple[list[int], sparse.csr_array]:
    """The hashed words that two or more documents have, and which candidates have them."""
    seen = np.concatenate([np.unique(exercise.words) for exercise in exercises])
    words, documents = np.unique(seen, return_counts=True)
    columns = np.searchsorted(words, np.concatenate([exercise.words for exercise in exercises]))
    starts = np.cumsum([0, *chain.from_iterable(exercise.word_counts for exercise in exercises)])
    table = sparse.csr_array(
        (np.ones(len(columns)), columns, starts), shape=(len(starts) - 1, len(words))
    )
    return words[documents > 1].tolist(), table[:, np.flatnonzero(documents > 1)]


def _fit_linear(
    rows: sparse.csr_array,
    prior: np.ndarray,
    right: np.ndarray,
    groups: np.ndarray,
    penalties: np.ndarray,
) -> np.ndarray:
    """Weights that, added to the prior, make the right candidates likeliest."""
    answered = np.bincount(groups, right) > 0

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = prior + rows @ weights
        odds = np.exp(np.clip(scores, -40, 40))
        chosen = np.where(answered, np.bincount(groups, odds * right), 1)
        value = np.log((1 + np.bincount(groups, odds)) / chosen).sum()
        errors = choice_errors(choice_chances(scores, groups), right, groups)
        return value + penalties @ weights**2 / 2, penalties * weights - errors @ rows

    start = np.zeros(rows.shape[1])
    return optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x


def _calibrate(
    field: Field, exercises: Sequence[Exercise], scores: Sequence[np.ndarray]
) -> tuple[list[float], list[Judged]]:
    chosen = [
        (exercise, exercise.choices.ranked(own)[0])
        for exercise, own in zip(exercises, scores, strict=True)
    ]
    terms = np.array([exercise.choices.terms(first) for exercise, first in chosen])
    calibration = fit_calibration(
        field, terms, np.array([exercise.right[first.at] for exercise, first in chosen])
    )
    judged = []
    for (exercise, first), odds in zip(chosen, (terms @ calibration).tolist(), strict=True):
        features = dict(zip(exercise.names, exercise.table[first.at].tolist(), strict=True))
        judged.append((case_of(field, features, odds), bool(exercise.right[first.at])))
    return calibration.tolist(), judged
