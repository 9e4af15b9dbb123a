"""Who reviews which document next."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import User
from documents.errors import Conflict
from documents.models import Document
from extraction.refresh import refresh_if_stale
from verification import drafts
from verification.access import readable_documents
from verification.finishing import fix_machine_values
from verification.models import Action, Event, Review, Skip

SKIPPED_FOR = timedelta(hours=8)


def reviews_for(person: User) -> QuerySet[Review]:
    """The reviews, open or closed, of the documents whose values this person may read."""
    readable = readable_documents(person).filter(pk=OuterRef("pk"))
    return Review.objects.filter(Exists(readable))


def load(person: User, pk: int) -> Review:
    """A review with all that working on it reads. Raises Review.DoesNotExist."""
    related = ("batch", "machine__definition", "document_type__current")
    return reviews_for(person).select_related(*(f"document__{name}" for name in related)).get(pk=pk)


def waiting(person: User, *, batch: int | None = None, skipped: bool = False) -> QuerySet[Review]:
    """What the person could claim now, oldest first within priority.

    Those that they skipped lately are a queue apart, which `skipped` asks for.
    """
    reviews = reviews_for(person).filter(drafts.free_for(person), is_open=True)
    if not person.manages:
        reviews = reviews.filter(for_manager=False)
    if batch is not None:
        reviews = reviews.filter(document__batch=batch)
    skips = Skip.objects.filter(review=OuterRef("pk"), person=person, until__gt=timezone.now())
    reviews = reviews.filter(Exists(skips) if skipped else ~Exists(skips))
    return reviews.order_by("-priority", "queued_at", "pk")


def heads(reviews: QuerySet[Review], order: str, count: int) -> list[int]:
    """The first few by the date field `order`, if one is named. Undated ones come last."""
    dated = reviews.filter(dates__field=order).order_by("dates__day", "dates__review")
    found = list(dated.values_list("pk", flat=True)[:count]) if order else []
    if len(found) < count:
        found += reviews.exclude(pk__in=found).values_list("pk", flat=True)[: count - len(found)]
    return found


def claim_next(person: User, *, batch: int | None = None, order: str = "") -> Review | None:
    """Claim the document that the person already holds, or else the first that is free."""
    while True:
        held = reviews_for(person).filter(holder=person, held_until__gt=timezone.now())
        if batch is not None:
            held = held.filter(document__batch=batch)
        found = list(held.order_by("-held_until").values_list("pk", flat=True)[:1])
        found = found or heads(waiting(person, batch=batch), order, 1)
        if not found:
            return None
        try:
            return claim(load(person, found[0]), person)
        except (Conflict, Review.DoesNotExist):
            continue


def claim(review: Review, person: User) -> Review:
    """Claim one document, fixing its machine values if nobody has seen them yet."""
    document = review.document
    if not review.is_open:
        raise Conflict("This document is already finished.", cause="finished")
    if review.for_manager and not person.manages:
        raise Conflict("This document was passed to a manager.", cause="not_yours")
    if not document.machine_fixed_at:
        refresh_if_stale(document)
    changes_hands = review.holder_id != person.pk
    with transaction.atomic():
        if not drafts.take(review, person):
            raise Conflict("Someone else is reviewing this document.", cause="not_yours")
        if changes_hands:
            record_event(document, person, Action.CLAIMED)
            if not document.machine_fixed_at:
                fix_machine_values(document)
                # A refresh may have sorted it into another type since it was loaded.
                if person.type_limit and not reviews_for(person).filter(pk=review.pk).exists():
                    raise Conflict("This document is now of another type.", cause="not_yours")
    return review


def forget_skips(person: User) -> None:
    Skip.objects.filter(person=person).delete()


def record_event(document: Document, person: User, action: Action, note: str = "") -> None:
    Event.objects.create(document=document, person=person, action=action, note=note)
