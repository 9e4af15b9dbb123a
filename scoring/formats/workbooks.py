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
from contextlib import suppress

from scoring.formats import common
from scoring.formats.grids import Grid
from scoring.records import RecordError

# For each cell that the limit allows, on top of what an empty workbook takes.
BYTES_A_CELL, SECONDS_A_CELL = 200, 1e-5
BASE_BYTES, BASE_SECONDS = 512 << 20, 20

_CELL_COLUMN = re.compile(rb'<(?:\w+:)?c [^<>]*?r="([A-Z]{1,3})')
_ROW_NUMBER = re.compile(rb' r="[A-Z]*(\d{1,9})"')
_TELLING_FORMAT = re.compile(rb'formatCode="[^"]*(?:%|00")|numFmtId="(?:9|10)"')
_PADDED = re.compile(r"0{2,}")


def read_workbook(data: bytes, name: str) -> list[Grid]:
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
    result: list[Grid] | str
    try:
        result = workbook_grids(*pickle.load(sys.stdin.buffer))
    except RecordError as error:
        result = str(error)
    pickle.dump(result, sys.stdout.buffer)


def workbook_grids(data: bytes, name: str) -> list[Grid]:
    """The visible sheets of an .xlsx or .xls file."""
    import python_calamine as calamine

    try:
        telling = zipfile.is_zipfile(io.BytesIO(data)) and _inspect(data, name)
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
                grids.append(Grid(about.name, f"sheet {about.name!r}, ", rows))
        if telling:
            _show_formats(data, grids)
    except RecordError:
        raise
    except calamine.PasswordError as error:
        raise RecordError(f"{name}: The workbook has a password. Save it without one.") from error
    except Exception as error:  # Damage surfaces as a zip, zlib, XML or calamine error.
        raise RecordError(f"{name}: This workbook cannot be read ({error}).") from error
    return grids


def _inspect(data: bytes, name: str) -> bool:
    """Refuse what would fill the memory, and tell whether any number format changes a meaning."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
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
        styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    return bool(_TELLING_FORMAT.search(styles.replace(b'.00"', b"")))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _show_formats(data: bytes, grids: list[Grid]) -> None:
    """Give 123 formatted as 00123, and 0.2 as 20%, the way they show. Calamine sees no formats."""
    import warnings

    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for grid in grids:
            if not grid.rows:
                continue
            styled = book[grid.title].iter_rows(max_row=len(grid.rows), max_col=len(grid.rows[0]))
            for row, cells in zip(grid.rows, styled, strict=False):
                for index, (number, cell) in enumerate(zip(row, cells, strict=False)):
                    if type(number) not in (int, float):
                        continue
                    shape = cell.number_format or ""
                    if _PADDED.fullmatch(shape) and number % 1 == 0:
                        row[index] = f"{number:.0f}".zfill(len(shape))
                    elif shape.endswith("%") and not shape.endswith("\\%"):
                        row[index] = number * 100


if __name__ == "__main__":
    _main()
