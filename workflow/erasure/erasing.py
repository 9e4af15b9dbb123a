"""Removing all that a document said. Its row and its outcome stay, as anonymous counts."""

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from documents.errors import Conflict
from documents.jobs import schedule
from documents.leases import Lease
from documents.lifecycle import FINISHED, advance
from documents.locks import lock_family, take_turns
from documents.models import Document, Job, State
from documents.page_images import delete_page_images
from documents.visibility import visible_documents
from extraction.learning import forget
from metrics.outcomes import catch_up
from verification.models import Audit, Review, SupplierEntry

TEXT_COLUMNS = (
    "name",
    "sent_as",
    "reference",
    "sender",
    "subject",
    "problem",
    "layout",
    "file",
    "sha256",
)


def copies_of(document: Document) -> QuerySet[Document]:
    """The document with all that holds its content: its parts, reruns and linked duplicates."""
    same = Q(pk=document.pk) | Q(duplicate_of=document)
    if document.file:
        same |= Q(file=document.file)
    return Document.objects.filter(same, erased_at=None)


@transaction.atomic
def erase_on_request(document: Document, *, author: User) -> None:
    if document.split_from_id:
        raise Conflict(
            f"{document.name} is one part of a file, which can only be deleted whole. "
            f"Delete document {document.split_from_id} to delete it with all its parts."
        )
    if copies_of(document).exclude(pk__in=visible_documents(author)).exists():
        raise Conflict("This file also holds documents of a type that you may not see.")
    erase(document)
    log_change(author, f"Deleted document {document.pk} of batch {document.batch_id}")


def erase(document: Document) -> None:
    """Call inside a transaction."""
    take_turns("intake")
    lock_family(document)
    for copy in copies_of(document).order_by("pk"):
        # Taken in the order in which a worker and a reviewer take them.
        copy.jobs.all().delete()
        Review.objects.filter(document=copy).delete()
        _erase_one(Document.objects.select_for_update(no_key=True).get(pk=copy.pk))


def delete_files(lease: Lease) -> None:
    """A job, so that the files go even if the service stops right after the erasure."""
    delete_page_images(lease.document)
    if lease.job.subject:
        default_storage.delete(lease.job.subject)
    if connection.vendor == "sqlite" and Job.objects.filter(step=lease.job.step).count() == 1:
        _empty_write_ahead_log()


def _erase_one(document: Document) -> None:
    if document.state not in FINISHED:
        advance(document, State.REJECTED)
    catch_up()
    forget(document)
    SupplierEntry.objects.filter(document=document).delete()
    Audit.objects.filter(document=document, settled_at=None, is_open=True).delete()
    Audit.objects.filter(document=document).update(fields=None)
    document.touch_points.update(old=None, new=None)
    document.review_events.update(note="")
    document.stored_pages.all().delete()
    document.value_sets.all().delete()
    schedule("delete_files", document=document, subject=document.file)
    Document.objects.filter(pk=document.pk).update(
        erased_at=timezone.now(), **dict.fromkeys(TEXT_COLUMNS, "")
    )


def _empty_write_ahead_log() -> None:
    """SQLite's log holds earlier copies of the erased rows until it is overwritten."""
    if connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        # Writers wait behind the checkpoint, so it must not wait long for a reader.
        cursor.execute("PRAGMA busy_timeout=1000")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    connection.close()
