"""Where a document goes once the machine has its values."""

from datetime import date

from documents.leases import Lease
from documents.models import Document, Mode, State
from documents.states import advance
from scoring.schema import FieldType
from scoring.values import parse_date
from verification.auto_approval.deciding import auto_approve, weigh_evidence
from verification.models import Review, ReviewDate
from verification.suppliers import note_supplier


def route_document(lease: Lease) -> None:
    document = lease.document
    standing = weigh_evidence(document)
    with lease.finishing():
        # Gold attached a moment ago would make this a test set, which is never delivered.
        document.batch.refresh_from_db(fields=["is_test"])
        if document.batch.mode == Mode.MACHINE_ONLY:
            advance(document, State.EXTRACTED)
        elif not auto_approve(document, standing):
            enqueue(document)


def enqueue(document: Document) -> None:
    """Put a document before the reviewers. Call it inside a transaction."""
    place = {"priority": document.batch.priority, "queued_at": document.created_at}
    review, _ = Review.objects.update_or_create(
        document=document, defaults={**place, "is_open": True}
    )
    if machine := document.machine:
        dated = (field.name for field in machine.schema.scalars if field.type is FieldType.DATE)
        ReviewDate.objects.bulk_create(
            ReviewDate(review=review, field=name, day=date.fromisoformat(day))
            for name in dated
            if (value := machine.record.fields.get(name))
            and (day := parse_date(value.value, machine.schema.locale))
        )
        if document.batch.is_real_work:
            note_supplier(document, machine.schema, machine.record, confirmed=False)
    advance(document, State.REVIEW)
