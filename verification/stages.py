"""A document's machine, final and true values, side by side."""

from collections.abc import Iterator
from typing import NamedTuple

from accounts.models import User
from documents.models import Document, Stage, ValueSet
from scoring.comparison import compare_records
from scoring.records import Record, Row, Value
from scoring.schema import Field, Schema
from scoring.values import match_key, same_value
from verification.audits.blindness import note_sight


def whole_percent(confidence: float) -> int:
    """Rounded down, as on the review screen, so that nothing looks surer than it is."""
    return int(round(confidence * 100, 6))


class Shown(NamedTuple):
    stage: str
    type: str
    value: Value | None
    differs: bool

    @property
    def percent_sure(self) -> int | None:
        confidence = self.value.confidence if self.value and self.stage == Stage.MACHINE else None
        return None if confidence is None else whole_percent(confidence)


class Line(NamedTuple):
    """A field or cell at each stage. `section` names its table and row, if it has them."""

    path: str
    title: str
    section: str
    values: list[Shown]

    @property
    def table(self) -> str | None:
        return self.path.partition(".")[0] if self.section else None

    @property
    def differs(self) -> bool:
        return any(shown.differs for shown in self.values)


def stages_for(person: User, document: Document) -> dict[str, ValueSet]:
    """The value sets to show this person, who then cannot audit them. Truth is for managers."""
    note_sight(person, [document.pk])
    stages = {
        Stage.TRUTH.value: document.truth if person.manages else None,
        Stage.MACHINE.value: document.machine,
        Stage.FINAL.value: document.final,
    }
    return {stage: values for stage, values in stages.items() if values}


def side_by_side(stages: dict[str, ValueSet]) -> Iterator[Line]:
    """Values that differ from the truth are marked, or without one those that a person changed."""
    judge = next((s for s in (Stage.TRUTH, Stage.FINAL, Stage.MACHINE) if s in stages), None)
    if judge is None:
        return
    schemas = [stages[judge].schema, *(values.schema for values in stages.values())]
    fields: dict[str, Field] = {}
    for field in (field for schema in schemas for field in schema.fields):
        fields.setdefault(field.name, field)
    records = {stage: values.record for stage, values in stages.items()}

    def line(path: str, field: Field, section: str, values: dict[str, Value | None]) -> Line:
        # Gold that leaves a field out says nothing about it.
        judged = bool(section) or path in records[judge].fields
        shown = [
            Shown(
                stage,
                stages[stage].schema.name,
                value,
                judged and _differs(field, value, values[judge], judge),
            )
            for stage, value in values.items()
        ]
        return Line(path, field.title, section, shown)

    for name, field in fields.items():
        if not field.is_table:
            yield line(name, field, "", {s: r.fields.get(name) for s, r in records.items()})
    for table in (field for field in fields.values() if field.is_table):
        for number, rows in enumerate(_aligned(table, records, judge), 1):
            for column in table.columns:
                cells = {s: rows[s].cells.get(column.name) if s in rows else None for s in records}
                if any(cells.values()):
                    path = f"{table.name}.{column.name}"
                    yield line(path, column, f"{table.title}, row {number}", cells)


def _differs(field: Field, value: Value | None, right: Value | None, judge: str) -> bool:
    if value is None or right is None:
        return value is not right
    if judge == Stage.TRUTH:
        return match_key(field, value.value) != match_key(field, right.value)
    return not same_value(field, value.value, right.value)


def _aligned(table: Field, records: dict[str, Record], judge: str) -> list[dict[str, Row]]:
    """Each of the judge's rows with those that scoring pairs it with, and then the rest."""
    schema = Schema("", fields=(table,))
    aligned = [{judge: row} for row in records[judge].tables.get(table.name, [])]
    unpaired: dict[object, dict[str, Row]] = {}
    for stage, record in records.items():
        if stage == judge:
            continue
        compared = compare_records(records[judge], record, schema, follow_ids=judge == Stage.FINAL)
        for pair in compared.rows:
            if pair.published_index is None:
                continue
            row = record.tables[table.name][pair.published_index]
            if pair.truth_index is None:
                unpaired.setdefault(row.id or id(row), {})[stage] = row
            else:
                aligned[pair.truth_index][stage] = row
    return [*aligned, *unpaired.values()]
