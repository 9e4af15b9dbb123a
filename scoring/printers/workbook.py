"""report.xlsx: the summary, and a sheet for each listing."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from scoring.formats import xlsx
from scoring.plugins import Document, Printer, Report, Settings
from scoring.presentation.evaluation import evaluation_page
from scoring.presentation.parts import Figure, ReportPage, Unit
from scoring.presentation.rendering import with_range
from scoring.printers.listings import HEADERS, VALUES, document_lines, total_lines

_SUMMARY = xlsx.Sheet("Summary", [44] + [24] * 12)
_WIDE = {"FILE_NAME", "FIELD_NAME", "FIELD", "GOLD", "EXTRACTED", "CHILD_GOLD", "CHILD_EXTRACTED"}

_TAB_NUMBERS = ("GOLD_TABNUMBER", "EXTRACTED_TABNUMBER")

_Rows = dict[tuple[str, str], list[str]]
"""By evaluation and listing, each row as the XML of its cells."""


class Workbook(Printer):
    on_request = True

    def prepare(self, documents: Sequence[Document]) -> _Rows:
        return listing_rows(documents, self.settings)

    def write(self, prepared: _Rows) -> None:
        self._book.add_listings(prepared)

    def finish(self, report: Report) -> None:
        with self._book as book, (self.folder / "report.xlsx").open("wb") as file:
            book.add_report(report)
            file.writelines(book.finish())

    @cached_property
    def _book(self) -> "ReportBook":
        """Not made until it is needed, since a printer that only prepares has no use for it."""
        return ReportBook(self.settings)


class ReportBook(xlsx.Book):
    """Only a first sheet can be sent while it is written, so if `streamed` that is the longest."""

    def __init__(self, settings: Settings, *, streamed: bool = False) -> None:
        super().__init__()
        self._evaluations, leading = settings.evaluations, settings.evaluations[0]
        sheets = {("", ""): _SUMMARY}
        for evaluation in settings.evaluations:
            prefix = "" if evaluation == leading else f"{evaluation} "
            for listing, headers in HEADERS.items():
                widths = [30 if name in _WIDE else max(10, len(name) + 9) for name in headers]
                sheet = xlsx.Sheet(prefix + listing, widths, [_bold(headers)], filtered=True)
                sheets[evaluation, listing] = sheet
        order = sorted(sheets, key=lambda key: streamed and key != (leading, VALUES))
        self._sheets = {key: self.add_sheet(sheets[key]) for key in order}

    def add_listings(self, listings: _Rows) -> None:
        for key, rows in listings.items():
            sheet = self._sheets[key]
            for cells in rows:
                self.add_row(sheet, (cells,))

    def add_report(self, report: Report) -> None:
        for cells in _summary_rows(evaluation_page(report)):
            self.add_row(self._sheets["", ""], cells)
        for evaluation in self._evaluations:
            for listing, lines in total_lines(report, evaluation, str).items():
                for line in lines:
                    self.add_row(self._sheets[evaluation, listing], map(_cell, line))


def listing_rows(documents: Sequence[Document], settings: Settings) -> _Rows:
    """Only a row's first cell has an address, which halves the time and the size."""
    # Most cells repeat: file names, field names and results.
    text = cache(lambda value: f"<c {xlsx.text(value) or '/>'}")
    number = cache(lambda value: f"<c {xlsx.number(value) if value else '/>'}")
    rows = {}
    for evaluation in settings.evaluations:
        for listing, lines in document_lines(documents, settings, evaluation, str).items():
            columns = [
                map(number if name in _TAB_NUMBERS else text, column)
                for name, column in zip(HEADERS[listing], zip(*lines, strict=True), strict=False)
            ]
            joined = map("".join, zip(*columns, strict=True))
            rows[str(evaluation), listing] = [row.removeprefix("<c ") for row in joined]
    return rows


def _summary_rows(page: ReportPage) -> Iterator[list[str]]:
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
