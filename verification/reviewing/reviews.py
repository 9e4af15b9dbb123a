"""Working on a claimed document: editing its draft, changing its type and approving it."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from django.db import transaction

from accounts.models import User
from documents.errors import Conflict, Refused
from documents.models import Document, DocumentType
from extraction.proposals import propose
from scoring.measures.outcomes import Points
from scoring.measures.touches import Change, count_touches
from scoring.records import Record, dump_fields, load_fields
from scoring.schema import Schema
from verification.finishing import Source, finish
from verification.models import Action, Review, TouchPoint
from verification.reviewing import drafts
from verification.reviewing.concerns import TAKE_A_REASON, Kind, faults_in
from verification.reviewing.drafts import Turn
from verification.reviewing.edits import (
    BY_A_PERSON,
    Edit,
    apply_edit,
    name_rows,
    restore_undone,
    with_fields,
    with_row_ids_of,
)
from verification.reviewing.queue import record_event

NO_TYPE = Schema("")


def schema_of(document: Document) -> Schema:
    return document.document_type.schema if document.document_type else NO_TYPE


def draft_of(review: Review) -> Record:
    """The values as they stand, under the type's present definition. The caller's own copy."""
    machine = review.document.machine
    fields = machine.fields if review.fields is None and machine else review.fields
    return load_fields(fields, schema_of(review.document))


@transaction.atomic
def save_edits(review: Review, turn: Turn, edits: Sequence[Edit]) -> None:
    """Commit edits to the draft and log each. With none, this saves time and renews the claim."""
    if drafts.is_repeat(review, turn):
        return
    drafts.write(review, turn)
    if not edits:
        return
    schema, record = schema_of(review.document), draft_of(review)
    TouchPoint.objects.bulk_create(
        _touch_point(review.document, turn.person, change, edit.seconds)
        for edit in edits
        for change in apply_edit(record, schema, edit)
    )
    if machine := review.document.machine:
        restore_undone(record, machine.record)
    review.fields = dump_fields(record)
    review.save(update_fields=["fields"])


def change_type(review: Review, turn: Turn, new_type: DocumentType) -> bool:
    """Give the document another type, and propose that type's fields as the person's edits.

    False if they may not see that type, and so have lost the document.
    """
    document = review.document
    keeps = not turn.person.type_limit or new_type.name in turn.person.type_limit
    if drafts.is_repeat(review, turn):
        return keeps
    old_type, before = document.document_type, draft_of(review)
    after = before if new_type == old_type else _proposed(document, new_type, before)
    with transaction.atomic():
        letting_go: dict[str, Any] = {} if keeps else {"holder": None, "held_until": None}
        drafts.write(review, turn, fields=dump_fields(after), **letting_go)
        document.document_type, document.type_unsure = new_type, False
        document.save(update_fields=["document_type", "type_unsure"])
        if new_type != old_type:
            old = old_type.name if old_type else None
            retyped = Change(
                TouchPoint.TYPE_FIELD, None, "update" if old else "add", old, new_type.name
            )
            changes = count_touches(before, after, new_type.schema).changes
            _log(document, turn.person, [retyped, *changes])
    return keeps


@transaction.atomic
def approve(review: Review, turn: Turn, fields: Any = None, *, reason: str = "") -> Points:
    """Finish the review with its draft, changed by a record's `fields` object if one is given."""
    document = review.document
    if not drafts.is_repeat(review, turn):
        schema, draft = schema_of(document), draft_of(review)
        close(review, turn)
        if document.document_type is None:
            raise Refused("Choose this document's type before approving it.")
        final = draft if fields is None else with_fields(draft, schema, fields)
        refuse_faults(schema, final, reason)
        if fields:
            _log(document, turn.person, count_touches(draft, final, schema).changes)
        finish(
            document,
            document.document_type.definition,
            final,
            source=Source.REVIEW,
            person=turn.person,
            seconds=review.seconds,
        )
        record_event(document, turn.person, Action.APPROVED, reason)
    if review.is_open or document.final is None:
        raise Conflict("This `request` and `version` were used for another request.", cause="stale")
    machine = document.machine.record if document.machine else None
    return count_touches(machine, document.final.record, document.final.schema).points


def refuse_faults(schema: Schema, record: Record, reason: str) -> None:
    """A value that does not parse never passes. A failed rule or an empty field takes a reason."""
    faults = faults_in(schema, record)
    stopping = [fault for fault in faults if fault.kind is Kind.INVALID]
    advice = "Correct or empty it."
    if not stopping and not reason.strip():
        stopping = [fault for fault in faults if fault.kind in TAKE_A_REASON]
        advice = "Correct that, or give a `reason` for approving anyway."
    if stopping:
        told = " ".join(fault.message for fault in stopping[:5])
        raise Refused(f"{told} {advice}", concerns=msgspec.to_builtins(stopping))


def close(review: Review, turn: Turn) -> None:
    """Take a review out of the queue, in the transaction that finishes its document."""
    drafts.write(review, turn, is_open=False, fields=None, holder=None, held_until=None)
    review.dates.all().delete()
    review.skips.all().delete()


def _proposed(document: Document, new_type: DocumentType, draft: Record) -> Record:
    schema, machine = new_type.schema, document.machine
    if machine and machine.definition.document_type_id == new_type.pk:
        record = load_fields(machine.fields, schema)
    else:
        record = with_row_ids_of(draft, propose(document, new_type), schema)
        name_rows(record)
    # What the person has already corrected outranks a proposal.
    old_schema = schema_of(document)
    for field in schema.scalars:
        value, old_field = draft.fields.get(field.name), old_schema.field(field.name)
        if value and value.source == BY_A_PERSON and old_field and old_field.type is field.type:
            record.fields[field.name] = value
    return record


def _log(document: Document, person: User, changes: Iterable[Change]) -> None:
    TouchPoint.objects.bulk_create(_touch_point(document, person, change) for change in changes)


def _touch_point(
    document: Document, person: User, change: Change, seconds: float | None = None
) -> TouchPoint:
    return TouchPoint(
        document=document,
        reviewer=person,
        field=change.path,
        row=change.row or "",
        old=change.old,
        new=change.new,
        kind=change.kind,
        seconds=seconds,
    )
