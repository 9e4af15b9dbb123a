"""Looks up a printed label among known phrases, allowing for a misread letter."""

from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process

_SHORTEST_MISREAD = 5


class Phrasebook:
    """`least` is the likeness, out of 100, that a misread label must have to its phrase."""

    def __init__(self, phrases: Iterable[str], least: float = 83) -> None:
        self._phrases, self._least = dict.fromkeys(phrases), least
        self.closest = lru_cache(maxsize=1 << 11)(self._closest)
        self._rivals = lru_cache(maxsize=128)(self._about_as_long)

    def __contains__(self, label: str) -> bool:
        return self.closest(label) is not None

    def _closest(self, label: str) -> str | None:
        if label in self._phrases:
            return label
        if len(label) < _SHORTEST_MISREAD or not (rivals := self._rivals(len(label))):
            return None
        match = process.extractOne(label, rivals, scorer=fuzz.ratio, score_cutoff=self._least)
        return match[0] if match else None

    def _about_as_long(self, length: int) -> list[str]:
        """A phrase of any other length cannot be like enough, and comparing is the slow part."""
        return [
            phrase
            for phrase in self._phrases
            if 200 * min(len(phrase), length) >= self._least * (len(phrase) + length)
        ]


@lru_cache(maxsize=16)
def phrasebook(phrases: tuple[str, ...]) -> Phrasebook:
    """Shared by the documents that look for the same phrases."""
    return Phrasebook(phrases)
