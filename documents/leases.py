"""Doing background work: a worker leases a job, and its result commits only while it holds it."""

import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet

from documents.locks import lock_families
from documents.models import Document, Job, StepTotals


class LeaseLost(Exception):
    """Another worker has taken the job over, or its document is gone."""


class Lease:
    def __init__(self, job: Job, *, stall_seconds: int | None = None) -> None:
        self.job = job
        self.stall_seconds = stall_seconds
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
        if self.stall_seconds:
            # With no handler the signal ends the process, even inside a library's native code.
            signal.alarm(self.stall_seconds)

    def check(self) -> None:
        if not self.held.exists():
            raise LeaseLost

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """The transaction that stores the result. Do slow work before it."""
        with self._committing(lambda: self.held.delete()[0]):
            yield
        self.finished = True

    @contextmanager
    def continuing(self, step: str) -> Iterator[None]:
        """Like `finishing`, but the job becomes that step, and stays with this worker."""
        with self._committing(lambda: self.held.update(step=step, failures=0)):
            yield
        self.job.step, self.job.failures = step, 0
        self._started = time.perf_counter()
        self.progress()

    @contextmanager
    def _committing(self, write_job: Callable[[], int]) -> Iterator[None]:
        with transaction.atomic():
            if self.job.document:
                lock_families([self.job.document])
            if not write_job():
                raise LeaseLost
            yield
            count_step(self.job.step, runs=1, seconds=time.perf_counter() - self._started)


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()[:80]}:{pid}"


def count_step(step: str, **amounts: float) -> None:
    totals = StepTotals.objects.filter(step=step)
    increases = {name: F(name) + amount for name, amount in amounts.items()}
    if not totals.update(**increases):
        StepTotals.objects.bulk_create([StepTotals(step=step)], ignore_conflicts=True)
        totals.update(**increases)
