"""Lays a spreadsheet's cells out as they show, whichever program saved them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from reading.office.flow import Look, Row
from reading.pages import UnreadableFile
from reading.typesetting import Block, Merged, PageBreak, TableBlock

MOST_CELLS = 200_000
MOST_COLUMNS = 200
# In a number format: quoted text, an escaped character, a currency, what shows nothing, digits.
_FORMAT_PIECE = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>General|[#0?][#0?,.]*)|(?P<plain>.)"
)


class SheetCell(NamedTuple):
    row: int
    column: int
    text: str
    look: Look
    columns: int = 1


def too_many_cells() -> UnreadableFile:
    return UnreadableFile(
        f"A sheet has more than the limit of {MOST_CELLS:,} cells or {MOST_COLUMNS} columns."
    )


def sheet_blocks(cells: Iterable[SheetCell]) -> list[Block]:
    """One table, on pages of its own, without the columns that are empty all the way down."""
    rows: dict[int, dict[int, SheetCell]] = defaultdict(dict)
    for cell in cells:
        if cell.text.strip() and cell.look.is_visible:
            rows[cell.row][cell.column] = cell
    used = sorted({column for row in rows.values() for column in row})
    if len(used) > MOST_COLUMNS or sum(map(len, rows.values())) > MOST_CELLS:
        raise too_many_cells()
    table: list[Row] = []
    for number in sorted(rows):
        if number - 1 not in rows:
            table.append([])
        table.append(_row(rows[number], used))
    return [PageBreak(), TableBlock(table)]


def _row(cells: dict[int, SheetCell], used: list[int]) -> Row:
    starts = [used.index(column) for column in sorted(cells)]
    row: Row = [Merged("", starts[0])] if starts[0] else []
    for start, stop in zip(starts, [*starts[1:], len(used)], strict=True):
        cell = cells[used[start]]
        # Text runs on over the empty cells beside it, and a number stays in its own.
        own = sum(column < cell.column + cell.columns for column in used[start:stop])
        columns = own if cell.look.align_right else stop - start
        row.append(Merged(cell.look.paragraph(cell.text), columns))
        row += [""] * (stop - start - columns)
    return row


def shown_value(value: object, number_format: str) -> str:
    """Dates come in ISO order and decimals with a point, since the file has no locale."""
    sections = re.findall(r'((?:"[^"]*"|\\.|[^;])*)(?:;|$)', number_format or "General")[:-1]
    if value is None or not any(sections):
        return ""
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    if isinstance(value, bool | date) or not isinstance(value, int | float):
        return str(value)
    has_negative = value < 0 and len(sections) > 1
    pieces = list(_FORMAT_PIECE.finditer(sections[1] if has_negative else sections[0]))
    number = Decimal(f"{abs(value):.15g}") * (100 if any(p["plain"] == "%" for p in pieces) else 1)
    digits = [piece for piece in pieces if piece["digits"]]
    if len(digits) != 1 or not number.is_finite() or number > 10**15:
        return _in_pattern(value, pieces)
    text = "".join(
        _digits(number, p[0])
        if p is digits[0]
        else p["quoted"] or p["escaped"] or p["currency"] or p["plain"] or ""
        for p in pieces
    ).strip()
    # Some formats show a negative amount by its colour alone.
    return f"-{text}" if value < 0 and not (has_negative and re.search(r"[-(]", text)) else text


def _digits(number: Decimal, pattern: str) -> str:
    if pattern == "General":
        return f"{number.normalize():f}"
    whole, _, fraction = pattern.partition(".")
    places = min(len(fraction), 10)
    rounded = number.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    before, _, after = f"{rounded:f}".partition(".")
    after = after.rstrip("0").ljust(min(places, fraction.count("0")), "0")
    # Without decimals, a comma between thousands could be taken for a decimal mark.
    before = f"{int(before):,}" if "," in whole and after else before.zfill(whole.count("0"))
    return f"{before}.{after}" if after else before


def _in_pattern(value: float, pieces: list[re.Match[str]]) -> str:
    """A whole number spread over a pattern such as 00-00-00, and otherwise the plain number."""
    pattern = "".join(p["digits"] or p["escaped"] or p["plain"] or "" for p in pieces)
    plain = f"{value:.15g}"
    if re.fullmatch(r"[0 -]+", pattern) and plain.isdecimal() and len(plain) <= pattern.count("0"):
        return pattern.replace("0", "{}").format(*plain.zfill(pattern.count("0")))
    return plain
