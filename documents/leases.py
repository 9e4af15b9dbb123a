"""Doing background work: a worker leases a job, and its result commits only while it holds it."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from documents.errors import is_outage
from documents.jobs import Queue, steps
from documents.models import Document, Job, StepTotals

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=15)
RENEW_SECONDS = 4
OUTAGE_DELAY = timedelta(seconds=5)
MOST_FAILURES = 3
# A claim that ends unexplained is usually a restart of the whole service, so many are allowed.
MOST_CLAIMS = 20


class LeaseLost(Exception):
    """Another worker has taken the job over, or its document is gone."""


class Lease:
    def __init__(self, job: Job, *, stops_when_stalled: bool = False) -> None:
        self.job = job
        self.step = steps()[job.step]
        self.stops_when_stalled = stops_when_stalled
        self.finished = False
        self._started = time.perf_counter()

    @property
    def document(self) -> Document:
        assert self.job.document is not None
        return self.job.document

    @property
    def held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, holder=self.job.holder, claims=self.job.claims)

    def progress(self) -> None:
        """Say that a long step is getting on."""
        if self.stops_when_stalled:
            # With no handler the signal ends the process, even inside a library's native code.
            signal.alarm(self.step.stall_seconds or settings.JOB_STALL_SECONDS)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that stores the result. Do slow work before it."""
        with transaction.atomic():
            if not self.held.delete()[0]:
                raise LeaseLost
            yield
            _count(self.job.step, runs=1, seconds=time.perf_counter() - self._started)
        self.finished = True


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()[:80]}:{pid}"


def run_next_job(queues: Sequence[str] = tuple(Queue), *, stop_if_stalled: bool = False) -> bool:
    """Run the most pressing job of these queues. False if there was none."""
    job = _claim(queues)
    if job is None:
        return False
    lease = Lease(job, stops_when_stalled=stop_if_stalled)
    try:
        with _kept_alive(lease):
            if job.claims > MOST_CLAIMS:
                _give_up(lease, "The service stopped each time that it worked on this.")
            else:
                import_string(lease.step.run)(lease)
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
        if lease.stops_when_stalled:
            signal.alarm(0)


def _fail(lease: Lease, cause: str) -> None:
    _count(lease.job.step, failures=1)
    if lease.job.failures + 1 >= MOST_FAILURES:
        with suppress(LeaseLost):
            _give_up(lease, cause)
    else:
        lease.held.update(holder="", failures=F("failures") + 1, free_at=timezone.now())


def _give_up(lease: Lease, cause: str) -> None:
    with lease.finishing():
        import_string(lease.step.give_up)(lease.job, cause)


def _count(step: str, **amounts: float) -> None:
    totals = StepTotals.objects.filter(step=step)
    increases = {name: F(name) + amount for name, amount in amounts.items()}
    if not totals.update(**increases):
        StepTotals.objects.bulk_create([StepTotals(step=step)], ignore_conflicts=True)
        totals.update(**increases)
