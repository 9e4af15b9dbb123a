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
from typing import IO, Any

MAX_ROWS = 1_048_576
EMPTY = ""
PLAIN, TEXT, DAY, CENTS, HEADER = range(5)

_ROWS_A_CHUNK = 500
_SPECIAL = re.compile("[&<>\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_OPEN_XML = "http://schemas.openxmlformats.org"
_MAIN = f"{_OPEN_XML}/spreadsheetml/2006/main"
_RELATION = f"{_OPEN_XML}/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_STYLES = (
    f'{_XML}<styleSheet xmlns="{_MAIN}">'
    '<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/></numFmts>'
    '<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="5">'
    + "".join(
        f'<xf numFmtId="{shape}" fontId="{font}" fillId="0" borderId="0" xfId="0" '
        'applyNumberFormat="1" applyFont="1"/>'
        for shape, font in ((0, 0), (49, 0), (164, 0), (2, 0), (49, 1))
    )
    + '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/>'
    "</cellStyles></styleSheet>"
)


@dataclass(frozen=True)
class Sheet:
    """`styles` are those of the columns' empty cells."""

    title: str
    headers: Sequence[str]
    styles: Sequence[int] = ()


def text(value: str, style: int = TEXT) -> str:
    """A cell that stays text whatever it begins with, even after somebody edits it."""
    if not value:
        return EMPTY
    if _SPECIAL.search(value):
        value = _SPECIAL.sub(lambda sign: _ENTITIES.get(sign[0]) or f"_x{ord(sign[0]):04X}_", value)
    return f't="inlineStr" s="{style}"><is><t>{value}</t></is></c>'


def number(value: str, style: int) -> str:
    return f's="{style}"><v>{value}</v></c>'


def write_workbook(
    sheets: Sequence[Sheet], rows: Iterable[tuple[int, list[str]]]
) -> Iterator[bytes]:
    """`rows` gives a sheet's index and its `text` and `number` cells. A full sheet overflows."""
    pipe = _Pipe()
    with ExitStack() as stack:
        archive = stack.enter_context(zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, True, 1))

        def spool() -> IO[bytes]:
            return stack.enter_context(SpooledTemporaryFile(8 << 20))

        # A ZIP is written one part at a time, so only the first sheet can go straight out.
        first = stack.enter_context(archive.open("xl/worksheets/sheet1.xml", "w"))
        parts = [_Part(sheet, spool() if index else first) for index, sheet in enumerate(sheets)]
        current = parts.copy()
        for index, cells in rows:
            part = current[index]
            if part.count == MAX_ROWS:
                part = current[index] = _Part(part.sheet, spool())
                parts.append(part)
            if part.add(cells):
                yield pipe.drain()
        parts[0].finish()
        first.close()
        for position, part in enumerate(parts[1:], 2):
            part.finish()
            part.file.seek(0)
            with archive.open(f"xl/worksheets/sheet{position}.xml", "w") as member:
                while chunk := part.file.read(1 << 20):
                    member.write(chunk)
                    yield pipe.drain()
        for name, content in _package(_titles(part.sheet.title for part in parts)).items():
            archive.writestr(name, content)
    yield pipe.drain()


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        data = bytes(self._written)
        self._written.clear()
        return data


class _Part:
    def __init__(self, sheet: Sheet, file: IO[bytes]) -> None:
        self.sheet, self.file, self.count = sheet, file, 0
        self._letters = [_letters(index) for index in range(len(sheet.headers))]
        styles = sheet.styles or [PLAIN] * len(sheet.headers)
        columns = "".join(
            f'<col min="{at}" max="{at}" width="{max(len(header) + 4, 16 if at > 1 else 30)}" '
            f'customWidth="1" style="{style}"/>'
            for at, (header, style) in enumerate(zip(sheet.headers, styles, strict=True), 1)
        )
        self._pending = [
            f'{_XML}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
            '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
            f"</sheetView></sheetViews><cols>{columns}</cols><sheetData>"
        ]
        self.add([text(header, HEADER) for header in sheet.headers])

    def add(self, cells: list[str]) -> bool:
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
        self._pending.append("</sheetData></worksheet>")
        self._flush()

    def _flush(self) -> None:
        self.file.write("".join(self._pending).encode())
        self._pending.clear()


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _titles(wanted: Iterable[str]) -> list[str]:
    """Excel wants at most 31 characters, no two alike, and keeps "History" for itself."""
    taken, titles = {"history"}, []
    for title in wanted:
        unique, count = title[:31], 1
        while unique.casefold() in taken:
            count += 1
            unique = f"{title[:25]} {count}"
        taken.add(unique.casefold())
        titles.append(unique)
    return titles


def _package(titles: list[str]) -> dict[str, str]:
    paths = [f"worksheets/sheet{position}.xml" for position in range(1, len(titles) + 1)]
    parts = [(path, "worksheet") for path in paths] + [("styles.xml", "styles")]
    overrides = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{_MEDIA}.{kind}+xml"/>'
        for path, kind in [*parts, ("workbook.xml", "sheet.main")]
    )
    sheets = "".join(
        f'<sheet name="{escape(title)}" sheetId="{position}" r:id="rId{position}"/>'
        for position, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": (
            f'{_XML}<Types xmlns="{_OPEN_XML}/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
        ),
        "_rels/.rels": _relations([("xl/workbook.xml", "officeDocument")]),
        "xl/workbook.xml": (
            f'{_XML}<workbook xmlns="{_MAIN}" xmlns:r="{_RELATION}">'
            f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": _relations(parts),
        "xl/styles.xml": _STYLES,
    }


def _relations(parts: list[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{position}" Type="{_RELATION}/{kind}" Target="{path}"/>'
        for position, (path, kind) in enumerate(parts, 1)
    )
    return (
        f'{_XML}<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">'
        f"{links}</Relationships>"
    )
