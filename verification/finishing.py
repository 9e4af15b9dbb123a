"""The one way by which values become final: approval, auto-approval, repair and correction."""

from collections.abc import Sequence

import msgspec

from accounts.models import User
from delivery.feed import publish
from documents.lifecycle import DELIVERED, Move, check_move, complete_move
from documents.models import Definition, Document, Stage, State, Truth, ValueSet
from documents.values import RevisionSource, add_revision
from extraction.learning import learn_from
from lists.duplicates import note_keys
from lists.filling import remember_choices
from lists.lookups import forget_totals, note_totals
from lists.senders import confirm_accounts, revoke_accounts
from scoring.records import Record, Row, Value, dump_fields
from scoring.schema import Schema
from verification.audits.sampling import draw_for_audit
from verification.auto_approval.evidence import record_evidence
from verification.models import SecondApproval
from verification.reviewing.concerns import Concern, ConcernKind
from verification.reviewing.edits import name_rows
from verification.reviewing.listed import recompute


def name_machine_rows(document: Document) -> None:
    """Once the machine values can no longer be refreshed, so that points can follow their rows."""
    if (machine := document.machine) and name_rows(machine.record):
        machine.fields = dump_fields(machine.record)
        machine.save(update_fields=["fields"])


def finish_or_ask(
    document: Document,
    definition: Definition,
    record: Record,
    concerns: Sequence[Concern],
    *,
    source: RevisionSource,
    person: User,
    seconds: float | None = None,
) -> None:
    """Finish with the values that a person approved, unless a second must approve them first."""
    asking = next((each for each in concerns if each.kind == ConcernKind.SECOND_APPROVAL), None)
    if asking is None:
        finish(document, definition, record, source=source, person=person, seconds=seconds)
        return
    check_move(document, Move.REQUEST_APPROVAL, person)
    SecondApproval(
        document=document,
        definition=definition,
        fields=dump_fields(record),
        source=source,
        seconds=seconds,
        because=asking.message,
        requested_by=person,
    ).save()
    note_keys(document, definition.schema, record)
    if document.state not in DELIVERED:
        note_totals(document, definition.schema, record)
    complete_move(document, Move.REQUEST_APPROVAL)


def finish(
    document: Document,
    definition: Definition,
    record: Record,
    *,
    source: RevisionSource,
    person: User | None = None,
    seconds: float | None = None,
) -> ValueSet:
    """Store the values as the next final revision, deliver them and learn from them.

    Call it within a move that has begun. Rows keep the ids of the machine's rows. A document that
    was delivered before keeps its state, its reviewer and its approval day.
    """
    schema, is_auto = definition.schema, source == RevisionSource.AUTO
    is_first = document.final_id is None and document.state != State.SECOND_APPROVAL
    values = _delivered(record, schema)
    recompute(document, schema, values)
    final = add_revision(document, Stage.FINAL, definition, values, source=source, author=person)
    truth = document.truth
    if source == RevisionSource.CORRECTION and truth and truth.source == Truth.AUDIT:
        # The audit missed this error as well.
        add_revision(document, Stage.TRUTH, definition, values, source=Truth.AUDIT, author=person)
    if not is_auto:
        # First, because it may rename the sender under which the outcomes are counted.
        learn_from(document)
    changes: dict[str, object] = {"document_type_id": definition.document_type_id}
    if source == RevisionSource.REVIEW:
        changes |= {"reviewer": person, "review_seconds": seconds, "type_unsure": False}
    if document.state in DELIVERED:
        SecondApproval.objects.filter(document=document).delete()
        complete_move(document, Move.REVISE, **changes)
    else:
        complete_move(document, Move.AUTO_APPROVE if is_auto else Move.APPROVE, **changes)
    record_evidence(document)
    if document.batch.is_real_work:
        if not is_first:
            forget_totals(document)
            revoke_accounts(document)
        note_keys(document, schema, values)
        note_totals(document, schema, values)
        if not is_auto:
            confirm_accounts(document, schema, values)
            remember_choices(document, schema, values)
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
