"""report.xlsx: the summary, and a sheet for each listing."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from scoring.formats import xlsx
from scoring.plugins import Document, Printer, Report, Settings
from scoring.presentation.evaluation import evaluation_page
from scoring.presentation.parts import Figure, Page, Unit
from scoring.presentation.rendering import with_range
from scoring.printers.listings import GROUPS, HEADERS, Lines, document_lines, total_lines

_SUMMARY = xlsx.Sheet("Summary", [44] + [24] * 12)
_WIDE = {"FILE_NAME", "FIELD_NAME", "FIELD", "GOLD", "EXTRACTED", "CHILD_GOLD", "CHILD_EXTRACTED"}

_Rows = dict[tuple[str, str], list[list[str]]]
"""Rows of cells, by evaluation and listing."""


class Workbook(Printer):
    on_request = True

    def __init__(self, settings: Settings, folder: Path) -> None:
        super().__init__(settings, folder)
        self._sheets: dict[tuple[str, str], int] = {}

    def prepare(self, documents: Sequence[Document]) -> _Rows:
        return {
            (evaluation, listing): _document_rows(listing, lines)
            for evaluation in self.settings.evaluations
            for listing, lines in document_lines(documents, self.settings, evaluation, str).items()
        }

    def write(self, prepared: _Rows) -> None:
        add_row = self._book.add_row
        for key, rows in prepared.items():
            for cells in rows:
                add_row(self._sheets[key], cells)

    def finish(self, report: Report) -> None:
        with self._book as book, (self.folder / "report.xlsx").open("wb") as file:
            for cells in summary_rows(evaluation_page(report)):
                book.add_row(0, cells)
            for evaluation in self.settings.evaluations:
                for listing, lines in total_lines(report, evaluation, str).items():
                    for line in lines:
                        book.add_row(self._sheets[evaluation, listing], map(_cell, line))
            file.writelines(book.finish())

    @cached_property
    def _book(self) -> xlsx.Book:
        """Not made until it is needed, since a printer that only prepares has no use for it."""
        book = xlsx.Book()
        book.add_sheet(_SUMMARY)
        for evaluation in self.settings.evaluations:
            prefix = "" if evaluation == self.settings.evaluations[0] else f"{evaluation} "
            for listing, headers in HEADERS.items():
                widths = [30 if name in _WIDE else max(10, len(name) + 9) for name in headers]
                sheet = xlsx.Sheet(prefix + listing, widths, [_bold(headers)], filtered=True)
                self._sheets[evaluation, listing] = book.add_sheet(sheet)
        return book


def _document_rows(listing: str, lines: Lines) -> list[list[str]]:
    text = cache(xlsx.text)  # Most cells repeat: file names, field names and results.
    rows = [list(map(text, line)) for line in lines]
    if listing == GROUPS:
        tab_number = cache(lambda tab: tab and xlsx.number(tab))
        for row, line in zip(rows, lines, strict=True):
            row[2:4] = tab_number(line[2]), tab_number(line[3])
    return rows


def summary_rows(page: Page) -> Iterator[list[str]]:
    for card in page.cards:
        if card.table.rows and not card.folded:
            yield _bold([card.title])
            yield _bold(card.table.header)
            yield from (list(map(_figure, row)) for row in card.table.rows)
            yield []
    yield from ([xlsx.text(notice.text, xlsx.PLAIN)] for notice in page.notices)


def _figure(figure: Figure) -> str:
    """A count is a number. A share stays as it is shown, with its interval."""
    if figure.unit is Unit.COUNT and figure.value is not None:
        return xlsx.number(figure.value)
    return xlsx.text(with_range(figure))


def _bold(texts: Sequence[str]) -> list[str]:
    return [xlsx.text(each, xlsx.HEADER) for each in texts]


def _cell(content: Any) -> str:
    return xlsx.text(content) if isinstance(content, str) else xlsx.number(content)
