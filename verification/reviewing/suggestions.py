"""Edits that were made offline, and arrived after the claim had passed to someone else."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from accounts.models import User
from documents.errors import Conflict, Refused
from documents.locks import lock_family
from verification.models import Review, ReviewAction, Suggestion
from verification.reviewing.queue import record_event

MOST_SUGGESTIONS = 20


@transaction.atomic
def suggest(review: Review, person: User, edits: Sequence[dict[str, Any]], request: str) -> None:
    document, own = review.document, review.suggestions.filter(person=person)
    lock_family(document)
    opened = (ReviewAction.CLAIMED, ReviewAction.REOPENED)
    if not document.review_events.filter(person=person, action__in=opened).exists():
        raise Conflict("Only someone who has held a document can suggest edits.", cause="not_yours")
    if request and own.filter(request=request).exists():
        return
    if own.count() >= MOST_SUGGESTIONS:
        raise Refused(f"You already have {MOST_SUGGESTIONS} suggestions on this document.")
    Suggestion.objects.create(review=review, person=person, request=request, edits=edits)
    record_event(document, person, ReviewAction.SUGGESTED)


def dismiss(review: Review, person: User, pk: int) -> None:
    suggestion = review.suggestions.filter(pk=pk)
    if not (person.manages or review.holder_id == person.pk):
        suggestion = suggestion.filter(person=person)
    if not suggestion.delete()[0] and review.suggestions.filter(pk=pk).exists():
        raise Conflict("You do not hold this document. Someone else may.", cause="not_yours")


def suggestions_for(review: Review) -> list[dict[str, Any]]:
    rows = review.suggestions.order_by("pk").values_list("pk", "person__username", "at", "edits")
    return [dict(zip(("id", "by", "at", "edits"), row, strict=True)) for row in rows]
