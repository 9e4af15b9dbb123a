"""Pages for defining document types. The form saves through the API."""

from functools import cache
from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from accounts.access import MANAGERS, SignedInRequest, allow
from documents.models import DocumentType
from documents.visibility import visible_types
from scoring.schema import dump_schema


@allow(MANAGERS)
def type_list(request: SignedInRequest) -> HttpResponse:
    types = visible_types(request.user).annotate(document_count=Count("documents"))
    return render(request, "documents/types.html", {"types": types})


@allow(MANAGERS)
def new_type(request: SignedInRequest) -> HttpResponse:
    start: dict[str, Any] = {"locale": "en_US", "fields": [{"name": "", "type": "text"}]}
    if name := request.GET.get("copy"):
        original = get_object_or_404(visible_types(request.user), name=name)
        start = {
            **dump_schema(original.schema),
            "name": "",
            "label": "",
            "locale": original.schema.locale,
        }
    return _form(request, start, None)


@allow(MANAGERS)
def edit_type(request: SignedInRequest, name: str) -> HttpResponse:
    kind = get_object_or_404(visible_types(request.user), name=name)
    return _form(request, {**dump_schema(kind.schema), "locale": kind.schema.locale}, kind)


def _form(
    request: SignedInRequest, schema: dict[str, Any], kind: DocumentType | None
) -> HttpResponse:
    locales = {schema["locale"]: schema["locale"]} | _locales()
    context = {"schema": schema, "kind": kind, "locales": locales}
    return render(request, "documents/type_form.html", context)


@cache
def _locales() -> dict[str, str]:
    """Each country's official languages, by their English names."""
    from babel import Locale, localedata
    from babel.languages import get_official_languages

    english = Locale("en")
    names = {
        f"{language}_{code}": f"{english.languages.get(language, language)} ({country})"
        for code, country in english.territories.items()
        for language in {*get_official_languages(code, de_facto=True), "en"}
        if localedata.exists(f"{language}_{code}")
    }
    return dict(sorted(names.items(), key=lambda item: item[1]))
