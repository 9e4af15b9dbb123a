"""Finding documents, for the list page and the API alike."""

import json
import re
from typing import Any

import django_filters
from django import forms
from django.db import connection
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast, Coalesce

from accounts.models import User
from documents.models import Document, State
from verification.access import readable_documents
from verification.api.serializers import LARGEST_ID

_SEARCHED = ("name", "reference", "sender", "subject", "layout")


class _IdFilter(django_filters.NumberFilter):
    field_class = forms.IntegerField


class DocumentFilter(django_filters.FilterSet):
    q = django_filters.CharFilter(
        method="search", max_length=200, label="In a name, reference, sender, subject or value"
    )
    batch = _IdFilter(min_value=1, max_value=LARGEST_ID)
    type = django_filters.CharFilter("document_type__name", "iexact", label="The type's name")
    state = django_filters.ChoiceFilter(choices=State.choices)
    reviewer = django_filters.CharFilter("reviewer__username", "iexact", label="Who finished it")

    @classmethod
    def get_filters(cls) -> dict[str, Any]:
        return super().get_filters() | {
            "from": django_filters.DateFilter(
                "created_at", "date__gte", label="First day received"
            ),
            "to": django_filters.DateFilter("created_at", "date__lte", label="Last day received"),
        }

    def search(self, documents: QuerySet[Document], name: str, text: str) -> QuerySet[Document]:
        # SQLite keeps JSON as Python wrote it, with all but ASCII escaped.
        stored = json.dumps(text, ensure_ascii=connection.vendor == "sqlite")[1:-1]
        # The plain test spares most documents the pattern, which tells values from keys and boxes.
        found = Q(values__icontains=stored) & Q(
            values__iregex=rf'"(value|text)": "([^"\\]|\\.)*{re.escape(stored)}'
        )
        for column in _SEARCHED:
            found |= Q(**{f"{column}__icontains": text})
        values = Cast(Coalesce("final__fields", "machine__fields"), TextField())
        return documents.alias(values=values).filter(found)


def listed_documents(person: User) -> QuerySet[Document]:
    documents = readable_documents(person).order_by("-pk")
    return documents.select_related("batch", "document_type__current", "reviewer")
