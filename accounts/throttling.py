"""The limit on API requests."""

import time
from typing import Any

from django.conf import settings
from django.core.cache import caches
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle


class ApiThrottle(BaseThrottle):
    """Counts each token's requests by the minute, in each web process.

    DRF's own throttle copies a list of every recent request on each call.
    """

    def allow_request(self, request: Request, view: Any) -> bool:
        key = f"requests:{request.user.pk}:{getattr(request.auth, 'pk', '')}:{time.time() // 60}"
        cache = caches["process"]
        cache.add(key, 0, timeout=120)
        return cache.incr(key) <= settings.API_REQUESTS_PER_MINUTE

    def wait(self) -> float:
        return 60 - time.time() % 60
