"""From the scores of a field's candidates to its values, each with the chance that it is right."""

from typing import NamedTuple

import msgspec
import numpy as np

from extraction.engine.candidates.options import Options
from extraction.engine.ranking.trees import Forest
from scoring.schema import Field, FieldType
from scoring.values import key_function

CALIBRATION_TERMS = 6


def untrained_calibration(field: Field) -> tuple[float, ...]:
    """Trust the ranking's own odds, less so as they grow. Text has the most ways to be wrong."""
    return 0.0 if field.type is FieldType.TEXT else 0.4, 0.24, 0.56, -1.5, 0.0, 0.0


class Verdict(NamedTuple):
    """A value: the best of the candidates that give it, and the chance of them all."""

    at: int
    chance: float


class Choices(NamedTuple):
    """A field's candidates, as far as choosing among them goes."""

    keys: list[str | None]
    # Confirmed texts that the print resembles but contradicts. They are only ever offered.
    barred: np.ndarray
    # What bears on a candidate's being right, apart from its score.
    doubts: np.ndarray

    def ranked(self, scores: np.ndarray) -> list[Verdict]:
        """The distinct values, likeliest first. A barred one is never the first."""
        odds = np.exp(np.clip(scores, -40, 40))
        chances = (odds / (1 + odds.sum())).tolist()
        best: dict[str | None, int] = {}
        totals: dict[str | None, float] = {}
        for at in np.lexsort((-scores, self.barred)).tolist():
            key = self.keys[at]
            if key not in best:
                best[key], totals[key] = at, chances[at]
            elif self.barred[at] == self.barred[best[key]]:
                totals[key] += chances[at]
        ranked = sorted((Verdict(best[key], totals[key]) for key in best), key=lambda v: -v.chance)
        first = next(verdict for verdict in ranked if not self.barred[verdict.at])
        return [first, *(verdict for verdict in ranked if verdict is not first)]

    def terms(self, verdict: Verdict) -> np.ndarray:
        """What a calibration weighs."""
        odds = float(log_odds(verdict.chance, limit=1e-5))
        return np.array([1.0, odds, min(odds, 2.0), *self.doubts[verdict.at]])


def choices_of(options: Options, field: Field) -> Choices:
    key = key_function(field)
    unconfirmed = options.feature("ocr_doubt") * (1 - options.feature("known"))
    return Choices(
        [None if c.value is None else key(c.value) for c in options.candidates],
        options.feature("unlike") > 0,
        np.column_stack(
            [unconfirmed, options.feature("similarity") - 0.4, options.feature("empty")]
        ),
    )


class Critic(msgspec.Struct, frozen=True):
    """A second opinion on chosen values, learned from the errors of all the type's fields.

    The ranking says which candidate is best. This knows where even the best is often corrected.
    """

    features: list[str]
    forest: Forest
    blend: tuple[float, float, float]

    def __post_init__(self) -> None:
        if self.forest.width > len(self.features) or not (np.abs(self.blend) < 1e3).all():
            raise ValueError("The confidence model does not match its features")

    def revise(self, case: dict[str, float]) -> float:
        """The log-odds that the value described by `case_of` is right."""
        row = np.array([[case.get(name, 0.0) for name in self.features]])
        return float(blend_terms(np.array([case["odds"]]), self.forest.margin(row))[0] @ self.blend)


def case_of(field: Field, features: dict[str, float], odds: float) -> dict[str, float]:
    return features | {"odds": odds, f"field {field.name}": 1.0}


def blend_terms(odds: np.ndarray, opinions: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(odds)), odds, log_odds(opinions, limit=0.004)])


def log_odds(chance: np.ndarray | float, limit: float) -> np.ndarray:
    kept = np.clip(chance, limit, 1 - limit)
    return np.log(kept / (1 - kept))
