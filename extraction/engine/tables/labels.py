"""Tells the lines that sum a table up, or pay for it, from its rows."""

from collections.abc import Iterator
from enum import Enum, auto

from extraction.engine.phrasebook import Phrasebook, phrasebook
from extraction.engine.tables.lines import Kind, Line
from extraction.engine.tables.vocabulary import CARRIED, NOT_ITEMS, TOTALS, letters

# Among the labels that people left out, this one stands for any line with a negative amount.
DEDUCTIONS = "-"
_TOTALS, _CARRIED, _NOT_ITEMS = map(Phrasebook, (TOTALS, CARRIED, NOT_ITEMS))


class Label(Enum):
    NONE = auto()
    TOTAL = auto()
    CARRIED = auto()
    OTHER = auto()  # Tax, cash or change.
    LEFT_OUT = auto()  # People left such lines out of earlier tables.
    OPENS_LIKE_TOTAL = auto()  # "Total before tax", but also "Total Care shampoo".


def label_of(line: Line, left_out: tuple[str, ...] = ()) -> Label:
    if not line.label:
        return Label.NONE
    if line.label in _TOTALS:
        return Label.TOTAL
    openings = list(_openings(line))
    if any(opening in _CARRIED for opening in openings[-2:]) and len(openings) < 4:
        return Label.CARRIED
    if any(opening in _TOTALS for opening in openings):
        return Label.OPENS_LIKE_TOTAL
    is_deduction = any(number < 0 for number in line.numbers[-1:])
    if line.label in phrasebook(left_out) or (is_deduction and DEDUCTIONS in left_out):
        return Label.LEFT_OUT
    return Label.OTHER if line.label in _NOT_ITEMS else Label.NONE


def _openings(line: Line) -> Iterator[str]:
    """The first one, two and three words, and the same of the words beside the last number."""
    phrases = [phrase for phrase in line.phrases if any(t.kind is Kind.WORD for t in phrase)]
    for phrase in phrases[:1] + phrases[1:][-1:]:
        words = [letters(token.text) for token in phrase if token.kind is Kind.WORD]
        words = [word for word in words if word]
        for count in range(1, min(len(words), 3) + 1):
            yield "".join(words[:count])
