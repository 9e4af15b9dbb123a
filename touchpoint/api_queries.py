"""A view lists each method's query serializers in `parameters`. No other name is let through."""

from collections.abc import Iterator
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from documents.api.strict import refuse_unknown


class KnownQuery(BasePermission):
    """Refuses a query parameter that the view does not take: a mistyped filter selects all."""

    def has_permission(self, request: Request, view: Any) -> bool:
        method = "GET" if request.method == "HEAD" else str(request.method)
        if request.query_params and hasattr(view, method.lower()):
            refuse_unknown(request.query_params, sorted(set(_names(view, method))))
        return True


def _names(view: Any, method: str) -> Iterator[str]:
    for each in getattr(view, "parameters", {}).get(method, ()):
        if not isinstance(each, OpenApiParameter):
            yield from each().fields
        elif each.location == OpenApiParameter.QUERY:
            yield each.name
    if method == "GET" and (paginator := getattr(view, "paginator", None)):
        yield from (paginator.page_query_param, paginator.page_size_query_param)
    if method == "GET" and (filters := getattr(view, "filterset_class", None)):
        yield from filters.base_filters
