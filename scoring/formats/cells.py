"""From a spreadsheet's cell to a field's value, and the quoting that keeps text from running."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from scoring.parsing.dates import date_order
from scoring.records import RecordError
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC, parse_date, parse_value

EXCEL_EPOCH = date(1899, 12, 30)
EXCEL_DIGITS = 15
NOT_CALCULATED = "#NOT CALCULATED"
"""Stands in a cell whose formula was saved without its result."""

# A leading apostrophe marks text. One that is part of the text is doubled, so nothing is lost.
_NEEDS_QUOTING = re.compile(r"['\s]*[=+\-@＝＋－＠]|'*[\t\r]|'+[0-9]+\Z")
_QUOTED = re.compile(r"'(?:['\s]*[=+\-@＝＋－＠]|'*[\t\r]|'*[0-9]+\Z)")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_SCIENTIFIC = re.compile(r"-?[0-9](?:[.,][0-9]+)?[eE][+-][0-9]{1,2}")
_SERIAL_DAY = re.compile(r"[1-7][0-9]{4}(?:[.,][0-9]+)?")
_NUMERIC_DAY = re.compile(r"([0-9]{1,2}) ?[-./] ?([0-9]{1,2}) ?[-./] ?([0-9]{2,4})\b")
_TWO_READINGS = re.compile(r"\D*[1-9][0-9]{0,2}[.,][0-9]{3}\D*")
_LAST_MARK = re.compile(r"[0-9]([.,])([0-9]+)\D*\Z")
_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)")
_NOTHING = frozenset({"-", "–", "—", "n/a", "na", "n.a.", "none", "null", "nan", "nat"})
_LOCALE_OF_MARK = {".": "en_GB", ",": "de_DE"}


def quote_text(text: str) -> str:
    """The text as a CSV cell that no spreadsheet takes for a formula."""
    return "'" + text if _NEEDS_QUOTING.match(text) else text


def unquote_text(text: str) -> str:
    if text[:1] == "'" and _QUOTED.match(text):
        return text[1:]
    if text[:1] == "=" and (formula := _TEXT_FORMULA.fullmatch(text)):
        return formula[1]
    return text


def cell_text(cell: Any) -> str:
    """What a cell shows, but with dates and numbers in their canonical form."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int | float):
        return format(Decimal(f"{cell:.{EXCEL_DIGITS}g}"), "f")
    if isinstance(cell, datetime):
        return cell.date().isoformat() if cell.time() == time() else str(cell)
    return str(cell)


@dataclass(frozen=True)
class ColumnHabits:
    """How a column writes what has two readings, where its other cells show that."""

    decimal_mark: str | None = None
    date_order: str | None = None


def decimal_mark(cells: Iterable[Any]) -> str | None:
    marks = set()
    for cell in cells:
        if isinstance(cell, str) and len(cell) < 64 and (last := _LAST_MARK.search(cell)):
            mark, other = last[1], "," if last[1] == "." else "."
            if len(last[2]) != 3 or re.search(rf"[0-9][{other}][0-9]", cell):
                marks.add(mark)
            elif len(re.findall(rf"[0-9][{mark}]", cell)) > 1:
                marks.add(other)
    return marks.pop() if len(marks) == 1 else None


def day_order(cells: Iterable[Any], locale: str) -> str | None:
    orders = set()
    for cell in cells:
        if isinstance(cell, str) and (parts := _NUMERIC_DAY.match(cell.strip())):
            if len(parts[3]) == 2 and date_order(locale) == "YMD":
                continue
            if (int(parts[1]) > 12) != (int(parts[2]) > 12):
                orders.add("DMY" if int(parts[1]) > 12 else "MDY")
    return orders.pop() if len(orders) == 1 else None


def read_cell(cell: Any, field: Field, locale: str, habits: ColumnHabits) -> tuple[str, bool]:
    """The canonical value and True, or else the cell's text and False. Empty is ("", True)."""
    text = cell_text(cell)
    if not text:
        return "", True
    if field.type is FieldType.DATE:
        value = _day(cell, text, locale, habits)
    elif field.type in NUMERIC:
        value = _number(cell, text, field, locale, habits)
    elif field.options:
        value = parse_value(field, text, locale)
    else:
        return text.replace("\r\n", "\n").replace("\xa0", " "), True
    if value is None and text.casefold() in _NOTHING:
        return "", True
    return (text, False) if value is None else (value, True)


def refuse_uncalculated(cell: Any) -> None:
    if cell == NOT_CALCULATED:
        raise RecordError(
            "The cell holds a formula with no stored result. "
            "Open the workbook in a spreadsheet and save it again."
        )


def refuse_damage(cell: Any, field: Field) -> None:
    """Refuse what a spreadsheet has made of a value, since the value itself is gone."""
    if isinstance(cell, str) and _ERROR.fullmatch(cell.strip()):
        raise RecordError(f"The cell holds the error {cell_text(cell)}.")
    if field.type is not FieldType.CODE:
        return
    if isinstance(cell, date | time | timedelta):
        cause = "into a date"
    elif isinstance(cell, str):
        cause = "into a rounded number" if _SCIENTIFIC.fullmatch(cell.strip()) else ""
    else:
        cause = "into a rounded number" if abs(cell) >= 10**EXCEL_DIGITS else ""
    if cause:
        raise RecordError(
            f"A spreadsheet has turned this code {cause} ({cell_text(cell)}). "
            "Format the column as text and enter it again."
        )


def _day(cell: Any, text: str, locale: str, habits: ColumnHabits) -> str | None:
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    if _SERIAL_DAY.fullmatch(text):
        return (EXCEL_EPOCH + timedelta(days=int(text[:5]))).isoformat()
    return parse_date(text, locale, habits.date_order)


def _number(cell: Any, text: str, field: Field, locale: str, habits: ColumnHabits) -> str | None:
    if not isinstance(cell, str):
        return text if type(cell) in (int, float) and Decimal(text).is_finite() else None
    if _SCIENTIFIC.fullmatch(text):
        return format(Decimal(text.replace(",", ".")), "f")
    if habits.decimal_mark and _TWO_READINGS.fullmatch(text):
        return parse_value(field, text, _LOCALE_OF_MARK[habits.decimal_mark]) or parse_value(
            field, text, locale
        )
    return parse_value(field, text, locale)
