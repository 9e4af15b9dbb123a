"""Taking turns where no single row can settle a race. Each lock lasts until its transaction ends.

The order is: "intake", then a family, then any row.
"""

import zlib
from collections.abc import Iterable

from django.db import connection

from documents.errors import Conflict
from documents.models import Document


def take_turns(*names: str) -> None:
    """Wait until no other transaction that named these is open. SQLite has one writer anyway."""
    if connection.vendor == "postgresql":
        keys = sorted({zlib.crc32(name.encode()) for name in names})
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(k) FROM unnest(%s::bigint[]) k", [keys])


def lock_family(document: Document) -> None:
    """Begin a move: wait for the others on this file, then bring `document` up to date.

    Raises Conflict if it has been erased.
    """
    lock_families([document])
    columns = Document.objects.filter(pk=document.pk, erased_at=None).values().first()
    if columns is None:
        raise Conflict("This document has been deleted.", cause="erased")
    # Unlike `refresh_from_db`, this keeps the related objects that are still the right ones.
    for name, value in columns.items():
        setattr(document, name, value)


def lock_families(documents: Iterable[Document]) -> None:
    """A family is all that came from the same bytes: parts, duplicates and test runs."""
    take_turns(*(f"family {document.sha256 or document.pk}" for document in documents))
