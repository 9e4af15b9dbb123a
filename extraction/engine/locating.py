"""Finds where a known value is printed."""

import re
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from extraction.engine.candidates.amounts import amounts_in
from extraction.engine.candidates.currencies import currency_marks
from extraction.engine.candidates.dates import ORDERS, dates_in
from extraction.engine.candidates.spans import find_text
from extraction.engine.layout import Layout, Span, TextSlice, layout_of, span_text
from extraction.engine.text import fold, union
from reading.pages import Page
from scoring.records import Record, Row, Value
from scoring.schema import Field, FieldRole, FieldType, Schema
from scoring.values import NUMERIC, is_decimal, parse_date

# How like the value its print must be, out of 100. A short value must be exact.
_LEAST_LIKENESS = {FieldType.TEXT: 72}
_LEAST_LIKENESS_OF_CODES = 85
_SHORT = 5


def locate(
    layout: Layout, field: Field, value: str, locale: str, *, exact: bool = False
) -> list[Span]:
    """Every span that prints the value, in the order of the pages. A number's sign is ignored.

    A text or code may be a little misread or mistyped, unless it must be `exact`.
    """
    if field.type in NUMERIC and is_decimal(value):
        return [(part,) for part in amounts_in(layout, locale).get(abs(Decimal(value)), ())]
    if field.type is FieldType.DATE:
        return [
            (part,)
            for part in dates_in(layout, locale)
            if value in (parse_date(part.figures, locale, order) for order in ORDERS)
        ]
    if field.role is FieldRole.CURRENCY:
        return [(part,) for part, codes in currency_marks(layout) if value in (part.text, *codes)]
    if field.type is FieldType.CODE and (spans := _code_spans(layout, value)):
        return spans
    least = _LEAST_LIKENESS.get(field.type, _LEAST_LIKENESS_OF_CODES)
    matches = find_text(layout, value, 100 if exact or len(value) < _SHORT else least)
    return sorted((span for score, span in matches if score >= matches[0][0] - 3), key=_position)


def locate_record(schema: Schema, pages: Sequence[Page], record: Record) -> Record:
    """The record, with a page and a box for each value that lacked one and is in print."""
    layout = layout_of(pages)
    fields = dict(record.fields)
    for field in schema.scalars:
        if (value := fields.get(field.name)) and not value.box:
            spans = locate(layout, field, value.value, schema.locale)
            # Totals follow the rows that may repeat them.
            chosen = spans[-1:] if field.type is FieldType.AMOUNT else spans[:1]
            fields[field.name] = placed(value, *chosen) if chosen else value
    tables = {
        table.name: locate_rows(layout, table, record.tables[table.name], schema.locale)
        for table in schema.tables
        if table.name in record.tables
    }
    return replace(record, fields=fields, tables=record.tables | tables)


def locate_rows(layout: Layout, table: Field, rows: Sequence[Row], locale: str) -> list[Row]:
    """The rows with boxes. Each stands on the free line around which most of its cells are."""
    numbers = {line: at for at, line in enumerate(layout.lines)}
    taken: set[int] = set()
    located = []
    for row in rows:
        spans = {
            column.name: {numbers[span[0].cell.line]: span for span in found}
            for column in table.columns
            if (cell := row.cells.get(column.name)) and not cell.box
            if (found := locate(layout, column, cell.value, locale))
        }
        cells = dict(row.cells)
        if free := sorted({line for own in spans.values() for line in own} - taken):
            worth = [sum(_nearness(own, line)[0] for own in spans.values()) for line in free]
            taken.add(line := free[worth.index(max(worth))])
            for name, own in spans.items():
                if span := _nearness(own, line)[1]:
                    cells[name] = placed(cells[name], span)
        located.append(Row(cells, row.id, row.blank))
    return located


def placed(value: Value, span: Span) -> Value:
    page, box = span[0].cell.line.page.number, union(part.box for part in span)
    return replace(value, text=value.text or span_text(span), page=page, box=box)


def _code_spans(layout: Layout, value: str) -> list[Span]:
    """A code may be printed in groups, or as a part of a longer one."""
    if not (signs := [re.escape(sign) for sign in value if sign.isalnum()]):
        return []
    edges = (r"(?<!\d)" if signs[0].isdigit() else r"(?<![A-Z])", r"(?![A-Z\d])")
    pattern = re.compile(edges[0] + r"[\W_]{0,3}".join(signs) + edges[1], re.I)
    return [
        (TextSlice(cell, *match.span()),)
        for cell in layout.cells_holding([fold(value)])
        for match in pattern.finditer(cell.text)
    ]


def _nearness(spans: dict[int, Span], line: int) -> tuple[float, Span | None]:
    step = next((step for step in (0, -1, 1, -2, 2) if line + step in spans), None)
    return (0, None) if step is None else (1 / (1 + abs(step)), spans[line + step])


def _position(span: Span) -> tuple[int, int, float]:
    cell = span[0].cell
    return cell.line.page.number, cell.line.number, cell.left
