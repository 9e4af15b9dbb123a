"""The Celery task that a worker is woken with."""

import time
from concurrent.futures import ThreadPoolExecutor, wait

from celery import shared_task
from django.conf import settings
from django.db import close_old_connections, connection

from documents.jobs import WAKE_TASK, Queue, served_queue, wake
from workflow.runner import run_next_job

TURN_SECONDS = 5
_LOOK_AGAIN_SECONDS = 0.5


@shared_task(name=WAKE_TASK)
def work(queue: str) -> None:
    """Run a queue's jobs for one turn. Handing back lets the worker stop or serve other queues."""
    # A connection from before a restart of the database would fail its next query.
    close_old_connections()
    if queue == Queue.ASKING:
        run_side_by_side(queue, settings.LANGUAGE_MODEL_CALLS)
        return
    served_queue.set(queue)
    deadline = time.monotonic() + TURN_SECONDS
    while run_next_job([queue], stop_if_stalled=True):
        if time.monotonic() > deadline:
            wake(queue)
            return


def run_side_by_side(queue: str, at_once: int) -> None:
    """For jobs that wait on another service, whose clients have their own timeouts."""

    def run_all() -> None:
        try:
            while run_next_job([queue]):
                pass
        finally:
            connection.close()

    with ThreadPoolExecutor(at_once) as pool:
        running = {pool.submit(run_all) for _ in range(at_once)}
        while True:
            # A thread that found nothing to do is replaced, for as long as another is at work.
            ended, running = wait(running, _LOOK_AGAIN_SECONDS)
            for thread in ended:
                thread.result()
            if not running:
                return
            running |= {pool.submit(run_all) for _ in ended}
