"""Gives a misread text the spelling that people confirmed."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from extraction.engine.tables.items import Cell
from extraction.engine.text import fold

_NUMBERS = re.compile(r"\d+")


class Spellings:
    def __init__(self, texts: Iterable[str]) -> None:
        self.by_key: dict[str, str] = {}
        for text in texts:
            self.by_key.setdefault(fold(text), text)

    def knows(self, text: str) -> bool:
        return fold(text) in self.by_key

    def mend(self, cell: Cell) -> None:
        """Only for what OCR read, and never across a digit or a word that really differs."""
        if not cell.tokens or min(token.confidence for token in cell.tokens) >= 1:
            return
        key = fold(cell.value)
        match = process.extractOne(key, list(self.by_key), scorer=fuzz.ratio, score_cutoff=88)
        if match is None:
            return
        known = self.by_key[match[0]]
        if known == cell.value or _NUMBERS.findall(known) != _NUMBERS.findall(cell.value):
            return
        if match[0] == key or _is_slip(cell, known):
            cell.value, cell.source = known, "memory"


def _is_slip(cell: Cell, known: str) -> bool:
    """One letter off, in a long word that OCR was unsure of: "Shirt M" is not "Shirt L"."""
    words = known.split()
    return len(words) == len(cell.tokens) and all(
        fold(word) == fold(token.text)
        or (
            len(word) >= 4
            and token.confidence < 0.98
            and Levenshtein.distance(fold(word), fold(token.text)) == 1
        )
        for word, token in zip(words, cell.tokens, strict=True)
    )
