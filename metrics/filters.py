"""Which documents a report is about, and how it counts them."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from typing import Any

import django_filters
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from documents.errors import Refused
from documents.visibility import visible_batches, visible_types
from metrics.models import Outcome, Run
from scoring.measures.outcomes import Convention, Evaluation

LARGEST_ID = 2**31 - 1
COUNTING = ("convention", "evaluation")
_NOT_A_DAY = "Write a day like 2026-03-31."
_NOUNS = {"batch": "batch", "document_type": "type", "reviewer": "reviewer"}


class WholeNumberFilter(django_filters.Filter):
    field_class = forms.IntegerField

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **{"min_value": 0, "max_value": LARGEST_ID} | options)


def _day() -> django_filters.DateFilter:
    return django_filters.DateFilter(
        method="keep_all",
        input_formats=["%Y-%m-%d"],
        error_messages={"invalid": _NOT_A_DAY},
        validators=[
            MinValueValidator(date(1970, 1, 1), _NOT_A_DAY),
            MaxValueValidator(date(2999, 12, 31), _NOT_A_DAY),
        ],
    )


def _one_of(names: Any) -> django_filters.ChoiceFilter:
    return django_filters.ChoiceFilter(
        method="keep_all",
        choices=[(name.value, name.value) for name in names],
        error_messages={"invalid_choice": f"Choose one of: {', '.join(names)}."},
    )


class Filters(django_filters.FilterSet):
    """`narrow` fits outcomes and their sums alike. Each has its own way to keep to the days."""

    batch = django_filters.ModelChoiceFilter()
    document_type = django_filters.ModelChoiceFilter(to_field_name="name__iexact")
    first_day = _day()
    to = _day()
    model = WholeNumberFilter("model_version")
    reviewer = django_filters.ModelChoiceFilter(to_field_name="username__iexact")
    source = django_filters.CharFilter(lookup_expr="iexact")
    convention = _one_of(Convention)
    evaluation = _one_of(Evaluation)

    def __init__(self, user: User, query: Mapping[str, Any]) -> None:
        given = {name: _text(query.get(name)) for name in self.base_filters}
        given |= {name: given[name].lower() for name in COUNTING}
        super().__init__(given, Outcome.objects.all())
        self.user = user
        self.filters["batch"].extra["queryset"] = visible_batches(user)
        self.filters["document_type"].extra["queryset"] = visible_types(user)
        self.filters["reviewer"].extra["queryset"] = User.objects.all()
        if given["batch"] and not re.fullmatch("[0-9]{1,9}", given["batch"]):
            raise Refused("batch: Give the batch's number.")
        for name, noun in _NOUNS.items():
            if name in self.errors:
                raise Http404(f"No {noun} that you may see matches the filter.")
        self.chosen = filled_in(self.form)
        self.first_day, self.last_day = self.chosen.get("from"), self.chosen.get("to")
        self.convention = self.chosen.get("convention", Convention.STANDARD.value)
        self.evaluation = self.chosen.get("evaluation", Evaluation.VALUE.value)
        if self.first_day and self.last_day and self.first_day > self.last_day:
            raise Refused("The period ends before it begins. Choose a later last day.")

    def keep_all(self, rows: QuerySet[Any], *_: Any) -> QuerySet[Any]:
        return rows

    def between(self, first: date | None, last: date | None) -> "Filters":
        return Filters(self.user, {**self.data, "from": first, "to": last})

    @property
    def oldest_run(self) -> Run:
        """Of the runs of a test set that the filters keep, only the latest counts."""
        runs = {"batch": Run.EARLIER, "model": Run.LATEST_OF_MODEL, "source": Run.LATEST_OF_SOURCE}
        return next((run for name, run in runs.items() if name in self.chosen), Run.LATEST)

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if self.user.type_limit:
            types = list(visible_types(self.user).values_list("pk", flat=True))
            rows = rows.filter(Q(filed_as__in=types) | Q(filed_as=None), document_type__in=types)
        return self.filter_queryset(rows)

    def every_run(self) -> QuerySet[Outcome]:
        outcomes = self.narrow(Outcome.objects.all())
        if self.first_day:
            outcomes = outcomes.filter(at__gte=start_of(self.first_day))
        if self.last_day:
            outcomes = outcomes.filter(at__lt=start_of(self.last_day + timedelta(days=1)))
        return outcomes

    def outcomes(self) -> QuerySet[Outcome]:
        """Those that the report counts. Groups may ask of them whether they are `latest`."""
        latest = Q(run__lte=self.oldest_run)
        counted = self.every_run().filter(latest | Q(latest_review=True))
        return counted.alias(latest=ExpressionWrapper(latest, BooleanField()))

    def as_query(self) -> dict[str, Any]:
        """The filters that are set, by their names in a query string."""
        return {
            name: value.pk if name == "batch" else value if name == "model" else str(value)
            for name, value in self.chosen.items()
            if name not in COUNTING
        }

    def narrowed(self) -> list[tuple[str, str]]:
        """The filters that are set, in words."""
        labels = {"document_type": "Type", "model": "Model version"}
        return [(labels.get(n, n.capitalize()), str(self.chosen[n])) for n in self.as_query()]

    def described(self) -> list[tuple[str, str]]:
        """All that a reader of a printout must know about what it covers."""
        lines = self.narrowed() or [("Documents", "All")]
        if self.user.type_limit:
            lines.append(("Only the types", ", ".join(self.user.type_limit)))
        return [
            *lines,
            ("Compared by", self.evaluation),
            ("Convention", self.convention),
            ("Made", f"{timezone.localtime():%Y-%m-%d %H:%M %Z} by {self.user.username}"),
        ]


# Its name in a query is a keyword of Python.
Filters.base_filters = {
    "from" if name == "first_day" else name: each for name, each in Filters.base_filters.items()
}


def filled_in(form: forms.BaseForm) -> dict[str, Any]:
    """The form's values that are not empty, or a refusal that names each bad one."""
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return {name: value for name, value in form.cleaned_data.items() if value not in (None, "")}


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time.min, timezone.get_current_timezone())
