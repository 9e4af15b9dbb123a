"""From the rows that a reviewer has corrected to the rest of the same table."""

from collections.abc import Sequence

from extraction.engine.layout import layout_of
from extraction.engine.tables.extraction import finish
from extraction.engine.tables.learning.confirmed_rows import printed_rows
from extraction.engine.tables.learning.teaching import layout_from
from extraction.engine.tables.model import TableModel
from extraction.engine.tables.ranking import ranked_candidates
from extraction.engine.tables.tokens import read_lines
from reading.pages import Page
from scoring.records import Row
from scoring.schema import Field


def propose_rows(
    table: Field, pages: Sequence[Page], locale: str, corrected_rows: Sequence[Row]
) -> list[Row]:
    """The table's other rows, in the order of the page. Empty if the given ones are not found."""
    lines = read_lines(pages, locale)
    layout = layout_from(table, pages, corrected_rows, locale, complete=False)
    if layout is None:
        return []
    model = TableModel()
    readings = ranked_candidates(table, pages, locale, [layout], (), model)
    methods = ("memory", "place") if layout.bands else ("till",)
    readings = [each for each in readings if each.candidate.method in methods][:1]
    given = {
        (token.page, token.box)
        for row in printed_rows(table, layout_of(pages), lines, corrected_rows, locale)
        for token in lines[row.index].tokens
    }
    rows = finish(table, readings, [layout], model).rows
    items = readings[0].candidate.rows if readings else []
    return [
        row
        for row, item in zip(rows, items, strict=True)
        if given.isdisjoint((t.page, t.box) for cell in item.cells.values() for t in cell.tokens)
    ]
