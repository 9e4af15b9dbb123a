"""The ways out of a review other than approval."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from documents.lifecycle import DELIVERED, Move, check_move
from documents.locks import lock_family
from verification.models import Review, ReviewAction, Skip
from verification.moves import end_delivery
from verification.reviewing import drafts
from verification.reviewing.drafts import Turn
from verification.reviewing.queue import SKIPPED_FOR, UNCLAIMED, URGENT, record_event
from verification.reviewing.reviews import close


@transaction.atomic
def release(review: Review, turn: Turn) -> None:
    """Put the document back at its place in the queue, with its draft."""
    if not drafts.is_repeat(review, turn):
        _let_go(review, turn, ReviewAction.RELEASED)


@transaction.atomic
def skip(review: Review, turn: Turn) -> None:
    """Leave the document to others for a while."""
    if not drafts.is_repeat(review, turn):
        _let_go(review, turn, ReviewAction.SKIPPED)
        _keep_from(review, turn.person)


@transaction.atomic
def pass_to_manager(review: Review, turn: Turn, comment: str) -> None:
    if not drafts.is_repeat(review, turn):
        _begin(review, turn, Move.PASS)
        passed = {"for_manager": True, "priority": URGENT}
        queued_at = review.queued_at or timezone.now()
        drafts.write(review, turn, queued_at=queued_at, **passed, **UNCLAIMED)
        record_event(review.document, turn.person, ReviewAction.PASSED, comment)
        _keep_from(review, turn.person)


@transaction.atomic
def reject(review: Review, turn: Turn, reason: str) -> None:
    """A delivered document is withdrawn. Any other keeps its draft, in case it is returned."""
    if not drafts.is_repeat(review, turn):
        is_delivered = review.document.state in DELIVERED
        _begin(review, turn, Move.WITHDRAW if is_delivered else Move.REJECT)
        close(review, turn, fields=None if is_delivered else review.fields)
        end_delivery(review.document, turn.person, reason, review_seconds=review.seconds)


def _begin(review: Review, turn: Turn, move: Move) -> None:
    lock_family(review.document)
    drafts.check_turn(review, turn)
    check_move(review.document, move, turn.person, author=review.holder_id)


def _let_go(review: Review, turn: Turn, action: ReviewAction) -> None:
    if review.queued_at:
        drafts.write(review, turn, **UNCLAIMED)
    else:
        # It was reopened and not changed, so there is nothing for anyone to finish.
        close(review, turn)
    record_event(review.document, turn.person, action)


def _keep_from(review: Review, person: User) -> None:
    if review.is_open:
        Skip.objects.create(review=review, person=person, until=timezone.now() + SKIPPED_FOR)
