"""What an erasure leaves on disk. These are jobs, so they run even if the service stops first."""

import re

from django.db import connection

from documents.leases import Lease
from documents.models import Document, Job
from documents.page_images import delete_page_images
from documents.reservations import delete_unused, stored_names
from documents.search.index import purge_erased_terms

ERASING_STEPS = ("delete_files", "take_back_value")
_UNRESERVED = re.compile(r"originals/../(\.\w+|[0-9a-f]{32})")


def delete_files(lease: Lease) -> None:
    """Pictures of the document's pages, and the file in the subject unless another needs it."""
    if not lease.document.stored_pages.exists():
        delete_page_images(lease.document.pk)
    if lease.job.subject:
        delete_unused([lease.job.subject])
    purge_database_if_last(lease)


def delete_stray_files(lease: Lease) -> None:
    """Once, after an upgrade: what uploads with no reservation, and late pictures, left behind."""
    for folder in range(256):
        names = stored_names(f"originals/{folder:02x}")
        delete_unused([name for name in names if _UNRESERVED.fullmatch(name)])
        lease.progress()
    for key in list(Document.objects.exclude(erased_at=None).values_list("pk", flat=True)):
        delete_page_images(key)
        lease.progress()


def purge_database_if_last(lease: Lease) -> None:
    """SQLite's search index and its log hold copies of erased rows until they are rewritten."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    # Of two that end together, each waits for nothing: a job that is held does not count.
    if Job.objects.filter(step__in=ERASING_STEPS, holder="").exists():
        return
    purge_erased_terms()
    with connection.cursor() as cursor:
        # Writers wait behind the checkpoint, so it must not wait long for a reader.
        cursor.execute("PRAGMA busy_timeout=1000")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    connection.close()
