"""Finding documents, for the list page and the API alike."""

import json
from datetime import date, datetime, time
from typing import Any

import django_filters
from django import forms
from django.db import connection
from django.db.models import BooleanField, Func, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Coalesce, Replace
from django.utils import timezone

from accounts.models import User
from documents.models import Document, DocumentType, State
from documents.models.search import SearchEntry  # noqa: F401
from scoring import records
from verification.access import readable_documents
from verification.api.serializers import LARGEST_ID

_SEARCHED = ("name", "reference", "sender", "subject", "layout")
_VALUE_KEYS = frozenset(records.Value.__struct_fields__)
_MOST_KEYS_STRIPPED = 8


class _IdFilter(django_filters.NumberFilter):
    field_class = forms.IntegerField


def _known_type(name: str) -> None:
    if not DocumentType.objects.filter(name__iexact=name).exists():
        raise forms.ValidationError(f"There is no document type {name!r}.")


def _type_filter(label: str) -> django_filters.CharFilter:
    return django_filters.CharFilter(
        "document_type__name", "iexact", label=label, validators=[_known_type]
    )


def _day_filter(method: str, label: str) -> django_filters.DateFilter:
    advice = {"invalid": "Enter a valid date, written like 2024-03-15."}
    return django_filters.DateFilter(
        method=method, label=label, input_formats=["%Y-%m-%d"], error_messages=advice
    )


class DocumentFilter(django_filters.FilterSet):
    q = django_filters.CharFilter(
        method="search", max_length=200, label="In a name, reference, sender, subject or value"
    )
    batch = _IdFilter(min_value=1, max_value=LARGEST_ID)
    document_type = _type_filter("The type's name")
    type = _type_filter("The same as `document_type`")
    reference = django_filters.CharFilter(label="Exactly as it was uploaded")
    state = django_filters.ChoiceFilter(choices=State.choices)
    reviewer = django_filters.CharFilter("reviewer__username", "iexact", label="Who finished it")

    @classmethod
    def get_filters(cls) -> dict[str, Any]:
        return super().get_filters() | {
            "from": _day_filter("since", "First day received"),
            "to": _day_filter("until", "Last day received"),
        }

    # A day is compared as two moments, since SQLite would call Python to find each row's date.
    def since(self, documents: QuerySet[Document], name: str, day: date) -> QuerySet[Document]:
        return documents.filter(created_at__gte=_moment(day, time.min))

    def until(self, documents: QuerySet[Document], name: str, day: date) -> QuerySet[Document]:
        return documents.filter(created_at__lte=_moment(day, time.max))

    def search(self, documents: QuerySet[Document], name: str, text: str) -> QuerySet[Document]:
        fields = Coalesce("final__fields", "machine__fields")
        # SQLite keeps JSON as Python wrote it, with all but ASCII escaped.
        stored = json.dumps(text, ensure_ascii=connection.vendor == "sqlite")[1:-1]
        pattern = Value(f"%{connection.ops.prep_for_like_query(text)}%")
        # The plain test spares most documents the walk through their JSON.
        found = Q(stored_json__icontains=stored) & Q(_HasValueLike(fields, pattern))
        for column in _SEARCHED:
            found = Q(**{f"{column}__icontains": text}) | found
        return documents.alias(stored_json=_without_keys(fields, text)).filter(found)


def listed_documents(person: User) -> QuerySet[Document]:
    documents = readable_documents(person).order_by("-pk")
    return documents.select_related("batch", "document_type__current", "reviewer")


def _without_keys(fields: Func, text: str) -> Func:
    """The JSON as text, less the keys that would make every document look like a match."""
    schemas = [kind.schema for kind in DocumentType.objects.select_related("current")]
    names = {field.name for schema in schemas for field in schema.paths.values()}
    matching = sorted(key for key in names | _VALUE_KEYS if text.casefold() in key.casefold())
    stripped: Func = Cast(fields, TextField())
    for key in matching[:_MOST_KEYS_STRIPPED]:
        stripped = Replace(stripped, Value(f'"{key}":'), output_field=TextField())
    return stripped


def _moment(day: date, at: time) -> datetime:
    # The first and last days that there are cannot be moved between time zones.
    return timezone.make_aware(datetime.combine(min(max(day, date(2, 1, 1)), date(9998, 1, 1)), at))


class _HasValueLike(Func):
    """Whether a field or cell has such a value or printed text. Alternatives do not count."""

    output_field = BooleanField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        (fields, _), (like, params) = map(compiler.compile, self.get_source_expressions())
        sql = rf"""EXISTS (
            SELECT 1 FROM json_tree({fields})
            WHERE key IN ('value', 'text') AND atom LIKE {like} ESCAPE '\'
            AND path NOT GLOB '$.*.alternatives[[]*')"""
        return sql, params

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        (fields, _), (like, params) = map(compiler.compile, self.get_source_expressions())
        sql = f"""EXISTS (
            SELECT 1 FROM jsonb_array_elements(
                jsonb_path_query_array({fields}, 'strict $.*')
                || jsonb_path_query_array({fields}, 'strict $.* ? (@.type() == "array")[*].*')
            ) AS entry
            WHERE entry ->> 'value' ILIKE {like} OR entry ->> 'text' ILIKE {like})"""
        return sql, [*params, *params]
