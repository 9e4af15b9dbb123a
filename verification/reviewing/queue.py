"""Who reviews which document next."""

from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from documents.errors import Conflict
from documents.locks import lock_families
from documents.models import Document, ValueSet
from documents.values import fix_machine
from documents.visibility import visible_documents
from scoring.schema import FieldType
from scoring.values import parse_date
from verification.access import readable_documents
from verification.finishing import name_machine_rows
from verification.models import Review, ReviewAction, ReviewDate, ReviewEvent, Skip
from verification.reviewing import drafts, freshness
from verification.reviewing.listed import match_again

SKIPPED_FOR = timedelta(hours=8)
# How far down the queue workers keep values up to date, and a claim looks for such a document.
LOOK_AHEAD = 12
# Above any batch's priority, so that what was passed on or came back is met first.
URGENT = 1000
UNCLAIMED: dict[str, Any] = {"holder": None, "held_until": None}
CLOSED = UNCLAIMED | {"is_open": False, "fields": None, "new_type": None, "returned_by": None}
_READ_TO_CLAIM = ("priority", "version", "holder", "document__sha256", "document__machine_fixed_at")
_READ_WITH_A_REVIEW = ("review", "batch", "machine", "document_type__current", "decision")


def enqueue(document: Document, **columns: Any) -> None:
    """Open the document's review, at its place by age. A draft that it had is kept."""
    columns = {
        "is_open": True,
        "for_manager": False,
        "priority": document.batch.priority,
        "queued_at": document.created_at,
    } | columns
    Review.objects.bulk_create(
        [Review(document=document, **columns)],
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=columns,
    )
    if values := document.final or document.machine:
        ReviewDate.objects.bulk_create(
            ReviewDate(review_id=document.pk, field=name, day=day)
            for name, day in _dates(values).items()
        )


def take_out(document: Document, *, keep_draft: bool = False) -> None:
    """Close the document's review, whoever holds it. Their next write is refused."""
    columns = {name: value for name, value in CLOSED.items() if name != "fields" or not keep_draft}
    if Review.objects.filter(pk=document.pk, is_open=True).update(**columns, **_new_version()):
        clear_places(document.pk)


def release_claim(reviews: QuerySet[Review]) -> None:
    reviews.update(**UNCLAIMED, **_new_version())


def clear_places(pk: int) -> None:
    ReviewDate.objects.filter(review=pk).delete()
    Skip.objects.filter(review=pk).delete()


def load(person: User, pk: int, *, with_values: bool = True) -> Review:
    """A review, open or closed, with all that working on it reads. Raises Review.DoesNotExist."""
    documents = visible_documents(person).select_related(*_READ_WITH_A_REVIEW)
    if not with_values:
        documents = documents.defer("review__fields", "machine__fields")
    try:
        document = documents.get(pk=pk)
    except Document.DoesNotExist as error:
        raise Review.DoesNotExist from error
    review = document.review
    # Values are withheld for the sake of an audit, which only a delivered document can have.
    # One that is back in the queue cannot wait for that, and claiming it rules the person out.
    may_be_withheld = document.final_id and not (review.is_open and review.queued_at)
    if may_be_withheld and not readable_documents(person).filter(pk=pk).exists():
        raise Review.DoesNotExist
    reuse_definition(document)
    return review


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


def passed(manager: User, *, batch: int | None = None) -> QuerySet[Review]:
    return _open_to(manager, batch).filter(for_manager=True)


def under_way() -> QuerySet[Review]:
    """Open reviews, but for delivered documents that were reopened, not changed, and left."""
    is_held = Q(held_until__gt=timezone.now())
    return Review.objects.filter(Q(queued_at__isnull=False) | is_held, is_open=True)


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
    found = heads(waiting(person, batch=batch).exclude(holder=person), order, count)
    # By themselves, workers refresh only the head of the whole queue.
    if found:
        freshness.ask_for_refresh(found[0])
    return found


def claim_next(person: User, *, batch: int | None = None, order: str = "") -> Review | None:
    """Claim the document that the person opened last and still holds, or else the first free."""
    held = _open_to(person, batch).filter(holder=person, held_until__gt=timezone.now())
    first, may_wait = held.order_by("-held_until").first(), True
    unreadable: list[int] = []
    while True:
        if first is None:
            free = waiting(person, batch=batch).exclude(pk__in=unreadable)
            if not (found := heads(free, order, LOOK_AHEAD if may_wait else 1)):
                return None
            first, may_wait = freshness.freshest(found) if may_wait else found[0], False
        try:
            return _claim(first, person)
        except Review.DoesNotExist:
            unreadable.append(first.pk)
        except Conflict:
            pass
        first = None


def claim(review: Review, person: User) -> Review:
    """Claim one document and load it afresh, fixing its machine values if nobody has seen them.

    Raises Review.DoesNotExist if it is not, or after a refresh is no longer, theirs to read.
    """
    if not review.is_open or not (review.queued_at or review.holder_id == person.pk):
        raise Conflict("This document is already finished.", cause="finished")
    if review.for_manager and not person.manages:
        raise Conflict("This document was passed to a manager.", cause="not_yours")
    return _claim(freshness.freshest([review]), person)


@transaction.atomic
def _claim(review: Review, person: User) -> Review:
    changes_hands, document = review.holder_id != person.pk, review.document
    lock_families([document])
    if not drafts.take(review, person):
        raise Conflict("Someone else is reviewing this document.", cause="not_yours")
    if is_first := not document.machine_fixed_at:
        fix_machine(document)
    review = load(person, review.pk)
    if is_first:
        match_again(review.document)
    if changes_hands:
        name_machine_rows(review.document)
        record_event(review.document, person, ReviewAction.CLAIMED)
    return review


def forget_skips(person: User) -> None:
    Skip.objects.filter(person=person).delete()


def record_event(
    document: Document, person: User | None, action: ReviewAction, note: str = ""
) -> ReviewEvent:
    return ReviewEvent.objects.create(document=document, person=person, action=action, note=note)


def _new_version() -> dict[str, Any]:
    return {"version": F("version") + 1, "last_request": ""}


def _dates(values: ValueSet) -> dict[str, date]:
    return {
        field.name: date.fromisoformat(day)
        for field in values.schema.scalars
        if field.type is FieldType.DATE
        and (value := values.record.fields.get(field.name))
        and (day := parse_date(value.value, values.schema.locale))
    }


def _open_to(person: User, batch: int | None) -> QuerySet[Review]:
    """Only narrows the search. What a person may read is settled by `load`."""
    reviews = Review.objects.filter(is_open=True, queued_at__isnull=False)
    reviews = (
        reviews.select_related("document")
        .only(*_READ_TO_CLAIM)
        .order_by("-priority", "queued_at", "pk")
    )
    if person.type_limit:
        reviews = reviews.filter(Exists(visible_documents(person).filter(pk=OuterRef("pk"))))
    if not person.manages:
        reviews = reviews.filter(for_manager=False)
    return reviews if batch is None else reviews.filter(document__batch=batch)
