"""From the scores of a field's candidates to its values, each with the chance that it is right."""

from typing import NamedTuple

import msgspec
import numpy as np

from extraction.engine.candidates.candidate import CERTAIN
from extraction.engine.candidates.shortlist import Shortlist
from extraction.engine.ranking.trees import Forest
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import key_function

CALIBRATION_TERMS = 6


def untrained_calibration(field: Field) -> tuple[float, ...]:
    """Trust the ranking's own odds, less so as they grow. Text has the most ways to be wrong."""
    has_role = field.role not in (None, FieldRole.NONE)
    return 0.3 * has_role + 0.4 * (field.type is not FieldType.TEXT), 0.24, 0.56, -1.5, 0.0, 0.0


class RankedValue(NamedTuple):
    """A value: the best of the candidates that give it, and the chance of them all."""

    at: int
    chance: float


class ValueChoices(NamedTuple):
    """A field's candidates, as far as choosing among them goes."""

    keys: list[str | None]
    # These are only ever offered: confirmed texts that the print contradicts, and the rivals of a
    # value that is certain.
    barred: np.ndarray
    # What bears on a candidate's being right, apart from its score.
    doubts: np.ndarray

    def ranked(self, scores: np.ndarray) -> list[RankedValue]:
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
        values = sorted(
            (RankedValue(best[key], totals[key]) for key in best), key=lambda v: -v.chance
        )
        first = next(value for value in values if not self.barred[value.at])
        return [first, *(value for value in values if value is not first)]

    def terms(self, ranked: RankedValue) -> np.ndarray:
        """What a calibration weighs."""
        odds = float(log_odds(ranked.chance, limit=1e-5))
        return np.array([1.0, odds, min(odds, 2.0), *self.doubts[ranked.at]])


def choices_of(shortlist: Shortlist, field: Field) -> ValueChoices:
    key = key_function(field)
    certain = shortlist.feature(CERTAIN)
    unconfirmed = shortlist.feature("ocr_doubt") * (1 - shortlist.feature("known"))
    return ValueChoices(
        [None if c.value is None else key(c.value) for c in shortlist.candidates],
        (shortlist.feature("unlike") > 0) | (certain < certain.max()),
        np.column_stack(
            [unconfirmed, shortlist.feature("similarity") - 0.4, shortlist.feature("empty")]
        ),
    )


class ConfidenceModel(msgspec.Struct, frozen=True):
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
        """The log-odds that the value described by `describe_choice` is right."""
        row = np.array([[case.get(name, 0.0) for name in self.features]])
        return float(blend_terms(np.array([case["odds"]]), self.forest.margin(row))[0] @ self.blend)


def describe_choice(field: Field, features: dict[str, float], odds: float) -> dict[str, float]:
    return features | {"odds": odds, f"field {field.name}": 1.0}


def blend_terms(odds: np.ndarray, opinions: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(odds)), odds, log_odds(opinions, limit=0.004)])


def log_odds(chance: np.ndarray | float, limit: float) -> np.ndarray:
    kept = np.clip(chance, limit, 1 - limit)
    return np.log(kept / (1 - kept))
