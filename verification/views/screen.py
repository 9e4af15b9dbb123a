"""The review screen. It is one page, which fetches each document through the API."""

from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.access import REVIEWERS, SignedInRequest, allow
from documents.models import DocumentType
from documents.visibility import visible_batches, visible_types
from scoring.schema import FieldType
from verification.api.serializers import QueueSerializer, id_field

STATIC = Path(__file__).parent.parent / "static"
_ASKED = ("batch", "order", "document")


class ScreenSerializer(QueueSerializer):
    document = id_field(required=False, allow_null=True)


@allow(REVIEWERS)
def review(request: SignedInRequest) -> HttpResponse:
    return render_screen(request, api=reverse("api-review-next").removesuffix("next/"))


def render_screen(request: SignedInRequest, *, api: str, blind: bool = False) -> HttpResponse:
    """The screen over the routes under `api`. A `blind` one offers nothing but the pages."""
    given = {} if blind else {name: request.GET[name] for name in _ASKED if request.GET.get(name)}
    asked = ScreenSerializer(data=given)
    if not asked.is_valid():
        raise BadRequest("The batch or document in the address is not a number.")
    queue = {name: value for name, value in asked.validated_data.items() if value}
    types = DocumentType.objects.select_related("current").order_by("name")
    dates = {
        field.name: field.title
        for kind in visible_types(request.user)
        for field in kind.schema.scalars
        if field.type is FieldType.DATE
    }
    context = {
        "blind": blind,
        "dates": dates,
        "batch": visible_batches(request.user).filter(pk=queue.get("batch", 0)).first(),
        "modules": _modules(),
        "settings": {
            "api": api,
            "blind": blind,
            "user": request.user.pk,
            "document": queue.pop("document", None),
            "queue": queue,
            "types": [{"name": kind.name, "title": kind.schema.title} for kind in types],
            "most_rows": settings.LIMITS.table_rows,
        },
    }
    return render(request, "verification/screen.html", context)


@cache
def _modules() -> list[str]:
    """Named in the page, so that the browser fetches them together instead of import by import."""
    scripts = (STATIC / "verification").rglob("*.js")
    return sorted(str(p.relative_to(STATIC)) for p in scripts if not p.name.startswith("document"))
