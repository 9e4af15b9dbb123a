"""The two kinds of chance behind a generated document: its sender's habits, and its own content."""

import re
from collections.abc import Sequence
from random import Random
from string import ascii_uppercase
from typing import Any, TypeVar

Option = TypeVar("Option")

_ONSETS = "b br c ch d dr f g gr h j k l m n p pl r s st t tr v w z".split()  # noqa: SIM905
_VOWELS = "a a e e i o o u ai ei ou".split()  # noqa: SIM905
_CODAS = ["", "", "", "l", "n", "r", "s", "m", "ck", "nd", "rt", "x"]


class Dice(Random):
    def odds(self, chance: float) -> bool:
        return self.random() < chance

    def early(self, options: Sequence[Option]) -> Option:
        """Any of the options, and the first few most often."""
        return options[int(len(options) * self.random() ** 2)]

    def word(self) -> str:
        """A word of no language."""
        count = self.choice((1, 2, 2, 2, 3))
        syllables = (self.choice(_ONSETS) + self.choice(_VOWELS) for _ in range(count))
        return "".join(syllables) + self.choice(_CODAS[3 * (count == 1) :])

    def name(self) -> str:
        return self.word().title()

    def words(self, least: int, most: int) -> str:
        return " ".join(self.word() for _ in range(self.randint(least, most))).capitalize()

    def fill(self, patterns: str) -> str:
        """One of the patterns, which are parted by |, with digits for # and capitals for @."""

        def sign(match: re.Match[str]) -> str:
            return self.choice("0123456789" if match[0] == "#" else ascii_uppercase)

        return re.sub("[#@]", sign, self.choice(patterns.split("|")))


class Habits:
    """A sender's choices. Each has a name, so that none depends on what was drawn before it."""

    def __init__(self, sender: int) -> None:
        self._sender = sender
        self._drawn: dict[str, Any] = {}

    def dice(self, name: str) -> Dice:
        return Dice(f"{self._sender} {name}")

    def has(self, name: str, chance: float) -> bool:
        return self.between(name, 0, 1) < chance

    def between(self, name: str, low: float, high: float) -> float:
        if name not in self._drawn:
            self._drawn[name] = self.dice(name).random()
        return float(low + (high - low) * self._drawn[name])

    def pick(self, name: str, *options: Option) -> Option:
        return options[int(self.between(name, 0, len(options)))]
