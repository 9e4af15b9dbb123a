"""Who reviews which document next."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import User
from documents.errors import Conflict
from documents.models import Document
from documents.values import fix_machine
from documents.visibility import visible_documents
from extraction.refresh import refresh_if_stale
from verification.access import readable_documents
from verification.finishing import name_machine_rows
from verification.models import Action, Event, Review, Skip
from verification.reviewing import drafts
from verification.reviewing.crowding import joins_a_crowd

SKIPPED_FOR = timedelta(hours=8)
_READ_WITH_A_REVIEW = ("review", "batch", "machine", "document_type__current", "decision")


def load(person: User, pk: int) -> Review:
    """A review, open or closed, with all that working on it reads. Raises Review.DoesNotExist."""
    try:
        document = visible_documents(person).select_related(*_READ_WITH_A_REVIEW).get(pk=pk)
    except Document.DoesNotExist as error:
        raise Review.DoesNotExist from error
    # Values are withheld for the sake of an audit, which only a delivered document can have.
    if document.final_id and not readable_documents(person).filter(pk=pk).exists():
        raise Review.DoesNotExist
    reuse_definition(document)
    return document.review


def reuse_definition(document: Document) -> None:
    """Spare a query where the machine values are under the type's present definition."""
    kind, machine = document.document_type, document.machine
    if kind and machine and machine.definition_id == kind.current_id:
        machine.definition = kind.definition


def waiting(person: User, *, batch: int | None = None) -> QuerySet[Review]:
    """What the person holds or could claim now, oldest first within priority."""
    skips = Skip.objects.filter(person=person, until__gt=timezone.now()).values("review")
    return _open_to(person, batch).filter(drafts.free_for(person)).exclude(pk__in=skips)


def skipped(person: User, *, batch: int | None = None) -> QuerySet[Review]:
    """What the person could claim, had they not skipped it lately."""
    lately = {"skips__person": person, "skips__until__gt": timezone.now()}
    return _open_to(person, batch).filter(drafts.free_for(person), **lately).distinct()


def heads(reviews: QuerySet[Review], order: str, count: int) -> list[Review]:
    """The first few. Within a priority they go by the date field `order`, if one is named."""
    if not order:
        return list(reviews[:count])
    found: list[Review] = []
    # One priority at a time, so that the index of dates gives the order and nothing is sorted.
    while len(found) < count and (top := reviews.first()):
        level = reviews.filter(priority=top.priority)
        dated = level.filter(dates__field=order).order_by("dates__day", "dates__review")
        found += dated[: count - len(found)]
        if len(found) < count:
            found += level.exclude(pk__in=[review.pk for review in found])[: count - len(found)]
        reviews = reviews.filter(priority__lt=top.priority)
    return found


def upcoming(
    person: User, count: int, *, batch: int | None = None, order: str = ""
) -> list[Review]:
    """What the person is likely to get next. Nothing is claimed or fixed."""
    free = waiting(person, batch=batch).exclude(holder=person).select_related("document")
    found = heads(free, order, count)
    # Workers refresh only the head of the whole queue, and may be busy. Now nobody waits for it.
    if found and not joins_a_crowd(person):
        refresh_if_stale(found[0].document)
    return found


def claim_next(person: User, *, batch: int | None = None, order: str = "") -> Review | None:
    """Claim the document that the person already holds, or else the first that is free."""
    held = _open_to(person, batch).filter(holder=person, held_until__gt=timezone.now())
    found = list(held.order_by("-held_until")[:1])
    unreadable: list[int] = []
    while True:
        if not found:
            free = waiting(person, batch=batch)
            found = heads(free.exclude(pk__in=unreadable) if unreadable else free, order, 1)
        if not found:
            return None
        first = found.pop()
        try:
            return claim(first, person)
        except Review.DoesNotExist:
            unreadable.append(first.pk)
        except Conflict:
            continue


def claim(review: Review, person: User) -> Review:
    """Claim one document and load it afresh, fixing its machine values if nobody has seen them.

    Raises Review.DoesNotExist if it is not, or after a refresh is no longer, theirs to read.
    """
    if not review.is_open:
        raise Conflict("This document is already finished.", cause="finished")
    if review.for_manager and not person.manages:
        raise Conflict("This document was passed to a manager.", cause="not_yours")
    is_first, changes_hands = review.version == 0, review.holder_id != person.pk
    # In a crowd, refreshing is left to the workers.
    if is_first and not joins_a_crowd(person):
        refresh_if_stale(Document(pk=review.pk))
    with transaction.atomic():
        if not drafts.take(review, person):
            raise Conflict("Someone else is reviewing this document.", cause="not_yours")
        if is_first:
            fix_machine(Document(pk=review.pk))
        review = load(person, review.pk)
        if is_first:
            name_machine_rows(review.document)
        if changes_hands:
            record_event(review.document, person, Action.CLAIMED)
    return review


def forget_skips(person: User) -> None:
    Skip.objects.filter(person=person).delete()


def record_event(document: Document, person: User, action: Action, note: str = "") -> None:
    Event.objects.create(document=document, person=person, action=action, note=note)


def _open_to(person: User, batch: int | None) -> QuerySet[Review]:
    """Only narrows the search. What a person may read is settled by `load`."""
    reviews = Review.objects.filter(is_open=True).order_by("-priority", "queued_at", "pk")
    if person.type_limit:
        reviews = reviews.filter(Exists(visible_documents(person).filter(pk=OuterRef("pk"))))
    if not person.manages:
        reviews = reviews.filter(for_manager=False)
    return reviews if batch is None else reviews.filter(document__batch=batch)
