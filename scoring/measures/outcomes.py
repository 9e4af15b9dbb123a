"""The five outcomes of a comparison, and the two conventions for counting them."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Final, Literal, NamedTuple

Outcome = Literal["correct", "wrong", "spurious", "missed", "empty"]

CORRECT: Final = "correct"
WRONG: Final = "wrong"
SPURIOUS: Final = "spurious"
MISSED: Final = "missed"
EMPTY: Final = "empty"
OUTCOMES: Final[tuple[Outcome, ...]] = (CORRECT, WRONG, SPURIOUS, MISSED, EMPTY)


class Convention(StrEnum):
    STANDARD = "standard"
    DECIPHER = "decipher"


class Evaluation(StrEnum):
    VALUE = "value"
    TEXT = "text"
    POSITION = "position"


COUNTED_AS: Final[dict[str, dict[Outcome, tuple[str, ...]]]] = {
    Convention.STANDARD: {
        CORRECT: ("tp",),
        WRONG: ("fp", "fn"),
        SPURIOUS: ("fp",),
        MISSED: ("fn",),
        EMPTY: (),
    },
    Convention.DECIPHER: {
        CORRECT: ("tp",),
        WRONG: ("fp",),
        SPURIOUS: ("fp",),
        MISSED: ("fn",),
        EMPTY: ("tn",),
    },
}

# Each ratio as what stands above and below the line.
RATIOS: Final[dict[str, tuple[dict[str, int], dict[str, int]]]] = {
    "precision": ({"tp": 1}, {"tp": 1, "fp": 1}),
    "recall": ({"tp": 1}, {"tp": 1, "fn": 1}),
    "f1": ({"tp": 2}, {"tp": 2, "fp": 1, "fn": 1}),
    "accuracy": ({"tp": 1, "tn": 1}, {"tp": 1, "tn": 1, "fp": 1, "fn": 1}),
}


def ratio(above: float, below: float) -> float | None:
    return above / below if below else None


class Points(NamedTuple):
    """System prediction points and human touch points."""

    spp: float = 0
    htp: float = 0

    @property
    def efficiency(self) -> float | None:
        return ratio(self.spp, self.spp + self.htp)


class Tally(NamedTuple):
    """How often each outcome occurred."""

    correct: int = 0
    wrong: int = 0
    spurious: int = 0
    missed: int = 0
    empty: int = 0

    @property
    def edits(self) -> int:
        return self.wrong + self.spurious + self.missed

    @property
    def true_values(self) -> int:
        return self.correct + self.wrong + self.missed

    @property
    def points(self) -> Points:
        """What a perfect reviewer who makes the fewest edits would score."""
        return Points(self.correct, self.edits)

    def counts(self, convention: str) -> dict[str, int]:
        """`tp`, `fp`, `fn` and `tn` under the convention."""
        counts = dict.fromkeys(("tp", "fp", "fn", "tn"), 0)
        for outcome, times in zip(OUTCOMES, self, strict=True):
            for name in COUNTED_AS[convention][outcome]:
                counts[name] += times
        return counts


def count_outcomes(outcomes: list[Outcome]) -> Tally:
    return Tally._make(map(outcomes.count, OUTCOMES))


def add_tallies(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def ratios(counts: dict[str, int]) -> dict[str, float | None]:
    """Precision, recall, F1 and accuracy of `tp`, `fp`, `fn` and `tn`."""

    def total(terms: dict[str, int]) -> int:
        return sum(counts[name] * times for name, times in terms.items())

    return {name: ratio(total(above), total(below)) for name, (above, below) in RATIOS.items()}
