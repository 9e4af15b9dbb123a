"""Documents as a layout's rows and file."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from itertools import chain
from typing import Any

import xlsxwriter
from anyascii import anyascii
from babel.dates import format_datetime
from django.utils import timezone

from delivery.changes import Shipment
from delivery.layouts.spec import PLACEHOLDER, LayoutColumn, LayoutSpec, Sign, is_constant
from delivery.stored import CHUNK, load_entries
from documents.errors import Refused
from scoring.formats.cells import quote_text
from scoring.formats.writers import Entry
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import is_day, is_decimal

REVERSAL = "reversal"
_CENT = Decimal("0.01")
# A document with no such rows gives one, made of its own amounts.
_IN_PLACE_OF_ROWS = {
    FieldRole.LINE_AMOUNT: FieldRole.SUBTOTAL,
    FieldRole.TAX_BASE: FieldRole.SUBTOTAL,
    FieldRole.TAX_AMOUNT: FieldRole.TAX,
}

Named = dict[str, tuple[FieldType, str]]
"""Filled values with their types, under each name that a layout may use."""


def postings(shipments: Sequence[Shipment]) -> Iterator[Entry]:
    """What the books already hold is reversed before it is replaced, so they stay right."""
    for start in range(0, len(shipments), CHUNK):
        chunk = shipments[start : start + CHUNK]
        loaded = dict(load_entries([pk for each in chunk for pk in each[1:] if pk]))
        for each in chunk:
            for pk, change in ((each.undoes, REVERSAL), (each.values, each.effect.value)):
                if entry := loaded.get(pk or 0):
                    yield entry._replace(about=entry.about | {"change": change})


def rows_of(spec: LayoutSpec, entry: Entry) -> list[list[str]]:
    schema, change = entry.schema, entry.about["change"]
    suffix = {"new": "", REVERSAL: f"-R{entry.about['revision']}"}.get(
        change, f"-{entry.about['revision']}"
    )
    about = entry.about | {"file": entry.file, "change_suffix": suffix}
    document: Named = {name: (FieldType.TEXT, str(value)) for name, value in about.items()}
    document |= _named(schema.scalars, entry.fields)
    table = next((each for each in schema.tables if spec.rows in (each.name, each.role)), None)
    rows = (
        [_named(table.columns, row, f"{table.name}.") for row in entry.fields.get(table.name) or ()]
        if table
        else []
    )
    whole: Named = {
        cell: document[role] for cell, role in _IN_PLACE_OF_ROWS.items() if role in document
    }
    rows = rows or [whole]
    shares = _row_totals(entry, document, rows)
    is_credit = document.get(FieldRole.DOCUMENT_KIND, ("", ""))[1] == "credit_note"
    # A credit note may be printed with minus signs or without.
    turned = is_credit and not document.get(FieldRole.TOTAL, ("", ""))[1].startswith("-")

    def cell(column: LayoutColumn, values: Named) -> str:
        negate = (
            (turned and column.sign is not Sign.PRINTED)
            ^ (change == REVERSAL)
            ^ (column.sign is Sign.NEGATED)
        )
        text = _cell(
            column,
            lambda name: _written(spec, column, *values[name], negate) if name in values else "",
        )
        if column.required and not text:
            raise Refused(
                f"Document {entry.about['document']} ({entry.file}) has nothing for the column "
                f"{column.name}."
            )
        return text

    return [
        [cell(column, values) for column in spec.columns]
        for at, (row, share) in enumerate(zip(rows, shares, strict=True), 1)
        for values in [share | document | row | {"row": (FieldType.TEXT, str(at))}]
    ]


def _row_totals(entry: Entry, document: Named, rows: Sequence[Named]) -> list[Named]:
    """Each row's share of the total with tax. None has one unless every share can be told."""
    total = _figure(document, FieldRole.TOTAL)
    weights = [Decimal(1)] if len(rows) == 1 else _weights(entry, rows)
    if total is None or not (whole := sum(weights)):
        return [{} for _ in rows]
    shares = [(total * weight / whole).quantize(_CENT, ROUND_HALF_UP) for weight in weights]
    # The books must add up, so the largest row takes what rounding left over.
    shares[shares.index(max(shares, key=abs))] += total - sum(shares)
    return [{"row_total": (FieldType.AMOUNT, f"{share:f}")} for share in shares]


def _weights(entry: Entry, rows: Sequence[Named]) -> list[Decimal]:
    amounts = [_figure(row, FieldRole.LINE_AMOUNT, FieldRole.TAX_BASE) for row in rows]
    rates = [_figure(row, FieldRole.TAX_RATE) for row in rows]
    taxes = entry.schema.field_with(FieldRole.TAX_LINES)
    has_several_rates = taxes and len(entry.fields.get(taxes.name) or ()) > 1
    if None in rates:
        if has_several_rates or len(set(rates) - {None}) > 1:
            return []
        rates = [None] * len(rows)
    weights = [a * (100 + (r or 0)) for a, r in zip(amounts, rates, strict=True) if a is not None]
    return weights if len(weights) == len(rows) else []


def _figure(values: Named, *roles: FieldRole) -> Decimal | None:
    text = next((values[role][1] for role in roles if role in values), "")
    return Decimal(text) if is_decimal(text) else None


def layout_file(spec: LayoutSpec, entries: Iterable[Entry]) -> bytes:
    """Made whole before it is sent: its first line, and a refusal, depend on every row."""
    lines, days = [], set()
    for entry in entries:
        lines += [_line(spec, spec.columns, row) for row in rows_of(spec, entry)]
        if day := _issue_date(entry):
            days.add(day)
    days = days or {timezone.localdate().isoformat()}
    if spec.one_year and min(days)[:4] != max(days)[:4]:
        raise Refused(
            f"This layout holds one calendar year, and these documents date from {min(days)[:4]} "
            f"to {max(days)[:4]}. Download them a `year` at a time.",
            years=sorted({int(day[:4]) for day in days}),
        )
    if spec.header:
        names = [column.name for column in spec.columns]
        lines.insert(0, _line(spec, [LayoutColumn()] * len(names), names))
    if spec.first_line:
        lines.insert(0, _line(spec, spec.first_line, _first_line(spec, min(days), max(days))))
    return "".join(lines).encode(spec.encoding, "transliterate")


def named_rows(spec: LayoutSpec, entries: Iterable[Entry]) -> list[dict[str, str]]:
    names = [column.name for column in spec.columns]
    return [dict(zip(names, row, strict=True)) for each in entries for row in rows_of(spec, each)]


def layout_workbook(spec: LayoutSpec, entries: Iterable[Entry]) -> bytes:
    """Every cell is text, written as the layout says."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        header = [[column.name for column in spec.columns]] if spec.header else []
        for at, row in enumerate(chain(header, *(rows_of(spec, entry) for entry in entries))):
            for column, text in enumerate(row):
                sheet.write_string(at, column, text)
    return content.getvalue()


def year_of(entry: Entry) -> int | None:
    return int(day[:4]) if (day := _issue_date(entry)) else None


def _issue_date(entry: Entry) -> str | None:
    day = _named(entry.schema.scalars, entry.fields).get(FieldRole.ISSUE_DATE, ("", ""))[1]
    return day if is_day(day) else None


def _first_line(spec: LayoutSpec, first: str, last: str) -> list[str]:
    moments = {
        "now": timezone.localtime().replace(tzinfo=None),
        "first_date": datetime.fromisoformat(first),
        "last_date": datetime.fromisoformat(last),
    }

    def cell(column: LayoutColumn) -> str:
        text = _cell(
            column, lambda name: _day(spec, column, moments[name]) if name in moments else ""
        )
        if column.required and not text:
            raise Refused(f"Fill in {column.name} in the layout's first line.")
        return text

    return [cell(column) for column in spec.first_line]


def _named(fields: Sequence[Field], stored: dict[str, Any], prefix: str = "") -> Named:
    filled = [
        (field, cell["value"])
        for field in fields
        if (cell := stored.get(field.name)) and cell["value"]
    ]
    by_role: Named = {field.role: (field.type, value) for field, value in filled if field.role}
    return by_role | {
        start + field.name: (field.type, value) for field, value in filled for start in ("", prefix)
    }


def _cell(column: LayoutColumn, look_up: Callable[[str], str]) -> str:
    def first_filled(options: str) -> str:
        found = (name[1:-1] if is_constant(name) else look_up(name) for name in options.split("|"))
        return next(filter(None, found), "")

    text = PLACEHOLDER.sub(lambda match: first_filled(match[1]), column.value).strip()
    if (only := column.only) is not None:
        text = "".join(c for c in anyascii(text) if c.isalnum() or c in only)
    return text[: column.max_length or None]


def _written(
    spec: LayoutSpec, column: LayoutColumn, kind: FieldType, value: str, negate: bool
) -> str:
    if kind is FieldType.DATE and is_day(value):
        return _day(spec, column, date.fromisoformat(value))
    if kind is FieldType.NUMBER and is_decimal(value):
        return value.replace(".", spec.decimal_mark)
    if kind is not FieldType.AMOUNT or not is_decimal(value):
        return " ".join(value.split())
    amount = -Decimal(value) if negate else Decimal(value)
    if column.marks:
        return column.marks[amount < 0]
    amount = abs(amount) if column.sign is Sign.ABSOLUTE else amount
    # Two decimals at least; a unit price may have more.
    return (
        f"{amount:.2f}" if len(value.partition(".")[2].rstrip("0")) < 3 else f"{amount:f}"
    ).replace(".", spec.decimal_mark)


def _day(spec: LayoutSpec, column: LayoutColumn, day: date) -> str:
    return format_datetime(day, column.date_format or spec.date_format, locale="en")


def _line(spec: LayoutSpec, columns: Sequence[LayoutColumn], cells: Sequence[str]) -> str:
    """By hand, because `csv` cannot quote some columns and not others."""

    def written(column: LayoutColumn, text: str) -> str:
        text = text if is_decimal(text.replace(",", ".")) else quote_text(text)
        if column.quoted or any(mark in text for mark in (spec.delimiter, '"', "\n", "\r")):
            return '"' + text.replace('"', '""') + '"'
        return text

    return spec.delimiter.join(map(written, columns, cells)) + "\r\n"


def _transliterate(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    # Letters only, because a spelling such as that of a quotation mark could end the cell.
    return "".join(filter(str.isalnum, anyascii(error.object[error.start : error.end]))), error.end


codecs.register_error("transliterate", _transliterate)
