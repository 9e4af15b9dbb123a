"""Who has been given which values. Retention waits for that, and audits keep away from it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from delivery.models import Download, Event, FeedEntry, MessageStatus
from documents.lifecycle import DELIVERED
from documents.models import Document, Mode, State

_CHUNK = 2000

Given = tuple[int, int | None]
"""The ids of a document and of its values, or None for its withdrawal."""


def record_download(user: User, given: Sequence[Given], *, is_whole: bool) -> None:
    for chunk in _chunks(given):
        known = Download.objects.filter(user=user, document__in={pk for pk, _ in chunk})
        rows = known.values_list("document", "value_set", "is_whole", "pk")
        earlier = {(document, values): (whole, pk) for document, values, whole, pk in rows}
        cut_off = [earlier[key][1] for key in chunk if key in earlier and not earlier[key][0]]
        if is_whole and cut_off:
            Download.objects.filter(pk__in=cut_off).update(is_whole=True)
        Download.objects.bulk_create(
            Download(user=user, document_id=document, value_set_id=values, is_whole=is_whole)
            for document, values in set(chunk) - earlier.keys()
        )


def undelivered() -> QuerySet[Document]:
    """Documents whose values, or whose withdrawal, no person or program has been given yet."""
    whole = Download.objects.filter(document=OuterRef("pk"), is_whole=True)
    entries = FeedEntry.objects.filter(document=OuterRef("pk"))
    sent = entries.filter(messages__status=MessageStatus.DELIVERED)

    def received(**values: object) -> Q:
        return Q(Exists(whole.filter(**values))) | Q(Exists(sent.filter(**values)))

    approved = Q(state__in=DELIVERED) & Q(Exists(entries)) & ~received(value_set=OuterRef("final"))
    withdrawn = (
        Q(state=State.REJECTED)
        & received(value_set__isnull=False, value_set__stage="final")
        & Q(Exists(entries.filter(event=Event.REJECTED)))
        & ~received(value_set=None)
    )
    extracted = Q(state=State.EXTRACTED, batch__mode=Mode.MACHINE_ONLY, batch__is_test=False) & ~Q(
        Exists(whole)
    )
    return Document.objects.filter(approved | withdrawn | extracted, erased_at=None)


def _chunks(given: Iterable[Given]) -> Iterator[list[Given]]:
    rest = iter(given)
    while chunk := list(islice(rest, _CHUNK)):
        yield chunk
