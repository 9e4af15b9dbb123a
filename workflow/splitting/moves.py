"""A person splits a file, or joins its parts again."""

from collections.abc import Collection

import msgspec
from django.db import transaction

from accounts.models import User
from documents.errors import Conflict, Refused
from documents.families import lock_rows, parts_of, present_documents, sent_file
from documents.lifecycle import DELIVERED, Move, advance, check_move, mark_changed
from documents.locks import lock_family
from documents.models import Document, Job, State
from documents.pages import load_pages
from documents.visibility import visible_documents
from extraction.cuts import JOINED_NOTICE
from extraction.learning import forget
from lists.duplicates import forget_keys
from verification.models import Review, ReviewAction
from verification.reviewing import drafts
from verification.reviewing.drafts import Turn
from verification.reviewing.queue import record_event, take_out
from verification.reviewing.reviews import close
from workflow.splitting.parts import make_parts
from workflow.splitting.touches import record_cuts
from workflow.states import state_after_splitting

_APPROVED = DELIVERED | {State.SECOND_APPROVAL}


@transaction.atomic
def split(review: Review, turn: Turn, starts: Collection[int]) -> list[Document]:
    """`starts` are the pages on which a new document begins."""
    whole = review.document
    _lock(whole)
    review.refresh_from_db(
        fields=["fields", "seconds", "version", "last_request", "holder", "is_open"]
    )
    if drafts.is_repeat(review, turn):
        return list(whole.parts.exclude(state=State.JOINED).order_by("pk"))
    if whole.batch.is_test:
        raise Refused("A document of a test set is scored as one, so it cannot be split.")
    if whole.state in _APPROVED:
        raise Refused("This document was delivered as one. Withdraw it before you split it.")
    cuts = sorted(set(starts) - {1})
    if not cuts or cuts[0] < 1 or cuts[-1] > whole.page_count:
        raise Refused(
            f"Name the pages on which another document begins, from 2 to {whole.page_count}."
            if whole.page_count > 1
            else "A document of one page cannot be split."
        )
    check_move(whole, Move.SPLIT, turn.person)
    # The draft is kept for a join.
    close(review, turn, fields=review.fields)
    _set_aside(whole, State.SPLIT, reviewer=turn.person, review_seconds=review.seconds)
    parts = make_parts(whole, load_pages(whole), cuts)
    record_event(whole, turn.person, ReviewAction.SPLIT, f"Into {len(parts)} documents.")
    record_cuts(whole, turn.person, added=cuts)
    return parts


@transaction.atomic
def join(document: Document, person: User) -> Document:
    """Undo the split of this document, or the one that made it. Returns the whole."""
    _lock(document)
    whole = document if document.state == State.SPLIT else document.split_from or document
    whole.refresh_from_db()
    if whole.state != State.SPLIT:
        if whole.parts.exists():
            return whole
        raise Conflict(f"{whole.name} has not been split, so there is nothing to join.")
    if document.state == State.JOINED:
        raise Conflict("This file has been joined and split anew since.", cause="stale")
    check_move(whole, Move.JOIN, person)
    parts = [part for part in parts_of([whole]) if part.state != State.JOINED]
    _check_joinable(parts, person)
    cuts = [part.first_page - whole.first_page + 1 for part in present_documents(whole)[1:]]
    Job.objects.filter(document__in=parts, step__in=[*State.values, "ask_language_model"]).delete()
    for part in parts:
        take_out(part)
        # Without machine values it is in no export and no report.
        _set_aside(part, State.JOINED, machine=None)
    if machine := whole.machine:
        machine.notices = [msgspec.to_builtins(JOINED_NOTICE), *_other_notices(machine.notices)]
        machine.save(update_fields=["notices"])
    advance(whole, state_after_splitting(whole), reviewer=None, review_seconds=None)
    mark_changed(whole)
    record_event(whole, person, ReviewAction.JOINED, f"From {len(cuts) + 1} documents.")
    record_cuts(whole, person, removed=cuts)
    return whole


def _lock(document: Document) -> None:
    lock_family(document)
    file = sent_file(document)
    lock_rows([file, *parts_of([file])])


def _check_joinable(parts: list[Document], person: User) -> None:
    if any(part.erased_at for part in parts):
        raise Conflict("A part of this file has been deleted, so the others cannot be joined.")
    sorted_parts = [part.pk for part in parts if part.document_type_id]
    if visible_documents(person).filter(pk__in=sorted_parts).count() < len(sorted_parts):
        raise Conflict("This file also holds documents of a type that you may not see.")
    for part in parts:
        if part.state in _APPROVED:
            raise Conflict(f"{part.name} has been approved. A manager has to withdraw it first.")
    reviews = Review.objects.filter(document__in=parts, is_open=True)
    if held := reviews.exclude(drafts.free_for(person)).first():
        raise Conflict(f"{held.holder} is reviewing {held.document.name}.", cause="not_yours")


def _set_aside(document: Document, state: State, **changes: object) -> None:
    forget_keys(document)
    if document.final_id:
        forget(document)
    advance(document, state, **changes)


def _other_notices(notices: list[dict[str, str]]) -> list[dict[str, str]]:
    return [notice for notice in notices if notice["kind"] != JOINED_NOTICE.kind]
