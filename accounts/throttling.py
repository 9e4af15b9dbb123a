"""Limits on API requests and on guessing passwords."""

import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from accounts.models import FailedSignIn
from accounts.tokens import digest

SIGN_IN_WINDOW = timedelta(minutes=10)
FAILURES_FOR_A_NAME = 10
# Higher, because a whole office can share one address.
FAILURES_FOR_AN_ADDRESS = 100


class ApiThrottle(BaseThrottle):
    """Counts each token's requests by the minute, in each web process.

    DRF's own throttle copies a list of every recent request on each call.
    """

    def allow_request(self, request: Request, view: Any) -> bool:
        key = f"requests:{request.user.pk}:{getattr(request.auth, 'pk', '')}:{time.time() // 60}"
        cache.add(key, 0, timeout=120)
        return cache.incr(key) <= settings.API_REQUESTS_PER_MINUTE

    def wait(self) -> float:
        return 60 - time.time() % 60


def sign_in_blocked(name: str, address: str) -> bool:
    recent = FailedSignIn.objects.filter(at__gt=timezone.now() - SIGN_IN_WINDOW)
    return (
        recent.filter(name_digest=_name_digest(name)).count() >= FAILURES_FOR_A_NAME
        or recent.filter(address=address).count() >= FAILURES_FOR_AN_ADDRESS
    )


def record_failed_sign_in(name: str, address: str) -> None:
    FailedSignIn.objects.filter(at__lte=timezone.now() - SIGN_IN_WINDOW).delete()
    FailedSignIn.objects.create(name_digest=_name_digest(name), address=address)


def lift_sign_in_block(name: str) -> None:
    FailedSignIn.objects.filter(name_digest=_name_digest(name)).delete()


def _name_digest(name: str) -> str:
    return digest(settings.SECRET_KEY + name.casefold())
