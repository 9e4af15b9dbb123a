"""Keeps worker processes running."""

import logging
import math
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, InterfaceError
from django.utils import timezone

from documents.jobs import Queue, wake
from documents.leases import worker_name
from documents.models import Job, WorkerPulse
from touchpoint.processes.lifetime import stop_requests
from workflow.runner import release_jobs, worker_died

logger = logging.getLogger(__name__)

PULSE_SECONDS = 3
# Their workers start with their first job, which leaves the cores to the first page and upload.
ON_DEMAND = set(Queue) - {Queue.READING}
# These leave a worker with hundreds of megabytes, which only its end gives back to the system.
HEAVY_STEPS = ("train", "judge", "compare")
IDLE_SECONDS = 10
WORKER_ENVIRONMENT = {
    # A core each: threads inside the numerical libraries would only compete with other workers.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # With glibc, each thread would keep the room of the largest page that it drew.
    "MALLOC_ARENA_MAX": "1",
    # The supervisor has checked the project, and tasks here are JSON, so root is no hazard.
    "CELERY_SKIP_CHECKS": "1",
    "PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges",
}


class Supervisor:
    def __init__(self, queues: Sequence[str]) -> None:
        """Start one worker for each entry of `queues`."""
        stop_requests()
        self.workers = {_start(queue): queue for queue in queues if queue not in ON_DEMAND}
        self._unstarted = [queue for queue in queues if queue in ON_DEMAND]
        self._next_pulse = 0.0
        self._last_heavy = math.inf

    def check(self) -> None:
        self._end_idle_training()
        for queue in list(self._unstarted):
            if Job.objects.filter(queue=queue).exists():
                self._unstarted.remove(queue)
                self.workers[_start(queue)] = queue
                self._next_pulse = 0
        for process, queue in list(self.workers.items()):
            if process.poll() is None:
                continue
            logger.warning(
                "A %s worker ended with status %s. Starting another.", queue, process.returncode
            )
            del self.workers[process]
            self.workers[_start(queue)] = queue
            self._next_pulse = 0
            name = worker_name(process.pid)
            WorkerPulse.objects.filter(name=name).delete()
            worker_died(name, stalled=process.returncode == -signal.SIGALRM)
            wake(queue)
        if time.monotonic() > self._next_pulse:
            self._record_pulse()
            self._next_pulse = time.monotonic() + PULSE_SECONDS

    def stop(self) -> None:
        self._end(list(self.workers))

    def _end_idle_training(self) -> None:
        jobs = Job.objects.filter(queue=Queue.TRAINING)
        if jobs.filter(step__in=HEAVY_STEPS).exists():
            self._last_heavy = time.monotonic()
        elif time.monotonic() > self._last_heavy + IDLE_SECONDS and not jobs.exists():
            trainers = [each for each, queue in self.workers.items() if queue == Queue.TRAINING]
            self._unstarted += [Queue.TRAINING] * len(trainers)
            self._last_heavy = math.inf
            self._end(trainers)

    def _end(self, processes: Sequence[subprocess.Popen[bytes]]) -> None:
        # A job's result commits whole or not at all, so there is nothing to wait for.
        for process in processes:
            process.kill()
            del self.workers[process]
        for process in processes:
            process.wait()
            with suppress(DatabaseError, InterfaceError):
                release_jobs(worker_name(process.pid))
                WorkerPulse.objects.filter(name=worker_name(process.pid)).delete()

    def _record_pulse(self) -> None:
        now = timezone.now()
        WorkerPulse.objects.bulk_create(
            [
                WorkerPulse(worker_name(process.pid), queue, now)
                for process, queue in self.workers.items()
            ],
            update_conflicts=True,
            update_fields=["seen_at", "queue"],
            unique_fields=["name"],
        )
        WorkerPulse.objects.filter(seen_at__lt=now - timedelta(seconds=3 * PULSE_SECONDS)).delete()


def _start(queue: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "touchpoint.processes.worker", queue],
        stdin=subprocess.PIPE,
        env=os.environ | WORKER_ENVIRONMENT,
        # Out of the terminal's group, so that Ctrl-C reaches only the supervisor.
        process_group=0,
    )
