"""Erasing finished documents once they are older than the retention period."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from delivery.models import Message, MessageStatus
from delivery.receipts import undelivered
from documents.jobs import schedule, schedule_once
from documents.leases import Lease
from documents.locks import lock_families, take_turns
from documents.models import Batch, Document, SuppliedRecord
from verification.models import Audit, Retention, SecondApproval
from verification.reviewing.queue import under_way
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
    """A file waits for the last of its parts and test runs."""
    in_use = Q(finished_at=None) | Q(finished_at__gte=_cutoff(days))
    for reason in _reasons_to_hold().values():
        in_use |= reason
    stored = Document.objects.filter(erased_at=None)
    # Parts keep the checksum and the batch of their whole, even once they have their own files.
    parts = stored.filter(sha256=OuterRef("sha256"), batch=OuterRef("batch")).exclude(
        split_from=None
    )
    runs = stored.filter(file=OuterRef("file")).exclude(file="")
    free = ~in_use & ~Exists(parts.filter(in_use)) & ~Exists(runs.filter(in_use))
    return stored.filter(free, finished_at__lt=_cutoff(days), split_from=None)


def held_back(days: int, documents: QuerySet[Document]) -> dict[str, int]:
    """How many of these are past the period and kept all the same, by the reason."""
    old = documents.filter(finished_at__lt=_cutoff(days))
    counts = {why: old.filter(reason).count() for why, reason in _reasons_to_hold().items()}
    return {why: count for why, count in counts.items() if count}


def apply_retention(lease: Lease) -> None:
    if (days := retention_days()) is None:
        return
    due = list(expired(days).order_by("finished_at")[:ERASED_IN_A_TURN])
    for document in due:
        with transaction.atomic():
            take_turns("intake")
            lock_families([document])
            # Someone may have reopened it since the list was made.
            if expired(days).filter(pk=document.pk).exists():
                erase(document)
        lease.progress()
    with lease.finishing():
        if len(due) == ERASED_IN_A_TURN:
            # The pause lets this queue's other jobs have their turn.
            schedule("apply_retention", delay=timedelta(milliseconds=100))
        else:
            _drop_unmatched(days)


def _reasons_to_hold() -> dict[str, Q]:
    own = {"document": OuterRef("pk")}
    waiting = Message.objects.filter(entry__document=OuterRef("pk"), status=MessageStatus.WAITING)
    rows = {
        "Nobody has received them by export, feed or webhook": undelivered().filter(
            pk=OuterRef("pk")
        ),
        "A webhook has yet to send them": waiting,
        "Their audit's dispute is not settled": Audit.objects.filter(
            settled_at=None, is_open=False, **own
        ),
        "They have been reopened": under_way().filter(**own),
        "A change to them awaits a second approval": SecondApproval.objects.filter(**own),
    }
    return {why: Q(Exists(found)) for why, found in rows.items()}


def _drop_unmatched(days: int) -> None:
    """Records that named no file, and notes on them, go with their batch's last document."""
    remaining = Document.objects.filter(batch=OuterRef("pk"), erased_at=None)
    empty = Batch.objects.filter(~Exists(remaining), created_at__lt=_cutoff(days))
    SuppliedRecord.objects.filter(batch__in=empty).delete()
    empty.exclude(notes=[]).update(notes=[])


def _cutoff(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)
