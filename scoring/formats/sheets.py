"""Gathers the rows of one or more sheets into a record for each document."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoring.formats import cells
from scoring.formats.cells import ColumnHabits, cell_text
from scoring.formats.common import Notes, name_key
from scoring.formats.grids import HEADER_WITHIN, SheetGrid
from scoring.formats.headers import JOINER, ColumnTarget, Headers, SheetLayout, joined_table
from scoring.record_input import find_schema, read_fields, read_record
from scoring.records import RecordError
from scoring.schema import Field, FieldType, Schema
from scoring.values import NUMERIC, parse_date, parse_number, same_value

MAX_ERRORS = 100

_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,4}\Z")
_PLAIN_NAME = re.compile(r"[\w./\\-]+")
TOTAL_WORDS = (
    "total", "totals", "grandtotal", "sum", "count", "average",
    "summe", "gesamt", "somme", "suma", "totale", "totaal",
)  # fmt: skip

_Rows = list[tuple[int, list[Any]]]


@dataclass
class _SheetDocument:
    place: str
    schema: Schema
    data: dict[str, Any]
    given_on: dict[str, str] = field(default_factory=dict)
    is_touched: bool = False


@dataclass
class _Sheet:
    grid: SheetGrid
    layout: SheetLayout
    rows: _Rows
    habits: dict[str, dict[int, ColumnHabits]] = field(default_factory=dict)

    @property
    def canonical(self) -> bool:
        """An export of ours, unless a spreadsheet has saved it again in its own language."""
        return self.layout.document is not None and self.grid.separator in (None, ",")

    @property
    def only_tables(self) -> bool:
        targets = [target for found in self.layout.targets.values() for target in found.values()]
        return bool(targets) and all(target.table for target in targets)


class SheetReader:
    def __init__(self, schemas: Sequence[Schema], *, strict: bool, name: str, notes: Notes) -> None:
        self.schemas, self.strict, self.name, self.notes = schemas, strict, name, notes
        self.headers = Headers(schemas)
        self._documents: dict[tuple[str, str], _SheetDocument] = {}
        self._errors: list[RecordError] = []

    def read(self, grids: list[SheetGrid]) -> Iterator[tuple[str, Any]]:
        """Each document's place and its data in the record format."""
        sheets: list[_Sheet] = []
        for grid in grids:
            if sheet := self._open(grid, follows=bool(sheets)):
                sheets.append(sheet)
        if not sheets:
            raise RecordError(
                f"{self.name}: No header was found. One of the first {HEADER_WITHIN} rows needs "
                "a column called 'file' with each document's file name, and one for each field."
            )
        listed = any(not sheet.only_tables for sheet in sheets)
        for sheet in sorted(sheets, key=lambda sheet: sheet.only_tables):
            self._read_sheet(sheet, may_add=not (listed and sheet.only_tables))
        if self._errors:
            raise self._all_errors()
        return ((document.place, document.data) for document in self._touched())

    def _touched(self) -> list[_SheetDocument]:
        """A row with a file's name and nothing else is one that nobody has filled in yet."""
        documents = list(self._documents.values())
        untouched = [each for each in documents if self.strict and not each.is_touched]
        if not untouched:
            return documents
        if len(untouched) == len(documents):
            raise RecordError(f"{self.name}: No row has a value beside its file's name.")
        others = f" Rows like it: {len(untouched):,}." if untouched[1:] else ""
        self._note(untouched[0].place, f"The row has only a file's name, and is not gold.{others}")
        return [each for each in documents if each.is_touched]

    def _fail(self, place: str, error: RecordError) -> None:
        """Reading goes on, so that a person can mend every error in one sitting."""
        self._errors.append(RecordError(f"{self.name}, {place}: {error}", error.field))

    def _all_errors(self) -> RecordError:
        lines = list(map(str, self._errors[:MAX_ERRORS]))
        if len(self._errors) > MAX_ERRORS:
            lines.append(f"Only the first {MAX_ERRORS} errors are listed.")
        return RecordError("\n".join(lines), self._errors[0].field)

    def _open(self, grid: SheetGrid, *, follows: bool) -> _Sheet | None:
        rows = [(number, row) for number, row in enumerate(grid.rows, 1) if _filled(row)]
        if not rows:
            return None
        head = rows[:HEADER_WITHIN]
        at = max(range(len(head)), key=lambda index: self.headers.score(head[index][1]))
        number, header = rows[at]
        try:
            layout = self.headers.layout(header, grid.title, follows=follows)
            if layout is None and follows and self.headers.lists_rows(header):
                raise RecordError("These rows need a column called 'file' to name their document.")
            if layout and not any(layout.targets.values()) and layout.type is None:
                layout = self._without_fields(layout, follows=follows)
        except RecordError as error:
            raise RecordError(f"{self.name}, {grid.place}row {number}: {error}") from error
        if layout is None:
            self._note(grid.place, "The sheet was passed over: it has no 'file' column and fields.")
            return None
        for index in layout.unknown:
            self._note(grid.place, f"The column {layout.headers[index]!r} is not a field.")
        body = [(number, row) for number, row in rows[at + 1 :] if row != header]
        if grid.separator:
            body = [(number, list(map(cells.unquote_text, row))) for number, row in body]
        return _Sheet(grid, layout, self._without_footer(body, layout, grid))

    def _without_fields(self, layout: SheetLayout, *, follows: bool) -> SheetLayout | None:
        if follows or layout.document is not None:
            return None if layout.document is None else layout
        known = ", ".join(each.name for schema in self.schemas for each in schema.fields)
        raise RecordError(f"No column is called 'type' or named after a field ({known}).")

    def _without_footer(self, rows: _Rows, layout: SheetLayout, grid: SheetGrid) -> _Rows:
        """Drop the totals and remarks under the data, where the other rows name real files."""
        if layout.document is not None or not rows or not _EXTENSION.search(_file(rows[0], layout)):
            return rows
        while not _EXTENSION.search(file := _file(rows[-1], layout)):
            number, row = rows[-1]
            texts = [text for text in map(cell_text, row) if text]
            remark = texts == [cell_text(row[0])] and not _PLAIN_NAME.fullmatch(texts[0])
            if not (
                name_key(file or "".join(texts[:1])) in TOTAL_WORDS or (remark and layout.file == 0)
            ):
                break
            self._note(f"{grid.place}row {number}", "The row was passed over as a footer.")
            rows.pop()
        return rows

    def _read_sheet(self, sheet: _Sheet, *, may_add: bool) -> None:
        layout, document, is_named = sheet.layout, None, False
        width = len(layout.headers)
        for number, row in sheet.rows:
            if len(self._errors) > MAX_ERRORS:
                return
            place = f"{sheet.grid.place}row {number}"
            try:
                if sheet.grid.separator and len(row) > width and _filled(row[width:]):
                    raise RecordError(
                        f"The row has {len(row)} cells and the header {width}. "
                        f"Put quotation marks around a value that holds {sheet.grid.separator!r}."
                    )
                row += [""] * (width - len(row))
                cells.refuse_uncalculated(row[layout.file])
                if file := cell_text(row[layout.file]):
                    document, is_named = None, True
                    document = self._document(file, row, sheet, place, may_add=may_add)
                elif not is_named:
                    raise RecordError("The row names no file.")
                if document is None:
                    continue  # The row that it continues has failed.
                self._read_row(row, sheet, document, place, continued=not file)
            except RecordError as error:
                self._fail(place, error)
        # A table's sheet that nobody has begun says nothing of the table.
        if not may_add and (sheet.rows or layout.document is not None):
            for document in self._documents.values():
                for target in layout.targets[document.schema.name].values():
                    assert target.table
                    document.data["fields"].setdefault(target.table.name, [])

    def _document(
        self, file: str, row: list[Any], sheet: _Sheet, place: str, *, may_add: bool
    ) -> _SheetDocument:
        layout = sheet.layout
        key = (file, "" if layout.document is None else cell_text(row[layout.document]))
        label = "" if layout.type is None else cell_text(row[layout.type])
        named = self._schema(label or sheet.grid.title)
        if document := self._documents.get(key):
            if label and (named.name if named else label) != document.data["type"]:
                raise RecordError(f"The type differs from that of {file!r} on {document.place}.")
            return document
        if not may_add:
            raise RecordError(f"The file {file!r} has rows here but is not among the documents.")
        kind = named.name if named else label or None
        data: dict[str, Any] = {"file": file, "type": kind, "fields": {}}
        if layout.type_confidence is not None:
            data["type_confidence"] = _chance(row[layout.type_confidence])
        if layout.auto_approved is not None:
            data["auto_approved"] = cell_text(row[layout.auto_approved]).lower() == "true"
        schema = named or max(self.schemas, key=lambda each: len(layout.targets[each.name]))
        document = self._documents[key] = _SheetDocument(place, schema, data)
        document.is_touched = bool(label) or layout.document is not None
        if self.strict and not named and (label or _has_values(row, layout, schema)):
            read_record(data, self.schemas, strict=True)  # It refuses an unknown or missing type.
        return document

    def _schema(self, label: str) -> Schema | None:
        titled = (each for each in self.schemas if name_key(each.title) == name_key(label))
        return (find_schema(label, self.schemas) or next(titled, None)) if label else None

    def _read_row(
        self,
        row: list[Any],
        sheet: _Sheet,
        document: _SheetDocument,
        place: str,
        *,
        continued: bool,
    ) -> None:
        schema, fields = document.schema, document.data["fields"]
        targets = sheet.layout.targets[schema.name]
        lines: dict[str, dict[str, Any]] = {}
        joined = joined_table(schema) if sheet.layout.document and sheet.grid.separator else None
        if joined and joined.name not in fields:
            self._read_joined(row, sheet, document, joined)
        for index, target in targets.items():
            if joined and target.table == joined:
                continue
            try:
                value = None if row[index] == "" else self._value(row, index, sheet, schema)
                if target.table:
                    lines.setdefault(target.table.name, {})[target.field.name] = value
                else:
                    _set_field(document, target.field, value, place, continued=continued)
            except RecordError as error:
                self._fail(place, error)
        document.is_touched = document.is_touched or _has_values(row, sheet.layout, schema)
        for table, line in lines.items():
            fields.setdefault(table, []).extend([line] if any(line.values()) else [])
        if len(self.schemas) > 1:
            _refuse_strays(row, sheet.layout, schema)

    def _read_joined(
        self, row: list[Any], sheet: _Sheet, document: _SheetDocument, table: Field
    ) -> None:
        schema = document.schema
        lines: dict[int, dict[str, Any]] = {}
        for index, target in sheet.layout.targets[schema.name].items():
            if target.table == table:
                document.data["fields"][table.name] = []
                for at, part in enumerate(row[index].split(JOINER.strip())):
                    alone = [*row[:index], part, *row[index + 1 :]]
                    value = self._value(alone, index, sheet, schema)
                    lines.setdefault(at, {})[target.field.name] = value
        if filled := [line for line in lines.values() if any(line.values())]:
            document.data["fields"][table.name] = filled

    def _value(self, row: list[Any], index: int, sheet: _Sheet, schema: Schema) -> Any:
        layout, cell = sheet.layout, row[index]
        target = layout.targets[schema.name][index]
        try:
            cells.refuse_uncalculated(cell)
            if self.strict:
                cells.refuse_damage(cell, target.field)
            habits = _habits(sheet, schema)[index]
            if sheet.canonical and isinstance(cell, str):
                text, parsed = cell.strip(), True
                if habits.date_order and target.field.type is FieldType.DATE:
                    text = parse_date(text, schema.locale, habits.date_order) or text
            else:
                text, parsed = cells.read_cell(cell, target.field, schema.locale, habits)
            if self.strict and not parsed:  # For the same words as any other reader's.
                alone = Schema(schema.name, locale=schema.locale, fields=(target.field,))
                read_fields({target.field.name: text}, alone, strict=True)
        except RecordError as error:
            raise RecordError(f"Column {layout.headers[index]!r}: {error}", target.path) from error
        if not text:
            return None
        value: dict[str, Any] = {"value": text}
        if (at := layout.confidences[schema.name].get(target.path)) is not None:
            value["confidence"] = _chance(row[at])
        return value

    def _note(self, place: str, reason: str) -> None:
        self.notes.problems.append((f"{self.name}, {place}".rstrip(", "), reason))


def _set_field(
    document: _SheetDocument, scalar: Field, value: Any, place: str, *, continued: bool
) -> None:
    fields, name = document.data["fields"], scalar.name
    if value is None:
        fields.setdefault(name, None)
    elif continued and fields.get(name) is None:
        raise RecordError(f"The row has a value for {name!r} but names no file.", name)
    elif fields.get(name) is None:
        fields[name], document.given_on[name] = value, place
    elif not same_value(scalar, fields[name]["value"], value["value"]):
        whose = "names no file, and" if continued else "repeats a file, but"
        raise RecordError(
            f"The row {whose} its {name!r} differs from that of "
            f"{document.data['file']!r} on {document.given_on[name]}.",
            name,
        )


def _has_values(row: list[Any], layout: SheetLayout, schema: Schema) -> bool:
    return _filled([row[index] for index in layout.targets[schema.name]])


def _filled(row: list[Any]) -> bool:
    return any(not isinstance(cell, str) or cell.strip(" \t\xa0\x1a") for cell in row)


def _file(numbered: tuple[int, list[Any]], layout: SheetLayout) -> str:
    row = numbered[1]
    return cell_text(row[layout.file]) if layout.file < len(row) else ""


def _chance(cell: Any) -> float | None:
    text = cell_text(cell)
    if not text:
        return None
    number = parse_number(text.replace(",", "."), "en_GB")
    if number is None:
        raise RecordError(f"The confidence {text[:60]!r} is not a number.")
    return float(number) / (100 if "%" in text else 1)


def _refuse_strays(row: list[Any], layout: SheetLayout, schema: Schema) -> None:
    own = layout.targets[schema.name]
    for targets in layout.targets.values():
        for index in targets:
            if row[index] != "" and index not in own and cell_text(row[index]):
                header = layout.headers[index]
                raise RecordError(f"The type {schema.name!r} has no field {header!r}.", header)


def _habits(sheet: _Sheet, schema: Schema) -> dict[int, ColumnHabits]:
    """A column's own cells speak first, then the sheet's, and then the type's locale."""
    if schema.name in sheet.habits:
        return sheet.habits[schema.name]
    targets: dict[int, ColumnTarget] = sheet.layout.targets[schema.name]

    def columns(*types: FieldType) -> dict[int, set[str]]:
        return {
            index: {
                cell
                for _, row in sheet.rows
                for cell in row[index : index + 1]
                if isinstance(cell, str)
            }
            for index, target in targets.items()
            if target.field.type in types
        }

    habits = sheet.habits[schema.name] = dict.fromkeys(targets, ColumnHabits())
    numbers, days = columns(*NUMERIC), columns(FieldType.DATE)
    # Decimal points elsewhere prove little: programs write them beside amounts typed as printed.
    commas = "," if cells.decimal_mark(set().union(*numbers.values())) == "," else None
    order = cells.day_order(set().union(*days.values()), schema.locale)
    for index, column in numbers.items():
        habits[index] = ColumnHabits(decimal_mark=cells.decimal_mark(column) or commas)
    for index, column in days.items():
        habits[index] = ColumnHabits(date_order=cells.day_order(column, schema.locale) or order)
    return habits
