"""Taking in a batch."""

import hashlib
from collections.abc import Sequence
from itertools import count
from pathlib import PurePosixPath

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from documents.errors import Conflict, Refused
from documents.jobs import schedule, schedule_documents
from documents.lifecycle import advance, mark_changed, state_after_reading
from documents.locks import lock_families, take_turns
from documents.models import Batch, Document, Mode, Stage, State, SuppliedRecord
from documents.originals import Upload, discard, stored
from workflow.intake import supplied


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
    records = supplied.read(batch, Stage.TRUTH, gold) if gold else []
    records += supplied.read(batch, Stage.MACHINE, predictions, mapping) if predictions else []
    try:
        with stored(uploads) as documents, transaction.atomic():
            take_turns("intake")
            if _made_earlier(batch):
                raise _Repeated("The same request was accepted meanwhile.")
            batch.save()
            _enter(batch, documents, records)
    except _Repeated:
        return _made_earlier(batch) or batch
    return batch


def add_files(batch: Batch, uploads: Sequence[Upload]) -> None:
    with (
        stored(uploads, already_in_batch=batch.documents.count()) as documents,
        transaction.atomic(),
    ):
        take_turns("intake")
        batch.refresh_from_db()
        # Adding the same file again under the same name is a repeated request, not a new document.
        present = {
            (sent_as or name, sha256)
            for name, sent_as, sha256 in batch.documents.values_list("name", "sent_as", "sha256")
        }
        unread = batch.documents.filter(state=State.FAILED, page_count=0, erased_at=None)
        failed = {document.name: document for document in unread}
        new = []
        for document in documents:
            if (document.name, document.sha256) in present:
                continue
            if document.file and document.name in failed:
                _mend(failed.pop(document.name), document)
            else:
                new.append(document)
        _enter(batch, new, [])
    discard(document for document in documents if document.pk is None)


def attach_gold(batch: Batch, gold: Upload) -> None:
    """Give a batch its gold afterwards. Unless it teaches, that makes it a test set."""
    records = supplied.read(batch, Stage.TRUTH, gold)
    with transaction.atomic():
        take_turns("intake")
        batch.save(update_fields=["notes"])
        becomes_test = not batch.is_test and batch.mode != Mode.TEACH
        if becomes_test:
            batch.is_test = True
            batch.save(update_fields=["is_test"])
            schedule("forget_batch", subject=str(batch.pk), batch=batch)
        batch.unmatched.filter(stage=Stage.TRUTH).delete()
        documents = list(batch.documents.filter(erased_at=None).order_by("pk"))
        lock_families(documents)
        matched = {document.pk for document in supplied.match(batch, documents, records)}
        for document in documents:
            teaches_now = (
                batch.mode == Mode.TEACH and document.pk in matched and document.page_count
            )
            if document.state == State.DUPLICATE or (teaches_now and not document.jobs.exists()):
                _start_again(document)
            elif becomes_test or document.pk in matched:
                mark_changed(document)


@transaction.atomic
def retry(document: Document) -> None:
    take_turns("intake")
    document.refresh_from_db()
    if document.state != State.FAILED:
        raise Conflict(f"{document.name} has not failed, so there is nothing to try again.")
    if not document.file:
        raise Refused(f"{document.name} was refused on upload. Mend it and add it to the batch.")
    _start_again(document)


class _Repeated(Refused):
    pass


def _mend(failed: Document, mended: Document) -> None:
    """A file sent in place of one that could not be read takes over its document and its gold."""
    # Swapped, so that the unreadable file is the one discarded. A rerun may still share it.
    shared = Document.objects.filter(file=failed.file).exclude(pk=failed.pk).exists()
    failed.file, mended.file = mended.file, "" if shared else failed.file
    for column in ("sha256", "media_type", "size", "sender", "subject"):
        setattr(failed, column, getattr(mended, column))
    failed.reference = mended.reference or failed.reference
    failed.state = State.READING
    failed.save()
    if failed.batch.is_real_work:
        _link_duplicates(failed.batch, [failed])
    if failed.state == State.READING:
        _start_again(failed)


def _start_again(document: Document) -> None:
    state = state_after_reading(document) if document.page_count else State.READING
    advance(document, state, problem="", duplicate_of=None)
    mark_changed(document)


def _enter(batch: Batch, documents: list[Document], records: list[SuppliedRecord]) -> None:
    _give_distinct_names(batch, documents)
    for document in documents:
        document.batch, document.document_type_id = batch, batch.document_type_id
        if document.state == State.FAILED:
            document.finished_at = timezone.now()
    Document.objects.bulk_create(documents)
    if batch.is_real_work:
        _link_duplicates(batch, documents)
    supplied.match(batch, documents, records)
    for document in documents:
        if document.state != State.READING:
            mark_changed(document)
    schedule_documents(State.READING, [new for new in documents if new.state == State.READING])


def _give_distinct_names(batch: Batch, documents: list[Document]) -> None:
    """Records name their document by its file, so no two in a batch may share a name."""
    used = set(batch.documents.values_list("name", flat=True))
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


def _link_duplicates(batch: Batch, documents: list[Document]) -> None:
    candidates = Document.objects.filter(
        batch__mode=Mode.REVIEW,
        batch__is_test=False,
        split_from=None,
        duplicate_of=None,
        erased_at=None,
    ).exclude(state=State.FAILED)
    if batch.document_type_id:
        # Sent as another type, the same file asks for other fields.
        candidates = candidates.filter(
            Q(document_type=batch.document_type_id)
            | Q(document_type=None)
            | Q(batch__document_type=batch.document_type_id)
        )
    new = [document for document in documents if document.sha256]
    same_content = candidates.filter(sha256__in={document.sha256 for document in new})
    # Documents from before come first, even where a mended one has the lower id.
    new_ids = {document.pk for document in new}
    by_precedence = sorted(
        same_content.values_list("sha256", "pk"), key=lambda row: (row[1] in new_ids, row[1])
    )
    first = dict(reversed(by_precedence))
    duplicates = [document for document in new if first[document.sha256] != document.pk]
    for document in duplicates:
        document.state, document.finished_at = State.DUPLICATE, timezone.now()
        document.duplicate_of_id = first[document.sha256]
        document.save(update_fields=["state", "finished_at", "duplicate_of"])


def _digest(batch: Batch, uploads: Sequence[Upload | None]) -> str:
    digest = hashlib.sha256(f"{batch.mode} {batch.document_type_id}".encode())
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
