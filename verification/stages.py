"""A document's machine, final and true values, side by side."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from accounts.models import User
from documents.models import Document, Stage, ValueSet
from scoring.comparison import compare_records
from scoring.records import Record, Row, Value
from scoring.schema import Field, Schema
from scoring.values import match_key, same_value
from verification.audits.blindness import note_sight

# Values that wait for a second approval.
PENDING = "pending"
_LATEST_FIRST = (PENDING, Stage.FINAL, Stage.MACHINE)
_ORIGINS = {"e-invoice": "e-invoice", "payment-code": "payment code", "barcode": "barcode"}


def whole_percent(confidence: float) -> int:
    """Rounded down, as on the review screen, so that nothing looks surer than it is."""
    return int(round(confidence * 100, 6))


class StageValue(NamedTuple):
    stage: str
    type: str
    value: Value | None
    differs: bool

    @property
    def origin(self) -> str | None:
        return _ORIGINS.get(self.value.source or "") if self.value else None

    @property
    def percent_sure(self) -> int | None:
        confidence = self.value.confidence if self.value and self.stage == Stage.MACHINE else None
        return None if confidence is None else whole_percent(confidence)


class ComparedLine(NamedTuple):
    """A field or cell at each stage. `section` names its table and row, if it has them."""

    path: str
    title: str
    section: str
    values: list[StageValue]

    @property
    def table(self) -> str | None:
        return self.path.partition(".")[0] if self.section else None

    @property
    def differs(self) -> bool:
        return any(shown.differs for shown in self.values)


class SideBySide(NamedTuple):
    """A row gives its lines when it is called, since only one page of a long table is shown."""

    fields: list[ComparedLine]
    rows: list[Callable[[], Iterator[ComparedLine]]]


class NumberedRow(NamedTuple):
    number: int
    row: Row


def stages_for(person: User, document: Document) -> dict[str, ValueSet]:
    """The value sets to show this person, who then cannot audit them. Truth is for managers."""
    note_sight(person, [document.pk])
    stages = {
        Stage.TRUTH.value: document.truth if person.manages else None,
        Stage.MACHINE.value: document.machine,
        Stage.FINAL.value: document.final,
    }
    return {stage: values for stage, values in stages.items() if values}


def side_by_side(stages: dict[str, ValueSet]) -> SideBySide:
    """Values that differ from the truth are marked, or without one those that a person changed."""
    judge = next((s for s in (Stage.TRUTH, *_LATEST_FIRST) if s in stages), None)
    if judge is None:
        return SideBySide([], [])
    schemas = [stages[judge].schema, *(values.schema for values in stages.values())]
    fields: dict[str, Field] = {}
    for field in (field for schema in schemas for field in schema.fields):
        fields.setdefault(field.name, field)
    records = {stage: values.record for stage, values in stages.items()}

    def line(
        path: str, field: Field, section: str, values: dict[str, Value | None]
    ) -> ComparedLine:
        # Gold that leaves a field out says nothing about it.
        judged = bool(section) or path in records[judge].fields
        shown = [
            StageValue(
                stage,
                stages[stage].schema.name,
                value,
                judged and _differs(field, value, values[judge], judge),
            )
            for stage, value in values.items()
        ]
        return ComparedLine(path, field.title, section, shown)

    def row_lines(table: Field, rows: dict[str, NumberedRow]) -> Iterator[ComparedLine]:
        section = f"{table.title}, {_row_name(rows, records)}"
        for column in table.columns:
            cells = {s: rows[s].row.cells.get(column.name) if s in rows else None for s in records}
            if any(cells.values()):
                yield line(f"{table.name}.{column.name}", column, section, cells)

    return SideBySide(
        [
            line(name, field, "", {s: r.fields.get(name) for s, r in records.items()})
            for name, field in fields.items()
            if not field.is_table
        ],
        [
            partial(row_lines, table, rows)
            for table in fields.values()
            if table.is_table
            for rows in _aligned(table, records, judge)
        ],
    )


def _row_name(rows: dict[str, NumberedRow], records: dict[str, Record]) -> str:
    """Its number on the review screen. A row that is not there is named after where it is."""
    on_screen = next((stage for stage in _LATEST_FIRST if stage in records), None)
    if on_screen in rows:
        return f"row {rows[on_screen].number}"
    if earlier := next((stage for stage in _LATEST_FIRST if stage in rows), None):
        return f"{earlier} row {rows[earlier].number}, deleted"
    return f"true row {rows[Stage.TRUTH].number}"


def _differs(field: Field, value: Value | None, right: Value | None, judge: str) -> bool:
    if value is None or right is None:
        return value is not right
    if judge == Stage.TRUTH:
        return match_key(field, value.value) != match_key(field, right.value)
    return not same_value(field, value.value, right.value)


def _aligned(table: Field, records: dict[str, Record], judge: str) -> list[dict[str, NumberedRow]]:
    """Each of the judge's rows with those that scoring pairs it with, and then the rest."""
    schema = Schema("", fields=(table,))
    aligned = [
        {judge: NumberedRow(*each)}
        for each in enumerate(records[judge].tables.get(table.name, []), 1)
    ]
    unpaired: dict[object, dict[str, NumberedRow]] = {}
    for stage, record in records.items():
        if stage == judge:
            continue
        compared = compare_records(records[judge], record, schema, follow_ids=judge != Stage.TRUTH)
        for pair in compared.rows:
            if pair.published_index is None:
                continue
            row = record.tables[table.name][pair.published_index]
            numbered = NumberedRow(pair.published_index + 1, row)
            if pair.truth_index is None:
                unpaired.setdefault(row.id or id(row), {})[stage] = numbered
            else:
                aligned[pair.truth_index][stage] = numbered
    return [*aligned, *unpaired.values()]
