"""Running jobs: taking one, keeping its lease, and counting its failures."""

import logging
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import F
from django.utils import timezone

from documents.errors import is_outage
from documents.jobs import Queue
from documents.leases import Lease, LeaseLost, count_step, worker_name
from documents.models import Job
from metrics.outcomes import keep_up
from workflow.steps import STEPS

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
RENEW_SECONDS = 4
OUTAGE_DELAY = timedelta(seconds=5)
MOST_FAILURES = 3
# A claim that ends unexplained is usually a restart of the whole service, so many are allowed.
MOST_CLAIMS = 20


def run_next_job(queues: Sequence[str] = tuple(Queue), *, stop_if_stalled: bool = False) -> bool:
    """Run the most pressing job of these queues. False if there was none."""
    job = _claim(queues)
    if job is None:
        return False
    step = STEPS[job.step]
    patience = step.stall_seconds or settings.JOB_STALL_SECONDS
    lease = Lease(job, stall_seconds=patience if stop_if_stalled else None)
    try:
        with _kept_alive(lease):
            if job.claims > MOST_CLAIMS:
                _give_up(lease, "The service stopped each time that it worked on this.")
            else:
                step.run(lease)
            if not lease.finished:
                with lease.finishing():
                    pass
    except LeaseLost:
        pass
    except Exception as error:
        logger.exception("The step %s of job %s failed.", job.step, job.pk)
        if is_outage(error):
            # Not the job's fault, so it costs no try. If this write fails too, the lease runs out.
            free_at = timezone.now() + OUTAGE_DELAY
            lease.held.update(holder="", claims=F("claims") - 1, free_at=free_at)
        else:
            _fail(lease, f"An internal error ({type(error).__name__}) stopped the work.")
    keep_up()
    return True


def worker_died(name: str, *, stalled: bool) -> None:
    """Count a worker's death against the job that it held."""
    cause = "took too long and was stopped" if stalled else "crashed the worker"
    for job in Job.objects.filter(holder=name):
        with suppress(LeaseLost):
            _fail(Lease(job), f"Working on it {cause}, {MOST_FAILURES} times.")


def release_jobs(name: str) -> None:
    """Free the job of a worker that was stopped on purpose."""
    Job.objects.filter(holder=name).update(
        holder="", claims=F("claims") - 1, free_at=timezone.now()
    )


def _claim(queues: Sequence[str]) -> Job | None:
    while True:
        now = timezone.now()
        free = Job.objects.filter(queue__in=queues, free_at__lte=now)
        pk = free.order_by("rank", "id").values_list("pk", flat=True).first()
        if pk is None:
            return None
        holder = worker_name(os.getpid())
        if free.filter(pk=pk).update(holder=holder, claims=F("claims") + 1, free_at=now + LEASE):
            mine = Job.objects.filter(pk=pk, holder=holder)
            if job := mine.select_related(
                "document__batch", "document__document_type__current"
            ).first():
                return job


@contextmanager
def _kept_alive(lease: Lease) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(RENEW_SECONDS):
            with suppress(DatabaseError, InterfaceError):
                lease.held.update(free_at=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    lease.progress()
    try:
        yield
    finally:
        done.set()
        if lease.stall_seconds:
            signal.alarm(0)


def _fail(lease: Lease, cause: str) -> None:
    count_step(lease.job.step, failures=1)
    if lease.job.failures + 1 >= MOST_FAILURES:
        with suppress(LeaseLost):
            _give_up(lease, cause)
    else:
        lease.held.update(holder="", failures=F("failures") + 1, free_at=timezone.now())


def _give_up(lease: Lease, cause: str) -> None:
    with lease.finishing():
        STEPS[lease.job.step].give_up(lease.job, cause)
