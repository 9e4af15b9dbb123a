"""What an erasure leaves on disk. These are jobs, so they run even if the service stops first."""

import re
from itertools import groupby
from operator import itemgetter

from django.db import connection, transaction

from documents.leases import Lease
from documents.models import Document, Job
from documents.page_images import delete_page_images
from documents.reservations import delete_unused, stored_names
from documents.search.index import purge_erased_terms

ERASING_STEPS = ("delete_files", "take_back_value")
_UNRESERVED = re.compile(r"originals/../(\.\w+|[0-9a-f]{32})")
_SAMPLED_TEXT = """
    SELECT s.tablename, s.attname, format_type(a.atttypid, a.atttypmod)
    FROM pg_stats s
    JOIN pg_attribute a ON a.attrelid = to_regclass(s.tablename) AND a.attname = s.attname
    WHERE s.schemaname = current_schema() AND s.tablename = ANY(%s)
        AND a.atttypid = ANY('{text,varchar,jsonb,bytea}'::regtype[])
    ORDER BY 1
"""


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
    """Each database keeps copies of erased rows that SQL, or a look at its files, would find."""
    if connection.in_atomic_block:
        return
    # Of two that end together, each waits for nothing: a job that is held does not count.
    if Job.objects.filter(step__in=ERASING_STEPS, holder="").exists():
        return
    if connection.vendor == "sqlite":
        _rewrite_index_and_log()
    else:
        _sample_again(lease)


def _sample_again(lease: Lease) -> None:
    """PostgreSQL's planner keeps sample values, and the search index's words, in `pg_stats`."""
    quoted = connection.ops.quote_name
    with connection.cursor() as cursor:
        cursor.execute(_SAMPLED_TEXT, [connection.introspection.django_table_names()])
        for table, columns in groupby(cursor.fetchall(), itemgetter(0)):
            cursor.execute(f"SELECT 1 FROM {quoted(table)} LIMIT 1")
            if cursor.fetchone():
                cursor.execute(f"ANALYZE {quoted(table)}")
            else:
                # ANALYZE keeps an empty table's old samples. Restating a column's type drops them.
                restated = (f"ALTER {quoted(name)} TYPE {kind}" for _, name, kind in columns)
                with transaction.atomic():
                    # Others would wait behind it, so a table in use makes the job try again.
                    cursor.execute("SET LOCAL lock_timeout = '200ms'")
                    cursor.execute(f"ALTER TABLE {quoted(table)} {', '.join(restated)}")
            lease.progress()


def _rewrite_index_and_log() -> None:
    purge_erased_terms()
    with connection.cursor() as cursor:
        # Writers wait behind the checkpoint, so it must not wait long for a reader.
        cursor.execute("PRAGMA busy_timeout=1000")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    connection.close()
