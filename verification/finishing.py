"""The one way by which values become final: approval, auto-approval and repair alike."""

from enum import StrEnum

import msgspec

from accounts.models import User
from delivery.feed import publish
from documents.lifecycle import advance, mark_changed
from documents.models import Definition, Document, Stage, State, ValueSet
from documents.values import add_revision
from extraction.learning import learn_from
from scoring.records import Record, Row, Value, dump_fields
from scoring.schema import Schema
from verification.audits.sampling import draw_for_audit
from verification.reviewing.edits import name_rows
from verification.suppliers import note_supplier


class Source(StrEnum):
    REVIEW = "review"
    AUTO = "auto"
    REPAIR = "repair"


def name_machine_rows(document: Document) -> None:
    """Once the machine values can no longer be refreshed, so that points can follow their rows."""
    if (machine := document.machine) and name_rows(machine.record):
        machine.fields = dump_fields(machine.record)
        machine.save(update_fields=["fields"])


def finish(
    document: Document,
    definition: Definition,
    record: Record,
    *,
    source: Source,
    person: User | None = None,
    seconds: float | None = None,
) -> ValueSet:
    """Store the values as the next final revision, deliver them and learn from them.

    Call it inside a transaction. Rows keep the ids of the machine's rows. A repair leaves the
    document's state, reviewer and review time as they are.
    """
    schema = definition.schema
    final = add_revision(
        document, Stage.FINAL, definition, _delivered(record, schema), source=source, author=person
    )
    if source != Source.AUTO:
        # First, because it may rename the sender under which the outcomes are counted.
        learn_from(document)
    if source == Source.REPAIR:
        if document.document_type_id != definition.document_type_id:
            document.document_type = definition.document_type
            document.save(update_fields=["document_type"])
        mark_changed(document)
    elif source == Source.AUTO:
        advance(document, State.AUTO_APPROVED)
    else:
        advance(
            document, State.APPROVED, reviewer=person, review_seconds=seconds, type_unsure=False
        )
    if document.batch.is_real_work:
        note_supplier(document, schema, record, confirmed=source != Source.AUTO)
        publish(document)
        draw_for_audit(document, final)
    return final


def _delivered(record: Record, schema: Schema) -> Record:
    """Every field of the type, without the alternatives and blank rows of a draft."""

    def plain(value: Value) -> Value:
        return msgspec.structs.replace(value, alternatives=())

    scalars = {field.name: record.fields.get(field.name) for field in schema.scalars}
    return Record(
        type=schema.name,
        fields={name: value and plain(value) for name, value in scalars.items()},
        tables={
            table.name: [
                Row({name: plain(value) for name, value in row.cells.items()}, row.id)
                for row in record.tables.get(table.name, [])
                if row.cells
            ]
            for table in schema.tables
        },
    )
