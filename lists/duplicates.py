"""Recognising a document that came before in another file."""

from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from documents.models import Document, State
from lists.models import DocumentKeys
from lists.senders import digest, key_of, sender_of, store_sender
from scoring.parsing.characters import fold_accents
from scoring.records import Record
from scoring.schema import FieldRole, Schema
from scoring.values import is_decimal

# For this long, a rejected document's total is enough to tell it under a new number and date.
RESENT_WITHIN = timedelta(days=90)
_ACCEPTED = (State.APPROVED, State.AUTO_APPROVED, State.TAUGHT, State.SECOND_APPROVAL)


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
    sender, keys = sender_of(schema, record), keys_in(schema, record)
    number, day, total = keys.values()
    rejected, nothing = Q(document__state=State.REJECTED), Q(pk__in=())
    standing = Q(document__state__in=_ACCEPTED) | Q(
        document__state=State.REVIEW, document__lt=document.pk
    )
    same = Q(number=number) if number and sender.is_named else nothing
    if total and day:
        same |= Q(total=total, day=day) & (Q(number="") if number else Q())
    found = sender.namesakes() & same & (standing | rejected)
    if total:
        resent = sender.namesakes() & Q(document__finished_at__gte=timezone.now() - RESENT_WITHIN)
        found |= rejected & Q(total=total) & (resent | (Q(number=number) if number else nothing))
    same_file = Document.objects.filter(sha256=document.sha256, first_page=document.first_page)
    found |= rejected & Q(pk__in=same_file)
    # Said again in terms that each have an index.
    indexed = Q(pk__in=same_file) | (Q(number=number) if number else nothing)
    rows = DocumentKeys.objects.filter(indexed | (Q(total=total) if total else nothing), found)
    rows = rows.exclude(pk=document.pk).order_by("-pk")
    columns = ("pk", "document__erased_at", "document__state", "number")
    copies = (
        EarlierCopy(None if erased else pk, state == State.REJECTED, bool(its) and its == number)
        for pk, erased, state, its in rows.values_list(*columns)
    )
    return list({copy.is_rejected: copy for copy in copies}.values())


def _number_key(text: str) -> str:
    return "".join(filter(str.isalnum, fold_accents(text).casefold()))


def _amount_key(text: str) -> str:
    return str(Decimal(text).normalize()) if is_decimal(text) else ""
