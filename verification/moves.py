"""The moves that need no claim: ending a document's way, and taking a move back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db import transaction

from accounts.models import User
from delivery.feed import publish
from delivery.models import BookingStatus
from documents.errors import Conflict, Refused
from documents.lifecycle import DELIVERED, Move, complete_move, refusal_of
from documents.locks import lock_family
from documents.models import Document, State
from extraction.learning import forget
from lists.filling import forget_choices
from lists.lookups import forget_totals
from lists.senders import revoke_accounts
from verification.access import readable_documents
from verification.approvals import deciding
from verification.models import Audit, Review, ReviewAction, SecondApproval
from verification.reviewing import queue
from verification.reviewing.reopening import booked_as, booking_of

MOST_AT_ONCE = 200


class Offer(NamedTuple):
    """A move as a button."""

    name: Move
    title: str
    needs_reason: bool = False


class MovesMade(NamedTuple):
    done: list[int]
    refused: dict[int, str]


OFFERS = {
    offer.name: offer
    for offer in (
        Offer(Move.SECOND_APPROVE, "Approve for delivery"),
        Offer(Move.SEND_BACK, "Send back", needs_reason=True),
        Offer(Move.RETURN, "Return to the queue"),
        Offer(Move.UNPASS, "Return to the reviewers"),
        Offer(Move.DISCARD, "Keep as delivered"),
        Offer(Move.REJECT, "Reject", needs_reason=True),
        Offer(Move.WITHDRAW, "Withdraw", needs_reason=True),
    )
}
# A second approval is given to values that the approver has before them, and so one at a time.
BULK_OFFERS = [offer for offer in OFFERS.values() if offer.name is not Move.SECOND_APPROVE]


def moves_open_to(person: User, document: Document) -> list[Offer]:
    offers = {move: it for move, it in OFFERS.items() if not _refusal(document, move, person)}
    booking = booking_of(document) if Move.WITHDRAW in offers else None
    if booking and booking.status == BookingStatus.BOOKED:
        title = f"Withdraw, though it is {booked_as(booking)}"
        offers[Move.WITHDRAW] = offers[Move.WITHDRAW]._replace(title=title)
    return list(offers.values())


@transaction.atomic
def make_move(
    document: Document, move: Move, person: User, reason: str = "", *, seen: str = ""
) -> None:
    """`seen` is the `request` of the second approval that the person was shown."""
    lock_family(document)
    if refusal := _refusal(document, move, person):
        raise refusal
    if OFFERS[move].needs_reason and not reason.strip():
        raise Refused("Give a reason.")
    if seen:
        deciding.refuse_if_changed(document, seen)
    _MAKERS[move](document, person, reason)


def make_moves(ids: Sequence[int], move: Move, person: User, reason: str = "") -> MovesMade:
    """Each in a transaction of its own, so that one refusal spoils no others."""
    if len(ids) > MOST_AT_ONCE:
        raise Refused(f"Choose at most {MOST_AT_ONCE} documents at a time.")
    if len(ids) > 1 and not (person.manages and OFFERS[move] in BULK_OFFERS):
        raise Refused("This can only be done to one document at a time.")
    documents = readable_documents(person).select_related("batch").in_bulk(ids)
    made = MovesMade([], {})
    for pk in dict.fromkeys(ids):
        try:
            if pk not in documents:
                raise Refused("There is no such document.")
            make_move(documents[pk], move, person, reason)
        except Refused as refusal:
            made.refused[pk] = str(refusal)
        else:
            made.done.append(pk)
    return made


def end_delivery(document: Document, person: User, reason: str, **changes: object) -> None:
    """Reject a document, or withdraw it if it was delivered. Its review is closed already."""
    SecondApproval.objects.filter(document=document).delete()
    is_delivered = document.state in DELIVERED
    forget_totals(document)
    if is_delivered:
        forget(document)
        revoke_accounts(document)
        forget_choices(document)
        # An audit of what is withdrawn has nothing to check.
        Audit.objects.filter(document=document, is_open=True).delete()
    # What was delivered once keeps its reviewer and their time.
    changes = {} if document.final_id else {"reviewer": person, **changes}
    complete_move(
        document, Move.WITHDRAW if is_delivered else Move.REJECT, problem=reason, **changes
    )
    action = ReviewAction.WITHDRAWN if is_delivered else ReviewAction.REJECTED
    queue.record_event(document, person, action, reason)
    publish(document)


def _refusal(document: Document, move: Move, person: User) -> Refused | None:
    # Before anything is looked up, since most moves do not start from this state at all.
    if refusal := refusal_of(document, move, None):
        return refusal
    review = Review.objects.filter(pk=document.pk, is_open=True).defer("fields").first()
    author = None
    if move in (Move.SECOND_APPROVE, Move.SEND_BACK):
        if (asked := SecondApproval.objects.filter(document=document).first()) is None:
            return Conflict("Nothing here waits for a second approval.", cause="finished")
        author = asked.requested_by_id
        if move is Move.SECOND_APPROVE and author == person.pk:
            return deciding.OwnApproval()
    elif move is Move.UNPASS:
        if review is None or not review.for_manager:
            return Conflict("This document has not been passed to a manager.", cause="finished")
        author = _last_author(document, ReviewAction.PASSED)
    elif move is Move.DISCARD:
        if review is None:
            return Conflict("This document is not being changed.", cause="finished")
        # Only a manager may let a refusal rest.
        booking = booking_of(document)
        author = None if booking and booking.status == BookingStatus.REFUSED else review.holder_id
    elif move is Move.RETURN:
        author = _last_author(document, ReviewAction.REJECTED, ReviewAction.WITHDRAWN)
    elif move is Move.REJECT and not person.manages:
        return Conflict("Open the document for review to reject it.", cause="not_yours")
    return refusal_of(document, move, person, author=author)


def _last_author(document: Document, *actions: ReviewAction) -> int | None:
    events = document.review_events.filter(action__in=actions)
    return events.order_by("-pk").values_list("person", flat=True).first()


def _reject(document: Document, person: User, reason: str) -> None:
    if document.state == State.SECOND_APPROVAL:
        asked = SecondApproval.objects.get(document=document)
        Review.objects.filter(pk=document.pk).update(fields=asked.fields)
    queue.take_out(document, keep_draft=document.state not in DELIVERED)
    seconds = Review.objects.filter(pk=document.pk).values_list("seconds", flat=True).first()
    end_delivery(document, person, reason, review_seconds=seconds)


def _return(document: Document, person: User, reason: str) -> None:
    queue.enqueue(document)
    unreviewed: dict[str, None] = {"reviewer": None, "review_seconds": None}
    complete_move(document, Move.RETURN, problem="", **({} if document.final_id else unreviewed))
    queue.record_event(document, person, ReviewAction.RETURNED, reason)


def _unpass(document: Document, person: User, reason: str) -> None:
    review = Review.objects.filter(pk=document.pk)
    review.update(for_manager=False, priority=document.batch.priority)
    queue.release_claim(review)
    document.review.skips.all().delete()
    queue.record_event(document, person, ReviewAction.UNPASSED, reason)


def _discard(document: Document, person: User, reason: str) -> None:
    queue.take_out(document)
    queue.record_event(document, person, ReviewAction.DISCARDED, reason)


_MAKERS: dict[Move, Callable[[Document, User, str], None]] = {
    Move.SECOND_APPROVE: deciding.give_approval,
    Move.SEND_BACK: deciding.send_back,
    Move.RETURN: _return,
    Move.UNPASS: _unpass,
    Move.DISCARD: _discard,
    Move.REJECT: _reject,
    Move.WITHDRAW: _reject,
}
