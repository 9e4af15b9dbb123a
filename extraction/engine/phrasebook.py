"""Looks up a printed label among known phrases, allowing for a misread letter."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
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
        if len(label) < _SHORTEST_MISREAD:
            return None
        phrases, letters, most_edits = self._rivals(len(label))
        # Each letter that only one of the two has takes an edit, which rules out nearly all.
        near = phrases[np.bitwise_count(letters ^ np.uint64(_letters(label))) <= most_edits]
        match = process.extractOne(label, near, scorer=fuzz.ratio, score_cutoff=self._least)
        return match[0] if match else None

    def _about_as_long(self, length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The phrases whose length may be like enough, their letters, and the edits allowed."""
        phrases = [
            phrase
            for phrase in self._phrases
            if 200 * min(len(phrase), length) >= self._least * (len(phrase) + length)
        ]
        edits = [(len(phrase) + length) * (100 - self._least) // 100 for phrase in phrases]
        letters = np.array(list(map(_letters, phrases)), np.uint64)
        return np.array(phrases, object), letters, np.array(edits, int)


@lru_cache(maxsize=1 << 14)
def _letters(text: str) -> int:
    """A bit for each letter that the text has. Letters may share one."""
    return sum({1 << ord(letter) % 64 for letter in text})


@lru_cache(maxsize=16)
def phrasebook(phrases: tuple[str, ...]) -> Phrasebook:
    """Shared by the documents that look for the same phrases."""
    return Phrasebook(phrases)
