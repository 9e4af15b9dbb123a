"""Moving a document from one state to the next. Call these inside a transaction."""

from django.utils import timezone

from documents.jobs import QUEUES, schedule
from documents.models import ChangedDocument, Document, Job, Mode, State

FINISHED = frozenset(
    {
        State.APPROVED,
        State.AUTO_APPROVED,
        State.EXTRACTED,
        State.TAUGHT,
        State.REJECTED,
        State.FAILED,
        State.DUPLICATE,
        State.SPLIT,
    }
)


def advance(document: Document, state: State, **changes: object) -> None:
    """Enter a state, saving any other changed columns with it.

    A state that the machine owns gets its job. Any other is marked for the reports.
    """
    now = timezone.now()
    changes = {"state": state, "finished_at": now if state in FINISHED else None, **changes}
    if state in FINISHED and document.machine_id and not document.machine_fixed_at:
        changes["machine_fixed_at"] = now
    for name, value in changes.items():
        setattr(document, name, value)
    document.save(update_fields=changes)
    if state in QUEUES:
        schedule(state, document=document, batch=document.batch)
    else:
        mark_changed(document)


def mark_changed(document: Document) -> None:
    """Say that the document's stored outcome is out of date. Reports catch up before they read."""
    ChangedDocument.objects.create(document=document)


def state_after_reading(document: Document) -> State:
    if document.batch.mode == Mode.TEACH:
        return State.TEACHING
    if document.machine_id:
        return State.ROUTING
    return State.EXTRACTING if document.document_type_id else State.CLASSIFYING


def fail_job_document(job: Job, cause: str) -> None:
    """Fail the document whose way through the machine this job was."""
    if job.document and job.document.state == job.step:
        advance(job.document, State.FAILED, problem=cause)
