"""Turns refusals and outages into HTTP answers."""

import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.db import DataError
from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from rest_framework.response import Response
from rest_framework.views import exception_handler

from documents.errors import Refused, is_outage
from touchpoint.logs import describe

logger = logging.getLogger(__name__)

UNSTORABLE = "The request holds a NUL character or a number too large to store."
OUTAGE = "The database or the file store is unavailable or full. Try again shortly."


def api_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyFilesSent):
        error = Refused(f"A batch holds at most {settings.LIMITS.batch_files:,} files.")
    if isinstance(error, RecursionError):
        error = Refused("The request is nested too deeply.")
    if isinstance(error, Refused):
        return Response({"detail": str(error), **error.details}, status=error.status)
    return exception_handler(error, context)


class DatabaseLimitsMiddleware(MiddlewareMixin):
    """Answers for what the database cannot hold, and for when it or the disk is out."""

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> None:
        if any(
            isinstance(part, int) and part > BigIntegerField.MAX_BIGINT for part in kwargs.values()
        ):
            raise Http404

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, DataError):
            return JsonResponse({"detail": UNSTORABLE}, status=400)
        if not is_outage(error):
            return None
        logger.error("A request met an outage: %s", describe(error))
        headers = {"Retry-After": "5"}
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": OUTAGE}, status=503, headers=headers)
        return HttpResponse(
            render_to_string("503.html", {"cause": OUTAGE}), status=503, headers=headers
        )
