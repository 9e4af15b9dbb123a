"""The cells that an Excel workbook shows: no hidden sheet, row or column."""

import io
import re
from collections.abc import Iterator
from typing import Any

import openpyxl
import xlrd

from reading.limits import Limits
from reading.office.flow import BLACK, WHITE, Colour, Look, colour_of
from reading.office.packages import OfficePackage
from reading.office.sheets import SheetCell, sheet_blocks, shown_value
from reading.pages import UnreadableFile, refusing_damage
from reading.typesetting import Block
from scoring.records import Notice

DAMAGED = "The workbook is damaged or incomplete."
NO_RESULT = Notice(
    "unread_part",
    "Some formulas were saved without their results, so those cells are empty. Open the "
    "workbook in a spreadsheet program and save it again.",
)
_BARE_FORMULA = re.compile(rb'(?<!t="str")><f[ >][^<]*</f>(?:<v ?/>|<v></v>)?</c>')
# The first two colours of a theme are its paper and its ink.
THEME = {0: WHITE, 1: BLACK}


def xlsx_blocks(content: bytes, limits: Limits) -> list[Block]:
    package = OfficePackage(content, limits)
    with refusing_damage(DAMAGED):
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        blocks: list[Block] = [sheet_blocks(_xlsx_cells(sheet)) for sheet in sheets]
    if any(_BARE_FORMULA.search(package.read(n)) for n in package.names(r"xl/worksheets/\w+.xml")):
        blocks.append(NO_RESULT)
    return package.with_notices(blocks)


def xls_blocks(content: bytes, limits: Limits) -> list[Block]:
    with refusing_damage(DAMAGED):
        try:
            book = xlrd.open_workbook(
                file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
            )
        except xlrd.XLRDError as error:
            if "encrypted" not in str(error):
                raise
            raise UnreadableFile("The workbook needs a password. Save an open copy.") from error
        return [sheet_blocks(_xls_cells(book, s)) for s in book.sheets() if not s.visibility]


def _xlsx_cells(sheet: Any) -> Iterator[SheetCell]:
    hidden_rows = {n for n, row in sheet.row_dimensions.items() if row.hidden or row.height == 0}
    hidden = [range(c.min, c.max + 1) for c in sheet.column_dimensions.values() if c.hidden]
    merged = {(r.min_row, r.min_col): r.max_col - r.min_col + 1 for r in sheet.merged_cells.ranges}
    # Tables and conditional formats colour cells in ways that are not on the cells themselves.
    plain = None if sheet.tables or sheet.conditional_formatting else WHITE
    # `iter_rows` would make every empty cell up to the last one that has a style.
    for (row, column), cell in sheet._cells.items():
        if cell.value is None or row in hidden_rows or any(column in each for each in hidden):
            continue
        fill = cell.fill.fill_type
        paper = _colour(cell.fill.fgColor) if fill == "solid" else None if fill else plain
        right = cell.alignment.horizontal == "right" or not isinstance(cell.value, str)
        look = Look(cell.font.sz or 10, _colour(cell.font.color), paper, align_right=right)
        text = shown_value(cell.value, cell.number_format)
        yield SheetCell(row, column, text, look, merged.get((row, column), 1))


def _colour(colour: Any) -> Colour | None:
    if colour is None or abs(colour.tint) > 0.04:
        return None
    if colour.type == "rgb":
        return colour_of(f"#{colour.rgb[-6:]}")
    return THEME.get(colour.theme) if colour.type == "theme" else {9: WHITE}.get(colour.value)


def _xls_cells(book: Any, sheet: Any) -> Iterator[SheetCell]:
    merged = {(top, left): right - left for top, _, left, right in sheet.merged_cells}
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            sizes = sheet.rowinfo_map.get(row), sheet.colinfo_map.get(column)
            if cell.value == "" or any(size and size.hidden for size in sizes):
                continue
            style = book.xf_list[cell.xf_index]
            font, fill = book.font_list[style.font_index], style.background
            paper = book.colour_map.get(fill.pattern_colour_index) if fill.fill_pattern else WHITE
            ink, right = book.colour_map.get(font.colour_index), cell.ctype != xlrd.XL_CELL_TEXT
            value = cell.value
            if cell.ctype == xlrd.XL_CELL_DATE:
                value = xlrd.xldate_as_datetime(value, book.datemode)
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                value = xlrd.error_text_from_code.get(value)
            text = shown_value(value, book.format_map[style.format_key].format_str)
            look = Look(font.height / 20, ink, paper, align_right=right)
            yield SheetCell(row, column, text, look, merged.get((row, column), 1))
