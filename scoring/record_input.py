"""Checking records that come from outside, and making their values canonical."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any

import msgspec

from scoring.json_schemas import flattened
from scoring.records import TABLE_CONFIDENCE, Record, RecordError, Row, Value
from scoring.schema import Field, FieldType, Schema
from scoring.values import NUMERIC, is_day, is_decimal, record_reader

MAX_ROWS = 5_000
MAX_TEXT = 100_000

_is_trimmed = re.compile(rf"(?!\s)[^\0]{{1,{MAX_TEXT}}}+(?<!\s)").fullmatch

_Chance = Annotated[float, msgspec.Meta(ge=0, le=1)]
# Boxes overhang the page a little in real extractors' output; pixels are far outside this.
_Edge = Annotated[float, msgspec.Meta(ge=-0.5, le=1.5)]


class _Reading(msgspec.Struct, gc=False):
    value: str | int | float | bool | msgspec.UnsetType | None = msgspec.UNSET
    text: Annotated[str, msgspec.Meta(max_length=MAX_TEXT)] | None = None
    confidence: _Chance | None = None
    page: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)] | None = None
    box: tuple[_Edge, _Edge, _Edge, _Edge] | None = None
    source: Annotated[str, msgspec.Meta(max_length=64)] | None = None


class _GivenValue(_Reading, gc=False):
    alternatives: Annotated[tuple[_Reading, ...], msgspec.Meta(max_length=100)] = ()


class _GivenRecord(msgspec.Struct, gc=False):
    file: Annotated[str, msgspec.Meta(min_length=1, max_length=4096)]
    type: Annotated[str, msgspec.Meta(max_length=256)] | None = None
    type_confidence: _Chance | None = None
    fields: dict[str, Any] | None = None
    table_confidence: dict[str, Any] | None = None
    auto_approved: bool | None = None


class _Slot(msgspec.Struct):
    name: str
    read: Callable[[str], str | None]
    is_ready: Callable[[str], object]
    columns: dict[str, "_Slot"]
    field: Field


def read_record(data: Any, schemas: Sequence[Schema], *, strict: bool) -> Record:
    """Check one decoded record and make its values canonical.

    `strict` is for gold and for what people enter: a value that does not parse, or an unknown
    type, is an error. Otherwise both are kept as given, to be scored as wrong. A field that the
    schema lacks is always an error. `type` stays None where the record gives none.
    """
    try:
        given = msgspec.convert(data, _GivenRecord)
    except msgspec.ValidationError as error:
        raise RecordError(f"This is not a record: {_explain(error)}.") from error
    if given.fields is None:
        for name in data.keys() - set(_GivenRecord.__struct_fields__):
            if any(schema.field(name) for schema in schemas):
                raise RecordError(f'The field {name!r} belongs inside "fields".', name)
    fields = given.fields or {}
    if given.table_confidence:
        fields = fields | {TABLE_CONFIDENCE: given.table_confidence}
    label = (given.type or "").strip() or None
    schema = find_schema(label, schemas)
    if schema is not None:
        label = schema.name
    elif strict and label:
        known = ", ".join(schema.name for schema in schemas)
        raise RecordError(f"The type {label!r} is not in the schema, which has: {known}.")
    elif strict and len(schemas) > 1:
        raise RecordError('The record needs a "type", because the schema has several.')
    schema = schema or closest_schema(fields, schemas)
    try:
        record = read_fields(fields, schema, strict=strict)
    except RecordError:  # Nearly all records are flat already, and looking would slow each.
        record = read_fields(flattened(fields, schema.fields), schema, strict=strict)
    record.file, record.type, record.type_confidence = given.file, label, given.type_confidence
    record.auto_approved = bool(given.auto_approved)
    return record


def read_fields(data: Any, schema: Schema, *, strict: bool) -> Record:
    """Check a record's `fields` object. What it leaves out is absent from the result."""
    if not isinstance(data, dict):
        raise RecordError('"fields" must be an object that maps names to values.')
    record = Record(type=schema.name)
    slots = _slots(schema.fields, schema.locale)
    for key, given in data.items():
        if key == TABLE_CONFIDENCE:
            record.empty_confidence.update(_table_confidence(given, schema))
            continue
        slot = slots.get(key) or _other_spelling(key, slots, data, f"the type {schema.name!r}", "")
        if slot.columns:
            record.tables[slot.name] = _read_rows(given, slot, strict)
            continue
        record.fields[slot.name] = value = _read_value(given, slot, strict, "", 0)
        if value is None and isinstance(given, dict) and given.get("confidence") is not None:
            record.empty_confidence[slot.name] = float(given["confidence"])
    return record


def read_placed_records(
    items: Iterable[tuple[str, Any]],
    schemas: Sequence[Schema],
    *,
    strict: bool,
    name: str,
    places: dict[str, str],
) -> Iterator[Record]:
    """Check the decoded records of the file `name`, each given with its place, as "line 3".

    `places` is filled with each document's place.
    """
    places.clear()
    for place, data in items:
        try:
            record = read_record(data, schemas, strict=strict)
        except RecordError as error:
            raise RecordError(f"{name}, {place}: {error}", error.field) from error
        if record.file in places:
            raise RecordError(
                f"{name}, {place}: The file {record.file!r} is repeated; "
                f"it is also on {places[record.file]}."
            )
        places[record.file] = place
        yield record


def find_schema(name: str | None, schemas: Sequence[Schema]) -> Schema | None:
    """The type of that name, in any letter case."""
    if name is None:
        return None
    return next((schema for schema in schemas if schema.name == name), None) or next(
        (schema for schema in schemas if schema.name.casefold() == name.casefold()), None
    )


def closest_schema(names: Iterable[str], schemas: Sequence[Schema]) -> Schema:
    """The first type that has the most of these fields."""
    if len(schemas) == 1:
        return schemas[0]
    wanted = set(names)
    return max(schemas, key=lambda schema: sum(field.name in wanted for field in schema.fields))


@lru_cache(maxsize=512)
def _slots(fields: tuple[Field, ...], locale: str) -> dict[str, _Slot]:
    return {
        field.name: _Slot(
            field.name,
            record_reader(field, locale),
            _ready_check(field),
            _slots(field.columns, locale),
            field,
        )
        for field in fields
    }


def _ready_check(field: Field) -> Callable[[str], object]:
    """A quick test for text that can be taken as it stands, as nearly all can."""
    if field.type in NUMERIC:
        return is_decimal
    if field.options:
        return field.options.__contains__
    return is_day if field.type is FieldType.DATE else _is_trimmed


def _other_spelling(
    key: str, slots: dict[str, _Slot], beside: dict[str, Any], owner: str, prefix: str
) -> _Slot:
    folded = key.strip().casefold()
    slot = next((slot for name, slot in slots.items() if name.casefold() == folded), None)
    if slot is None:
        known = ", ".join(slots) or "no fields"
        message = f"The field {_short(prefix + key)} is not in {owner}, which has: {known}."
        raise RecordError(message, prefix + key)
    if sum(other.strip().casefold() == folded for other in beside) > 1:
        raise RecordError(f"The field {prefix + slot.name!r} is given twice.", prefix + slot.name)
    return slot


def _read_rows(given: Any, table: _Slot, strict: bool) -> list[Row]:
    name, columns = table.name, table.columns
    if given is None:
        return []
    if not isinstance(given, list):
        raise RecordError(f"The table {name!r} must be a list of rows.", name)
    if len(given) > MAX_ROWS:
        raise RecordError(f"The table {name!r} has over {MAX_ROWS:,} rows, the limit.", name)
    rows = []
    ids: set[str] = set()
    for number, cells in enumerate(given, 1):
        if not isinstance(cells, dict):
            raise RecordError(f"Row {number} of the table {name!r} must be an object.", name)
        row = Row({})
        for key, cell in cells.items():
            slot = columns.get(key)
            if slot is None:
                if key == "_id":
                    row.id = _row_id(cell, ids, name, number)
                    continue
                slot = _other_spelling(key, columns, cells, f"the table {name!r}", f"{name}.")
            if type(cell) is str and slot.is_ready(cell):
                row.cells[slot.name] = Value(cell)
            elif (value := _read_value(cell, slot, strict, name, number)) is None:
                row.blank += (slot.name,)
            else:
                row.cells[slot.name] = value
        rows.append(row)
    return rows


def _row_id(given: Any, taken: set[str], table: str, number: int) -> str | None:
    if given is None or given == "":
        return None
    row_id = str(given)
    if not isinstance(given, str | int) or len(row_id) > 64 or not row_id.isprintable():
        message = f"The _id of row {number} of {table!r} must be text of at most 64 characters."
        raise RecordError(message, table)
    if row_id in taken:
        raise RecordError(f"The table {table!r} has two rows with the _id {row_id!r}.", table)
    taken.add(row_id)
    return row_id


def _read_value(given: Any, slot: _Slot, strict: bool, table: str, row: int) -> Value | None:
    try:
        if type(given) is str:
            return _from_text(given, slot, strict)
        if given is None:
            return None
        if isinstance(given, int | float):
            return _from_text(_spell(given), slot, strict)
        if not isinstance(given, dict):
            raise RecordError('must be text, null or an object with "value"')
        details = msgspec.convert(given, _GivenValue)
        value = _from_object(details, slot, strict)
        if value is not None and details.alternatives:
            others = (_from_object(other, slot, False) for other in details.alternatives)
            value.alternatives = tuple(other for other in others if other is not None)
        return value
    except (RecordError, msgspec.ValidationError) as error:
        path = f"{table}.{slot.name}" if table else slot.name
        place = f"The field {path!r}" + (f" in row {row}" if table else "")
        cause = error if isinstance(error, RecordError) else f"is not usable: {_explain(error)}"
        raise RecordError(f"{place} {cause}.", path) from error


def _from_text(text: str, slot: _Slot, strict: bool) -> Value | None:
    if slot.is_ready(text):
        return Value(text)
    if len(text) > MAX_TEXT:
        raise RecordError(f"is longer than {MAX_TEXT:,} characters, the limit")
    text = text.replace("\0", "").strip()
    if not text:
        return None
    value = slot.read(text)
    if value is None and strict:
        raise RecordError(f"holds {_short(text)}, which is not {_expected(slot.field)}")
    return Value(text) if value in (None, text) else Value(value or text, text)


def _from_object(given: _Reading, slot: _Slot, strict: bool) -> Value | None:
    raw = given.value
    if raw is msgspec.UNSET:
        raise RecordError('is an object with no "value"')
    if raw is None:
        return None
    value = _from_text(raw if isinstance(raw, str) else _spell(raw), slot, strict)
    if value is None:
        return None
    box = given.box
    if box is not None and (box[0] > box[2] or box[1] > box[3]):
        raise RecordError("has a box that is not left, top, right, bottom")
    text = given.text.replace("\0", "") if given.text else value.text
    return Value(value.value, text, given.confidence, given.page, box, given.source)


def _table_confidence(given: Any, schema: Schema) -> dict[str, float]:
    try:
        chances = msgspec.convert(given, dict[str, _Chance])
    except msgspec.ValidationError as error:
        raise RecordError(f"A table's confidence is not usable: {_explain(error)}.") from error
    return {table.name: chances[table.name] for table in schema.tables if table.name in chances}


def _spell(number: float) -> str:
    """A JSON number or boolean as text, with no exponent."""
    if isinstance(number, bool):
        return "true" if number else "false"
    return format(Decimal(repr(number) if isinstance(number, float) else number), "f")


def _expected(field: Field) -> str:
    if field.options:
        return "one of: " + ", ".join(field.options)
    return "an amount" if field.type is FieldType.AMOUNT else f"a {field.type}"


def _explain(error: Exception) -> str:
    message = str(error).replace("`$.", "`")
    if "`box[" in message:
        message += " (a box is in fractions of the page)"
    return message[:1].lower() + message[1:]


def _short(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:59] + "…")
