"""Working on a claimed document: editing its draft, and approving it."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import JSONField, TextField, Value
from django.db.models.functions import Cast, Coalesce
from django.utils import timezone

from accounts.models import User
from delivery.models import BookingStatus
from documents.errors import Conflict, Refused
from documents.lifecycle import DELIVERED, Move, check_move
from documents.locks import lock_family
from documents.models import Document, DocumentType, ValueSet
from documents.values import RevisionSource
from scoring.measures.outcomes import Points
from scoring.measures.touches import ValueChange, count_touches
from scoring.records import Record, decode_fields, encode_fields, load_fields
from scoring.schema import Schema
from verification.finishing import finish_or_ask
from verification.models import Review, ReviewAction, SecondApproval, TouchPoint
from verification.policies import policy_of
from verification.reviewing import drafts, queue
from verification.reviewing.concerns import (
    Concern,
    ConcernKind,
    concerns_about,
    refuse_unanswered,
)
from verification.reviewing.drafts import Turn
from verification.reviewing.edits import Edit, apply_edit, restore_undone, with_fields
from verification.reviewing.listed import following_edits, recompute
from verification.reviewing.reopening import (
    booked_as,
    booking_of,
    is_own_work,
    queueing_of_a_change,
)

NO_TYPE = Schema("")


def schema_of(document: Document) -> Schema:
    return document.document_type.schema if document.document_type else NO_TYPE


def draft_type(review: Review) -> DocumentType | None:
    return review.new_type or review.document.document_type


def draft_schema(review: Review) -> Schema:
    return kind.schema if (kind := draft_type(review)) else NO_TYPE


def draft_of(review: Review) -> Record:
    """The values as they stand, under the type's present definition. The caller's own copy."""
    if "fields" in review.get_deferred_fields():
        columns = ("review__fields", "final__fields", "machine__fields")
        return _stored(review.document, draft_schema(review), *columns)
    fields = review.fields
    if fields is None and (start := review.document.final or review.document.machine):
        fields = start.fields
    return load_fields(fields, draft_schema(review))


def draft_concerns(review: Review, record: Record) -> list[Concern]:
    policy = policy_of(review.new_type_id) if review.new_type_id else None
    concerns = concerns_about(review.document, draft_schema(review), record, policy)
    if event := review.returned_by:
        concerns.insert(0, Concern(ConcernKind.SENT_BACK, f"Sent back: {event.note}"))
    booking = booking_of(review.document)
    if booking and booking.status == BookingStatus.REFUSED:
        message = f"The accounting system refused it: {booking.message}"
        concerns.insert(0, Concern(ConcernKind.REFUSED, message))
    elif booking:
        message = f"It is already {booked_as(booking)}. Change it there too."
        concerns.insert(0, Concern(ConcernKind.BOOKED, message))
    return concerns


@transaction.atomic
def save_edits(review: Review, turn: Turn, edits: Sequence[Edit]) -> Record:
    """Commit edits to the draft and log each. With none, this saves time and renews the claim."""
    if drafts.is_repeat(review, turn):
        return draft_of(review)
    drafts.check_turn(review, turn)
    document, schema, record = review.document, draft_schema(review), draft_of(review)
    if not edits:
        drafts.write(review, turn)
        return record
    now = timezone.now()
    points = [
        _touch_point(document, turn.person, change, now, edit.seconds)
        for edit in chain(edits, following_edits(schema, record, edits))
        for change in apply_edit(record, schema, edit)
    ]
    # Only a value that the draft has had can be the machine's, so most edits need not load those.
    undoes = document.touch_points.filter(old__in={point.new for point in points})
    if len(edits) > 1 or not points or undoes.exists():
        restore_undone(record, _stored(document, schema, "machine__fields"))
    recompute(document, schema, record)
    text = Cast(Value(encode_fields(record).decode()), JSONField())
    drafts.write(review, turn, fields=text, **queueing_of_a_change(review, turn.person))
    del review.fields
    TouchPoint.objects.bulk_create(points)
    return record


@transaction.atomic
def approve(review: Review, turn: Turn, fields: Any = None, *, reason: str = "") -> Points:
    """Finish the review with its draft, changed by a record's `fields` object if one is given."""
    document = review.document
    if drafts.is_repeat(review, turn):
        approved = SecondApproval.objects.filter(document=document).first() or document.final
        if review.is_open or approved is None:
            message = "This `request` and `version` were used for another request."
            raise Conflict(message, cause="stale")
        schema = approved.definition.schema
        record = load_fields(approved.fields, schema)
    else:
        schema = draft_schema(review)
        record = _approve(review, turn, fields, reason)
    machine = _machine_under(schema, document.machine) if document.machine else None
    return count_touches(machine, record, schema).points


def _machine_under(schema: Schema, machine: ValueSet) -> Record:
    """The machine values, under the names that their type's fields have now."""
    is_later = machine.schema.name == schema.name and machine.schema != schema
    return load_fields(machine.fields, schema) if is_later else machine.record


def close(review: Review, turn: Turn, **changes: Any) -> None:
    """Take a review out of the queue, in the move that ends it."""
    drafts.write(review, turn, **(queue.CLOSED | changes))
    queue.clear_places(review.pk)


def log_changes(document: Document, person: User, changes: Iterable[ValueChange]) -> None:
    now = timezone.now()
    TouchPoint.objects.bulk_create(_touch_point(document, person, it, now) for it in changes)


def _stored(document: Document, schema: Schema, *columns: str) -> Record:
    """The first of these that there is. As text, a long table is read several times as quickly."""
    texts = (Cast(column, TextField()) for column in columns)
    text = Coalesce(*texts, Value("{}"), output_field=TextField())
    return decode_fields(Document.objects.values_list(text, flat=True).get(pk=document.pk), schema)


def _approve(review: Review, turn: Turn, fields: Any, reason: str) -> Record:
    document, person = review.document, turn.person
    lock_family(document)
    drafts.check_turn(review, turn)
    is_delivered = document.state in DELIVERED
    check_move(document, Move.REVISE if is_delivered else Move.APPROVE, person)
    if (kind := draft_type(review)) is None:
        raise Refused("Choose this document's type before approving it.")
    draft = draft_of(review)
    record = draft if fields is None else with_fields(draft, kind.schema, fields)
    recompute(document, kind.schema, record)
    concerns = draft_concerns(review, record)
    close(review, turn)
    if fields:
        log_changes(document, person, count_touches(draft, record, kind.schema).changes)
    if is_delivered and _is_as_delivered(document, kind, record):
        if not any(concern.kind == ConcernKind.REFUSED for concern in concerns):
            queue.record_event(document, person, ReviewAction.DISCARDED, reason)
            return record
        # It is delivered again just as it was approved.
        concerns = []
    refuse_unanswered(concerns, reason)
    is_review = not is_delivered or is_own_work(document, person)
    finish_or_ask(
        document,
        kind.definition,
        record,
        concerns,
        source=RevisionSource.REVIEW if is_review else RevisionSource.CORRECTION,
        person=person,
        seconds=review.seconds,
    )
    queue.record_event(document, person, ReviewAction.APPROVED, reason)
    return record


def _is_as_delivered(document: Document, kind: DocumentType, record: Record) -> bool:
    final = document.final
    assert final
    if final.definition.document_type_id != kind.pk:
        return False
    delivered = load_fields(final.fields, kind.schema)
    return not count_touches(delivered, record, kind.schema, follow_ids=False).changes


def _touch_point(
    document: Document,
    person: User,
    change: ValueChange,
    at: datetime,
    seconds: float | None = None,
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
        at=at,
    )
