"""Works out what each column of a sheet holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

from scoring.formats.common import name_key
from scoring.records import RecordError
from scoring.schema import Field, FieldRole, Schema

MAX_COLUMNS = 5_000
OWN_EXPORT = "_document"
"""The column that marks Touchpoint's own exports, whose values are canonical."""
JOINER = " | "
"""Stands between the rows of a `joined_table` in one cell."""

_FILE_HEADERS = (
    "file", "filename", "files", "filepath", "documentname", "documentfile", "sourcefile",
    "document", "path", "image", "pdf", "datei", "dateiname", "fichier", "nomdufichier", "archivo",
    "nombredelarchivo", "nomefile", "bestand", "bestandsnaam", "ficheiro", "arquivo",
)  # fmt: skip
_TYPE_HEADERS = ("type", "documenttype", "doctype", "class", "label")


class ColumnTarget(NamedTuple):
    """A scalar field, or with `table` a column of it."""

    table: Field | None
    field: Field

    @property
    def path(self) -> str:
        return f"{self.table.name}.{self.field.name}" if self.table else self.field.name


@dataclass
class SheetLayout:
    """Column positions. `targets` and `confidences` are by the name of the type."""

    headers: list[str]
    file: int
    type: int | None = None
    type_confidence: int | None = None
    document: int | None = None
    auto_approved: int | None = None
    targets: dict[str, dict[int, ColumnTarget]] = field(default_factory=dict)
    confidences: dict[str, dict[str, int]] = field(default_factory=dict)
    unknown: list[int] = field(default_factory=list)


def targets_of(schema: Schema) -> list[ColumnTarget]:
    columns = [ColumnTarget(table, column) for table in schema.tables for column in table.columns]
    return [ColumnTarget(None, scalar) for scalar in schema.scalars] + columns


def joined_table(schema: Schema) -> Field | None:
    """The tax lines, which a CSV export puts beside each line item and not in rows of their own."""
    return schema.field_with(FieldRole.TAX_LINES) if len(schema.tables) > 1 else None


class Headers:
    def __init__(self, schemas: Sequence[Schema]) -> None:
        self.schemas = schemas
        self._spellings = {schema.name: _spellings(schema) for schema in schemas}
        self._keys = {key for spellings in self._spellings.values() for key in spellings}

    def score(self, row: list[Any]) -> int:
        """How much the row looks like a header."""
        keys = {name_key(cell) for cell in row if isinstance(cell, str) and len(cell) < 300}
        others = keys & self._keys | keys.intersection(_TYPE_HEADERS)
        return len(others) + 2 * (not keys.isdisjoint(_FILE_HEADERS))

    def layout(self, row: list[Any], title: str, *, follows: bool) -> SheetLayout | None:
        """None where no column names the file. `follows` is true after the first sheet."""
        headers = [str(cell).strip() for cell in row]
        if sum(map(bool, headers)) > MAX_COLUMNS:
            raise RecordError(f"There are over {MAX_COLUMNS:,} columns, the limit.")
        keys = ["" if header.startswith("_") else name_key(header) for header in headers]
        file = self._special("_file", _FILE_HEADERS, headers, keys, shared=True)
        if file is None:
            return None
        keys[file] = ""
        layout = SheetLayout(headers, file)
        several = len(self.schemas) > 1
        layout.type = self._special("_type", _TYPE_HEADERS, headers, keys, shared=several)
        if layout.type is not None:
            keys[layout.type] = ""
        layout.document = headers.index(OWN_EXPORT) if OWN_EXPORT in headers else None
        if "_auto_approved" in headers:
            layout.auto_approved = headers.index("_auto_approved")
        if "typeconfidence" in keys and "typeconfidence" not in self._keys:
            layout.type_confidence = keys.index("typeconfidence")
        known = {layout.type_confidence}
        for schema in self.schemas:
            self._place(schema, layout, keys, self._own_table(schema, keys, title, follows))
            known |= {*layout.targets[schema.name], *layout.confidences[schema.name].values()}
        layout.unknown = [index for index, key in enumerate(keys) if key and index not in known]
        self._refuse_slips(layout, keys)
        return layout

    def lists_rows(self, row: list[Any]) -> bool:
        """Whether the headers are those of a table."""
        keys = [name_key(str(cell)) for cell in row]
        return any(
            sum(key in spellings and spellings[key][0].table is not None for key in keys) > 1
            for spellings in self._spellings.values()
        )

    def _special(
        self, mark: str, names: Sequence[str], headers: list[str], keys: list[str], *, shared: bool
    ) -> int | None:
        """With `shared`, the first name is taken even though some type has a field so called."""
        if mark in headers:
            return headers.index(mark)
        for name in names:
            if name in keys and (name not in self._keys or (shared and name == names[0])):
                if keys.count(name) > 1 and name not in self._keys:
                    raise RecordError(f"There are two columns called {name!r}.")
                return keys.index(name)
        return None

    def _own_table(self, schema: Schema, keys: list[str], title: str, follows: bool) -> str | None:
        """The table that the sheet is given over to, whose columns then win a clash of names."""
        spellings = self._spellings[schema.name]
        meanings = [spellings[key] for key in keys if key in spellings]
        for table in schema.tables:
            if name_key(title) in (name_key(table.name), name_key(table.title)):
                return table.name
        for table in schema.tables if follows else ():
            if all(any(target.table is table for target in targets) for targets in meanings):
                return table.name
        return None

    def _place(self, schema: Schema, layout: SheetLayout, keys: list[str], own: str | None) -> None:
        spellings = self._spellings[schema.name]
        placed: dict[str, int] = {}
        targets = layout.targets[schema.name] = {}
        confidences = layout.confidences[schema.name] = {}
        for index, key in enumerate(keys):
            header = layout.headers[index]
            if key in spellings:
                target = _choose(header, spellings[key], own)
                if layout.document is not None and target.path != header and self._is_path(header):
                    continue  # In an export of several types, this is another's field.
                if target.path in placed:
                    raise RecordError(
                        f"The columns {layout.headers[placed[target.path]]!r} and {header!r} both "
                        f"hold {target.path!r}. Remove one, or name a table's column table.column."
                    )
                targets[index], placed[target.path] = target, index
            elif meanings := spellings.get(key.removesuffix("confidence")):
                confidences[_choose(header, meanings, own).path] = index

    def _is_path(self, header: str) -> bool:
        return any(target.path == header for each in self.schemas for target in targets_of(each))

    def _refuse_slips(self, layout: SheetLayout, keys: list[str]) -> None:
        """A mistyped header would leave its field unscored without anybody noticing."""
        absent = {
            key: targets[0].path
            for name, spellings in self._spellings.items()
            for key, targets in spellings.items()
            if not any(target in layout.targets[name].values() for target in targets)
        }
        for index in layout.unknown if layout.document is None else ():
            for close in get_close_matches(keys[index], list(absent), n=1, cutoff=0.85):
                raise RecordError(
                    f"The column {layout.headers[index]!r} is not a field. Name it "
                    f"{absent[close]!r} if it is that one, or start it with _ to pass it over."
                )


def _spellings(schema: Schema) -> dict[str, list[ColumnTarget]]:
    """What each header may mean, the likeliest first: names before labels, scalars before cells."""
    found: dict[str, list[ColumnTarget]] = {}
    for attribute in ("name", "title"):
        for target in targets_of(schema):
            word = getattr(target.field, attribute)
            tables = (target.table.name, target.table.title) if target.table else ()
            for spelling in (*(f"{table} {word}" for table in tables), word):
                meanings = found.setdefault(name_key(spelling), [])
                if target not in meanings:
                    meanings.append(target)
    found.pop("", None)
    return {key: sorted(all_, key=lambda t: t.table is not None) for key, all_ in found.items()}


def _choose(header: str, meanings: list[ColumnTarget], own: str | None) -> ColumnTarget:
    named = [target for target in meanings if target.path == header]
    owned = [target for target in meanings if target.table and target.table.name == own]
    best = [target for target in named if target.table] or owned or named or meanings
    items = [each for each in best if each.table and each.table.role is FieldRole.LINE_ITEMS]
    if best[0].table and items:
        return items[0]
    if best[0].table and len({target.table for target in best}) > 1:
        paths = " or ".join(repr(target.path) for target in best)
        raise RecordError(f"The column {header!r} could be {paths}. Name it as one of those.")
    return best[0]
