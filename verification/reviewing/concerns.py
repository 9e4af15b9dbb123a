"""Why a document's values need a person."""

from collections.abc import Iterator
from enum import StrEnum

import msgspec

from documents.models import Document
from scoring.records import Record, Value
from scoring.rules import Cell, failed_rules
from scoring.schema import Field, FieldType, Schema
from scoring.values import record_value
from verification.suppliers import last_with_other_iban, likely_original, supplier_fields

_EXPECTED = {
    FieldType.DATE: "a date",
    FieldType.AMOUNT: "an amount",
    FieldType.NUMBER: "a number",
    FieldType.CHOICE: "one of the choices",
}


class Kind(StrEnum):
    INVALID = "invalid"
    REQUIRED = "required"
    RULE = "rule"
    UNSURE_TYPE = "unsure_type"
    DUPLICATE = "duplicate"
    CHANGED_IBAN = "changed_iban"


TAKE_A_REASON = (Kind.REQUIRED, Kind.RULE)


class Concern(msgspec.Struct, frozen=True):
    """`document` is the earlier document that the concern points at."""

    kind: Kind
    message: str
    fields: tuple[str, ...] = ()
    cells: tuple[Cell, ...] = ()
    document: int | None = None


def concerns_about(document: Document, schema: Schema, record: Record) -> list[Concern]:
    """All that must not pass unseen, whatever the values' confidence."""
    concerns = faults_in(schema, record)
    if document.type_unsure or not document.document_type_id:
        concerns.append(Concern(Kind.UNSURE_TYPE, "The machine is unsure of this document's type."))
    if not document.batch.is_real_work:
        return concerns
    _, number, iban = supplier_fields(schema)
    if number and (other := likely_original(document, schema, record)):
        message = "Likely a duplicate: another document has the same supplier and number."
        concerns.append(Concern(Kind.DUPLICATE, message, (number.name,), document=other))
    if iban and (other := last_with_other_iban(document, schema, record)):
        message = "This supplier's approved documents have a different IBAN."
        concerns.append(Concern(Kind.CHANGED_IBAN, message, (iban.name,), document=other))
    return concerns


def faults_in(schema: Schema, record: Record) -> list[Concern]:
    """The concerns that rest on these values alone, and so reveal nothing about any others."""
    broken = (
        Concern(Kind.RULE, failure.message, failure.fields, failure.cells)
        for failure in failed_rules(schema, record)
    )
    return [*_unusable(schema, record), *broken]


def _unusable(schema: Schema, record: Record) -> Iterator[Concern]:
    for field in schema.scalars:
        if fault := _fault(field, record.fields.get(field.name), schema.locale):
            yield Concern(fault[0], f"{field.title} {fault[1]}.", (field.name,))
    for table in schema.tables:
        rows = record.tables.get(table.name, [])
        if table.required and not any(row.cells for row in rows):
            yield Concern(Kind.REQUIRED, f"{table.title} needs at least one row.", (table.name,))
        for at, row in enumerate(rows):
            for column in table.columns if row.cells else ():
                if fault := _fault(column, row.cells.get(column.name), schema.locale):
                    message = f"{column.title} in row {at + 1} {fault[1]}."
                    yield Concern(fault[0], message, cells=(Cell(table.name, at, column.name),))


def _fault(field: Field, value: Value | None, locale: str) -> tuple[Kind, str] | None:
    if value is None:
        return (Kind.REQUIRED, "is required") if field.required else None
    if field.type in _EXPECTED and record_value(field, value.value, locale) != value.value:
        return Kind.INVALID, f"is not {_EXPECTED[field.type]}"
    return None
