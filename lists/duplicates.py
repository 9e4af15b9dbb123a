"""Recognising a document that came before in another file."""

from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from documents.models import Document
from lists.models import DocumentKeys
from lists.senders import digest, key_of, sender_of, store_sender
from scoring.parsing.characters import fold_accents
from scoring.records import Record
from scoring.schema import FieldRole, Schema
from scoring.values import is_decimal

# For this long, a rejected document's total is enough to tell it under a new number and date.
RESENT_WITHIN = timedelta(days=90)
# It runs with every edit, and the ORM takes several milliseconds to build it.
_COPIES = """
SELECT CASE WHEN erased_at IS NULL THEN id END, state = 'rejected', same_number FROM (
    SELECT d.id, d.state, d.erased_at, d.finished_at,
        k.number = %(number)s AS same_number,
        k.total = %(total)s AS same_total,
        k.day = %(day)s AND (k.number = '' OR NOT %(has_number)s) AS same_day_without_number,
        s.key = %(sender)s OR s.name = %(name)s OR s.tax_id = %(tax_id)s AS same_sender,
        d.sha256 = %(sha256)s AND d.first_page = %(first_page)s AS same_file
    FROM lists_documentkeys k
    JOIN documents_document d ON d.id = k.document_id
    JOIN lists_sender s ON s.key = k.sender_id
    WHERE d.id != %(document)s AND k.document_id IN (
        SELECT document_id FROM lists_documentkeys WHERE number = %(number)s OR total = %(total)s
        UNION SELECT id FROM documents_document WHERE sha256 = %(sha256)s
    )
) AS others
WHERE same_sender AND (same_number AND %(is_named)s OR same_total AND same_day_without_number)
    AND (state = 'review' AND id < %(document)s
        OR state IN ('approved', 'auto_approved', 'second_approval', 'taught', 'rejected'))
OR state = 'rejected'
    AND (same_file OR same_total AND (same_number OR same_sender AND finished_at >= %(since)s))
ORDER BY id DESC
"""


class EarlierCopy(NamedTuple):
    """`document` is None once retention has erased it."""

    document: int | None
    is_rejected: bool
    has_same_number: bool


def keys_in(schema: Schema, record: Record) -> dict[str, str]:
    """Each is its type's own, since an order and its invoice may well share a number."""
    keys = {
        "number": key_of(schema, record, FieldRole.DOCUMENT_NUMBER, _number_key),
        "day": key_of(schema, record, FieldRole.ISSUE_DATE, str),
        "total": key_of(schema, record, FieldRole.TOTAL, _amount_key),
    }
    return {name: key and digest(f"{schema.name} {key}") for name, key in keys.items()}


def note_keys(document: Document, schema: Schema, record: Record) -> None:
    sender, keys = sender_of(schema, record), keys_in(schema, record)
    store_sender(sender)
    DocumentKeys.objects.bulk_create(
        [DocumentKeys(document=document, sender=sender, **keys)],
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=["sender", *keys],
    )


def forget_keys(document: Document) -> None:
    DocumentKeys.objects.filter(document=document).delete()


def earlier_copies(document: Document, schema: Schema, record: Record) -> list[EarlierCopy]:
    """The first that was accepted or waits ahead of this one, and the first that was rejected.

    A copy has the same sender and number. Where either has no number, date and total tell.
    """
    sender = sender_of(schema, record)
    # An empty key equals nothing.
    asked = {name: key or None for name, key in keys_in(schema, record).items()} | {
        "sender": sender.key,
        "name": sender.name or None,
        "tax_id": sender.tax_id or None,
        "has_number": bool(key_of(schema, record, FieldRole.DOCUMENT_NUMBER, _number_key)),
        "document": document.pk,
        "sha256": document.sha256,
        "first_page": document.first_page,
        "since": connection.ops.adapt_datetimefield_value(timezone.now() - RESENT_WITHIN),
        "is_named": sender.is_named,
    }
    with connection.cursor() as cursor:
        cursor.execute(_COPIES, asked)
        copies = [EarlierCopy(pk, bool(rejected), bool(same)) for pk, rejected, same in cursor]
    return list({copy.is_rejected: copy for copy in copies}.values())


def _number_key(text: str) -> str:
    return "".join(filter(str.isalnum, fold_accents(text).casefold()))


def _amount_key(text: str) -> str:
    return str(Decimal(text).normalize()) if is_decimal(text) else ""
