"""Gives a misread text the spelling that people confirmed."""

from collections.abc import Iterable

from rapidfuzz import fuzz, process

from extraction.engine.candidates.spelling import is_slip
from extraction.engine.tables.items import Cell
from extraction.engine.text import fold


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
            if known != cell.value and is_slip(
                [(t.text, t.confidence) for t in cell.tokens], known
            ):
                cell.value, cell.source = known, "memory"
