"""Streams records out as JSON Lines, CSV or Excel, in shapes that `read_records` takes back."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from scoring.formats import xlsx
from scoring.formats.cells import EXCEL_DIGITS, EXCEL_EPOCH, quote_text
from scoring.formats.common import name_key
from scoring.formats.headers import JOINER, OWN_EXPORT, joined_table
from scoring.records import TABLE_CONFIDENCE
from scoring.schema import Field, FieldType, Schema
from scoring.values import NUMERIC, is_day, is_decimal

CHUNK_BYTES = 1 << 16
_STYLES = {FieldType.DATE: xlsx.DAY, FieldType.AMOUNT: xlsx.PLAIN, FieldType.NUMBER: xlsx.PLAIN}

_Plan = list[tuple[str, Callable[[str], str]]]


class Entry(NamedTuple):
    """A document to write. `about` says more of it, such as its reference; "document" is its id.

    `fields` is as `dump_fields` gives it: making a Record of each would double an export's time.
    """

    file: str
    schema: Schema
    fields: dict[str, Any]
    about: dict[str, Any]
    type_confidence: float | None = None

    def as_record(self) -> dict[str, Any]:
        data = {"file": self.file, "type": self.schema.name, "fields": self.fields, **self.about}
        if self.type_confidence is not None:
            data["type_confidence"] = self.type_confidence
        if TABLE_CONFIDENCE in self.fields:
            fields = data["fields"] = self.fields.copy()
            data["table_confidence"] = fields.pop(TABLE_CONFIDENCE)
        return data


def write_json_lines(entries: Iterable[Entry]) -> Iterator[bytes]:
    encoder, buffer = msgspec.json.Encoder(), bytearray()
    for entry in entries:
        encoder.encode_into(entry.as_record(), buffer, -1)
        buffer += b"\n"
        if len(buffer) > CHUNK_BYTES:
            yield bytes(buffer)
            buffer.clear()
    yield bytes(buffer)


def write_csv(
    entries: Iterable[Entry], schemas: Sequence[Schema], about: Sequence[str] = ()
) -> Iterator[bytes]:
    """A row for each line item, with its document's fields repeated beside it."""
    columns = _Columns(schemas, about)
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    buffer.write("\ufeff")  # Without the mark, Excel does not read UTF-8.
    tables = [f"{table}.{name}" for table, names in columns.tables.items() for name in names]
    writer.writerow([*columns.leading, *columns.scalars, *tables, *columns.trailing])
    for file, schema, fields, details, _ in entries:
        scalars, cells_of = columns.plan(schema, _csv_cell)
        head = [quote_text(file), schema.name, *_cells(scalars, fields, "")]
        tail = [quote_text(str(details.get(key, ""))) for key in columns.about]
        beside = {table: [""] * len(names) for table, names in columns.tables.items()}
        joined = joined_table(schema)
        if joined and (lines := fields.get(joined.name)):
            plan: _Plan = [(name, str) for name, _ in cells_of[joined.name]]
            by_column = zip(*(_cells(plan, line, "") for line in lines), strict=True)
            beside[joined.name] = [_csv_number(JOINER.join(each)) for each in by_column]
        rows = [
            beside | {table: _cells(plan, row, "")}
            for table, plan in cells_of.items()
            if not (joined and table == joined.name)
            for row in fields.get(table, ())
        ]
        writer.writerows([*head, *chain(*row.values()), *tail] for row in rows or [beside])
        if buffer.tell() > CHUNK_BYTES:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def write_xlsx(
    entries: Iterable[Entry], schemas: Sequence[Schema], about: Sequence[str] = ()
) -> Iterator[bytes]:
    """A sheet of documents, and a further sheet for each table."""
    columns = _Columns(schemas, about)
    sheets = [_sheet("Documents", [*columns.leading, *columns.scalars, *columns.trailing])]
    sheets += (
        _sheet(table, [columns.leading[0], *(f"{table}.{name}" for name in names), OWN_EXPORT])
        for table, names in columns.tables.items()
    )

    def rows() -> Iterator[tuple[int, list[str]]]:
        for file, schema, fields, details, _ in entries:
            scalars, cells_of = columns.plan(schema, _xlsx_cell)
            name = xlsx.text(file)
            tail = [xlsx.text(str(details.get(key, ""))) for key in columns.about]
            cells = _cells(scalars, fields, xlsx.EMPTY)
            yield 0, [name, xlsx.text(schema.name), *cells, *tail]
            for index, table in enumerate(columns.tables, 1):
                for row in fields.get(table, ()) if table in cells_of else ():
                    yield index, [name, *_cells(cells_of[table], row, xlsx.EMPTY), tail[0]]

    return xlsx.write_workbook(sheets, rows())


def blank_sheet(schemas: Sequence[Schema], files: Iterable[str] = ()) -> Iterator[bytes]:
    """A workbook to fill in. Its text columns stop Excel from making numbers or dates of codes."""
    columns = _Columns(schemas, ())
    asks_type = len(schemas) > 1 or not schemas[0].fields
    leading = columns.leading[: 1 + asks_type]
    fields = {field.name: field for schema in reversed(schemas) for field in schema.fields}

    def sheet(title: str, first: list[str], prefix: str, among: list[Field]) -> xlsx.Sheet:
        styles = [xlsx.TEXT] * len(first) + [_STYLES.get(each.type, xlsx.TEXT) for each in among]
        return _sheet(title, [*first, *(prefix + each.name for each in among)], styles)

    sheets = [sheet("Documents", leading, "", [fields[name] for name in columns.scalars])]
    for table, names in columns.tables.items():
        known = {
            column.name: column
            for schema in schemas
            for each in schema.tables
            if each.name == table
            for column in each.columns
        }
        sheets.append(sheet(table, leading[:1], f"{table}.", [known[name] for name in names]))
    return xlsx.write_workbook(sheets, ((0, [xlsx.text(file)]) for file in files))


def _sheet(title: str, headers: Sequence[str], styles: Sequence[int] = ()) -> xlsx.Sheet:
    widths = [max(len(header) + 4, 16 if at else 30) for at, header in enumerate(headers)]
    return xlsx.Sheet(title, widths, [[xlsx.text(each, xlsx.HEADER) for each in headers]], styles)


class _Columns:
    """The columns of several types, or versions of one, merged by name."""

    def __init__(self, schemas: Sequence[Schema], about: Sequence[str]) -> None:
        self.scalars = list(dict.fromkeys(f.name for schema in schemas for f in schema.scalars))
        self.tables: dict[str, dict[str, None]] = {}
        for table in (table for schema in schemas for table in schema.tables):
            self.tables.setdefault(table.name, {}).update({c.name: None for c in table.columns})
        fields = (f for schema in schemas for top in schema.fields for f in (top, *top.columns))
        taken = {name_key(word) for field in fields for word in (field.name, field.title)}
        self.leading = [f"_{name}" if name in taken else name for name in ("file", "type")]
        self.about = list(dict.fromkeys(("document", *about)))
        self.trailing = [f"_{key}" for key in self.about]
        self._plans: dict[int, tuple[Schema, _Plan, dict[str, _Plan]]] = {}

    def plan(
        self, schema: Schema, writer_of: Callable[[FieldType], Callable[[str], str]]
    ) -> tuple[_Plan, dict[str, _Plan]]:
        """Each column's name and how this type's values are written; no name if it is another's."""

        def over(names: Iterable[str], fields: Iterable[Field]) -> _Plan:
            types = {field.name: field.type for field in fields}
            return [(n, writer_of(types[n])) if n in types else ("", str) for n in names]

        if id(schema) not in self._plans:  # Hashing a whole schema for each document is slow.
            own = {table.name: table.columns for table in schema.tables}
            tables = {name: over(self.tables[name], columns) for name, columns in own.items()}
            self._plans[id(schema)] = schema, over(self.scalars, schema.scalars), tables
        return self._plans[id(schema)][1:]


def _cells(plan: _Plan, values: dict[str, Any], empty: str) -> list[str]:
    return [
        write(cell["value"]) if (cell := values.get(name)) and cell["value"] else empty
        for name, write in plan
    ]


def _csv_cell(kind: FieldType) -> Callable[[str], str]:
    return _csv_number if kind in NUMERIC else quote_text


def _csv_number(value: str) -> str:
    return value if is_decimal(value) else quote_text(value)


def _xlsx_cell(kind: FieldType) -> Callable[[str], str]:
    return _XLSX_CELLS.get(kind, xlsx.text)


@lru_cache(maxsize=4096)
def _xlsx_number(value: str) -> str:
    if not is_decimal(value) or len(value.lstrip("-0.").replace(".", "")) > EXCEL_DIGITS:
        return xlsx.text(value)
    return xlsx.number(value, xlsx.CENTS if value[-3:-2] == "." else xlsx.PLAIN)


@lru_cache(maxsize=4096)
def _xlsx_day(value: str) -> str:
    if not is_day(value) or value < "1901":  # Excel's calendar is wrong in 1900.
        return xlsx.text(value)
    return xlsx.number((date.fromisoformat(value) - EXCEL_EPOCH).days, xlsx.DAY)


_XLSX_CELLS: dict[FieldType, Callable[[str], str]] = {
    FieldType.DATE: _xlsx_day,
    **dict.fromkeys(NUMERIC, _xlsx_number),
}
