"""Running until stopped."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

from django.conf import settings
from django.db import close_old_connections

from touchpoint.logs import describe

logger = logging.getLogger(__name__)

TICK_SECONDS = 1.0


def run_until_stopped(
    *chores: Callable[[], None], server: Callable[[], None] | None = None
) -> None:
    """Do each chore every second until Ctrl-C or a request to terminate."""
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    for stop in stops:
        if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    serving = Thread(target=server, daemon=True)
    serving.start()
    failing: set[Callable[[], None]] = set()
    try:
        while server is None or serving.is_alive():
            for chore in chores:
                _attempt(chore, failing)
            if settings.HEARTBEAT_FILE and not failing:
                with suppress(OSError):
                    Path(settings.HEARTBEAT_FILE).touch()
            time.sleep(TICK_SECONDS)
    except KeyboardInterrupt:
        for stop in stops:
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
