"""Linking a file to the same bytes that were sent as live work before."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from documents.models import Batch, Document, Mode, State

# Nothing came of these, so whoever sends the file again means it to be looked at again.
_DROPPED = (State.FAILED, State.REJECTED, State.JOINED)


def link_duplicates(batch: Batch, documents: Sequence[Document]) -> None:
    if not batch.is_real_work:
        return
    parts = Document.objects.filter(split_from=OuterRef("pk"), erased_at=None)
    candidates = Document.objects.filter(
        ~Q(state=State.SPLIT) | Q(Exists(parts.exclude(state__in=_DROPPED))),
        batch__mode=Mode.REVIEW,
        batch__is_test=False,
        split_from=None,
        duplicate_of=None,
        erased_at=None,
    ).exclude(state__in=_DROPPED)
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
    for document in new:
        if first[document.sha256] != document.pk:
            document.state, document.finished_at = State.DUPLICATE, timezone.now()
            document.duplicate_of_id = first[document.sha256]
            document.save(update_fields=["state", "finished_at", "duplicate_of"])
