"""Scores one document by its corpus's own rules of comparison."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.corpora import Document
from scoring.comparison import compare_records, mentioned_paths
from scoring.records import Record, Row, Value
from scoring.schema import Field, FieldType, Schema
from scoring.values import match_key

# Corpora whose gold leaves out what it does not score. These fields compare without punctuation.
PARTLY_LABELLED = {
    "invoices": ("supplier", "buyer", "supplier_tax_id", "iban"),
    "varied": None,
}


class JudgedValue(NamedTuple):
    path: str
    truth: Value | None
    published: Value | None
    correct: bool


def judge(corpus: str, schema: Schema, document: Document, record: Record) -> list[JudgedValue]:
    """Every field and cell that is filled on either side, and that the gold speaks of."""
    gold = document.gold
    if corpus in PARTLY_LABELLED:
        schema = replace(schema, fields=tuple(_loosened(schema.fields, PARTLY_LABELLED[corpus])))
        record = _accepted(schema, document, record, by_first_line=corpus == "invoices")
    comparison = compare_records(
        gold, record, schema, scope=document.scope or mentioned_paths([gold])
    )
    unscored = set()
    for row in comparison.rows if corpus == "invoices" else ():
        if row.truth_index is not None:
            blank = gold.tables[row.table][row.truth_index].blank
            unscored |= {
                id(cell)
                for cell in row.cells
                if cell.truth is None and cell.path.partition(".")[2] not in blank
            }
    return [
        JudgedValue(cell.path, cell.truth, cell.published, cell.outcome == "correct")
        for cell in comparison.cells
        if (cell.truth or cell.published) and id(cell) not in unscored
    ]


def _loosened(fields: tuple[Field, ...], names: tuple[str, ...] | None) -> Iterator[Field]:
    for field in fields:
        is_loose = field.name in names if names else field.type is FieldType.TEXT
        columns = tuple(_loosened(field.columns, names))
        yield replace(field, columns=columns, compare="loose" if is_loose else field.compare)


def _accepted(schema: Schema, document: Document, record: Record, *, by_first_line: bool) -> Record:
    """The record with each value that the gold also accepts spelled as the gold's own."""
    gold, fields, tables = document.gold, dict(record.fields), dict(record.tables)
    for field in schema.scalars:
        value, truth = fields.get(field.name), gold.fields.get(field.name)
        others = {match_key(field, other) for other in document.accept.get(field.name, ()) if other}
        if value and match_key(field, value.value) in others:
            fields[field.name] = truth and replace(value, value=truth.value)
    if by_first_line and "items" in tables:
        column = schema.paths["items.description"]
        cells = (row.cells.get(column.name) for row in gold.tables.get("items", ()))
        lines = sorted((cell.value for cell in cells if cell), key=len, reverse=True)
        tables["items"] = [_cut_to(lines, column, row) for row in tables["items"]]
    return replace(record, fields=fields, tables=tables)


def _cut_to(lines: list[str], column: Field, row: Row) -> Row:
    if cell := row.cells.get(column.name):
        for line in lines:
            if match_key(column, cell.value).startswith(match_key(column, line)):
                return Row(row.cells | {column.name: replace(cell, value=line)})
    return row
