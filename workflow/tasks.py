"""The Celery task that a worker is woken with."""

import time

from celery import shared_task
from django.db import close_old_connections

from documents.jobs import WAKE_TASK, served_queue, wake
from workflow.runner import run_next_job

TURN_SECONDS = 5


@shared_task(name=WAKE_TASK)
def work(queue: str) -> None:
    """Run a queue's jobs for one turn. Handing back lets the worker stop or serve other queues."""
    # A connection from before a restart of the database would fail its next query.
    close_old_connections()
    served_queue.set(queue)
    deadline = time.monotonic() + TURN_SECONDS
    while run_next_job([queue], stop_if_stalled=True):
        if time.monotonic() > deadline:
            wake(queue)
            return
