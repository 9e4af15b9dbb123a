"""Finding documents, for the list page and the API alike."""

from datetime import date, datetime, time
from typing import Any

import django_filters
from django import forms
from django.db.models import BooleanField, Exists, ExpressionWrapper, F, OuterRef, QuerySet, Value
from django.utils import timezone

from accounts.access import REVIEWERS
from accounts.models import User
from documents.models import Document, DocumentType, State
from documents.search.queries import search_documents
from verification.access import readable_documents
from verification.api.serializers import LARGEST_ID
from verification.audits.blindness import has_seen
from verification.models import Audit, Review

SORTED_COLUMNS = {
    "number": "search_entry__number",
    "date": "search_entry__date",
    "total": "search_entry__total",
    "received": "created_at",
}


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
        method="search",
        max_length=200,
        label="Words, each in a name, reference, sender, subject or value",
    )
    batch = _IdFilter(min_value=1, max_value=LARGEST_ID)
    document_type = _type_filter("The type's name")
    type = _type_filter("The same as `document_type`")
    reference = django_filters.CharFilter(label="Exactly as it was uploaded")
    state = django_filters.ChoiceFilter(choices=State.choices)
    reviewer = django_filters.CharFilter("reviewer__username", "iexact", label="Who finished it")
    passed = django_filters.BooleanFilter(method="only_passed", label="Passed to a manager")
    sort = django_filters.ChoiceFilter(
        method="sorted_by",
        choices=[(sign + key,) * 2 for key in SORTED_COLUMNS for sign in ("", "-")],
        label="With a minus, the largest first. Left out: the newest first",
    )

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
        return search_documents(documents, text)

    def only_passed(
        self, documents: QuerySet[Document], name: str, passed: bool
    ) -> QuerySet[Document]:
        waiting = Review.objects.filter(is_open=True, for_manager=True).values("pk")
        return documents.filter(pk__in=waiting) if passed else documents.exclude(pk__in=waiting)

    def sorted_by(self, documents: QuerySet[Document], name: str, key: str) -> QuerySet[Document]:
        column = F(SORTED_COLUMNS[key.removeprefix("-")])
        order = column.desc if key.startswith("-") else column.asc
        return documents.order_by(order(nulls_last=True), "-pk")

    def filter_queryset(self, documents: QuerySet[Document]) -> QuerySet[Document]:
        # Parts that were joined again are kept only for their history.
        if not self.form.cleaned_data.get("state"):
            documents = documents.exclude(state=State.JOINED)
        return super().filter_queryset(documents)


def listed_documents(person: User) -> QuerySet[Document]:
    """Newest first, with `is_passed` to a manager and `awaits_audit` by this person."""
    passed = Review.objects.filter(pk=OuterRef("pk"), is_open=True, for_manager=True)
    unkeyed = Audit.objects.filter(pk=OuterRef("pk"), is_open=True, settled_at=None)
    may_key = Exists(unkeyed) & ~has_seen(person) if person.role in REVIEWERS else Value(False)
    return (
        readable_documents(person)
        .select_related("batch", "document_type__current", "reviewer", "search_entry")
        .defer("search_entry__terms")
        .annotate(is_passed=Exists(passed), awaits_audit=ExpressionWrapper(may_key, BooleanField()))
        .order_by("-pk")
    )


def _moment(day: date, at: time) -> datetime:
    # The first and last days that there are cannot be moved between time zones.
    return timezone.make_aware(datetime.combine(min(max(day, date(2, 1, 1)), date(9998, 1, 1)), at))
