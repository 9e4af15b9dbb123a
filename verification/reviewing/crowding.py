"""Noticing that so many people are claiming that none can be kept waiting for a refresh."""

import time
from collections import deque

from accounts.models import User

WINDOW_SECONDS = 2
# At this rate, extracting again inside each claim would take more time than a web process has.
CROWD = 8

recent_claims: deque[tuple[float, int]] = deque(maxlen=64)


def joins_a_crowd(person: User) -> bool:
    """Note a claim in this process. One person is never a crowd, however fast they work."""
    now = time.monotonic()
    recent_claims.append((now, person.pk))
    return len({pk for at, pk in tuple(recent_claims) if now - at < WINDOW_SECONDS}) >= CROWD
