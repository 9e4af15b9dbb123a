"""What each document means to someone who may have been given an earlier revision of it."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from delivery.models import Booking, BookingStatus, FeedEntry
from delivery.stored import load_entries
from scoring.formats.writers import Entry
from scoring.schema import FieldRole

_NAMES_A_DOCUMENT = (FieldRole.SUPPLIER, FieldRole.DOCUMENT_NUMBER, FieldRole.ISSUE_DATE)


class Effect(StrEnum):
    NEW = "new"
    REPLACED = "replaced"
    WITHDRAWN = "withdrawn"


class Shipment(NamedTuple):
    """The ids of a document, of the values to give, and of those that they undo."""

    document: int
    values: int | None
    undoes: int | None = None

    @property
    def effect(self) -> Effect:
        if self.undoes is None:
            return Effect.NEW
        return Effect.REPLACED if self.values else Effect.WITHDRAWN


def standing(entries: QuerySet[FeedEntry]) -> QuerySet[Any]:
    """The values that each entry left in the books, latest first. A refused one changed nothing.

    A receiver's 422, which has no author, speaks only of that webhook's own message.
    """
    refused = Booking.objects.filter(
        value_set=OuterRef("value_set"), status=BookingStatus.REFUSED, author__isnull=False
    )
    return entries.exclude(Exists(refused)).order_by("-pk").values_list("value_set", flat=True)


def marked_entries(shipments: Sequence[Shipment]) -> Iterator[Entry]:
    """Each with its `change`. A withdrawal has no amounts, so nothing can book it a second time."""
    by_values = {pk: each for each in shipments if (pk := each.values or each.undoes)}
    for pk, entry in load_entries(list(by_values)):
        entry.about["change"] = by_values[pk].effect.value
        if by_values[pk].effect is Effect.WITHDRAWN:
            kept = {field.name for field in entry.schema.scalars if field.role in _NAMES_A_DOCUMENT}
            entry = entry._replace(fields={n: v for n, v in entry.fields.items() if n in kept})
        yield entry
