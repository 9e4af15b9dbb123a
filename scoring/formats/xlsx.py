"""Writes a workbook as a stream of bytes.

XlsxWriter and openpyxl give nothing until the last row is in, and spend over five microseconds on
a cell, which is seconds for a large export.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from html import escape
from tempfile import SpooledTemporaryFile
from typing import IO, Any, Self

from scoring.formats.xlsx_package import MAIN, XML, CellStyle, package_parts

MAX_ROWS = 1_048_576
MAX_TEXT = 32_767
EMPTY = ""
PLAIN, TEXT, DAY, CENTS, HEADER = range(5)

_STYLES = (
    CellStyle(),
    CellStyle("@"),
    CellStyle(r"yyyy\-mm\-dd"),
    CellStyle("0.00"),
    CellStyle("@", bold=True),
)
_ROWS_A_CHUNK = 500
_SPECIAL = re.compile("[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


@dataclass(frozen=True)
class Sheet:
    """`heading` is the rows of cells that stay in view. `styles` are for the columns' empty cells.

    A `filtered` sheet has filter buttons on the heading's last row.
    """

    title: str
    widths: Sequence[float]
    heading: Sequence[Sequence[str]] = ()
    styles: Sequence[int] = ()
    frozen_columns: int = 0
    filtered: bool = False
    prints_on_one_width: bool = False


def text(value: str, style: int = TEXT) -> str:
    """A cell that stays text whatever it begins with, even after somebody edits it."""
    if not value:
        return EMPTY
    if len(value) > MAX_TEXT:
        value = value[: MAX_TEXT - 1] + "…"
    if _SPECIAL.search(value):
        value = _SPECIAL.sub(lambda sign: _ENTITIES.get(sign[0]) or f"_x{ord(sign[0]):04X}_", value)
    return f't="inlineStr" s="{style}"><is><t>{value}</t></is></c>'


def number(value: str | float, style: int = PLAIN) -> str:
    return f's="{style}"><v>{value}</v></c>'


def formula(expression: str, result: float, style: int = PLAIN) -> str:
    """`result` is what shows until a spreadsheet works the formula out."""
    return f's="{style}"><f>{escape(expression.removeprefix("="))}</f><v>{result}</v></c>'


def column_letters(index: int) -> str:
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


class Book:
    """A workbook being written. Its bytes are those of every `drain`, and then of `finish`."""

    def __init__(self) -> None:
        self._pipe, self._open_files = Pipe(), ExitStack()
        self._archive = self._open_files.enter_context(
            zipfile.ZipFile(self._pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
        )
        self._styles = {style: index for index, style in enumerate(_STYLES)}
        self._parts: list[_SheetPart] = []
        self._current: list[_SheetPart] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._open_files.close()

    def style(self, style: CellStyle) -> int:
        return self._styles.setdefault(style, len(self._styles))

    def add_sheet(self, sheet: Sheet) -> int:
        self._current.append(self._begin(sheet))
        return len(self._current) - 1

    def add_row(self, sheet: int, cells: Iterable[str]) -> bool:
        """A full sheet goes on in another. True when it is worth calling `drain`."""
        part = self._current[sheet]
        if part.count == MAX_ROWS:
            part = self._current[sheet] = self._begin(part.sheet)
        return part.add(cells)

    def drain(self) -> bytes:
        return self._pipe.drain()

    def finish(self) -> Iterator[bytes]:
        first, *later = self._parts
        first.finish()
        first.file.close()
        for position, part in enumerate(later, 2):
            part.finish()
            is_huge = part.file.tell() > zipfile.ZIP64_LIMIT
            part.file.seek(0)
            name = f"xl/worksheets/sheet{position}.xml"
            with self._archive.open(name, "w", force_zip64=is_huge) as member:
                while chunk := part.file.read(1 << 20):
                    member.write(chunk)
                    yield self.drain()
        sheets = [(part.sheet.title, part.filter_range) for part in self._parts]
        for name, content in package_parts(sheets, list(self._styles)).items():
            self._archive.writestr(name, content)
        self._open_files.close()
        yield self.drain()

    def _begin(self, sheet: Sheet) -> "_SheetPart":
        # A ZIP is written one part at a time, so only the first sheet can go straight out.
        file = self._open_files.enter_context(
            SpooledTemporaryFile(8 << 20)  # noqa: SIM115
            if self._parts
            else self._archive.open("xl/worksheets/sheet1.xml", "w")
        )
        self._parts.append(_SheetPart(sheet, file))
        return self._parts[-1]


def write_workbook(
    sheets: Sequence[Sheet], rows: Iterable[tuple[int, list[str]]]
) -> Iterator[bytes]:
    """`rows` gives a sheet's index and the cells of its next row."""
    with Book() as book:
        for sheet in sheets:
            book.add_sheet(sheet)
        for index, cells in rows:
            if book.add_row(index, cells):
                yield book.drain()
        yield from book.finish()


class Pipe(io.RawIOBase):
    """A file for a ZIP to be written to, whose bytes can be taken away as they come."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        data = bytes(self._written)
        self._written.clear()
        return data


class _SheetPart:
    """The XML of one sheet."""

    def __init__(self, sheet: Sheet, file: IO[bytes]) -> None:
        self.sheet, self.file, self.count = sheet, file, 0
        self._letters = [column_letters(index) for index in range(len(sheet.widths))]
        styles = sheet.styles or [PLAIN] * len(sheet.widths)
        columns = "".join(
            f'<col min="{at}" max="{at}" width="{width}" customWidth="1" style="{style}"/>'
            for at, (width, style) in enumerate(zip(sheet.widths, styles, strict=True), 1)
        )
        fit = '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>' * sheet.prints_on_one_width
        self._pending = [
            f'{XML}<worksheet xmlns="{MAIN}">{fit}<sheetViews><sheetView workbookViewId="0">'
            f"{_frozen_pane(sheet)}</sheetView></sheetViews><cols>{columns}</cols><sheetData>"
        ]
        for cells in sheet.heading:
            self.add(cells)

    @property
    def filter_range(self) -> str:
        cells = f"$A${len(self.sheet.heading)}:${self._letters[-1]}${self.count}"
        return cells if self.sheet.filtered else ""

    def add(self, cells: Iterable[str]) -> bool:
        """True when rows were written to the file."""
        self.count += 1
        row = str(self.count)
        # The format lets a cell leave out its address, but not every spreadsheet program does.
        placed = [
            f'<c r="{letters}{row}" {cell}'
            for letters, cell in zip(self._letters, cells, strict=False)
            if cell
        ]
        self._pending.append(f'<row r="{row}">{"".join(placed)}</row>')
        if len(self._pending) < _ROWS_A_CHUNK:
            return False
        self._flush()
        return True

    def finish(self) -> None:
        self._pending.append("</sheetData>")
        if self.filter_range:
            self._pending.append(f'<autoFilter ref="{self.filter_range.replace("$", "")}"/>')
        if self.sheet.prints_on_one_width:
            self._pending.append('<pageSetup fitToHeight="0" orientation="landscape"/>')
        self._pending.append("</worksheet>")
        self._flush()

    def _flush(self) -> None:
        self.file.write("".join(self._pending).encode())
        self._pending.clear()


def _frozen_pane(sheet: Sheet) -> str:
    rows, columns = len(sheet.heading), sheet.frozen_columns
    if not rows:
        return ""
    return (
        f'<pane xSplit="{columns}" ySplit="{rows}" state="frozen" '
        f'topLeftCell="{column_letters(columns)}{rows + 1}" '
        f'activePane="{"bottomRight" if columns else "bottomLeft"}"/>'
    )
