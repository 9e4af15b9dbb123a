"""Erasing finished documents once they are older than the retention period."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from delivery.models import MessageStatus
from documents.errors import Conflict
from documents.jobs import schedule, schedule_once
from documents.leases import Lease
from documents.models import Document
from verification.models import Retention
from workflow.erasure.erasing import erase

ERASED_IN_A_TURN = 20


def retention_days() -> int | None:
    return Retention.objects.values_list("days", flat=True).first()


@transaction.atomic
def set_retention(days: int | None, *, author: User) -> None:
    if days is None:
        Retention.objects.all().delete()
        log_change(author, "Set documents to be kept for ever")
    else:
        Retention.objects.update_or_create(pk=1, defaults={"days": days})
        log_change(author, f"Set the retention period to {days} days")
        schedule_once("apply_retention", subject="")


def expired(days: int) -> QuerySet[Document]:
    """A file waits for the last of its parts and reruns, and for its webhook messages."""
    cutoff = timezone.now() - timedelta(days=days)
    stored = Document.objects.filter(erased_at=None)
    in_use = (
        Q(finished_at=None)
        | Q(finished_at__gte=cutoff)
        | Q(feed_entries__messages__status=MessageStatus.WAITING)
    )
    sharers_in_use = stored.filter(in_use, file=OuterRef("file")).exclude(file="")
    return stored.filter(~Exists(sharers_in_use), finished_at__lt=cutoff, split_from=None)


def apply_retention(lease: Lease) -> None:
    if (days := retention_days()) is None:
        return
    due = list(expired(days).order_by("finished_at")[:ERASED_IN_A_TURN])
    for document in due:
        with suppress(Conflict), transaction.atomic():
            erase(document)
        lease.progress()
    with lease.finishing():
        if len(due) == ERASED_IN_A_TURN:
            # The pause lets this queue's other jobs have their turn.
            schedule("apply_retention", delay=timedelta(milliseconds=100))
