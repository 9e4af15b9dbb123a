"""Where a document goes once the machine has its values."""

from datetime import date

from documents.leases import Lease
from documents.lifecycle import advance
from documents.models import Document, Mode, State, ValueSet
from scoring.schema import FieldType
from scoring.values import parse_date
from verification.auto_approval.deciding import auto_approve, weigh_evidence
from verification.models import Review, ReviewDate
from verification.policies import policy_of
from verification.reviewing.queue import reuse_definition
from verification.suppliers import note_supplier


def route_document(lease: Lease) -> None:
    document = lease.document
    reuse_definition(document)
    machine, may_pass, standing = document.machine, False, None
    if machine and document.batch.is_real_work:
        policy = policy_of(machine.definition.document_type_id)
        may_pass, standing = policy.approves, weigh_evidence(machine, policy)
    with lease.finishing():
        if document.batch.mode == Mode.MACHINE_ONLY:
            advance(document, State.EXTRACTED)
        elif not (may_pass and auto_approve(document, standing)):
            _enqueue(document)


def _enqueue(document: Document) -> None:
    Review.objects.bulk_create(
        [
            Review(
                document=document, priority=document.batch.priority, queued_at=document.created_at
            )
        ],
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=["priority", "queued_at", "is_open"],
    )
    if machine := document.machine:
        ReviewDate.objects.bulk_create(
            ReviewDate(review_id=document.pk, field=name, day=day)
            for name, day in _dates(machine).items()
        )
        if document.batch.is_real_work:
            note_supplier(document, machine.schema, machine.record, confirmed=False)
    advance(document, State.REVIEW)


def _dates(machine: ValueSet) -> dict[str, date]:
    return {
        field.name: date.fromisoformat(day)
        for field in machine.schema.scalars
        if field.type is FieldType.DATE
        and (value := machine.record.fields.get(field.name))
        and (day := parse_date(value.value, machine.schema.locale))
    }
