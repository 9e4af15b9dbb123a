"""Which documents a report is about, and how it counts them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any, TypeVar

from django import forms
from django.db.models import Model, Q, QuerySet
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from documents.errors import Refused
from documents.models import Batch, DocumentType
from documents.visibility import visible_batches, visible_types
from metrics.models import Outcome
from metrics.outcomes import catch_up
from scoring.measures.outcomes import Convention, Evaluation

LARGEST_ID = 2**31 - 1
_YEARS = range(1970, 3000)

_Found = TypeVar("_Found", bound=Model)


@dataclass(frozen=True)
class Filters:
    """`first_day` and `last_day` are both included, in the service's time zone."""

    user: User
    batch: Batch | None = None
    document_type: DocumentType | None = None
    first_day: date | None = None
    last_day: date | None = None
    model: int | None = None
    reviewer: User | None = None
    source: str = ""
    convention: str = Convention.STANDARD
    evaluation: str = Evaluation.VALUE

    def outcomes(self) -> QuerySet[Outcome]:
        wanted = {
            "batch": self.batch,
            "document_type": self.document_type,
            "at__gte": self.first_day and start_of(self.first_day),
            "at__lte": self.last_day and _at(self.last_day, time.max),
            "model_version": self.model,
            "reviewer": self.reviewer,
            # Not `exact`, for which SQLite would walk the index of choices, which is slower.
            "source__iexact": self.source or None,
        }
        catch_up()
        outcomes = Outcome.objects.filter(**{k: v for k, v in wanted.items() if v is not None})
        if self.user.type_limit:
            types = list(visible_types(self.user).values_list("pk", flat=True))
            outcomes = outcomes.filter(
                Q(filed_as__in=types) | Q(filed_as=None), document_type__in=types
            )
        return outcomes

    def as_query(self) -> dict[str, Any]:
        """The filters that are set, by their names in a query string."""
        given = {
            "batch": self.batch and self.batch.pk,
            "document_type": self.document_type and self.document_type.name,
            "from": self.first_day and self.first_day.isoformat(),
            "to": self.last_day and self.last_day.isoformat(),
            "model": self.model,
            "reviewer": self.reviewer and self.reviewer.username,
            "source": self.source or None,
        }
        return {name: value for name, value in given.items() if value is not None}

    def narrowed(self) -> list[tuple[str, str]]:
        """The filters that are set, in words."""
        given = self.as_query() | ({"batch": self.batch} if self.batch else {})
        labels = {"document_type": "Type", "model": "Model version"}
        return [(labels.get(name, name.capitalize()), str(value)) for name, value in given.items()]

    def described(self) -> list[tuple[str, str]]:
        """All that a reader of a printout must know about what it covers."""
        lines = self.narrowed() or [("Documents", "All")]
        if self.user.type_limit:
            lines.append(("Only the types", ", ".join(self.user.type_limit)))
        return [
            *lines,
            ("Compared by", str(self.evaluation)),
            ("Convention", str(self.convention)),
            ("Made", f"{timezone.localtime():%Y-%m-%d %H:%M %Z} by {self.user.username}"),
        ]


class _Day(forms.DateField):
    input_formats = ("%Y-%m-%d",)
    default_error_messages = {"invalid": "Write a day like 2026-03-31."}

    def validate(self, value: date | None) -> None:
        if value and value.year not in _YEARS:
            raise forms.ValidationError(self.error_messages["invalid"])


class _OneOf(forms.ChoiceField):
    def __init__(self, names: Any) -> None:
        super().__init__(
            choices=[(name, name) for name in names],
            required=False,
            error_messages={"invalid_choice": f"Choose one of: {', '.join(names)}."},
        )

    def to_python(self, value: Any) -> str:
        return str(value or "").strip().lower()


class FilterForm(forms.Form):
    batch = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)
    document_type = forms.CharField(required=False)
    to = _Day(required=False)
    model = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)
    reviewer = forms.CharField(required=False)
    source = forms.CharField(required=False)
    convention = _OneOf(Convention)
    evaluation = _OneOf(Evaluation)

    def __init__(self, query: Mapping[str, Any]) -> None:
        super().__init__(query)
        self.fields["from"] = _Day(required=False)


def read_filters(user: User, query: Mapping[str, Any]) -> Filters:
    given = cleaned(FilterForm(query))
    if given["from"] and given["to"] and given["from"] > given["to"]:
        raise Refused("The period ends before it begins. Choose a later last day.")
    batch, kind, reviewer = given["batch"], given["document_type"], given["reviewer"]
    return Filters(
        user,
        batch=None if batch is None else _one(visible_batches(user), "batch", pk=batch),
        document_type=_one(visible_types(user), "type", name__iexact=kind) if kind else None,
        first_day=given["from"],
        last_day=given["to"],
        model=given["model"],
        reviewer=_one(User.objects.all(), "reviewer", username__iexact=reviewer)
        if reviewer
        else None,
        source=given["source"],
        convention=given["convention"] or Convention.STANDARD,
        evaluation=given["evaluation"] or Evaluation.VALUE,
    )


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The form's values, or a refusal that names each bad one."""
    if not form.is_valid():
        raise Refused(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


def filled_in(form: forms.BaseForm) -> dict[str, Any]:
    """Like `cleaned`, without those that were left empty."""
    return {name: value for name, value in cleaned(form).items() if value not in (None, "")}


def start_of(day: date) -> datetime:
    return _at(day, time.min)


def local_time(moment: float) -> datetime:
    return datetime.fromtimestamp(moment, timezone.get_current_timezone())


def _at(day: date, moment: time) -> datetime:
    return datetime.combine(day, moment, timezone.get_current_timezone())


def _one(among: QuerySet[_Found], noun: str, **wanted: object) -> _Found:
    if found := among.filter(**wanted).first():
        return found
    raise Http404(f"No {noun} that you may see matches the filter.")
