"""Changing a document that was delivered. It stays delivered until the change is approved."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from delivery.models import Booking, BookingStatus
from documents.errors import Conflict
from documents.leases import Lease
from documents.lifecycle import DELIVERED, Move, check_move, refusal_of
from documents.locks import lock_family
from documents.models import Document, State
from documents.values import RevisionSource
from verification.approvals.deciding import send_back
from verification.models import Audit, Review, ReviewAction, SecondApproval
from verification.reviewing import drafts, queue


@transaction.atomic
def reopen(document: Document, person: User) -> Review:
    """Claim a delivered document. Approving a change to it delivers a new revision."""
    lock_family(document)
    if SecondApproval.objects.filter(document=document, requested_by=person).exists():
        send_back(document, person, "")
        return queue.claim(Review.objects.get(pk=document.pk), person)
    reopened = Review.objects.filter(pk=document.pk, is_open=True)
    if review := reopened.filter(holder=person).first():
        return queue.claim(review, person)
    if refusal := why_not_reopen(document, person):
        raise Conflict(refusal, cause="finished")
    if not reopened.exists():
        queue.enqueue(document, queued_at=None)
    review = reopened.get()
    if (review.for_manager and not person.manages) or not drafts.take(review, person):
        raise Conflict("Someone else is reviewing this document.", cause="not_yours")
    queue.record_event(document, person, ReviewAction.REOPENED)
    return queue.load(person, document.pk)


def why_not_reopen(document: Document, person: User) -> str | None:
    if asked := SecondApproval.objects.filter(document=document).defer("fields").first():
        is_own = asked.requested_by_id == person.pk
        return None if is_own else "This document is waiting for its second approval."
    if document.state not in DELIVERED:
        return "Only an approved document can be reopened."
    if refusal_of(document, Move.REOPEN, person, author=document.reviewer_id):
        return "Only the person who approved a document, or a manager, can reopen it."
    if not person.manages and not is_own_work(document, person):
        return "This document has been audited or corrected, so only a manager can reopen it."
    return None


def is_own_work(document: Document, person: User) -> bool:
    """Whether the person approved what was delivered, and nobody has checked it since."""
    return (
        document.state == State.APPROVED
        and document.reviewer_id == person.pk
        and document.final is not None
        and document.final.source == RevisionSource.REVIEW
        and not Audit.objects.filter(document=document, is_open=False).exists()
    )


def queueing_of_a_change(review: Review, person: User) -> dict[str, object]:
    """The columns that put a reopened document in the queue, so that it is not forgotten."""
    if review.queued_at:
        return {}
    return {"queued_at": timezone.now(), "for_manager": not is_own_work(review.document, person)}


def booking_of(document: Document) -> Booking | None:
    """The accounting system's answer to what is delivered."""
    if document.state not in DELIVERED:
        return None
    return Booking.objects.filter(value_set=document.final_id).first()


def booked_as(booking: Booking) -> str:
    return f"booked as {booking.reference}" if booking.reference else "booked"


def return_refused(lease: Lease) -> None:
    """A job: the receiving system has refused a delivery. Approving it delivers it again."""
    document = lease.document
    with lease.finishing():
        booking = booking_of(document)
        # It may have been corrected or withdrawn since.
        if booking is None or booking.status != BookingStatus.REFUSED:
            return
        check_move(document, Move.REFUSE, None)
        queue.record_event(document, None, ReviewAction.REFUSED, booking.message)
        columns = {"priority": queue.URGENT, "queued_at": timezone.now()}
        # Whoever has reopened it keeps their claim, and a change that awaits approval goes on.
        is_open = Review.objects.filter(pk=document.pk, is_open=True).update(**columns)
        if not is_open and not SecondApproval.objects.filter(document=document).exists():
            queue.enqueue(document, **columns)
