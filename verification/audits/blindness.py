"""Keeping a document's values from whoever may audit it."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.access import REVIEWERS
from accounts.models import User
from delivery.models import Download
from documents.models import Document, Mode
from verification.models import Audit, Recusal, ReviewEvent


def has_seen(person: User) -> Q:
    """Documents, or their audits, whose values the person has had before them."""
    worked_on = ReviewEvent.objects.filter(document=OuterRef("pk"), person=person)
    looked_at = Recusal.objects.filter(document=OuterRef("pk"), person=person, saw_values=True)
    downloaded = Download.objects.filter(document=OuterRef("pk"), user=person)
    return Q(Exists(worked_on)) | Q(Exists(looked_at)) | Q(Exists(downloaded))


def withheld_from(person: User) -> QuerySet[Audit]:
    """Managers need every document, so only one that they are keying is kept from them."""
    waiting = Audit.objects.filter(settled_at=None, is_open=True)
    if person.manages:
        return waiting.filter(holder=person, held_until__gt=timezone.now())
    return waiting.exclude(has_seen(person))


def note_sight(person: User, document_ids: Collection[int]) -> None:
    """The person is being shown these documents' values, and so can never audit them."""
    if person.role not in REVIEWERS:
        return
    may_yet_be_drawn = Q(finished_at=None, machine__isnull=False)
    at_stake = Document.objects.filter(
        may_yet_be_drawn | Q(audit__is_open=True),
        ~has_seen(person),
        pk__in=document_ids,
        batch__mode=Mode.REVIEW,
        batch__is_test=False,
    )
    Recusal.objects.bulk_create(
        [
            Recusal(document_id=pk, person=person, saw_values=True)
            for pk in at_stake.values_list("pk", flat=True)
        ],
        ignore_conflicts=True,
    )
