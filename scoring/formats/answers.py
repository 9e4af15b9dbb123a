"""A language model's plain JSON answer: values under their own names, with no record around."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from scoring.json_schemas import flattened
from scoring.record_input import find_schema, read_fields
from scoring.records import RecordError
from scoring.schema import Schema

_HOLDERS = ("answer", "response", "output", "result", "prediction")
_EXCUSES = ("error", "refusal", "usage")
_FENCED = re.compile(rb"[^`]*```(?:json)?\s*([\[{].*)```[^`]*", re.DOTALL)


class PlainAnswer(NamedTuple):
    schema: Schema
    fields: dict[str, Any]
    unknown: dict[str, Any]


def answer_fields(data: Any, schemas: Sequence[Schema]) -> PlainAnswer | None:
    """The answer under the type that knows most of its keys. None if no type knows any."""
    if not isinstance(data, dict) or "fields" in data:
        return None
    label = data.get("type")
    named = find_schema(label, schemas) if isinstance(label, str) else None
    answer = {key: data[key] for key in data if key != "file" and not (named and key == "type")}
    held = [answer[key] for key in _HOLDERS if isinstance(answer.get(key), dict)]
    readings = [
        answer_under(each, schema)
        for each in (answer, *held)
        for schema in ([named] if named else schemas)
    ]
    best = max(readings, key=lambda reading: len(reading.fields))
    return best if best.fields else None


def is_refusal(data: Any) -> bool:
    """Whether JSON in which no field was found is no record, and no list of records, either."""
    if not isinstance(data, dict):
        return not (data and isinstance(data, list))
    if not data.keys().isdisjoint(("fields", "type")):
        return False
    return all(
        key in _EXCUSES or not (it and isinstance(it, dict | list)) for key, it in data.items()
    )


def unfenced(text: bytes) -> bytes | None:
    """JSON that a chat set in a Markdown code block, perhaps with remarks around it."""
    fenced = _FENCED.fullmatch(text)
    return fenced[1] if fenced else None


def answer_under(answer: dict[str, Any], schema: Schema) -> PlainAnswer:
    """The answer flattened, with the keys that are no fields of this type set apart."""
    names = {field.name.casefold() for field in schema.fields}
    flat = flattened(answer, schema.fields)
    unknown = {key: flat.pop(key) for key in list(flat) if key.casefold() not in names}
    for table in schema.tables:
        columns = {"_id", *(column.name.casefold() for column in table.columns)}
        rows = flat.get(table.name)
        for row in rows if isinstance(rows, list) else ():
            for key in [key for key in row if key.casefold() not in columns]:
                unknown[f"{table.name}.{key}"] = row.pop(key)
    return PlainAnswer(schema, flat, unknown)


def misshapen(fields: dict[str, Any], schema: Schema) -> dict[str, str]:
    """Why each field cannot be read at all, such as one that has a list in place of a value."""
    causes = {}
    for name, given in fields.items():
        try:
            read_fields({name: given}, schema, strict=False)
        except RecordError as error:
            causes[name] = str(error)
    return causes
