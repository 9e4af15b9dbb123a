"""Asking for background work. The job table is the truth; a message only wakes a worker."""

import logging
import time
from collections.abc import Sequence
from contextvars import ContextVar
from datetime import timedelta
from enum import StrEnum
from functools import partial

from celery import current_app
from django.db import transaction
from django.utils import timezone

from documents.models import Batch, Document, Job, State

logger = logging.getLogger(__name__)

# Messages under this name may be waiting in a broker.
WAKE_TASK = "documents.tasks.work"
MOST_WAKES = 8
BROKER_REST_SECONDS = 5
_broker_resting_until = 0.0
served_queue: ContextVar[str | None] = ContextVar("served_queue", default=None)


class Queue(StrEnum):
    READING = "reading"
    TRAINING = "training"
    DELIVERY = "delivery"
    ASKING = "asking"


# The queue of each step. `workflow.steps` says what each one does.
QUEUES: dict[str, Queue] = {
    State.READING: Queue.READING,
    State.SPLITTING: Queue.READING,
    State.CLASSIFYING: Queue.READING,
    State.EXTRACTING: Queue.READING,
    State.TEACHING: Queue.READING,
    State.ROUTING: Queue.READING,
    "note_supplier": Queue.READING,
    "restore_live_work": Queue.READING,
    "weigh_gold": Queue.READING,
    "learn_cuts": Queue.READING,
    "index_confirmed": Queue.READING,
    "refresh": Queue.READING,
    "copy_test_set": Queue.READING,
    "recheck_models": Queue.TRAINING,
    "end_teaching": Queue.TRAINING,
    "train": Queue.TRAINING,
    "judge": Queue.TRAINING,
    "compare": Queue.TRAINING,
    "return_refused": Queue.DELIVERY,
    "renew_versions": Queue.TRAINING,
    "update_reports": Queue.TRAINING,
    "send_overviews": Queue.DELIVERY,
    "ask_language_model": Queue.ASKING,
    "compare_choices": Queue.ASKING,
    "send_webhook": Queue.DELIVERY,
    "delete_files": Queue.DELIVERY,
    "discard_files": Queue.DELIVERY,
    "delete_stray_files": Queue.DELIVERY,
    "take_back_value": Queue.DELIVERY,
    "remind_approvers": Queue.DELIVERY,
    "check_due_inboxes": Queue.DELIVERY,
    "check_inbox": Queue.DELIVERY,
    "apply_retention": Queue.DELIVERY,
}


def schedule(
    step: str,
    *,
    document: Document | None = None,
    subject: str = "",
    batch: Batch | None = None,
    delay: timedelta = timedelta(0),
) -> None:
    """Add a job at the head of its queue, in the caller's transaction."""
    queue = QUEUES[step]
    Job.objects.create(
        step=step,
        queue=queue,
        document=document,
        subject=subject,
        batch=batch,
        rank=_head_rank(queue) - 1,
        free_at=timezone.now() + delay,
    )
    # A worker looks at its own queue again at once, and finds a document's next step at the head.
    if not delay and not (document and queue == served_queue.get()):
        transaction.on_commit(partial(wake, queue))


def schedule_once(step: str, *, subject: str, batch: Batch | None = None) -> None:
    """Like `schedule`, unless the same job is already waiting to start."""
    if not Job.objects.filter(step=step, subject=subject, batch=batch, claims=0).exists():
        schedule(step, subject=subject, batch=batch)


def schedule_documents(step: str, documents: Sequence[Document]) -> None:
    """Add a job for each document, ranked so that batches take turns instead of queueing."""
    queue = QUEUES[step]
    head = _head_rank(queue)
    Job.objects.bulk_create(
        Job(step=step, queue=queue, document=document, batch_id=document.batch_id, rank=head + turn)
        for turn, document in enumerate(documents)
    )
    transaction.on_commit(partial(wake, queue, min(len(documents), MOST_WAKES)))


def wake(queue: str, workers: int = 1) -> None:
    """Tell workers to look at a queue. If the broker is down, the sweep tells them later."""
    global _broker_resting_until
    if time.monotonic() < _broker_resting_until:
        return
    try:
        for _ in range(workers):
            current_app.send_task(WAKE_TASK, [str(queue)], queue=str(queue), ignore_result=True)
    except Exception as error:
        _broker_resting_until = time.monotonic() + BROKER_REST_SECONDS
        logger.warning("The broker is unavailable (%s).", type(error).__name__)


def _head_rank(queue: Queue) -> int:
    due = Job.objects.filter(queue=queue, free_at__lte=timezone.now())
    return due.order_by("rank").values_list("rank", flat=True).first() or 0
