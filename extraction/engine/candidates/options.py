"""Everything that one field of one document might be, with the evidence for each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.known_values import KnownValues
from extraction.engine.candidates.printed import printed_candidates, search_type
from extraction.engine.candidates.survey import Pool, Survey
from extraction.engine.evidence.arithmetic import summed_tax
from extraction.engine.evidence.columns import Features, Traits, columns
from extraction.engine.evidence.features import page_features
from extraction.engine.evidence.labels import announced, profile
from extraction.engine.evidence.places import Place
from extraction.engine.evidence.precedents import Precedents
from extraction.engine.evidence.priors import prior_weights
from scoring.schema import Field, FieldType

_FEWEST_OPTIONS, _MOST_OPTIONS = 20, 40
# In log-odds. Training hardly ever lifts a candidate by more.
_WITHIN_REACH = 11.0


@dataclass
class Options:
    """The first candidates are in print, one for each of `places`. The last is "empty"."""

    candidates: list[Candidate]
    places: list[Place]
    # Each feature's row in `table`, which has a column for each candidate and ends in zeros.
    rows: dict[str, int]
    table: np.ndarray
    prior: np.ndarray

    def feature(self, name: str) -> np.ndarray:
        return self.table[self.rows.get(name, -1)]

    def features(self, names: Sequence[str]) -> np.ndarray:
        """A row for each candidate, and a column for each name."""
        return self.table.take([self.rows.get(name, -1) for name in names], axis=0).T

    def describe(self, at: int) -> dict[str, float]:
        return dict(zip(self.rows, self.table[:-1, at].tolist(), strict=True))


def options_for(survey: Survey, field: Field) -> Options:
    own, sheet, kind = profile(field), survey.sheet, search_type(field)
    past = Precedents(field, sheet, survey.neighbours)
    known = KnownValues(field, past)
    weights = prior_weights(kind, own.role)

    pool = printed_candidates(survey, field, past, known)
    features = page_features(sheet, field, own, pool)
    features |= past.agreement(pool.places) | known.features(pool.candidates)
    if kind is FieldType.TEXT:
        features |= survey.wording.features(pool.candidates)
    elif kind is FieldType.DATE and not own.role and not past.traces:
        features["only_match"] = _only_match(survey, pool)
    features["known_sender"] = _bar(features, past)

    table = np.array(list(features.values()), np.float32)
    best = _shortlist(_score(features, table, weights))
    pool, features = pool.only(best.tolist()), dict(zip(features, table[:, best], strict=True))
    if kind is FieldType.TEXT:
        known.mend(sheet, pool.candidates)
        features |= columns(known.doubts, pool.candidates)

    sums = summed_tax(survey.amounts.candidates, survey.amounts.places) if own.role == "tax" else []
    unprinted = Pool([*known.unprinted(), *sums, _empty(field, past)], [])
    shared = {
        "similarity": past.similarity,
        "garbled": sheet.garbled,
        "often_unfound": past.share(lambda trace: trace.value and not trace.places),
        "often_refused": past.share(lambda trace: trace.refused),
    }
    return _joined(pool, features, unprinted, shared, weights)


def _joined(
    pool: Pool, features: Features, unprinted: Pool, shared: Traits, weights: dict[str, float]
) -> Options:
    """`features` are those of the pool, and `shared` those of every candidate alike."""
    candidates, printed = pool.candidates + unprinted.candidates, len(pool.candidates)
    traits = unprinted.traits()
    rows = {name: at for at, name in enumerate(dict.fromkeys([*features, *traits, *shared]))}
    table = np.zeros((len(rows) + 1, len(candidates)), np.float32)
    table[: len(features), :printed] = list(features.values())
    for name, column in traits.items():
        table[rows[name], printed:] = column
    for name, value in shared.items():
        table[rows[name]] = value
    return Options(candidates, pool.places, rows, table, _score(rows, table[:-1], weights))


def _only_match(survey: Survey, pool: Pool) -> np.ndarray:
    """A type's only date field takes the page's only date, unless that is labelled as another."""
    is_only_field = sum(field.type is FieldType.DATE for field in survey.schema.scalars) == 1
    return np.array(
        [
            is_only_field
            and c.traits["only"]
            and announced(at.left or at.above)[0] not in ("due_date", "other_date")
            for c, at in zip(pool.candidates, pool.places, strict=True)
        ]
    )


def _shortlist(scores: np.ndarray) -> np.ndarray:
    """The candidates that a model could still prefer: few where one is far ahead, else many."""
    close = np.count_nonzero(scores > scores.max(initial=-np.inf) - _WITHIN_REACH)
    count = min(max(close, _FEWEST_OPTIONS), _MOST_OPTIONS)
    return np.sort(np.argsort(-scores, kind="stable")[:count])


def _bar(features: Features, past: Precedents) -> np.ndarray:
    """What a known sender's candidates must clear, so that a likeness in passing is not enough.

    If nothing stands in the usual place the layout may have changed, and a label will do.
    """
    nothing = np.zeros(len(features["repeats"]))
    labelled = np.maximum(features.get("label_left", nothing), features.get("label_above", nothing))
    moved = max(1 - 2 * features.get("vote", nothing).max(initial=0), 0)
    expected = past.trust * past.share(lambda trace: trace.places)
    return expected * (1 - moved * np.minimum(labelled, 1))


def _score(names: Iterable[str], table: np.ndarray, weights: dict[str, float]) -> np.ndarray:
    return np.array([weights.get(name, 0.0) for name in names]) @ table


def _empty(field: Field, past: Precedents) -> Candidate:
    empty = [trace.value is None for trace in past.traces]
    return Candidate(
        None,
        traits={
            "empty": 1,
            "required": field.required,
            "was_empty": past.trust * past.share(lambda trace: trace.value is None),
            "often_empty": sum(empty) / (len(empty) + 1),
        },
    )
