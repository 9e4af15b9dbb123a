"""Turns refusals, mistakes and outages into HTTP answers."""

import logging
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import TooManyFilesSent
from django.db import DataError
from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin
from rest_framework import exceptions
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response
from rest_framework.views import exception_handler

from documents.errors import Refused, is_outage
from touchpoint.logs import describe

logger = logging.getLogger(__name__)

UNSTORABLE = "The request holds a NUL character or a number too large to store."
OUTAGE = "The database or the file store is unavailable or full. Try again shortly."
NO_TOKEN = "Send the header `Authorization: Token …`, with a token from `touchpoint token NAME`."
NOT_FOUND = "This does not exist, or is not yours to see."
_PLAIN_ANSWERS = {
    404: "There is no such route. They are listed at /api/v1/docs/.",
    500: "Something went wrong in Touchpoint. Its log says where.",
}


def api_error(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if isinstance(error, TooManyFilesSent):
        error = Refused(f"A batch holds at most {settings.LIMITS.batch_files:,} files.")
    if isinstance(error, RecursionError):
        error = Refused("The request is nested too deeply.")
    if isinstance(error, Refused):
        return Response({"detail": str(error), **error.details}, status=error.status)
    request = context["request"]
    if isinstance(error, exceptions.NotAuthenticated) and "text/html" in request.headers.get(
        "Accept", ""
    ):
        return redirect_to_login(request.get_full_path())
    _reword(error, context["view"])
    # The OpenAPI file is YAML, but its errors are like any others.
    request.accepted_renderer, request.accepted_media_type = JSONRenderer(), "application/json"
    return exception_handler(error, context)


def _reword(error: Exception, view: Any) -> None:
    """Make Django's and DRF's own messages say what to do instead."""
    match error:
        case Http404() if str(error).endswith("matches the given query."):
            error.args = (NOT_FOUND,)
        case exceptions.NotAuthenticated() if "X-CSRFToken" in view.request.headers:
            error.detail = exceptions.ErrorDetail("Your session has ended. Sign in again.")
        case exceptions.NotAuthenticated():
            error.detail = exceptions.ErrorDetail(NO_TOKEN)
        case exceptions.UnsupportedMediaType():
            wanted = " or ".join(parser.media_type for parser in view.parser_classes)
            error.detail = exceptions.ErrorDetail(f"{error.detail} Send it as {wanted}.")
        case exceptions.MethodNotAllowed():
            wanted = " or ".join(m for m in view.allowed_methods if m not in ("HEAD", "OPTIONS"))
            error.detail = exceptions.ErrorDetail(f"{error.detail} Use {wanted}.")


class ApiAddressMiddleware(MiddlewareMixin):
    """Under /api/, the last slash may be left out, and no error is a web page."""

    def process_request(self, request: HttpRequest) -> None:
        # Django would redirect, and clients follow a redirect with GET and no body.
        path = request.path_info
        if path.startswith("/api/") and not path.endswith("/") and is_valid_path(f"{path}/"):
            request.path_info = path if is_valid_path(path) else f"{path}/"

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        detail = _PLAIN_ANSWERS.get(response.status_code)
        if detail and request.path.startswith("/api/") and "html" in response["Content-Type"]:
            response.content = JsonResponse({"detail": detail}).content
            response["Content-Type"] = "application/json"
        return response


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
