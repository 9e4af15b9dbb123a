"""The accounting system's answers: a document is booked, refused, or still waiting for either."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from delivery.models import Booking, BookingStatus, FeedEntry
from documents.errors import Conflict
from documents.jobs import schedule
from documents.lifecycle import DELIVERED
from documents.locks import lock_family
from documents.models import Document
from documents.visibility import visible_documents

WAITING = "waiting"
STANDINGS = {
    WAITING: Q(state__in=DELIVERED, final__booking=None),
    BookingStatus.BOOKED.value: Q(state__in=DELIVERED, final__booking__status=BookingStatus.BOOKED),
    BookingStatus.REFUSED.value: Q(final__booking__status=BookingStatus.REFUSED),
}


@transaction.atomic
def record_booking(
    document: Document,
    status: str,
    *,
    revision: int | None = None,
    reference: str = "",
    message: str = "",
    author: User | None = None,
) -> Booking:
    """Saying the same again changes nothing. A refused document goes back to a person.

    It can still be booked, as when the cause was mended in the accounting system.
    """
    lock_family(document)
    final = document.final
    if final and revision not in (None, final.revision):
        raise Conflict(
            f"Revision {revision} is not the latest of {document}, which is {final.revision}."
        )
    earlier = Booking.objects.filter(value_set=final).first() if final else None
    if earlier and earlier.status == status == BookingStatus.REFUSED:
        return earlier
    if not final or document.state not in DELIVERED or not document.batch.is_real_work:
        raise Conflict(f"{document} is not delivered, so it cannot be {status}.")
    booking = earlier or Booking(document=document, value_set=final)
    if booking.status != status:
        booking.at = timezone.now()
    booking.status, booking.reference, booking.message = status, reference, message
    booking.author = author
    booking.save()
    if status == BookingStatus.REFUSED:
        schedule("return_refused", document=document, batch=document.batch)
    return booking


def with_standing(user: User, standing: str = "") -> QuerySet[Document]:
    """Delivered and refused documents, newest first."""
    wanted = STANDINGS[standing] if standing else Q(*STANDINGS.values(), _connector=Q.OR)
    documents = visible_documents(user).filter(
        wanted, Exists(FeedEntry.objects.filter(document=OuterRef("pk")))
    )
    return documents.select_related("final__booking", "document_type__current").order_by("-pk")


def median_time_to_book(user: User) -> timedelta | None:
    """From arrival to booking."""
    booked = with_standing(user, BookingStatus.BOOKED)
    waits = booked.annotate(wait=F("final__booking__at") - F("created_at")).order_by("wait")
    middle = booked.count() // 2
    return waits.values_list("wait", flat=True)[middle : middle + 1].first()
