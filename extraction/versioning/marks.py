"""Where a test file's actual and extracted values stand on its pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extraction.engine.text import union
from reading.pages import Page
from scoring.comparison import Cell
from scoring.measures.outcomes import CORRECT
from scoring.records import Box, Value
from scoring.schema import Field, Schema
from scoring.values import key_function, parse_value

_PAGES_SEARCHED = 5
_EXTRA_WORDS = 3


@dataclass(frozen=True)
class Mark:
    """`kind` is "correct", "extracted" for a mistake, or "actual" for what it should have been."""

    kind: str
    cell: int
    page: int
    box: Box


def marks_for(cells: Iterable[Cell], schema: Schema, pages: Sequence[Page]) -> list[Mark]:
    marks = []
    for at, cell in enumerate(cells):
        if (value := cell.published) and value.page and value.box:
            kind = CORRECT if cell.outcome == CORRECT else "extracted"
            marks.append(Mark(kind, at, value.page, value.box))
        if (value := cell.truth) and cell.outcome != CORRECT:
            field = schema.field(cell.path)
            if value.page and value.box:
                marks.append(Mark("actual", at, value.page, value.box))
            elif field and (place := _find(field, value, pages, schema.locale)):
                marks.append(Mark("actual", at, *place))
    return marks


def _find(field: Field, value: Value, pages: Sequence[Page], locale: str) -> tuple[int, Box] | None:
    """Gold rarely has boxes, so look for the shortest run of words that reads as the value."""
    key = key_function(field)
    wanted, words = key(value.value), len(value.value.split())
    for page in pages[:_PAGES_SEARCHED]:
        for length in range(max(1, words - _EXTRA_WORDS), words + _EXTRA_WORDS):
            for start in range(len(page.words) - length + 1):
                run = page.words[start : start + length]
                read = parse_value(field, " ".join(word.text for word in run), locale)
                if read and key(read) == wanted:
                    return page.number, union(word.box for word in run)
    return None
