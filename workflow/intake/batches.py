"""Taking in a batch."""

import hashlib
from collections.abc import Sequence
from itertools import count
from pathlib import PurePosixPath

from django.db import transaction
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Conflict, Refused
from documents.jobs import schedule, schedule_documents
from documents.lifecycle import Move, advance, check_move, mark_changed
from documents.locks import lock_family, take_turns
from documents.models import Batch, Document, Mode, Stage, State, StoredEnclosure, SuppliedRecord
from documents.originals import Upload
from documents.search.index import index_documents
from workflow.intake import supplied
from workflow.intake.duplicates import link_duplicates
from workflow.intake.gold import hand_out
from workflow.intake.storing import Arrival, receiving
from workflow.states import state_after_reading


def create_batch(
    batch: Batch,
    uploads: Sequence[Upload],
    *,
    gold: Upload | None = None,
    predictions: Upload | None = None,
    mapping: Upload | None = None,
) -> Batch:
    """Save a new batch with its documents, or return the one that its idempotency key made."""
    if batch.mode == Mode.TEACH and not gold:
        raise Refused("A batch that teaches needs a gold file with the documents' known values.")
    if batch.mode == Mode.TEACH and predictions:
        raise Refused("A batch that teaches takes no predictions.")
    if batch.idempotency_key:
        batch.request_digest = _digest(batch, [*uploads, gold, predictions, mapping])
        if earlier := _made_earlier(batch):
            return earlier
    batch.is_test = bool(gold) and batch.mode != Mode.TEACH
    batch.has_predictions = bool(predictions)
    # A record speaks for a whole file.
    batch.split = batch.split and not gold and not predictions
    records = supplied.read(batch, Stage.TRUTH, gold) if gold else []
    records += supplied.read(batch, Stage.MACHINE, predictions, mapping) if predictions else []
    with receiving(uploads) as arrivals:
        if earlier := _made_earlier(batch):
            return earlier
        if not arrivals:
            raise Refused("The upload holds only system files, such as Thumbs.db, and no document.")
        batch.save()
        enter(batch, arrivals, records)
        if gold:
            purpose = "a test set" if batch.is_test else "teaching"
            log_change(batch.created_by, f"Uploaded batch {batch.pk} with gold, as {purpose}")
    return batch


def add_files(batch: Batch, uploads: Sequence[Upload]) -> None:
    with receiving(uploads, already_in_batch=batch.documents.count()) as arrivals:
        # Adding the same file again under the same name is a repeated request, not a new document.
        kept = batch.documents.exclude(state=State.REJECTED)
        present = {
            (sent_as or name, sha256)
            for name, sent_as, sha256 in kept.values_list("name", "sent_as", "sha256")
        }
        unread = batch.documents.filter(state=State.FAILED, page_count=0, erased_at=None)
        failed = {document.name: document for document in unread}
        new = []
        for arrival in arrivals:
            document = arrival.document
            if (document.name, document.sha256) in present:
                continue
            if document.file and document.name in failed:
                _mend(failed.pop(document.name), arrival)
            else:
                new.append(arrival)
        enter(batch, new)


def enter(
    batch: Batch, arrivals: Sequence[Arrival], records: Sequence[SuppliedRecord] = ()
) -> None:
    """Save what `receiving` gave in a batch, and set it on its way."""
    documents = [arrival.document for arrival in arrivals]
    give_distinct_names(batch, documents)
    for document in documents:
        document.batch, document.document_type_id = batch, batch.document_type_id
        if document.state == State.FAILED:
            document.finished_at = timezone.now()
    Document.objects.bulk_create(documents)
    _save_enclosures(arrivals)
    index_documents(documents)
    link_duplicates(batch, documents)
    hand_out(batch, documents, records)
    for document in documents:
        if document.state != State.READING:
            mark_changed(document)
    schedule_documents(State.READING, [new for new in documents if new.state == State.READING])


def give_distinct_names(batch: Batch, documents: Sequence[Document]) -> None:
    """Records name their document by its file, so no two in a batch may share a name."""
    used = set(batch.documents.exclude(state=State.JOINED).values_list("name", flat=True))
    reserved = used | {document.name for document in documents}
    numbers: dict[str, count[int]] = {}
    for document in documents:
        if document.name in used:
            sent_as = document.sent_as = document.name
            suffix = PurePosixPath(sent_as).suffix
            while document.name in reserved:
                number = next(numbers.setdefault(sent_as, count(2)))
                document.name = f"{sent_as.removesuffix(suffix)} ({number}){suffix}"
        used.add(document.name)
        reserved.add(document.name)


@transaction.atomic
def retry(document: Document, person: User) -> None:
    take_turns("intake")
    lock_family(document)
    if document.state != State.FAILED:
        raise Conflict(f"{document.name} has not failed, so there is nothing to try again.")
    if not document.file:
        raise Refused(f"{document.name} was refused on upload. Mend it and add it to the batch.")
    check_move(document, Move.RETRY, person)
    _start_again(document)


def _mend(failed: Document, arrival: Arrival) -> None:
    """A file sent in place of one that could not be read takes over its document and its gold."""
    lock_family(failed)
    mended = arrival.document
    schedule("delete_files", document=failed, subject=failed.file)
    for column in ("file", "sha256", "media_type", "size", "sender", "subject"):
        setattr(failed, column, getattr(mended, column))
    failed.reference = mended.reference or failed.reference
    failed.state, failed.problem = State.READING, ""
    failed.save()
    _save_enclosures([Arrival(failed, arrival.enclosures)])
    index_documents([failed])
    link_duplicates(failed.batch, [failed])
    if failed.state == State.READING:
        _start_again(failed)
    else:
        mark_changed(failed)


def _start_again(document: Document) -> None:
    state = state_after_reading(document) if document.page_count else State.READING
    advance(document, state, problem="", problem_dismissed=False)
    mark_changed(document)


def _save_enclosures(arrivals: Sequence[Arrival]) -> None:
    for arrival in arrivals:
        for enclosure in arrival.enclosures:
            enclosure.document = arrival.document
    StoredEnclosure.objects.bulk_create(each for one in arrivals for each in one.enclosures)


def _digest(batch: Batch, uploads: Sequence[Upload | None]) -> str:
    options = f"{batch.mode} {batch.document_type_id}{'' if batch.split else ' unsplit'}"
    digest = hashlib.sha256(options.encode())
    for upload in filter(None, uploads):
        digest.update(ascii((upload.name, upload.reference)).encode())
        digest.update(hashlib.file_digest(upload.file, "sha256").digest())  # type: ignore[call-overload]
        upload.file.seek(0)
    return digest.hexdigest()


def _made_earlier(batch: Batch) -> Batch | None:
    if not batch.idempotency_key:
        return None
    earlier = batch.created_by.batches.filter(idempotency_key=batch.idempotency_key).first()
    if earlier and earlier.request_digest != batch.request_digest:
        raise Conflict(f"This Idempotency-Key made batch {earlier.pk} from a different request.")
    return earlier
