"""Document types from a file, or built in."""

from collections import Counter
from pathlib import Path

from scoring.builtin_types import BUILTIN_TYPES
from scoring.formats.json_files import read_settings
from scoring.json_schemas import name_of
from scoring.records import RecordError
from scoring.schema import Schema, SchemaError, parse_schema


def read_schemas(source: Path | str) -> list[Schema]:
    """A JSON file that holds one type or a list of them, or the name of a built-in type."""
    path = Path(source)
    if (builtin := BUILTIN_TYPES.get(str(source).lower())) and not path.is_file():
        return [builtin]
    try:
        data = read_settings(path, str(source))
        stem = name_of(path.name.partition(".")[0])
        schemas = [
            parse_schema(each, name=stem) for each in (data if isinstance(data, list) else [data])
        ]
    except FileNotFoundError as error:
        raise SchemaError(
            f"{source} is neither a file nor a built-in type ({', '.join(BUILTIN_TYPES)})."
        ) from error
    except RecordError as error:
        raise SchemaError(str(error)) from error
    except SchemaError as error:
        raise SchemaError(f"{source}: {error}") from error
    if not schemas:
        raise SchemaError(f"{source}: The list of types is empty.")
    name, times = Counter(schema.name.casefold() for schema in schemas).most_common(1)[0]
    if times > 1:
        raise SchemaError(f"{source}: The type {name!r} is defined twice.")
    return schemas
