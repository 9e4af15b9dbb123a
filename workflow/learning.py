"""The background steps that learn from reviews."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from documents.jobs import schedule
from documents.leases import Lease
from documents.models import Batch, Job
from extraction.confirmed import confirmed_for, summaries_of, withdraw
from extraction.models import CLASSIFIER, ConfirmedDocument, ModelVersion, Trigger
from extraction.refresh import refresh_if_stale, refresh_queue_head, refreshable
from extraction.versioning.retraining import retrain_where_due
from extraction.versioning.versions import retire, schedule_last

INDEXED_AT_ONCE = 50
QUEUE_HEAD = 12


def index_confirmed(lease: Lease) -> None:
    """After a review or a new version: index, refresh the head of the queue, retrain if due."""
    running = Job.objects.filter(step="index_confirmed", free_at__gt=timezone.now()).exclude(
        holder=""
    )
    if running.filter(pk__lt=lease.job.pk).exists():
        # Busy reviewers would otherwise keep every reader indexing, and none reading.
        with lease.finishing():
            schedule("index_confirmed", delay=timedelta(seconds=0.5))
        return
    unindexed = confirmed_for(CLASSIFIER).filter(summary=None)
    newest = unindexed.order_by("-pk").values_list("pk", flat=True)[:INDEXED_AT_ONCE]
    summaries = summaries_of(list(newest))
    with transaction.atomic():
        for key, summary in summaries.items():
            unindexed.filter(pk=key).update(summary=summary)
    lease.progress()
    refresh_queue_head(queue_head(), lease.progress)
    retrain_where_due()
    with lease.finishing():
        if len(summaries) == INDEXED_AT_ONCE:
            schedule_last("index_confirmed", "")


def refresh_document(lease: Lease) -> None:
    refresh_if_stale(lease.document)


def queue_head() -> list[int]:
    """The documents that are likely to be claimed next, and whose values may still change."""
    queued = refreshable().filter(review__is_open=True)
    waiting = queued.order_by("-review__priority", "review__queued_at", "review__document_id")
    return list(waiting.values_list("pk", flat=True)[:QUEUE_HEAD])


def forget_batch(lease: Lease) -> None:
    """Unlearn a batch that has become a test set, in the memory and in every trained version."""
    batch = Batch.objects.get(pk=int(lease.job.subject))
    with lease.finishing():
        withdraw(ConfirmedDocument.objects.filter(document__batch=batch))
        for version in ModelVersion.objects.filter(samples__document__batch=batch).distinct():
            cause = f"It had learned from batch {batch.pk}, which has since become a test set."
            retire(version, cause, Trigger.TEST_SET, batch)
