"""The six CSV files. Each evaluation after the first has its own in a folder of its name."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from scoring.formats.cells import quote_text
from scoring.plugins import Document, Printer, Report, Settings
from scoring.printers.listings import GROUPS, HEADERS, VALUES, document_lines, total_lines
from scoring.values import is_decimal

_Part = tuple[str, str, str, str]  # Evaluation, listing, field ("" unless split by field), text.


class CsvFiles(Printer):
    def __init__(self, settings: Settings, folder: Path) -> None:
        super().__init__(settings, folder)
        self._begun: set[Path] = set()

    def prepare(self, documents: Sequence[Document]) -> list[_Part]:
        parts = []
        for evaluation in self.settings.evaluations:
            listings = document_lines(documents, self.settings, evaluation, _protect)
            for listing, lines in listings.items():
                by_field = defaultdict(list)
                if self.settings.file_per_field and listing in (VALUES, GROUPS):
                    for line in lines:
                        by_field[line[1]].append(line)
                else:
                    by_field[""] = lines
                parts += [(evaluation, listing, *each) for each in _texts(by_field)]
        return parts

    def write(self, prepared: list[_Part]) -> None:
        for evaluation, listing, field, text in prepared:
            first = evaluation == self.settings.evaluations[0]
            folder = self.folder if first else self.folder / evaluation
            path = folder / (f"{field}-{listing}.csv" if field else f"{listing}.csv")
            if path not in self._begun:
                folder.mkdir(exist_ok=True)
                path.write_bytes(_text([HEADERS[listing]]).encode())
                self._begun.add(path)
            with path.open("ab") as file:
                file.write(text.encode())

    def finish(self, report: Report) -> None:
        for evaluation in self.settings.evaluations:
            totals = total_lines(report, evaluation, _protect)
            self.write([(evaluation, name, "", _text(lines)) for name, lines in totals.items()])


def _protect(text: str) -> str:
    """No text runs as a formula, and a negative number stays a number."""
    return text if text[:1].isalnum() or is_decimal(text) else quote_text(text)


def _texts(by_field: dict[str, Any]) -> list[tuple[str, str]]:
    return [(field, _text(lines)) for field, lines in by_field.items()]


def _text(lines: Iterable[Sequence[Any]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(lines)
    return buffer.getvalue()
