"""Document types as JSON Schemas, and the nested answers that language models give to those."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from scoring.schema import MAX_FIELDS, Field, FieldType, Schema, SchemaError

MAX_DEPTH = 12
LONE_COLUMN = "value"
"""The column of a table that stands for a list of plain values."""

# The keys under which OpenAI's and Anthropic's requests hold a schema.
_WRAPPERS = ("json_schema", "schema", "input_schema", "parameters")
_SCALARS = {"number": "number", "integer": "number", "boolean": "flag"}
_JSON_TYPES = {FieldType.AMOUNT: "number", FieldType.NUMBER: "number", FieldType.FLAG: "boolean"}

_Json = dict[str, Any]


def is_json_schema(data: Any) -> bool:
    keys = ("properties", "$schema", "$ref", "allOf", *_WRAPPERS)
    return isinstance(data, dict) and "fields" not in data and any(key in data for key in keys)


def from_json_schema(data: _Json, name: str = "") -> _Json:
    """The type, in the form that `parse_schema` checks. `name` serves where it has no title."""
    while wrapper := next((key for key in _WRAPPERS if isinstance(data.get(key), dict)), None):
        data = {key: data[key] for key in ("name", "description") if key in data} | data[wrapper]
    try:
        root = _resolved(data, data, 0)
        fields = list(islice(_fields(root, data, "", 0, required=True), MAX_FIELDS + 1))
        name = data.get("name") or name_of(root.get("title", "")).lower() or name
    except (AttributeError, TypeError) as error:
        raise SchemaError(f"This is not a valid JSON Schema ({error}).") from error
    if not fields:
        raise SchemaError('The JSON Schema must describe an object with "properties".')
    if not name:
        raise SchemaError('The JSON Schema needs a "title", which becomes the type\'s name.')
    own: _Json = {key: root[key] for key in ("description", "locale") if key in root}
    return {"name": name, **own, "fields": fields}


def to_json_schema(schema: Schema) -> _Json:
    """Every property is required and may be null, as models' strict modes demand."""
    about = {"description": schema.description} if schema.description else {}
    draft = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": draft, "title": schema.name, **about, **_object(schema.fields)}


def name_of(key: str) -> str:
    """A property's name as a field's."""
    name = re.sub(r"[^\w-]+", "_", key).strip("_-")
    return (f"field_{name}" if name[:1].isdigit() else name)[:64]


def flattened(answer: _Json, fields: tuple[Field, ...]) -> _Json:
    """An answer's values under the names that `from_json_schema` gives. Other keys stay in it."""
    known = {field.name.casefold(): field for field in fields}
    flat: _Json = {}
    for name, value in _leaves(answer, known, "", 0):
        field = known.get(name.casefold())
        if field and field.is_table and isinstance(value, list):
            rows = [_row(item, field) for item in value if item is not None]
            for row in rows:
                for key in [key for key in row if _inner_table(field, key, known)]:
                    table = known[name_of(f"{field.name}_{key}").casefold()]
                    given = row.pop(key) or []
                    listed = given if isinstance(given, list) else [given]
                    inner = flattened({table.name: listed}, (table,))[table.name]
                    flat[table.name] = [*flat.get(table.name, ()), *inner]
            value = rows
        flat[name] = value
    return flat


def _leaves(
    answer: _Json, known: dict[str, Field], prefix: str, depth: int
) -> Iterator[tuple[str, Any]]:
    for key, value in answer.items():
        name = key if key.startswith("_") and not prefix else name_of(prefix + key)
        inside = [each for low, each in known.items() if low.startswith(f"{name.casefold()}_")]
        if name.casefold() in known or not inside or depth > MAX_DEPTH:
            yield name, value
        elif isinstance(value, dict):
            yield from _leaves(value, known, f"{prefix}{key}_", depth + 1)
        else:
            yield from ((each.name, None) for each in inside) if value is None else [(name, value)]


def _row(item: Any, table: Field) -> Any:
    if not isinstance(item, dict):
        return {LONE_COLUMN: item}
    columns = {column.name.casefold(): column for column in table.columns}
    return {
        key: ", ".join(map(str, value))
        if isinstance(value, list) and key.casefold() in columns
        else value
        for key, value in _leaves(item, columns, "", 0)
    }


def _inner_table(table: Field, key: str, known: dict[str, Field]) -> bool:
    inner = known.get(name_of(f"{table.name}_{key}").casefold())
    return bool(inner and inner.is_table)


def _fields(
    node: _Json, root: _Json, prefix: str, depth: int, *, required: bool, in_row: bool = False
) -> Iterator[_Json]:
    for key, given in node.get("properties", {}).items():
        part = _resolved(given, root, depth)
        is_required = required and key in node.get("required", ()) and not part["nullable"]
        if "properties" in part:
            inner = f"{prefix}{key}_"
            yield from _fields(part, root, inner, depth + 1, required=is_required, in_row=in_row)
            continue
        field = {"name": name_of(prefix + key), "description": part.get("description", "")}
        if part.get("type") != "array":
            yield field | _scalar(part) | {"required": is_required}
            continue
        item = _resolved(part.get("items", {}), root, depth)
        if "properties" in item:
            inside = _fields(item, root, "", depth + 1, required=False, in_row=True)
            columns = list(islice(inside, MAX_FIELDS + 1))
            # A table holds no table, so one inside it stands beside it, with all rows' rows.
            tables = [each for each in columns if each["type"] == "table"]
            if cells := [each for each in columns if each["type"] != "table"]:
                yield field | {"type": "table", "columns": cells}
            yield from (
                each | {"name": name_of(f"{prefix}{key}_{each['name']}")} for each in tables
            )
        elif in_row:
            yield field | {"type": "text"}
        else:
            yield field | {"type": "table", "columns": [{"name": LONE_COLUMN} | _scalar(item)]}


def _scalar(part: _Json) -> _Json:
    choices = [each for each in part.get("enum", ()) if isinstance(each, str) and each]
    if choices:
        return {"type": "choice", "choices": choices}
    if part.get("format") in ("date", "date-time"):
        return {"type": "date"}
    return {"type": _SCALARS.get(part.get("type", ""), "text")}


def _resolved(node: Any, root: _Json, depth: int) -> _Json:
    """One schema with references followed, alternatives merged, and `nullable` set."""
    if depth > MAX_DEPTH:
        raise SchemaError(f"The JSON Schema refers to itself, or nests over {MAX_DEPTH} deep.")
    node = {} if isinstance(node, bool) else node
    types = node.get("type", [])
    types = [types] if isinstance(types, str) else types
    merged: _Json = {"nullable": "null" in types or bool(node.get("nullable"))}
    parts = [each for key in ("allOf", "anyOf", "oneOf") for each in node.get(key, ())]
    for given in [_referred(node["$ref"], root)] if "$ref" in node else parts:
        merged = _merged(merged, _resolved(given, root, depth + 1))
    own = {key: node[key] for key in node if key not in ("type", "nullable")}
    own |= {"enum": [node["const"]]} if "const" in node else {}
    own |= next(({"type": kind} for kind in types if kind != "null"), {})
    return _merged(own, merged)


def _merged(first: _Json, second: _Json) -> _Json:
    merged = second | first | {"nullable": bool(first.get("nullable") or second.get("nullable"))}
    if "properties" in first and "properties" in second:
        merged["properties"] = first["properties"] | second["properties"]
    for key in {"required", "enum"} & first.keys() & second.keys():
        merged[key] = [*first[key], *second[key]]
    return merged


def _referred(reference: str, root: _Json) -> Any:
    node: Any = root if reference.startswith("#") else None
    for step in reference.split("/")[1:]:
        node = node.get(step.replace("~1", "/").replace("~0", "~")) if node else None
    if node is None:
        raise SchemaError(f"The $ref {reference!r} points to nothing inside the JSON Schema.")
    return node


def _object(fields: tuple[Field, ...]) -> _Json:
    return {
        "type": "object",
        "properties": {field.name: _property(field) for field in fields},
        "required": [field.name for field in fields],
        "additionalProperties": False,
    }


def _property(field: Field) -> _Json:
    part: _Json = {"title": field.title}
    if field.description:
        part["description"] = field.description
    if field.is_table:
        return part | {"type": "array", "items": _object(field.columns)}
    part["type"] = [_JSON_TYPES.get(field.type, "string"), "null"]
    if field.type is FieldType.DATE:
        part["format"] = "date"
    if field.choices:
        part["enum"] = [*field.choices, None]
    return part
