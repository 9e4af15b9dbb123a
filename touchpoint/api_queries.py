"""Holds each request's query to the OpenAPI description of its route."""

from functools import cache
from typing import Any

from django.urls import path
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from documents.api.strict import refuse_unknown


class DescribedQuery(BasePermission):
    """Refuses a query parameter that the description lacks: a mistyped filter selects all."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.query_params and (match := request.resolver_match):
            method = "get" if request.method == "HEAD" else str(request.method).lower()
            known = _query_parameters(match.route, match.func)
            if method in known:
                refuse_unknown(request.query_params, known[method])
        return True


@cache
def _query_parameters(route: str, view: Any) -> dict[str, list[str]]:
    """The names that each method of one route takes."""
    # Not at the top, because DRF's views import this module as they load.
    from drf_spectacular.generators import SchemaGenerator

    description = SchemaGenerator(patterns=[path(route, view)]).get_schema(public=True)
    return {
        method: [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
        for operations in description["paths"].values()
        for method, operation in operations.items()
    }
