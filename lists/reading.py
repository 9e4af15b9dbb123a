"""A list as people save it: CSV in any dialect or an Excel sheet, under a title or not."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from documents.errors import Refused
from scoring.formats.cells import cell_text, refuse_damage, refuse_uncalculated, unquote_text
from scoring.formats.common import check_size, decode_text, name_key
from scoring.formats.grids import HEADER_WITHIN, csv_grid
from scoring.formats.sheets import TOTAL_WORDS
from scoring.formats.workbooks import read_workbook
from scoring.languages import phrases, section
from scoring.records import RecordError
from scoring.schema import Field, FieldRole, FieldType

MOST_COLUMNS = 100
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ROLES = tuple(map(FieldRole, section("list_headings")))
# As in "IBAN 1" and "Name (company)".
_QUALIFIER = re.compile(r"\(.*\)|\d\s*$")


class ListRow(NamedTuple):
    """`place` is how a problem names it, as "Row 7". `cells` are as a sheet or JSON has them."""

    place: str
    cells: dict[str, Any]


def read_list(content: bytes, file_name: str, locale: str) -> tuple[list[str], list[ListRow]]:
    """The headings, and the rows that hold anything. Of a workbook, the fullest sheet.

    The locale tells the code page of a CSV file that is not in Unicode.
    """
    try:
        check_size(len(content), file_name)
        if content.startswith(_WORKBOOKS):
            grids = read_workbook(content, file_name)
        elif content.startswith(b"%PDF"):
            raise RecordError(f"{file_name}: This is a PDF, not CSV or Excel.")
        else:
            grids = [csv_grid(decode_text(content, file_name, locale), file_name, _heading_score)]
    except RecordError as error:
        raise Refused(str(error)) from error
    rows: list[list[Any]] = max((grid.rows for grid in grids), key=len, default=[])
    scores = [_heading_score(row) for row in rows[:HEADER_WITHIN]]
    if not any(scores):
        raise Refused(f"{file_name}: This has no row of headings.")
    at = _heading_row(rows, scores)
    headings = [cell_text(cell) if cell is not None else "" for cell in rows[at]]
    body = [(number, row) for number, row in enumerate(rows[at + 1 :], at + 2) if _filled(row)]
    headings = _without_padding(headings, [row for _, row in body])
    named = list(filter(None, headings))
    if len(named) > MOST_COLUMNS:
        raise Refused(f"{file_name}: This has over {MOST_COLUMNS} columns, the limit.")
    keys = list(map(name_key, named))
    if twice := next((it for it in named if keys.count(name_key(it)) > 1), None):
        raise Refused(
            f"{file_name}, row {at + 1}: Two columns have the same heading, {twice}. Rename one."
        )
    if body and _is_total(body[-1][1]):
        body.pop()
    return named, [ListRow(f"Row {number}", _by_heading(headings, row)) for number, row in body]


def text_of(cell: Any, *, is_code: bool) -> str:
    """Raises RecordError where a spreadsheet has lost the value."""
    if cell is None:
        return ""
    refuse_uncalculated(cell)
    refuse_damage(cell, _CODE if is_code else _TEXT)
    return unquote_text(cell_text(cell))


def column_for(role: FieldRole, columns: Iterable[str]) -> str | None:
    by_key = {name_key(column): column for column in columns}
    for column in list(by_key.values()):
        by_key.setdefault(name_key(_QUALIFIER.sub("", column)), column)
    return next((by_key[key] for key in _headings(role) if key in by_key), None)


_CODE, _TEXT = Field("code", FieldType.CODE), Field("text", FieldType.TEXT)


@cache
def _headings(role: FieldRole) -> dict[str, None]:
    printed = () if role is FieldRole.DESCRIPTION else phrases(f"labels.{role}")
    return dict.fromkeys(map(name_key, (*phrases(f"list_headings.{role}"), *printed)))


def _heading_score(row: Sequence[Any]) -> int:
    """A known heading counts for more than any number of other cells."""
    cells = [cell for cell in row if isinstance(cell, str) and cell.strip()]
    known = sum(column_for(role, cells) is not None for role in _ROLES)
    return known * 1000 + min(len(cells), 999)


def _heading_row(rows: Sequence[Sequence[Any]], scores: Sequence[int]) -> int:
    """The best, unless a wide row comes before it: then it is an entry that is called "Company"."""
    widest = max(len(_filled(row)) for row in rows[:HEADER_WITHIN])
    first_wide = next(at for at, row in enumerate(rows) if len(_filled(row)) * 2 > widest)
    best = scores.index(max(scores))
    return best if scores[best] >= 2000 else first_wide


def _without_padding(headings: list[str], rows: Sequence[Sequence[Any]]) -> list[str]:
    """An export may have hundreds of columns that nobody fills, some under one heading."""
    counts = Counter(name_key(heading) for heading in headings if heading)
    is_too_wide = counts.total() > MOST_COLUMNS

    def is_padding(at: int, heading: str) -> bool:
        is_in_the_way = is_too_wide or counts[name_key(heading)] > 1
        return is_in_the_way and not any(_filled(row[at : at + 1]) for row in rows)

    return ["" if is_padding(at, heading) else heading for at, heading in enumerate(headings)]


def _is_total(row: Sequence[Any]) -> bool:
    """The word and then only figures, so that a company called Total stays an entry."""
    word, *figures = map(cell_text, _filled(row))
    has_words = any(letter.isalpha() for letter in "".join(figures))
    return name_key(word) in TOTAL_WORDS and not has_words


def _filled(row: Sequence[Any]) -> list[Any]:
    return [cell for cell in row if cell is not None and str(cell).strip()]


def _by_heading(headings: Sequence[str], row: Sequence[Any]) -> dict[str, Any]:
    cells = {heading: cell for heading, cell in zip(headings, row, strict=False) if heading}
    # An unquoted separator in a name moves every later cell into the wrong column.
    if stray := _filled(row[len(headings) :]):
        cells[""] = stray[0]
    return cells
