"""From one version of a document type to the next: renamed fields, and two people's changes."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from scoring.schema import Field, FieldRole, Schema, SchemaError, dump_schema

_Json = dict[str, Any]


class MergeConflict(ValueError):
    """Two people changed the same thing. The message names it."""


def with_former_names(schema: Schema, earlier: Schema) -> Schema:
    """The type with each field's `formerly` complete, so that stored values follow a rename."""
    fields = _with_former_names(schema.fields, earlier.fields)
    present = present_paths(fields)

    def following(field: Field) -> Field:
        """A field that is matched on a renamed one follows it, and drops a removed one."""
        kept = (path for path in field.match_on if path in present or path not in earlier.paths)
        match_on = tuple(present.get(path, path) for path in kept)
        return replace(field, match_on=match_on, columns=tuple(map(following, field.columns)))

    return replace(schema, fields=tuple(map(following, fields)))


def present_paths(fields: tuple[Field, ...]) -> dict[str, str]:
    """The present path of each field and column, by each path that it has had."""
    present = {}
    for field in fields:
        for name in field.names:
            present[name] = field.name
            for column in field.columns:
                for own in column.names:
                    present[f"{name}.{own}"] = f"{field.name}.{column.name}"
    return present


def merged_changes(base: Schema, theirs: Schema, mine: Schema) -> _Json:
    """`theirs` with the changes that lead from `base` to `mine`, as data for `parse_schema`."""
    return _merged(dump_schema(base), dump_schema(theirs), dump_schema(mine), "")


def _with_former_names(fields: tuple[Field, ...], earlier: tuple[Field, ...]) -> tuple[Field, ...]:
    names = {field.name for field in fields}
    before = {field.name: field for field in earlier}
    gone = {name: field for name, field in before.items() if name not in names}
    done = []
    for at, field in enumerate(fields):
        stated = field.formerly or ()
        kept = before[field.name].formerly or () if field.name in before else ()
        for name in names.intersection(stated).difference(kept, [field.name]):
            raise SchemaError(
                f"{name!r} cannot be both a field and the former name of {field.name!r}. "
                "Save the new name first."
            )
        old = before.get(field.name) or next((gone[n] for n in stated if n in gone), None)
        if old is None and field.formerly is None:
            old = _renamed_from(field, earlier[at : at + 1], list(gone.values()))
        if old:
            gone.pop(old.name, None)
        former = dict.fromkeys((*old.names, *stated) if old else stated)
        columns = _with_former_names(field.columns, old.columns if old else ())
        formerly = tuple(name for name in former if name not in names)
        done.append(replace(field, formerly=formerly or None, columns=columns))
    return tuple(done)


def _renamed_from(field: Field, in_its_place: tuple[Field, ...], gone: list[Field]) -> Field | None:
    """For a caller that does not say: a lost field of the same type, and role, label or place."""
    signs: list[Callable[[Field], bool]] = [
        lambda old: old.role is field.role and field.role not in (None, FieldRole.NONE),
        lambda old: old.label == field.label != "",
        lambda old: old in in_its_place and old.label == field.label,
    ]
    return next(
        (old for sign in signs for old in gone if old.type is field.type and sign(old)), None
    )


def _merged(base: _Json, theirs: _Json, mine: _Json, place: str) -> _Json:
    merged = {}
    for key in theirs | mine:
        was, their, my = base.get(key), theirs.get(key), mine.get(key)
        if my in (was, their) or their == was:
            value = their if my == was else my
        elif key in ("fields", "columns"):
            value = _merged_fields(was or [], their or [], my or [], place and f"{place}.")
        elif isinstance(their or my, list):
            value = _merged_list(was or [], their or [], my or [])
        else:
            raise MergeConflict(f"the {key} of {place}" if place else f"its {key}")
        if value is not None:
            merged[key] = value
    return merged


def _merged_fields(
    base: list[_Json], theirs: list[_Json], mine: list[_Json], table: str
) -> list[_Json]:
    was = {field["name"]: field for field in base}

    def by_first_name(fields: list[_Json]) -> dict[str, _Json]:
        names = ((field["name"], *field.get("formerly", ())) for field in fields)
        keys = (next((name for name in each if name in was), each[0]) for each in names)
        return dict(zip(keys, fields, strict=True))

    their, my = by_first_name(theirs), by_first_name(mine)
    for name in was.keys() & (their.keys() ^ my.keys()):
        if (their.get(name) or my[name]) != was[name]:
            raise MergeConflict(f"the field {table}{name}, which one of you removed")
    merged = (
        _merged(was.get(name, {}), their[name], my[name], table + name)
        if name in their and name in my
        else their.get(name) or my[name]
        for name in _merged_list(list(was), list(their), list(my))
    )
    return [{"formerly": []} | field for field in merged]  # Renames are settled: none is inferred.


def _merged_list(base: list[str], theirs: list[str], mine: list[str]) -> list[str]:
    """Both sides' additions and removals, in the order of the side that has reordered."""
    is_reordered = [each for each in mine if each in base] != [
        each for each in base if each in mine
    ]
    both = dict.fromkeys(mine + theirs if is_reordered else theirs + mine)
    return [each for each in both if each not in base or (each in theirs and each in mine)]
