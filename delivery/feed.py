"""The record of what there is to deliver, which pollers, exports and webhooks all draw on."""

import time
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, Max, Min, OuterRef, Q, QuerySet, prefetch_related_objects

from accounts.models import User
from delivery import outbox
from delivery.models import Event, FeedEntry, FeedGap
from delivery.stored import load_entries
from documents.errors import Conflict
from documents.locks import take_turns
from documents.models import Document, State, ValueSet
from documents.visibility import visible_documents

RETYPED = "It was corrected to another type."


def publish(document: Document) -> None:
    """Call in the transaction that makes a new revision, or rejects or withdraws the document."""
    if not document.batch.is_real_work:
        return
    if document.state == State.REJECTED:
        event, values = Event.REJECTED, None
    else:
        last = document.feed_entries.order_by("pk").values_list("value_set", flat=True).last()
        event, values = Event.REPAIRED if last else Event.APPROVED, document.final_id
    entry = FeedEntry.objects.create(event=event, document=document, value_set_id=values)
    outbox.enqueue(entry, document)


def deliverable() -> QuerySet[FeedEntry]:
    return FeedEntry.objects.filter(document__isnull=False, document__erased_at=None)


def visible_entries(user: User) -> QuerySet[FeedEntry]:
    # With `document__in`, SQLite would list every visible document for each poll.
    return deliverable().filter(Exists(visible_documents(user).filter(pk=OuterRef("document"))))


def entries_after(cursor: int, entries: QuerySet[FeedEntry], limit: int) -> list[FeedEntry]:
    _give_positions()
    return list(entries.filter(position__gt=cursor).order_by("position")[:limit])


def last_position() -> int:
    given = FeedEntry.objects.aggregate(last=Max("position"))["last"] or 0
    return max(given, FeedGap.objects.aggregate(last=Max("until"))["last"] or 0)


def leave_gap() -> None:
    """After a restore: go on from above any position that the lost installation can have given."""
    last = last_position()
    FeedGap.objects.create(after=last, until=max(last, int(time.time() * 1000)))


def check_cursor(cursor: int) -> None:
    gap = FeedGap.objects.filter(after__lt=cursor, until__gte=cursor).first()
    if gap:
        raise Conflict(
            "Touchpoint was restored from a backup that is older than this cursor. What you got "
            f"after {gap.after} is no longer here, and may come again. Go on from {gap.after}.",
            cursor=gap.after,
        )
    if cursor > last_position():
        raise Conflict("The cursor is past the end of the feed. Start again from 0.", cursor=0)


def about_type(entries: QuerySet[FeedEntry], name: str) -> QuerySet[FeedEntry]:
    """With those of documents that were delivered as this type, and have another now."""
    once = FeedEntry.objects.filter(
        document=OuterRef("document"),
        pk__lte=OuterRef("pk"),
        value_set__definition__document_type__name=name,
    )
    return entries.filter(Q(document__document_type__name=name, value_set=None) | Exists(once))


def of_types(value_sets: Iterable[int | None], types: Collection[str]) -> list[int]:
    """The ids of those that are of one of these types. No types means all."""
    ids = list(filter(None, value_sets))
    if not types:
        return ids
    found = ValueSet.objects.filter(pk__in=ids, definition__document_type__name__in=types)
    return list(found.values_list("pk", flat=True))


def payloads(entries: Sequence[FeedEntry], types: Collection[str] = ()) -> list[dict[str, Any]]:
    """Each entry as the feed lists it and a webhook sends it.

    To someone who takes only these `types`, a document that becomes another is withdrawn.
    """
    wanted = of_types((entry.value_set_id for entry in entries), types)
    retyped = {entry.value_set_id for entry in entries} - {*wanted, None}
    loaded = dict(load_entries(wanted))
    without_values = [entry for entry in entries if entry.value_set_id not in loaded]
    prefetch_related_objects(without_values, "document")

    def data(entry: FeedEntry) -> dict[str, Any]:
        if values := loaded.get(entry.value_set_id or 0):
            return values.as_record()
        document = entry.document
        assert document is not None
        return {
            "file": document.name,
            "document": document.pk,
            "batch": document.batch_id,
            "reference": document.reference,
            "reason": RETYPED if entry.value_set_id in retyped else document.problem,
        }

    return [
        {
            "type": Event.REJECTED.value if entry.value_set_id in retyped else entry.event,
            "timestamp": entry.created_at.isoformat(),
            "data": data(entry),
        }
        for entry in entries
    ]


def _give_positions() -> None:
    """Number the entries that have committed, above every position that a poller may have seen.

    An id would not do as a cursor: on PostgreSQL a lower one can commit later. Numbering here
    spares approvals from waiting on one another.
    """
    waiting = FeedEntry.objects.filter(position=None)
    if not waiting.exists():
        return
    with transaction.atomic():
        take_turns("feed")
        if first := waiting.aggregate(first=Min("pk"))["first"]:
            shift = last_position() + 1 - first
            waiting.filter(pk__gte=first).update(position=F("pk") + shift)
