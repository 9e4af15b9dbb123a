"""Fits one field's ranker: a linear stage, trees on top of it, and the calibration of both.

Each stage learns from what the stage before made of documents that it had not seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np
from rapidfuzz import fuzz
from scipy import optimize, sparse

from extraction.engine.candidates.known_values import DOUBT
from extraction.engine.candidates.lexicon import Lexicon
from extraction.engine.candidates.shortlist import Shortlist
from extraction.engine.candidates.spelling import is_scanned
from extraction.engine.evidence.labels import labels_of
from extraction.engine.evidence.words import words_of
from extraction.engine.model import Ranker, tree_rows
from extraction.engine.ranking.boosting import (
    answer_chances,
    choice_chances,
    choice_errors,
    fit_forest,
)
from extraction.engine.ranking.calibrating import JudgedChoice, fit_calibration
from extraction.engine.ranking.confidence import ValueChoices, choices_of, describe_choice
from extraction.engine.ranking.trees import Forest
from extraction.engine.text import fold
from scoring.records import Value
from scoring.schema import Field, FieldType
from scoring.values import match_key

_FOLDS = 4
_LEAST_FOR_TREES = 40
_FEATURE_PENALTY = 0.6
_WORD_PENALTY = 1.5
_TREES = 50
# People are not consistent. An answer with less chance than this hardly pulls on the weights.
_NOISE = 0.02
_LEAST_LIKENESS = 90


@dataclass
class RankingCase:
    """One field of one document, with nothing that keeps its pages alive."""

    document: int
    names: list[str]
    table: np.ndarray
    prior: np.ndarray
    # The hashed words of all its candidates, and how many each has.
    words: np.ndarray
    word_counts: list[int]
    choices: ValueChoices
    right: np.ndarray
    # What should rank first: the right candidates, or else the misread print of the right text.
    best: np.ndarray


def ranking_case(
    document: int, shortlist: Shortlist, field: Field, truth: Value | None
) -> RankingCase:
    choices = choices_of(shortlist, field)
    wanted = match_key(field, truth.value) if truth else None
    words = words_of(shortlist, field.type)
    right = np.array([key == wanted for key in choices.keys])
    return RankingCase(
        document,
        list(shortlist.rows),
        shortlist.table[:-1].T,
        shortlist.prior,
        np.fromiter(chain.from_iterable(words), np.uint32),
        list(map(len, words)),
        choices,
        right,
        _misread(shortlist, truth.value) if truth and not right.any() else right,
    )


def _misread(shortlist: Shortlist, text: str) -> np.ndarray:
    """A slip of OCR makes a text wrong, but it still shows where such texts begin and end."""
    likeness = np.zeros(len(shortlist.candidates))
    for at, candidate in enumerate(shortlist.candidates):
        if shortlist.kind is FieldType.TEXT and is_scanned(candidate.span):
            likeness[at] = fuzz.ratio(fold(text), fold(candidate.value or ""))
    return likeness >= max(likeness.max(), _LEAST_LIKENESS)


def fit_ranker(
    field: Field, cases: Sequence[RankingCase], lexicon: Lexicon, seed: int
) -> tuple[Ranker, list[JudgedChoice]]:
    """The ranker, and how each case's value fared while that case was held out."""
    names = sorted({name for case in cases for name in case.names})
    table = np.vstack([_aligned(case, names) for case in cases])
    used = np.logical_and(table.any(axis=0), [not name.startswith(DOUBT) for name in names])
    names, table = list(compress(names, used)), table[:, used]
    words, worded = _word_table(cases)
    rows = sparse.hstack([sparse.csr_array(table), worded], format="csr", dtype=np.float64)
    penalties = np.repeat([_FEATURE_PENALTY, _WORD_PENALTY], [len(names), len(words)])
    prior = np.concatenate([case.prior for case in cases])
    right = np.concatenate([case.best for case in cases])
    sizes = [len(case.prior) for case in cases]
    groups = np.repeat(np.arange(len(cases)), sizes)
    documents, of_case = np.unique([case.document for case in cases], return_inverse=True)
    folds = (np.random.default_rng(seed).permutation(len(documents)) % _FOLDS)[of_case][groups]
    held_out = [held for fold in range(_FOLDS) if (held := folds == fold).any()]

    weights = fit_linear(rows, prior, right, groups, penalties, noise=_NOISE)
    scores, by_words = prior.copy(), np.zeros(len(prior))
    for held in held_out if len(documents) > 1 else ():
        partial = fit_linear(
            rows[~held], prior[~held], right[~held], groups[~held], penalties, noise=_NOISE
        )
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
                trees=_TREES, rate=0.1, noise=_NOISE, seed=seed,
            ))  # fmt: skip
            scores[held] += forests[-1].margin(stacked[held])
        # Where the linear stage leaves only people's whims to learn, trees do harm.
        if _loss(scores, right, groups, _NOISE) > _loss(linear, right, groups, _NOISE):
            forests, scores = [], linear

    learned = dict(zip(words, weights[len(names) :].round(4).tolist(), strict=True))
    calibration, judged = _calibrate(field, cases, np.split(scores, bounds))
    ranker = Ranker(
        field.type,
        labels_of(field).role,
        names,
        weights[: len(names)].tolist(),
        {word: weight for word, weight in learned.items() if abs(weight) > 0.005},
        forests,
        calibration,
        lexicon,
    )
    return ranker, judged


def _aligned(case: RankingCase, names: list[str]) -> np.ndarray:
    table = np.zeros((len(case.prior), len(names)), np.float32)
    table[:, np.searchsorted(names, case.names)] = case.table
    return table


def _word_table(cases: Sequence[RankingCase]) -> tuple[list[int], sparse.csr_array]:
    """The hashed words that two or more documents have, and which candidates have them."""
    seen = np.concatenate([np.unique(case.words) for case in cases])
    words, documents = np.unique(seen, return_counts=True)
    columns = np.searchsorted(words, np.concatenate([case.words for case in cases]))
    starts = np.cumsum([0, *chain.from_iterable(case.word_counts for case in cases)])
    table = sparse.csr_array(
        (np.ones(len(columns)), columns, starts), shape=(len(starts) - 1, len(words))
    )
    return words[documents > 1].tolist(), table[:, np.flatnonzero(documents > 1)]


def fit_linear(
    rows: sparse.csr_array,
    prior: np.ndarray,
    right: np.ndarray,
    groups: np.ndarray,
    penalties: np.ndarray,
    steps: int = 40,
    noise: float = 0.0,
) -> np.ndarray:
    """Weights that, added to the prior, make the right candidates likeliest."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = prior + rows @ weights
        value = _loss(scores, right, groups, noise)
        errors = choice_errors(choice_chances(scores, groups), right, groups, noise)
        return value + penalties @ weights**2 / 2, penalties * weights - errors @ rows

    start = np.zeros(rows.shape[1])
    return optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps}).x


def _loss(scores: np.ndarray, right: np.ndarray, groups: np.ndarray, noise: float) -> float:
    return -np.log(answer_chances(choice_chances(scores, groups), right, groups) + noise).sum()


def _calibrate(
    field: Field, cases: Sequence[RankingCase], scores: Sequence[np.ndarray]
) -> tuple[list[float], list[JudgedChoice]]:
    chosen = [(case, case.choices.ranked(own)[0]) for case, own in zip(cases, scores, strict=True)]
    terms = np.array([case.choices.terms(first) for case, first in chosen])
    calibration = fit_calibration(
        field, terms, np.array([case.right[first.at] for case, first in chosen])
    )
    judged = []
    for (case, first), odds in zip(chosen, (terms @ calibration).tolist(), strict=True):
        features = dict(zip(case.names, case.table[first.at].tolist(), strict=True))
        judged.append((describe_choice(field, features, odds), bool(case.right[first.at])))
    return calibration.tolist(), judged
