"""The ways out of a review other than approval, and the way back in."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from delivery.feed import publish
from documents.errors import Conflict, Refused
from documents.lifecycle import advance, state_after_reading
from documents.models import Document, State
from documents.pages import load_pages, store_pages
from extraction.learning import forget
from verification.finishing import Source
from verification.models import Action, Audit, Review, Skip, SupplierEntry
from verification.reviewing import drafts
from verification.reviewing.drafts import Turn
from verification.reviewing.queue import SKIPPED_FOR, record_event
from verification.reviewing.reviews import close

# Above any batch's priority, so that a manager meets these first.
PASSED_PRIORITY = 1000
_SHARED_BY_PARTS = ("reference", "sender", "subject", "file", "sha256", "media_type", "size")


@transaction.atomic
def release(review: Review, turn: Turn) -> None:
    """Put the document back at its place in the queue, with its draft."""
    if not drafts.is_repeat(review, turn):
        _let_go(review, turn, Action.RELEASED)


@transaction.atomic
def skip(review: Review, turn: Turn) -> None:
    """Leave the document to others for a while."""
    if not drafts.is_repeat(review, turn):
        _let_go(review, turn, Action.SKIPPED)
        _keep_from(review, turn.person)


@transaction.atomic
def pass_to_manager(review: Review, turn: Turn, comment: str) -> None:
    if not drafts.is_repeat(review, turn):
        _let_go(review, turn, Action.PASSED, comment, for_manager=True, priority=PASSED_PRIORITY)
        _keep_from(review, turn.person)


@transaction.atomic
def reject(review: Review, turn: Turn, reason: str) -> None:
    if not drafts.is_repeat(review, turn):
        document = review.document
        _end(review, turn, State.REJECTED, problem=reason)
        record_event(document, turn.person, Action.REJECTED, reason)
        publish(document)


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
    _end(review, turn, State.SPLIT)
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
    record_event(whole, turn.person, Action.SPLIT, f"Into {len(parts)} documents.")
    return parts


@transaction.atomic
def reopen(review: Review, person: User) -> None:
    """Claim an approved document again. Approving it once more delivers a new revision."""
    document = review.document
    if review.is_open and review.holder_id == person.pk:
        return
    if refusal := why_not_reopen(document, person):
        raise Conflict(refusal, cause="finished")
    assert document.final
    closed = Review.objects.filter(pk=review.pk, version=review.version, is_open=False)
    opened = closed.update(is_open=True, fields=document.final.fields, for_manager=False)
    review.refresh_from_db(fields=["is_open", "fields", "for_manager"])
    if not opened or not drafts.take(review, person):
        raise Conflict("Someone else is reviewing this document.", cause="not_yours")
    advance(document, State.REVIEW)
    record_event(document, person, Action.REOPENED)


def why_not_reopen(document: Document, person: User) -> str | None:
    if document.state != State.APPROVED or document.final is None:
        return "Only an approved document can be reopened."
    if document.reviewer_id != person.pk and not person.manages:
        return "Only the person who approved a document, or a manager, can reopen it."
    # A repair holds the truth, which reviewers never see, and a later edit would falsify the audit.
    keyed = Audit.objects.filter(document=document, is_open=False)
    if document.final.source != Source.REVIEW or keyed.exists():
        return "This document has been audited, so it can no longer be reopened."
    return None


def _let_go(review: Review, turn: Turn, action: Action, note: str = "", **changes: Any) -> None:
    drafts.write(review, turn, holder=None, held_until=None, **changes)
    record_event(review.document, turn.person, action, note)


def _keep_from(review: Review, person: User) -> None:
    Skip.objects.create(review=review, person=person, until=timezone.now() + SKIPPED_FOR)


def _end(review: Review, turn: Turn, state: State, **changes: Any) -> None:
    close(review, turn)
    SupplierEntry.objects.filter(document=review.document).delete()
    if review.document.final_id:
        forget(review.document)
        # What was delivered is withdrawn, and an audit of it would deliver it again as a repair.
        Audit.objects.filter(document=review.document, is_open=True).delete()
    advance(review.document, state, reviewer=turn.person, review_seconds=review.seconds, **changes)


def _part_name(whole: Document, first: int, last: int) -> str:
    suffix = PurePosixPath(whole.name).suffix
    pages = f"page {first}" if first == last else f"pages {first}-{last}"
    name = f"{whole.name.removesuffix(suffix)} ({pages})"
    # Records name their document by its file, so no two in a batch may share a name.
    if whole.batch.documents.filter(name=name + suffix).exists():
        name += f" of document {whole.pk}"
    return name + suffix
