"""Changing a record as a person asks, and saying what changed. Nothing here is stored."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Any

import msgspec
from django.conf import settings

from documents.errors import Refused
from scoring.comparison import EDITED, compare_records
from scoring.measures.touches import Kind, ValueChange
from scoring.record_input import read_fields
from scoring.records import Box, Record, RecordError, Row, Value, filled_values
from scoring.schema import Field, FieldType, Schema
from scoring.values import NUMERIC, parse_value, record_value, same_value

# The `source` of a value that a person entered or accepted.
BY_A_PERSON = "review"
MOST_WORDS_SEARCHED = 12
# Day first, month first, and a decimal comma.
_WAYS_TO_READ = ("en_GB", "en_US", "de_DE")
_VALUES_COMPARED = 40


class Operation(StrEnum):
    SET = "set"
    ADD_ROW = "add_row"
    DELETE_ROW = "delete_row"


@dataclass(frozen=True)
class Edit:
    """`field` is "total", or with a `row` "items.amount", or "items" for the row itself.

    `value` is read as in a record, or by the type's locale if it was `typed` or taken from the
    page. A new row goes in at `position`, else last. `seconds` is active time in the field.
    """

    field: str
    operation: str = Operation.SET
    row: str = ""
    position: int | None = None
    value: str | None = None
    typed: bool = False
    text: str | None = None
    page: int | None = None
    box: Box | None = None
    seconds: float | None = None


def apply_edit(record: Record, schema: Schema, edit: Edit) -> list[ValueChange]:
    """Make one edit in place. A value that does not parse is kept as given, to be flagged."""
    field, column = field_at(schema, edit.field)
    name, locale = field.name, schema.locale
    if (column or field).formula:
        raise Refused(f"{(column or field).title} is computed, so it cannot be edited.")
    if edit.typed and edit.box:
        locale = print_locale(column or field, record, schema)
    if edit.operation != Operation.SET:
        if not field.is_table or column or not edit.row:
            raise Refused(f"To {edit.operation}, give a table as `field` and an id as `row`.")
        return _edit_rows(record.tables.setdefault(name, []), field, edit)
    if not field.is_table:
        old, new = record.fields.get(name), _entered(field, edit, locale)
        record.fields[name] = new
        return _changes(field, edit.field, None, old, new)
    if column is None:
        raise Refused(f"{name!r} is a table. Name a cell like {name}.{field.columns[0].name}.")
    cells = _row(record.tables.get(name, []), edit).cells
    old, new = cells.pop(column.name, None), _entered(column, edit, locale)
    if new:
        cells[column.name] = new
    return _changes(column, edit.field, edit.row, old, new)


def field_at(schema: Schema, path: str) -> tuple[Field, Field | None]:
    """The field that "total" names, or the table and the column of "items.amount"."""
    name, _, column_name = path.partition(".")
    field = schema.field(name)
    column = next((c for c in field.columns if c.name == column_name), None) if field else None
    if field is None or (column_name and column is None):
        raise Refused(f"The field {path!r} is not in the type {schema.name!r}.")
    return field, column


def print_locale(field: Field, record: Record, schema: Schema) -> str:
    """The locale under which the document's print of this kind gives the values that it has."""
    kinds = (FieldType.DATE,) if field.type is FieldType.DATE else NUMERIC
    printed = (
        (other, value.text, value.value)
        for path, value in filled_values(record)
        if value.text and (other := schema.paths.get(path)) and other.type in kinds
    )
    seen = list(islice(printed, _VALUES_COMPARED))

    def agreeing(locale: str) -> int:
        return sum(same_value(it, parse_value(it, text, locale), read) for it, text, read in seen)

    return max((schema.locale, *_WAYS_TO_READ), key=agreeing)


def restore_undone(record: Record, machine: Record) -> None:
    """A value put back just as the machine had it is the machine's again, with its confidence."""

    def restore(values: dict[str, Any], originals: dict[str, Any]) -> None:
        for name, value in values.items():
            original = originals.get(name)
            if value and original and (value.value, value.box) == (original.value, original.box):
                values[name] = original

    restore(record.fields, machine.fields)
    for name, rows in record.tables.items():
        originals = {row.id: row.cells for row in machine.tables.get(name, [])}
        for row in rows:
            restore(row.cells, originals.get(row.id, {}))


def understand(field: Field, text: str, locale: str, *, from_page: bool = False) -> str | None:
    """The canonical value of typed text. A drawn box may also hold the value's label."""
    value = parse_value(field, text, locale)
    words = text.split()
    if value is None and from_page and len(words) <= MOST_WORDS_SEARCHED:
        for length in range(len(words) - 1, 0, -1):
            runs = (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
            if found := {parse_value(field, run, locale) for run in runs} - {None}:
                return found.pop() if len(found) == 1 else None
    return value


def with_fields(record: Record, schema: Schema, fields: Any) -> Record:
    """The record after a submitted `fields` object. A field or cell left out keeps its value."""
    try:
        given = read_fields(fields, schema, strict=True)
    except RecordError as error:
        raise Refused(str(error), field=error.field) from error
    merged = Record(type=schema.name, fields=dict(record.fields), tables=dict(record.tables))
    for field in schema.scalars:
        if field.name in given.fields:
            old, new = record.fields.get(field.name), given.fields[field.name]
            merged.fields[field.name] = new and _replacing(field, old, new)
    for table in schema.tables:
        if table.name in given.tables:
            _check_length(table, len(given.tables[table.name]))
            earlier = {row.id: row.cells for row in record.tables.get(table.name, [])}
            merged.tables[table.name] = [
                _merged_row(table, earlier.get(row.id, {}), row) for row in given.tables[table.name]
            ]
    return merged


def with_row_ids_of(earlier: Record, record: Record, schema: Schema) -> Record:
    """The record with each row named after the earlier row that is fewest edits away from it."""
    tables = {name: [Row(row.cells) for row in rows] for name, rows in record.tables.items()}
    for pair in compare_records(record, earlier, schema, EDITED).rows:
        if pair.truth_index is not None and pair.published_index is not None:
            partner = earlier.tables[pair.table][pair.published_index]
            tables[pair.table][pair.truth_index].id = partner.id
    return msgspec.structs.replace(record, tables=tables)


def name_rows(record: Record) -> bool:
    """Give an id to each row that lacks one, and say whether any did."""
    unnamed = [row for rows in record.tables.values() for row in rows if not row.id]
    for row in unnamed:
        row.id = _new_row_id()
    return bool(unnamed)


def _new_row_id() -> str:
    return "n" + secrets.token_hex(5)


def _entered(field: Field, edit: Edit, locale: str) -> Value | None:
    given = (edit.value or "").strip()
    if not given:
        return None
    if edit.typed:
        value = understand(field, given, locale, from_page=edit.box is not None)
    else:
        value = record_value(field, given, locale)
    return Value(value or given, edit.text, page=edit.page, box=edit.box, source=BY_A_PERSON)


def _edit_rows(rows: list[Row], table: Field, edit: Edit) -> list[ValueChange]:
    if edit.operation == Operation.ADD_ROW:
        if any(row.id == edit.row for row in rows):
            raise Refused(f"The table {table.name!r} already has a row {edit.row!r}.")
        _check_length(table, len(rows) + 1)
        rows.insert(len(rows) if edit.position is None else edit.position, Row({}, edit.row))
        return []
    row = _row(rows, edit)
    rows.remove(row)
    return [
        ValueChange(f"{table.name}.{column.name}", edit.row, "delete", value.value, None)
        for column in table.columns
        if (value := row.cells.get(column.name))
    ]


def _row(rows: Sequence[Row], edit: Edit) -> Row:
    for row in rows:
        if row.id == edit.row:
            return row
    raise Refused(f"There is no row {edit.row!r} for {edit.field!r}.")


def _check_length(table: Field, rows: int) -> None:
    if rows > settings.LIMITS.table_rows:
        raise Refused(f"{table.title} can hold at most {settings.LIMITS.table_rows:,} rows.")


def _changes(
    field: Field, path: str, row: str | None, old: Value | None, new: Value | None
) -> list[ValueChange]:
    before, after = old.value if old else None, new.value if new else None
    if same_value(field, before, after):
        return []
    kind: Kind = "add" if before is None else "delete" if after is None else "update"
    return [ValueChange(path, row, kind, before, after)]


def _merged_row(table: Field, earlier: dict[str, Value], given: Row) -> Row:
    cells = {}
    for column in table.columns:
        old, new = earlier.get(column.name), given.cells.get(column.name)
        if new:
            cells[column.name] = _replacing(column, old, new)
        elif old and column.name not in given.blank:
            cells[column.name] = old
    return Row(cells, given.id or _new_row_id())


def _replacing(field: Field, old: Value | None, new: Value) -> Value:
    if old and same_value(field, old.value, new.value) and new.box in (None, old.box):
        return msgspec.structs.replace(old, value=new.value)
    # A client that changes `value` and echoes the rest has not said where the new value stands.
    if old and (new.text, new.box) == (old.text, old.box):
        return Value(new.value, source=BY_A_PERSON)
    return Value(new.value, new.text, page=new.page, box=new.box, source=BY_A_PERSON)
