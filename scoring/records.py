"""One document's values: the shape shared by gold, predictions, reviews and exports."""

from collections.abc import Iterator
from typing import Any, Final

import msgspec

from scoring.schema import Field, Schema

TABLE_CONFIDENCE = "_table_confidence"
E_INVOICE: Final = "e-invoice"
"""The `Value.source` of what was read from an e-invoice's data."""
FORMULA: Final = "formula"
"""The `Value.source` of what a field's formula gave."""

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the page as shown."""


class RecordError(ValueError):
    """A record that cannot be used. The message names the place and the cause."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class Value(msgspec.Struct, omit_defaults=True, gc=False):
    """A filled field or cell.

    `value` is canonical where it parses; a prediction that does not parse is kept as given.
    `source` is "memory" for a value that was remembered rather than read from the page.
    """

    value: str
    text: str | None = None
    confidence: float | None = None
    page: int | None = None
    box: Box | None = None
    source: str | None = None
    alternatives: tuple["Value", ...] = ()


class Row(msgspec.Struct, gc=False):
    """A table row. An empty cell is left out of `cells`. `id` follows the row through review.

    `blank` names the cells that were given as null, which tells a column that gold knows to be
    empty from one that it says nothing about.
    """

    cells: dict[str, Value]
    id: str | None = None
    blank: tuple[str, ...] = ()


class Notice(msgspec.Struct, frozen=True, omit_defaults=True):
    """Something that reading or extraction found, and that a person must see before delivery."""

    kind: str
    message: str
    fields: tuple[str, ...] = ()


class Record(msgspec.Struct, gc=False):
    """A document's values. A field that maps to None is known to be empty.

    `empty_confidence` is the extractor's chance that an empty field, or the set of a table's
    rows, is rightly so. `auto_approved` marks final values that nobody looked at.
    """

    file: str = ""
    type: str | None = None
    type_confidence: float | None = None
    fields: dict[str, Value | None] = {}
    tables: dict[str, list[Row]] = {}
    empty_confidence: dict[str, float] = {}
    auto_approved: bool = False
    notices: tuple[Notice, ...] = ()


def filled_values(record: Record) -> Iterator[tuple[str, Value]]:
    """Each filled field and cell, with its path: `total` or `items.amount`."""
    for name, value in record.fields.items():
        if value is not None:
            yield name, value
    for table, rows in record.tables.items():
        for row in rows:
            for column, cell in row.cells.items():
                yield f"{table}.{column}", cell


def dump_record(record: Record) -> dict[str, Any]:
    """The record format, as plain JSON data: what exports and the API give out."""
    data: dict[str, Any] = {"file": record.file, "type": record.type}
    if record.type_confidence is not None:
        data["type_confidence"] = record.type_confidence
    if record.auto_approved:
        data["auto_approved"] = True
    data["fields"] = dump_fields(record)
    if TABLE_CONFIDENCE in data["fields"]:
        data["table_confidence"] = data["fields"].pop(TABLE_CONFIDENCE)
    return data


def dump_fields(record: Record) -> dict[str, Any]:
    """The `fields` object as plain JSON data, for storing: `load_fields` undoes it."""
    return msgspec.json.decode(encode_fields(record))


def encode_fields(record: Record) -> bytes:
    """`dump_fields` as JSON text.

    A list of rows has no place for its own confidence, so that goes under one added key.
    """
    fields: dict[str, Any] = dict(record.fields)
    for name, rows in record.tables.items():
        fields[name] = [
            ({"_id": row.id} if row.id else {}) | row.cells | dict.fromkeys(row.blank)
            for row in rows
        ]
    for name, confidence in record.empty_confidence.items():
        if name in record.tables:
            fields.setdefault(TABLE_CONFIDENCE, {})[name] = float(confidence)
        elif fields.get(name) is None:
            fields[name] = {"value": None, "confidence": confidence}
    # `float` takes NumPy's scalars, which extractors are apt to leave in boxes and confidences.
    return msgspec.json.encode(fields, enc_hook=float)


_STORED = msgspec.json.Decoder(
    dict[str, list[dict[str, Value | str | None]] | dict[str, Any] | str | None]
)


def decode_fields(text: str | bytes, schema: Schema) -> Record:
    """`load_fields` from JSON text, which is several times as quick for a long table."""
    return load_fields(_STORED.decode(text), schema)


def load_fields(data: dict[str, Any] | None, schema: Schema) -> Record:
    """The record that `dump_fields` stored. Nothing is parsed: see `read_record` for input.

    A renamed field keeps its value. Fields that the schema has since lost, or turned into or out
    of a table, are left out.
    """
    record = Record(type=schema.name)
    data = data or {}
    for field in schema.fields:
        name = key = field.name
        if key not in data:
            key = next((former for former in field.formerly or () if former in data), "")
            if not key:
                continue
        stored = data[key]
        if field.is_table and isinstance(stored, list | None):
            columns = _column_names(field)
            record.tables[name] = [_load_row(row, columns) for row in stored or ()]
            if key in data.get(TABLE_CONFIDENCE, ()):
                record.empty_confidence[name] = data[TABLE_CONFIDENCE][key]
        elif not field.is_table and not isinstance(stored, list):
            record.fields[name] = value = _load_value(stored)
            if value is None and stored and stored.get("confidence") is not None:
                record.empty_confidence[name] = stored["confidence"]
    return record


def _column_names(table: Field) -> dict[str, str]:
    """Each column's present name, by each name that it has had."""
    return {key: each.name for each in table.columns for key in each.names}


def _load_row(stored: dict[str, Any], columns: dict[str, str]) -> Row:
    given = {columns[key]: _load_value(cell) for key, cell in stored.items() if key in columns}
    cells = {name: value for name, value in given.items() if value is not None}
    return Row(cells, stored.get("_id"), tuple(name for name in given if name not in cells))


def _load_value(stored: Any) -> Value | None:
    if isinstance(stored, Value):
        return stored
    if isinstance(stored, str):
        return Value(stored) if stored else None
    if stored is None or stored.get("value") is None:
        return None
    return msgspec.convert(stored, Value)
