"""Keeping a document's values from whoever may audit it."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from documents.models import Document
from verification.models import Audit, Event, Recusal


def has_seen(person: User) -> Q:
    """Audits of documents whose values the person has had before them."""
    worked_on = Event.objects.filter(document=OuterRef("pk"), person=person)
    looked_at = Recusal.objects.filter(audit=OuterRef("pk"), person=person, saw_values=True)
    return Q(Exists(worked_on)) | Q(Exists(looked_at))


def withheld_from(person: User) -> QuerySet[Audit]:
    """Managers need every document, so only one that they are keying is kept from them."""
    waiting = Audit.objects.filter(settled_at=None, is_open=True, document__batch__is_test=False)
    if person.manages:
        return waiting.filter(holder=person, held_until__gt=timezone.now())
    return waiting.exclude(has_seen(person))


def note_sight(document: Document, person: User) -> None:
    """The person is being shown the document's values, and so can no longer audit it."""
    if Audit.objects.filter(pk=document.pk, is_open=True).exists():
        Recusal.objects.get_or_create(audit_id=document.pk, person=person, saw_values=True)
