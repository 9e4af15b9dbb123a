"""Fits one field's ranker: a linear stage, trees on top of it, and the calibration of both.

Each stage learns from what the stage before made of documents that it had not seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse

from extraction.engine.candidates.options import Options
from extraction.engine.evidence.labels import profile
from extraction.engine.model import Ranker, tree_rows, words_of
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
class Lesson:
    """One field of one document, with nothing that keeps its pages alive."""

    document: int
    names: list[str]
    table: np.ndarray
    prior: np.ndarray
    words: list[np.ndarray]
    choices: Choices
    right: np.ndarray


def lesson_from(document: int, options: Options, field: Field, truth: Value | None) -> Lesson:
    choices = choices_of(options, field)
    wanted = match_key(field, truth.value) if truth else None
    return Lesson(
        document,
        list(options.features),
        np.array(list(options.features.values()), np.float32).T,
        options.prior,
        [np.array(row, np.uint32) for row in words_of(options, field.type)],
        choices,
        np.array([key == wanted for key in choices.keys]),
    )


def fit_ranker(field: Field, lessons: Sequence[Lesson], seed: int) -> tuple[Ranker, list[Judged]]:
    """The ranker, and how each lesson's value fared while that lesson was held out."""
    names = sorted({name for lesson in lessons for name in lesson.names})
    table = np.vstack([_aligned(lesson, names) for lesson in lessons])
    words, worded = _word_table(lessons)
    rows = sparse.hstack([sparse.csr_array(table), worded], format="csr", dtype=np.float64)
    penalties = np.repeat([_FEATURE_PENALTY, _WORD_PENALTY], [len(names), len(words)])
    prior = np.concatenate([lesson.prior for lesson in lessons])
    right = np.concatenate([lesson.right for lesson in lessons])
    sizes = [len(lesson.prior) for lesson in lessons]
    groups = np.repeat(np.arange(len(lessons)), sizes)
    documents, of_lesson = np.unique([lesson.document for lesson in lessons], return_inverse=True)
    folds = (np.random.default_rng(seed).permutation(len(documents)) % _FOLDS)[of_lesson][groups]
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
    calibration, judged = _calibrate(field, lessons, np.split(scores, bounds))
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


def _aligned(lesson: Lesson, names: list[str]) -> np.ndarray:
    table = np.zeros((len(lesson.prior), len(names)), np.float32)
    table[:, np.searchsorted(names, lesson.names)] = lesson.table
    return table


def _word_table(lessons: Sequence[Lesson]) -> tuple[list[int], sparse.csr_array]:
    """The hashed words that two or more documents have, and which candidates have them."""
    rows = [row for lesson in lessons for row in lesson.words]
    seen = np.concatenate([np.unique(np.concatenate(lesson.words)) for lesson in lessons])
    words, documents = np.unique(seen, return_counts=True)
    columns = np.searchsorted(words, np.concatenate(rows))
    starts = np.cumsum([0, *map(len, rows)])
    table = sparse.csr_array(
        (np.ones(len(columns)), columns, starts), shape=(len(rows), len(words))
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
    field: Field, lessons: Sequence[Lesson], scores: Sequence[np.ndarray]
) -> tuple[list[float], list[Judged]]:
    chosen = [
        (lesson, lesson.choices.ranked(own)[0]) for lesson, own in zip(lessons, scores, strict=True)
    ]
    terms = np.array([lesson.choices.terms(first) for lesson, first in chosen])
    calibration = fit_calibration(
        field, terms, np.array([lesson.right[first.at] for lesson, first in chosen])
    )
    judged = []
    for (lesson, first), odds in zip(chosen, (terms @ calibration).tolist(), strict=True):
        features = dict(zip(lesson.names, lesson.table[first.at].tolist(), strict=True))
        judged.append((case_of(field, features, odds), bool(lesson.right[first.at])))
    return calibration.tolist(), judged
