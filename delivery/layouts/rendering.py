"""Documents as a layout's rows and file."""

import codecs
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any

from anyascii import anyascii
from babel.dates import format_datetime
from django.utils import timezone
from msgspec.structs import replace

from delivery.changes import Shipment
from delivery.layouts.spec import PLACEHOLDER, LayoutColumn, LayoutSpec, Sign, is_constant
from delivery.stored import CHUNK, load_entries
from documents.errors import Refused
from documents.models import DocumentType
from scoring.formats import xlsx
from scoring.formats.cells import quote_text
from scoring.formats.writers import Entry
from scoring.schema import Field, FieldRole, FieldType, Schema
from scoring.values import is_day, is_decimal

REVERSAL = "reversal"
DOCUMENTS_NAMED = 10
_CENT = Decimal("0.01")
# A document with no such rows gives one, made of its own amounts.
_IN_PLACE_OF_ROWS = {
    FieldRole.LINE_AMOUNT: FieldRole.SUBTOTAL,
    FieldRole.TAX_BASE: FieldRole.SUBTOTAL,
    FieldRole.TAX_AMOUNT: FieldRole.TAX,
}

Named = dict[str, tuple[FieldType, str]]
"""Filled values with their types, under each name that a layout may use."""


class EmptyCell(Exception):
    """Its argument is the name of a required column."""


def postings(shipments: Sequence[Shipment]) -> Iterator[Entry]:
    """What the books already hold is reversed before it is replaced, so they stay right."""
    present = {kind.name: kind.schema for kind in DocumentType.objects.select_related("current")}
    for start in range(0, len(shipments), CHUNK):
        chunk = shipments[start : start + CHUNK]
        loaded = dict(load_entries([pk for each in chunk for pk in each[1:] if pk]))
        for each in chunk:
            for pk, change in ((each.undoes, REVERSAL), (each.values, each.effect.value)):
                if entry := loaded.get(pk or 0):
                    schema = _with_later_names(entry.schema, present[entry.schema.name])
                    yield entry._replace(schema=schema, about=entry.about | {"change": change})


@lru_cache(maxsize=512)
def _with_later_names(stored: Schema, present: Schema) -> Schema:
    """`formerly` gains the names given since, so that a layout may use any of them."""

    def named(fields: tuple[Field, ...], later: tuple[Field, ...]) -> Iterator[Field]:
        for field in fields:
            now = next((each for each in later if field.name in each.names), field)
            columns = tuple(named(field.columns, now.columns))
            yield replace(field, formerly=now.names, columns=columns)

    return replace(stored, fields=tuple(named(stored.fields, present.fields)))


def layout_rows(spec: LayoutSpec, entries: Iterable[Entry]) -> list[list[str]]:
    """A refusal names many documents, so that one round of corrections will do."""
    rows: list[list[str]] = []
    lacking: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in entries:
        try:
            rows += _rows_of(spec, entry)
        except EmptyCell as column:
            lacking[str(column)][f"{entry.about['document']} ({entry.file})"] = None
    if lacking:
        raise Refused(" ".join(_lack(column, list(names)) for column, names in lacking.items()))
    return rows


def _lack(column: str, names: list[str]) -> str:
    if len(names) == 1:
        return f"Document {names[0]} has nothing for the column {column}."
    more = f" and {len(names) - DOCUMENTS_NAMED:,} more" if names[DOCUMENTS_NAMED:] else ""
    named = ", ".join(names[:DOCUMENTS_NAMED])
    return f"Documents {named}{more} have nothing for the column {column}."


def _rows_of(spec: LayoutSpec, entry: Entry) -> list[list[str]]:
    schema, change = entry.schema, entry.about["change"]
    suffix = {"new": "", REVERSAL: f"-R{entry.about['revision']}"}.get(
        change, f"-{entry.about['revision']}"
    )
    about = entry.about | {"file": entry.file, "change_suffix": suffix}
    document: Named = {name: (FieldType.TEXT, str(value)) for name, value in about.items()}
    document |= _named(schema.scalars, entry.fields)
    table = next((each for each in schema.tables if spec.rows in (*each.names, each.role)), None)
    rows = (
        [_named(table.columns, row, table.names) for row in entry.fields.get(table.name) or ()]
        if table
        else []
    )
    whole: Named = {
        cell: document[role] for cell, role in _IN_PLACE_OF_ROWS.items() if role in document
    }
    rows = rows or [whole]
    rates = _rates(entry, rows)
    shares: list[Named] = [{} for _ in rows]
    for name, work_out in (("row_total", _row_totals), ("row_net", _row_nets)):
        for share, amount in zip(shares, work_out(document, rows, rates), strict=False):
            share[name] = (FieldType.AMOUNT, f"{amount:f}")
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
            raise EmptyCell(column.name)
        return text

    return [
        [cell(column, values) for column in spec.columns]
        for at, (row, share) in enumerate(zip(rows, shares, strict=True), 1)
        for values in [share | document | row | {"row": (FieldType.TEXT, str(at))}]
    ]


def _row_totals(document: Named, rows: Sequence[Named], rates: list[Decimal]) -> list[Decimal]:
    """Each row's share of the total with tax. None has one unless every share can be told."""
    total, amounts = _figure(document, FieldRole.TOTAL), _amounts(rows)
    if total is None or len(rows) == 1:
        return [] if total is None else _shared_out(total, [Decimal(1)])
    weights = [a * (100 + r) for a, r in zip(amounts, rates, strict=False) if a is not None]
    return _shared_out(total, weights) if len(weights) == len(rows) else []


def _row_nets(document: Named, rows: Sequence[Named], rates: list[Decimal]) -> list[Decimal]:
    """Each row's share of the amount without tax, with any charge or discount outside the rows."""
    total, given = _figure(document, FieldRole.TOTAL), _amounts(rows)
    net, tax = _figure(document, FieldRole.SUBTOTAL), _figure(document, FieldRole.TAX)
    is_known = tax is not None or net is not None
    if total is not None and tax is not None:
        net = total - tax.copy_sign(total)
    elif total is not None:
        net = total if net is None else net.copy_sign(total)
    if all(amount is None for amount in given):
        return [net] if net is not None and len(rows) == 1 else []
    amounts = [amount or Decimal(0) for amount in given]
    lines, rounding = sum(amounts, Decimal(0)), _CENT * len(rows)
    if total is None or net is None:
        return amounts
    if abs(abs(lines) - abs(total)) <= rounding < abs(total - net):
        return _shared_out(net, [a / (100 + abs(r)) for a, r in zip(amounts, rates, strict=False)])
    # A credit note may print a minus sign on its total alone.
    target = net if is_known else lines.copy_sign(total)
    return amounts if abs(lines - target) <= rounding else _shared_out(target, amounts)


def _amounts(rows: Sequence[Named]) -> list[Decimal | None]:
    return [_figure(row, FieldRole.LINE_AMOUNT, FieldRole.TAX_BASE) for row in rows]


def _rates(entry: Entry, rows: Sequence[Named]) -> list[Decimal]:
    """Each row's tax rate, or 0 for all where they share one. Empty where that cannot be told."""
    rates = [rate for row in rows if (rate := _figure(row, FieldRole.TAX_RATE)) is not None]
    if len(rates) == len(rows):
        return rates
    taxes = entry.schema.field_with(FieldRole.TAX_LINES)
    has_several = len(set(rates)) > 1 or (taxes and len(entry.fields.get(taxes.name) or ()) > 1)
    return [] if has_several and len(rows) > 1 else [Decimal(0)] * len(rows)


def _shared_out(amount: Decimal, weights: Sequence[Decimal]) -> list[Decimal]:
    if not (whole := sum(weights)):
        return []
    shares = [(amount * weight / whole).quantize(_CENT, ROUND_HALF_UP) for weight in weights]
    # The books must add up, so the largest row takes what rounding left over.
    shares[shares.index(max(shares, key=abs))] += amount - sum(shares)
    return shares


def _figure(values: Named, *roles: FieldRole) -> Decimal | None:
    text = next((values[role][1] for role in roles if role in values), "")
    return Decimal(text) if is_decimal(text) else None


def layout_file(spec: LayoutSpec, entries: Iterable[Entry]) -> bytes:
    """Made whole before it is sent: its first line, and a refusal, depend on every row."""
    days: set[str] = set()

    def noting_days() -> Iterator[Entry]:
        for entry in entries:
            if day := _issue_date(entry):
                days.add(day)
            yield entry

    lines = [_line(spec, spec.columns, row) for row in layout_rows(spec, noting_days())]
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
    return [dict(zip(names, row, strict=True)) for row in layout_rows(spec, entries)]


def layout_workbook(spec: LayoutSpec, entries: Iterable[Entry]) -> bytes:
    """Every cell is text, written as the layout says."""
    header = [[column.name for column in spec.columns]] if spec.header else []
    rows = ((0, list(map(xlsx.text, row))) for row in [*header, *layout_rows(spec, entries)])
    return b"".join(xlsx.write_workbook([xlsx.Sheet("Sheet1", [16] * len(spec.columns))], rows))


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


def _named(fields: Sequence[Field], stored: dict[str, Any], tables: Sequence[str] = ()) -> Named:
    filled = [
        (field, cell["value"])
        for field in fields
        if (cell := stored.get(field.name)) and cell["value"]
    ]
    by_role: Named = {field.role: (field.type, value) for field, value in filled if field.role}
    starts = ("", *(f"{table}." for table in tables))
    return by_role | {
        start + name: (field.type, value)
        for field, value in filled
        for name in field.names
        for start in starts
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
