"""The ways out of a review other than approval."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from documents.errors import Refused
from documents.lifecycle import DELIVERED, Move, advance, check_move, state_after_reading
from documents.locks import lock_family
from documents.models import Document, State
from documents.pages import load_pages, store_pages
from verification.models import Review, ReviewAction, Skip
from verification.moves import end_delivery
from verification.reviewing import drafts, reopening
from verification.reviewing.drafts import Turn
from verification.reviewing.queue import SKIPPED_FOR, UNCLAIMED, URGENT, record_event
from verification.reviewing.reviews import close

_SHARED_BY_PARTS = ("reference", "sender", "subject", "file", "sha256", "media_type", "size")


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


@transaction.atomic
def split(review: Review, turn: Turn, starts: Sequence[int]) -> list[Document]:
    """Make a document of each run of pages. `starts` are the pages on which a new one begins."""
    whole = review.document
    if drafts.is_repeat(review, turn):
        return list(whole.parts.order_by("pk"))
    if whole.batch.is_test:
        raise Refused("A document of a test set is scored as one, so it cannot be split.")
    if whole.final_id:
        raise Refused("This document was delivered as one, so it can no longer be split.")
    bounds = sorted({1, *starts})
    if len(bounds) < 2 or bounds[0] < 1 or bounds[-1] > whole.page_count:
        raise Refused(
            f"Name the pages on which another document begins, from 2 to {whole.page_count}."
            if whole.page_count > 1
            else "A document of one page cannot be split."
        )
    _begin(review, turn, Move.SPLIT)
    close(review, turn)
    advance(whole, State.SPLIT, reviewer=turn.person, review_seconds=review.seconds)
    pages, parts = load_pages(whole), []
    for first, after in pairwise([*bounds, whole.page_count + 1]):
        part = Document.objects.create(
            batch=whole.batch,
            name=_part_name(whole, first, after - 1),
            document_type_id=whole.batch.document_type_id,
            first_page=whole.first_page + first - 1,
            split_from=whole,
            # The parts take the whole's place in the queue.
            created_at=whole.created_at,
            **{name: getattr(whole, name) for name in _SHARED_BY_PARTS},
        )
        store_pages(part, pages[first - 1 : after - 1])
        advance(part, state_after_reading(part))
        parts.append(part)
    record_event(whole, turn.person, ReviewAction.SPLIT, f"Into {len(parts)} documents.")
    return parts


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


def _part_name(whole: Document, first: int, last: int) -> str:
    suffix = PurePosixPath(whole.name).suffix
    pages = f"page {first}" if first == last else f"pages {first}-{last}"
    name = f"{whole.name.removesuffix(suffix)} ({pages})"
    # Records name their document by its file, so no two in a batch may share a name.
    if whole.batch.documents.filter(name=name + suffix).exists():
        name += f" of document {whole.pk}"
    return name + suffix


why_not_reopen = reopening.why_not_reopen


def reopen(review: Review, person: User) -> None:
    reopening.reopen(review.document, person)
