"""Turns the product's refusals into HTTP answers."""

from typing import Any

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from rest_framework.response import Response
from rest_framework.views import exception_handler

from documents.errors import Refused


def api_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, TooManyFilesSent):
        error = Refused(f"A batch holds at most {settings.LIMITS.batch_files:,} files.")
    if isinstance(error, RecursionError):
        error = Refused("The request is nested too deeply.")
    if isinstance(error, Refused):
        return Response({"detail": str(error), **error.details}, status=error.status)
    return exception_handler(error, context)
