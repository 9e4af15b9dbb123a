"""A page's figures as CSV and as an Excel workbook."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from metrics.pages.parts import Figure, Page, Table, Unit, text
from scoring.formats.cells import quote_text

_NUMBER_FORMATS = {
    Unit.COUNT: "#,##0",
    Unit.NUMBER: "#,##0.00#",
    Unit.SHARE: "0.0%",
    Unit.MONEY: "#,##0.00;[Red]-#,##0.00",
    Unit.SECONDS: '#,##0.0" s"',
}
_FIRST_ROW = 4
_LONGEST_SHEET_NAME = 31

Section = tuple[str, str, Table]
"""A title, a note and a table."""


def sections(page: Page, about: Sequence[tuple[str, str]]) -> Iterator[Section]:
    """`about` says what the report covers. Each interval gets two columns of its own."""
    notices = filter(None, (page.empty, *page.notices))
    lines = [*about, *(("Note", notice.text) for notice in notices)]
    stats = [[text(stat.label), stat.figure, text(stat.note)] for stat in page.stats]
    if stats:
        yield "Headline figures", "", _with_intervals(Table(("Figure", "Value", "Basis"), stats))
    for card in page.cards:
        yield card.title, card.note if card.table.rows else card.empty, _with_intervals(card.table)
    yield "About this report", "", Table(("", ""), [[text(a), text(b)] for a, b in lines])


def as_csv(parts: Iterator[Section]) -> bytes:
    """Shares run from 0 to 1, and times are in seconds."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for title, note, table in parts:
        writer.writerow(map(quote_text, filter(None, (title, note))))
        if any(table.header):
            writer.writerow(map(quote_text, table.header))
        writer.writerows(map(_plain, row) for row in table.rows)
        writer.writerow(())
    # Excel takes a file without the mark for the local code page.
    return buffer.getvalue().encode("utf-8-sig")


def as_workbook(parts: Iterator[Section]) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for title, note, table in parts:
            sheet = book.add_worksheet(title[:_LONGEST_SHEET_NAME])
            sheet.write_string(0, 0, title, book.add_format({"bold": True, "font_size": 14}))
            sheet.write_string(1, 0, note, book.add_format({"font_color": "#566275"}))
            _write_table(book, sheet, table)
            sheet.freeze_panes(_FIRST_ROW, 1)
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
    return buffer.getvalue()


def _write_table(book: Any, sheet: Any, table: Table) -> None:
    from xlsxwriter.utility import xl_rowcol_to_cell

    for column, (name, of_numbers) in enumerate(table.columns):
        style = {"bold": True, "bottom": 1, "align": "right" if of_numbers else "left"}
        sheet.write_string(_FIRST_ROW - 1, column, name, book.add_format(style))
        widest = max((len(str(row[column])) for row in table.rows), default=0)
        sheet.set_column(column, column, min(70, max(widest, len(name), 9) + 3))
    styles = {
        (unit, bold): book.add_format({"num_format": _NUMBER_FORMATS.get(unit, "@"), "bold": bold})
        for unit in Unit
        for bold in (False, True)
    }
    addresses = {}
    for at, row in enumerate(table.rows):
        for column, figure in enumerate(row):
            place, style = (_FIRST_ROW + at, column), styles[figure.unit, at in table.totals]
            addresses[figure.name] = xl_rowcol_to_cell(*place)
            if figure.value is None or not figure.is_number:
                sheet.write_string(*place, str(figure), styles[Unit.TEXT, at in table.totals])
            elif figure.formula:
                sheet.write_formula(*place, figure.formula.format(**addresses), style, figure.value)
            else:
                sheet.write_number(*place, figure.value, style)


def _plain(figure: Figure) -> Any:
    if figure.is_number:
        return None if figure.value is None else round(figure.value, 6)
    return quote_text(str(figure))


def _with_intervals(table: Table) -> Table:
    ranged = [any(row[at].interval for row in table.rows) for at in range(len(table.header))]
    header = [
        heading
        for name, has_range in zip(table.header, ranged, strict=True)
        for heading in (name, f"{name}, low", f"{name}, high")[: 3 if has_range else 1]
    ]
    rows = [
        [
            cell
            for figure, has_range in zip(row, ranged, strict=True)
            for cell in (figure, *(_ends(figure) if has_range else ()))
        ]
        for row in table.rows
    ]
    return replace(table, header=header, rows=rows)


def _ends(figure: Figure) -> list[Figure]:
    return [Figure(end, figure.unit) for end in figure.interval or ()] or [text("")] * 2
