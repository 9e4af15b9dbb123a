"""A page's figures as CSV and as an Excel workbook."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from scoring.formats import xlsx
from scoring.formats.cells import quote_text
from scoring.formats.xlsx_package import CellStyle
from scoring.presentation.parts import Figure, ReportPage, Table, Unit, text

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_NUMBER_FORMATS = {
    Unit.COUNT: "#,##0",
    Unit.NUMBER: "#,##0.00#",
    Unit.SHARE: "0.0%",
    Unit.MONEY: "#,##0.00;[Red]-#,##0.00",
    Unit.SECONDS: '#,##0.0" s"',
}
_FIRST_ROW = 4

Section = tuple[str, str, Table]
"""A title, a note and a table."""


def sections(page: ReportPage, about: Sequence[tuple[str, str]]) -> Iterator[Section]:
    """`about` says what the report covers. Each interval gets two columns of its own."""
    notices = filter(None, (page.empty, *page.notices))
    lines = [*about, *(("Note", notice.text) for notice in notices)]
    if verdict := page.verdict:
        lines.append((verdict.answer, verdict.text))
        lines += [(f"{check.title} ({check.basis})", check.text) for check in verdict.checks]
    stats = [
        [text(stat.label), stat.figure, text(stat.note)] for stat in (*page.stages, *page.stats)
    ]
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
    with xlsx.Book() as book:
        for title, note, table in parts:
            sheet = book.add_sheet(_sheet(book, title, note, table))
            for cells in _rows(book, table):
                book.add_row(sheet, cells)
        return b"".join(book.finish())


def _sheet(book: xlsx.Book, title: str, note: str, table: Table) -> xlsx.Sheet:
    widths, header = [], []
    for column, (name, of_numbers) in enumerate(table.columns):
        align, indent = ("right", 0) if of_numbers else ("left", 1)
        style = CellStyle(bold=True, ruled=True, align=align, indent=indent)
        header.append(xlsx.text(name, book.style(style)))
        widest = max((len(str(row[column])) for row in table.rows), default=0)
        widths.append(min(70, max(widest, len(name), 9) + 3))
    heading = [
        [xlsx.text(title, book.style(CellStyle(bold=True, size=14)))],
        [xlsx.text(note, book.style(CellStyle(colour="566275")))],
        [],
        header,
    ]
    return xlsx.Sheet(title, widths or [70], heading, frozen_columns=1, prints_on_one_width=True)


def _rows(book: xlsx.Book, table: Table) -> Iterator[list[str]]:
    addresses = {
        figure.name: f"{xlsx.column_letters(column)}{number}"
        for number, row in enumerate(table.rows, _FIRST_ROW + 1)
        for column, figure in enumerate(row)
    }

    def cell(figure: Figure, bold: bool) -> str:
        if figure.value is None or not figure.is_number:
            # Indented, or it would touch a number in the cell before.
            return xlsx.text(str(figure), book.style(CellStyle("@", bold, align="left", indent=1)))
        style = book.style(CellStyle(_NUMBER_FORMATS[figure.unit], bold))
        if figure.formula:
            return xlsx.formula(figure.formula.format(**addresses), figure.value, style)
        return xlsx.number(figure.value, style)

    for at, row in enumerate(table.rows):
        yield [cell(figure, at in table.totals) for figure in row]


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
