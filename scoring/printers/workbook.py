"""report.xlsx: the summary, and a sheet for each listing."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from scoring.plugins import Document, Printer, Report, Settings
from scoring.printers.listings import GROUPS, HEADERS, Lines, document_lines, total_lines
from scoring.printers.overview import notes, overview_tables

MAX_ROWS = 1_048_576  # Excel's limit. A longer listing goes on in another sheet.

_WIDE = {"FILE_NAME", "FIELD_NAME", "FIELD", "GOLD", "EXTRACTED", "CHILD_GOLD", "CHILD_EXTRACTED"}


class Workbook(Printer):
    on_request = True

    def __init__(self, settings: Settings, folder: Path) -> None:
        super().__init__(settings, folder)
        self._sheets: dict[tuple[str, str], list[Any]] = {}
        self._rows: dict[tuple[str, str], int] = {}

    def prepare(self, documents: Sequence[Document]) -> dict[str, dict[str, Lines]]:
        return {
            evaluation: document_lines(documents, self.settings, evaluation, str)
            for evaluation in self.settings.evaluations
        }

    def write(self, prepared: dict[str, dict[str, Lines]]) -> None:
        for evaluation, listings in prepared.items():
            for listing in HEADERS:
                self._append((evaluation, listing), listings.get(listing, []))

    def finish(self, report: Report) -> None:
        self.write({each: total_lines(report, each, str) for each in self.settings.evaluations})
        sheet, at = self._book.get_worksheet_by_name("Summary"), 0
        sheet.set_column(0, 0, 44)
        sheet.set_column(1, 12, 18)
        for table in overview_tables(report):
            sheet.write_string(at, 0, table.title, self._bold)
            sheet.write_row(at + 1, 0, table.header, self._bold)
            for number, line in enumerate(table.lines, at + 2):
                _write_line(sheet, number, line)
            at += len(table.lines) + 3
        for number, note in enumerate(notes(report), at):
            sheet.write_string(number, 0, note)
        for key, sheets in self._sheets.items():
            for each in sheets:
                last = self._rows[key] if each is sheets[-1] else MAX_ROWS
                each.autofilter(0, 0, last - 1, len(HEADERS[key[1]]) - 1)
        self._close()

    def _close(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError, as when the file is open in Excel.

    @cached_property
    def _book(self) -> Any:
        import xlsxwriter

        options = {"constant_memory": True, "use_zip64": True, "strings_to_formulas": False}
        book = xlsxwriter.Workbook(self.folder / "report.xlsx", options)
        book.add_worksheet("Summary")
        return book

    @cached_property
    def _bold(self) -> Any:
        return self._book.add_format({"bold": True})

    def _append(self, key: tuple[str, str], lines: Lines) -> None:
        if key not in self._sheets:
            self._add_sheet(key)
        for line in lines:
            if key[1] == GROUPS:
                line = (*line[:2], *(tab and int(tab) for tab in line[2:4]), *line[4:])
            if self._rows[key] == MAX_ROWS:
                self._add_sheet(key)
            _write_line(self._sheets[key][-1], self._rows[key], line)
            self._rows[key] += 1

    def _add_sheet(self, key: tuple[str, str]) -> None:
        evaluation, listing = key
        sheets = self._sheets.setdefault(key, [])
        name = listing if evaluation == self.settings.evaluations[0] else f"{evaluation} {listing}"
        suffix = f" {len(sheets) + 1}" if sheets else ""
        sheet = self._book.add_worksheet(name[: 31 - len(suffix)] + suffix)
        for column, title in enumerate(HEADERS[listing]):
            sheet.set_column(column, column, 30 if title in _WIDE else max(10, len(title) + 9))
        sheet.write_row(0, 0, HEADERS[listing], self._bold)
        sheet.freeze_panes(1, 0)
        sheets.append(sheet)
        self._rows[key] = 1


def _write_line(sheet: Any, row: int, line: Sequence[Any]) -> None:
    """By type, since `write` would take some text for an array formula or a link."""
    for column, cell in enumerate(line):
        if not isinstance(cell, str):
            sheet.write_number(row, column, cell)
        elif cell:
            sheet.write_string(row, column, cell)
