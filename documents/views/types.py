"""Pages for defining document types. The form saves through the API."""

from functools import cache
from typing import Any

from babel import Locale, localedata
from babel.languages import get_official_languages
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.errors import Refused
from documents.models import Document, DocumentType
from documents.types import accept_new_fields, delete_type, new_fields
from documents.visibility import visible_types
from scoring.builtin_types import BUILTIN_TYPES
from scoring.roles import COLUMN_ROLES, FIELD_ROLES, Roles
from scoring.schema import dump_schema


@allow(MANAGERS)
def type_list(request: SignedInRequest) -> HttpResponse:
    # Counted apart: grouping a join would sort every document by its type's whole definition.
    counts = dict(Document.objects.values_list("document_type").annotate(Count("pk")))
    rows = [
        (kind, counts.get(kind.pk, 0), new_fields(kind)) for kind in visible_types(request.user)
    ]
    return render(request, "documents/types.html", {"rows": rows})


@allow(MANAGERS)
def new_type(request: SignedInRequest) -> HttpResponse:
    start: dict[str, Any] = {"fields": [{"name": "", "type": "text"}]}
    if name := request.GET.get("copy"):
        original = get_object_or_404(visible_types(request.user), name=name)
        start = _written_out(original) | {"name": "", "label": ""}
    return type_form(request, start, None)


@allow(MANAGERS)
def edit_type(request: SignedInRequest, name: str) -> HttpResponse:
    kind = get_object_or_404(visible_types(request.user), name=name)
    if "new_fields" in request.POST:
        accept_new_fields(kind, author=request.user)
        messages.success(request, f"{kind.schema.title} has the new fields.")
        return redirect("types")
    if "delete" in request.POST:
        try:
            delete_type(kind, author=request.user)
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, f"The type {name} is deleted.")
        return redirect("types")
    return type_form(request, _written_out(kind) | {"version": kind.definition.version}, kind)


def _written_out(kind: DocumentType) -> dict[str, Any]:
    """With its locale even where that is the default, or the form would take the browser's."""
    return dump_schema(kind.schema) | {"locale": kind.schema.locale}


def type_form(
    request: SignedInRequest,
    schema: dict[str, Any],
    kind: DocumentType | None,
    samples: dict[str, str] | None = None,
) -> HttpResponse:
    """`samples` are the values of the document that a new type was drafted from, by path."""
    locales = _locales()
    if (own := schema.get("locale")) and own not in locales:
        locales = {own: own} | locales
    in_use = kind is not None and kind.documents.exists()
    context = {
        "schema": schema,
        "kind": kind,
        "samples": samples or {},
        "locales": locales,
        "roles": {"fields": _role_options(FIELD_ROLES), "columns": _role_options(COLUMN_ROLES)},
        "in_use": in_use,
        "can_delete": kind is not None and not in_use and kind.name not in BUILTIN_TYPES,
    }
    return render(request, "documents/type_form.html", context)


def _role_options(roles: Roles) -> list[dict[str, Any]]:
    return [
        {
            "role": role,
            "title": role.replace("_", " ").capitalize().replace(" id", " ID"),
            "types": types,
        }
        for role, types in roles.items()
    ]


@cache
def _locales() -> dict[str, str]:
    """Each country's official languages, by their English names."""
    english = Locale("en")
    names = {
        f"{language}_{code}": f"{english.languages.get(language, language)} ({country})"
        for code, country in english.territories.items()
        for language in {*get_official_languages(code, de_facto=True), "en"}
        if localedata.exists(f"{language}_{code}")
    }
    return dict(sorted(names.items(), key=lambda item: item[1]))
