"""Wakes workers for jobs whose message was lost, whose delay is over or whose lease ran out."""

import time

from django.utils import timezone

from documents.jobs import Queue, schedule_once, wake
from documents.models import Job
from touchpoint.celery import app
from workflow.steps import PERIODIC

# Periodic steps wait this long after a start, when people are waiting for the cores.
FIRST_ROUND_SECONDS = 10


class Sweep:
    def __init__(self) -> None:
        self._due = dict.fromkeys(PERIODIC, time.monotonic() + FIRST_ROUND_SECONDS)

    def run(self) -> None:
        for step, periodic in PERIODIC.items():
            if time.monotonic() >= self._due[step]:
                if periodic.is_wanted():
                    schedule_once(step, subject="")
                self._due[step] = time.monotonic() + periodic.interval.total_seconds()
        for queue in Queue:
            waiting = Job.objects.filter(queue=queue, free_at__lte=timezone.now())
            # A message still in the broker means that no worker is idle.
            if waiting.exists() and not _messages_in(queue):
                wake(queue)


def _messages_in(queue: Queue) -> int:
    with app.connection_for_write() as broker:
        return broker.default_channel.queue_declare(queue.value).message_count
