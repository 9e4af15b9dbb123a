"""Running until stopped."""

import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from django.conf import settings
from django.db import close_old_connections

from touchpoint.logs import describe

logger = logging.getLogger(__name__)

TICK_SECONDS = 1.0
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@cache
def stop_requests() -> SimpleQueue[int]:
    """From now on, Ctrl-C or a request to terminate is put on this queue.

    A KeyboardInterrupt would land anywhere: between two workers' starts, or inside an import,
    after which Python ends by the signal even if it is caught. A SimpleQueue is safe in a handler.
    """
    requests: SimpleQueue[int] = SimpleQueue()
    for stop in STOPS:
        if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, lambda number, frame: requests.put(number))
    return requests


def run_until_stopped(
    *chores: Callable[[], None], server: Callable[[], None] | None = None
) -> None:
    """Do each chore every second until a stop is requested."""
    requests = stop_requests()
    serving = Thread(target=server, daemon=True)
    serving.start()
    failing: set[Callable[[], None]] = set()
    while server is None or serving.is_alive():
        for chore in chores:
            _attempt(chore, failing)
        if settings.HEARTBEAT_FILE and not failing:
            with suppress(OSError):
                Path(settings.HEARTBEAT_FILE).touch()
        with suppress(Empty):
            requests.get(timeout=TICK_SECONDS)
            break
    # Python gives the signals back as it exits, and a second Ctrl-C would then end it noisily.
    for stop in STOPS:
        signal.signal(stop, signal.SIG_IGN)


def _attempt(chore: Callable[[], None], failing: set[Callable[[], None]]) -> None:
    """An outage of the database or the broker is logged once and waited out."""
    try:
        close_old_connections()
        chore()
    except Exception as error:
        if chore not in failing:
            logger.warning(
                "%s failed and will keep trying: %s", chore.__qualname__, describe(error)
            )
        failing.add(chore)
    else:
        failing.discard(chore)
