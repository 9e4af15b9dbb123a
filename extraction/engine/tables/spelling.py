"""Gives a misread text the spelling that people confirmed."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from extraction.engine.tables.items import Cell
from extraction.engine.text import fold

_NUMBER = re.compile(r"\d+")
_SURE = 0.98


class Spellings:
    def __init__(self, texts: Iterable[str]) -> None:
        self.by_key: dict[str, str] = {}
        for text in texts:
            self.by_key.setdefault(fold(text), text)

    def knows(self, text: str) -> bool:
        return fold(text) in self.by_key

    def mend(self, cell: Cell) -> None:
        """Only what OCR read is mended: a PDF's own text is what its sender wrote."""
        confidence = min((token.confidence for token in cell.tokens), default=1)
        keys = list(self.by_key)
        match = process.extractOne(fold(cell.value), keys, scorer=fuzz.ratio, score_cutoff=80)
        if match and confidence < 1:
            known = self.by_key[match[0]]
            if known != cell.value and _is_misread(cell, known):
                cell.value, cell.source = known, "memory"


def _is_misread(cell: Cell, known: str) -> bool:
    """Only spacing, marks, or a letter of a doubtful long word: "Shirt M" is not "Shirt L"."""
    if fold(cell.value) == fold(known):
        return _NUMBER.findall(cell.value) == _NUMBER.findall(known)
    words = [fold(word) for word in known.split()]
    return len(words) == len(cell.tokens) and all(
        word == fold(token.text)
        or (
            len(word) >= 4
            and word.isalpha()
            and token.confidence < _SURE
            and Levenshtein.distance(word, fold(token.text).replace("rn", "m")) <= 1
        )
        for word, token in zip(words, cell.tokens, strict=True)
    )
