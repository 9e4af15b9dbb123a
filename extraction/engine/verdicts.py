"""From the scores of a field's candidates to its values, each with the chance that it is right."""

from typing import NamedTuple

import numpy as np

from extraction.engine.layout import span_confidence
from extraction.engine.options import Options
from scoring.schema import Field
from scoring.values import key_function

# A model starts from this calibration: trust the ranking's own odds, with some reserve.
UNTRAINED = (-0.3, 0.55, 0.0, -1.5, 0.0, 0.0)


class Verdict(NamedTuple):
    """A value: the best of the candidates that give it, and the chance of them all."""

    at: int
    chance: float


def value_keys(options: Options, field: Field) -> list[str | None]:
    key = key_function(field)
    return [None if c.value is None else key(c.value) for c in options.candidates]


def verdicts(keys: list[str | None], scores: np.ndarray, barred: np.ndarray) -> list[Verdict]:
    """The distinct values, likeliest first. A barred one is never the first."""
    odds = np.exp(np.clip(scores, -40, 40))
    chances = (odds / (1 + odds.sum())).tolist()
    best: dict[str | None, int] = {}
    totals: dict[str | None, float] = {}
    for at in np.lexsort((-scores, barred)).tolist():
        key = keys[at]
        if key not in best:
            best[key], totals[key] = at, chances[at]
        elif barred[at] == barred[best[key]]:
            totals[key] += chances[at]
    ranked = sorted((Verdict(best[key], totals[key]) for key in best), key=lambda v: -v.chance)
    first = next(verdict for verdict in ranked if not barred[verdict.at])
    return [first, *(verdict for verdict in ranked if verdict is not first)]


def barred(options: Options) -> np.ndarray:
    """Confirmed texts that the print resembles but contradicts. They are only ever offered."""
    return np.array([bool(candidate.traits.get("unlike")) for candidate in options.candidates])


def doubts(options: Options) -> np.ndarray:
    """For each candidate, what bears on its being right other than its score."""
    count = len(options.candidates)
    known = options.features.get("known", np.zeros(count))
    reading = [1 - span_confidence(c.span) if c.span else 0 for c in options.candidates]
    empty = [candidate.value is None for candidate in options.candidates]
    return np.column_stack([reading * (1 - known), options.features["similarity"] - 0.4, empty])


def calibration_terms(chance: float, doubt: np.ndarray) -> list[float]:
    chance = min(max(chance, 1e-4), 1 - 1e-5)
    odds = float(np.log(chance / (1 - chance)))
    return [1.0, odds, min(odds, 2.0), *doubt.tolist()]
