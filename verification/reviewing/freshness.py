"""Letting a correction reach the documents that wait, without extracting in the web process."""

import time
from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from documents.jobs import Queue, schedule
from documents.models import Job, State, WorkerPulse
from extraction.refresh import stale_among
from verification.models import Review

MOST_WAIT_SECONDS = 0.5
_POLL_SECONDS = 0.005
_PULSE = timedelta(minutes=1)


def ask_for_refresh(review: Review) -> bool:
    """Ask a worker to bring its values up to date. False if they are, or there is no worker."""
    alive = WorkerPulse.objects.filter(queue=Queue.READING, seen_at__gt=timezone.now() - _PULSE)
    if not _stale([review]) or not alive.exists():
        return False
    if not Job.objects.filter(step="refresh", document=review.pk).exists():
        with transaction.atomic():
            schedule("refresh", document=review.document)
    return True


def freshest(heads: Sequence[Review]) -> Review:
    """The first of the queue, unless a correction has yet to reach it and another is as urgent."""
    first, *following = heads
    if not ask_for_refresh(first):
        return first
    others = [other for other in following if other.priority == first.priority]
    stale = _stale(others)
    if fresh := next((other for other in others if other.pk not in stale), None):
        return fresh
    _await_refresh(first)
    return first


def _stale(reviews: Sequence[Review]) -> Collection[int]:
    return stale_among([review.pk for review in reviews if not review.document.machine_fixed_at])


def _await_refresh(review: Review) -> None:
    """Waiting a moment is quicker than making the same correction twice."""
    # A worker that is reading scans would take longer than that.
    if Job.objects.filter(step=State.READING).exists():
        return
    deadline = time.monotonic() + MOST_WAIT_SECONDS
    job = Job.objects.filter(step="refresh", document=review.pk)
    while job.exists() and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
