"""One document's values: the shape shared by gold, predictions, reviews and exports."""

from typing import Any

import msgspec

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the page as shown."""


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
    """A table row. An empty cell is left out of `cells`. `id` follows the row through review."""

    cells: dict[str, Value]
    id: str | None = None


class Record(msgspec.Struct, gc=False):
    """A document's values. A field that maps to None is known to be empty.

    `empty_confidence` is the extractor's chance that an empty field, or the set of a table's
    rows, is rightly so.
    """

    file: str = ""
    type: str | None = None
    type_confidence: float | None = None
    fields: dict[str, Value | None] = {}
    tables: dict[str, list[Row]] = {}
    empty_confidence: dict[str, float] = {}


def dump_fields(record: Record) -> dict[str, Any]:
    """The `fields` object of the record format, as plain JSON data."""
    fields: dict[str, Any] = dict(record.fields)
    for name, confidence in record.empty_confidence.items():
        if name in fields and fields[name] is None:
            fields[name] = {"value": None, "confidence": confidence}
    for name, rows in record.tables.items():
        fields[name] = [{"_id": row.id, **row.cells} if row.id else row.cells for row in rows]
    return msgspec.json.decode(msgspec.json.encode(fields))
