"""Reads Excel files, in a process of its own.

A damaged file can make the native reader ask for gigabytes or abort, and that must not take the
web server with it.
"""

import io
import pickle
import re
import resource
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress

import python_calamine as calamine
from lxml import etree

from scoring.formats import common
from scoring.formats.cells import NOT_CALCULATED
from scoring.formats.grids import SheetGrid
from scoring.records import RecordError

# For each cell that the limit allows, on top of what an empty workbook takes.
BYTES_A_CELL, SECONDS_A_CELL = 200, 1e-5
BASE_BYTES, BASE_SECONDS = 512 << 20, 20

_CELL_COLUMN = re.compile(rb'<(?:\w+:)?c [^<>]*?r="([A-Z]{1,3})')
_ROW_NUMBER = re.compile(rb' r="[A-Z]*(\d{1,9})"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ADDRESS = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
_TELLING_FORMAT = re.compile(r"0{2,}|.*(?<!\\)%")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


def read_workbook(data: bytes, name: str) -> list[SheetGrid]:
    seconds = BASE_SECONDS + common.MAX_CELLS * SECONDS_A_CELL
    command = [sys.executable, "-P", "-m", __name__]
    try:
        child = subprocess.run(
            command, input=pickle.dumps((data, name)), capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired as error:
        raise RecordError(f"{name}: Reading took over {seconds:.0f} s, the limit.") from error
    if child.returncode:
        raise RecordError(f"{name}: This workbook is damaged, or too large to read.")
    result = pickle.loads(child.stdout)
    if isinstance(result, str):
        raise RecordError(result)
    return result


def _main() -> None:
    limit = BASE_BYTES + common.MAX_CELLS * BYTES_A_CELL
    with suppress(ValueError, OSError):  # macOS has no such limit, or a lower one is set already.
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    result: list[SheetGrid] | str
    try:
        result = workbook_grids(*pickle.load(sys.stdin.buffer))
    except RecordError as error:
        result = str(error)
    pickle.dump(result, sys.stdout.buffer)


def workbook_grids(data: bytes, name: str) -> list[SheetGrid]:
    """The visible sheets of an .xlsx or .xls file."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        if archive:
            _check_extent(archive, name)
        grids, cells = [], 0
        with calamine.load_workbook(io.BytesIO(data)) as book:
            for about in book.sheets_metadata:
                if (about.typ, about.visible) != (
                    calamine.SheetTypeEnum.WorkSheet,
                    calamine.SheetVisibleEnum.Visible,
                ):
                    continue
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                last_row, last_column = sheet.end or (0, 0)
                cells += (last_row + 1) * (last_column + 1)
                common.check_cells(cells, name)
                rows = [
                    [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
                    for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
                ]
                grids.append(SheetGrid(about.name, f"sheet {about.name!r}, ", rows))
        if archive:
            _as_shown(archive, {grid.title: grid for grid in grids})
    except RecordError:
        raise
    except calamine.PasswordError as error:
        raise RecordError(f"{name}: The workbook has a password. Save it without one.") from error
    except Exception as error:  # Damage surfaces as a zip, zlib, XML or calamine error.
        raise RecordError(f"{name}: This workbook cannot be read ({error}).") from error
    return grids


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """Refuse what would fill the memory."""
    if "xl/workbook.xml" not in archive.namelist():
        raise RecordError(f"{name}: This is not an Excel workbook. Save it as .xlsx or CSV.")
    common.check_size(sum(part.file_size for part in archive.infolist()), name)
    for part in archive.namelist():
        if "worksheets/" in part and part.endswith(".xml"):
            # The reader allocates the whole rectangle, however few of its cells are filled.
            xml = re.sub(rb"<(?:\w+:)?(?:c|row) [^<>]*/>", b"", archive.read(part))
            height = max(map(int, set(_ROW_NUMBER.findall(xml))), default=0)
            width = max(map(_column_number, set(_CELL_COLUMN.findall(xml))), default=0)
            rows = xml.split(b"</row>")  # Cells need not say where they are.
            height, width = max(height, len(rows)), max(width, *(r.count(b"<c ") for r in rows))
            common.check_cells(height * width, name)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _as_shown(archive: zipfile.ZipFile, grids: dict[str, SheetGrid]) -> None:
    """Add what calamine does not report: number formats, and formulas that have no result.

    123 formatted as 00000 becomes 00123, and 0.2 shown as a percentage becomes 20.
    """
    formats = _telling_formats(archive)
    book = _parsed(archive.read("xl/workbook.xml"))
    # Libraries that cannot calculate store 0 as each result, and ask for a calculation on opening.
    is_stale = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    for title, xml in _sheets(archive, book):
        if title not in grids or not (formats or _FORMULA.search(xml)):
            continue
        rows = grids[title].rows
        for _, cell in etree.iterparse(io.BytesIO(xml), tag="{*}c", resolve_entities=False):
            shape, stored = formats.get(cell.get("s")), cell.findtext("{*}v")
            lacks_result = stored == "0" and is_stale if stored else cell.get("t") != "str"
            is_missing = lacks_result and cell.find("{*}f") is not None
            address = _ADDRESS.fullmatch(cell.get("r", "")) if is_missing or shape else None
            if address and int(address[2]) <= len(rows):
                row, at = rows[int(address[2]) - 1], _column_number(address[1].encode()) - 1
                if is_missing:
                    row += [""] * (at + 1 - len(row))
                    row[at] = NOT_CALCULATED
                elif shape and at < len(row) and type(row[at]) in (int, float):
                    row[at] = _formatted(row[at], shape)
            cell.clear()


def _formatted(number: float, shape: str) -> float | str:
    if shape.endswith("%"):
        return number * 100
    return f"{number:.0f}".zfill(len(shape)) if number % 1 == 0 else number


def _telling_formats(archive: zipfile.ZipFile) -> dict[str, str]:
    """The number formats that change a cell's meaning, by the index of their style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _parsed(archive.read("xl/styles.xml"))
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN_FORMATS | {each.get("numFmtId"): each.get("formatCode", "") for each in own}
    shapes = (codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(at): shape for at, shape in enumerate(shapes) if _TELLING_FORMAT.fullmatch(shape)}


def _sheets(archive: zipfile.ZipFile, book: etree._Element) -> Iterator[tuple[str, bytes]]:
    links = _parsed(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next((sheet.get(key) for key in sheet.attrib if str(key).endswith("}id")), "")
        part = "xl/" + targets.get(link, "").removeprefix("/xl/")
        if part in archive.namelist():
            yield sheet.get("name", ""), archive.read(part)


def _parsed(xml: bytes) -> etree._Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


if __name__ == "__main__":
    _main()
