"""Where a test file's actual and extracted values stand on its pages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extraction.engine.layout import layout_of
from extraction.engine.locating import locate, placed
from reading.pages import Page
from scoring.comparison import Cell
from scoring.measures.outcomes import CORRECT
from scoring.records import Box
from scoring.schema import Schema


@dataclass(frozen=True)
class Mark:
    """`kind` is "correct", "extracted" for a mistake, or "actual" for what it should have been."""

    kind: str
    cell: int
    page: int
    box: Box


def marks_for(cells: Iterable[Cell], schema: Schema, pages: Sequence[Page]) -> list[Mark]:
    marks, layout = [], layout_of(pages)
    for at, cell in enumerate(cells):
        if (value := cell.published) and value.page and value.box:
            kind = CORRECT if cell.outcome == CORRECT else "extracted"
            marks.append(Mark(kind, at, value.page, value.box))
        if (value := cell.truth) and cell.outcome != CORRECT:
            field = schema.paths.get(cell.path)
            # Gold rarely has boxes.
            if (
                not value.box
                and field
                and (spans := locate(layout, field, value.value, schema.locale))
            ):
                value = placed(value, spans[0])
            if value.page and value.box:
                marks.append(Mark("actual", at, value.page, value.box))
    return marks
