"""The six CSV files. Each evaluation after the first has its own in a folder of its name."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from scoring.formats.cells import quote_text
from scoring.plugins import Document, Printer, Report, Settings
from scoring.printers.listings import GROUPS, HEADERS, VALUES, document_lines, total_lines
from scoring.values import is_decimal

# A semicolon or a tab starts a new cell in some spreadsheets, so those are quoted too.
_is_plain = re.compile(r'(?:\w[^",;\t\r\n]*)?').fullmatch
_Part = tuple[str, str, str, str]  # Evaluation, listing, field ("" unless split by field), text.


class CsvFiles(Printer):
    def __init__(self, settings: Settings, folder: Path) -> None:
        super().__init__(settings, folder)
        self._begun: set[Path] = set()

    def prepare(self, documents: Sequence[Document]) -> list[_Part]:
        parts: list[_Part] = []
        for evaluation in self.settings.evaluations:
            listings = document_lines(documents, self.settings, evaluation, csv_cell)
            for listing, lines in listings.items():
                by_field = defaultdict(list)
                if self.settings.file_per_field and listing in (VALUES, GROUPS):
                    for line in lines:
                        by_field[line[1]].append(line)
                else:
                    by_field[""] = lines
                parts += [
                    (evaluation, listing, name, csv_lines(own)) for name, own in by_field.items()
                ]
        return parts

    def write(self, prepared: list[_Part]) -> None:
        for evaluation, listing, field, text in prepared:
            first = evaluation == self.settings.evaluations[0]
            folder = self.folder if first else self.folder / evaluation
            path = folder / (f"{field}-{listing}.csv" if field else f"{listing}.csv")
            if path not in self._begun:
                folder.mkdir(exist_ok=True)
                path.write_bytes(csv_lines([HEADERS[listing]]).encode())
                self._begun.add(path)
            with path.open("ab") as file:
                file.write(text.encode())

    def finish(self, report: Report) -> None:
        for evaluation in self.settings.evaluations:
            for listing, lines in total_lines(report, evaluation, csv_cell).items():
                text = csv_lines([list(map(str, line)) for line in lines])
                self.write([(evaluation, listing, "", text)])


def csv_cell(text: str) -> str:
    """The text as a CSV cell. None runs as a formula, and a negative number stays a number."""
    if _is_plain(text):
        return text
    if not is_decimal(text):
        text = quote_text(text)
    return '"' + text.replace('"', '""') + '"'


def csv_lines(lines: Sequence[Sequence[str]]) -> str:
    """Each cell has been quoted already, once, which is several times quicker than `csv`."""
    return "\r\n".join(map(",".join, lines)) + "\r\n" if lines else ""
