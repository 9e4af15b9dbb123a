"""The documents behind a figure."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import django_filters
from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from accounts.models import User
from documents.visibility import visible_types
from metrics.analysis import groups
from metrics.filters import Filters, WholeNumberFilter, filled_in
from metrics.models import FieldOutcome, Outcome, ValueOutcome
from scoring.measures.causes import CAUSES
from scoring.measures.document import FINAL, MACHINE
from scoring.measures.outcomes import CORRECT, MISSED, OUTCOMES, SPURIOUS, WRONG, Evaluation

NO_MODEL = -1
_ERRORS = (WRONG, SPURIOUS, MISSED)
_ERRED = {MACHINE: Q(errors__gt=0), FINAL: Q(delivered_errors__gt=0)}
_STAGES = {MACHINE: "from the machine", FINAL: "in what was delivered"}
_HAVING: dict[str, str] = {
    "any": "was compared",
    "error": "was not right",
    "escape": "was delivered with an error",
    "touch": "took a touch",
    "kept": "needed no touch",
    **{str(name): f"was {name}" for name in (*CAUSES, *OUTCOMES)},
}
_ONLY = {
    "timed": Q(review_seconds__isnull=False),
    "reworked": Q(logged_edits__gt=F("htp")),
    # Those on the Thresholds page: with a truth, or else delivered without a review.
    "rated": groups.scored.q | (groups.delivered.q & groups.straight.q),
    "sorted": Q(classified=True),
    "corrected": Q(corrections__gt=0),
}
_WORDS: dict[str, Callable[[Any], str]] = {
    "type": "of the type {}".format,
    "predicted": lambda name: "given no type" if name == "-" else f"called {name}",
    "by": lambda pk: f"reviewed by {_person(pk)}",
    "version": lambda n: "before any training" if n == NO_MODEL else f"from model v{n}",
    "layout": lambda _: "of one sender or layout",
    "wrong": lambda stage: f"with an error {_STAGES[stage]}",
    "right": lambda stage: f"with no error {_STAGES[stage]}",
    "lowest": "with every confidence {:g} or more".format,
    "sure": "with a wrong value whose confidence was {:g} or more".format,
    "accepted": "with a value whose confidence was {:g} or more".format,
    "tenth": lambda n: f"with a value whose confidence was {n / 10:g} to {(n + 1) / 10:g}",
    "touches": "touches: {} or more".format,
    "most_touches": "touches: {} at most".format,
    "only": lambda name: "checked or auto-approved" if name == "rated" else name,
    "auditor": lambda pk: f"audited by {_person(pk)}",
    "first": "from review {:,}".format,
    "last": "to review {:,}".format,
}


class _ShareFilter(django_filters.Filter):
    field_class = forms.FloatField

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, min_value=0, max_value=1, **options)


def _choice(names: Any, method: str = "keep_all") -> django_filters.ChoiceFilter:
    return django_filters.ChoiceFilter(choices=[(name, name) for name in names], method=method)


class Narrowing(django_filters.FilterSet):
    """What a figure's link may add to the report's own filters."""

    set = _choice(groups.GROUPS)
    type = django_filters.CharFilter("document_type", method="of_type")
    predicted = django_filters.CharFilter("predicted_type", method="predicted_as")
    by = WholeNumberFilter("reviewer")
    version = WholeNumberFilter(method="of_version", min_value=NO_MODEL)
    layout = WholeNumberFilter("sender", max_value=2**53)
    wrong = _choice(_STAGES, "with_errors")
    right = _choice(_STAGES, "with_errors")
    lowest = _ShareFilter("lowest_confidence", "gte")
    sure = _ShareFilter(method="with_confidence")
    accepted = _ShareFilter(method="with_confidence")
    tenth = WholeNumberFilter(method="with_confidence", max_value=9)
    touches = WholeNumberFilter("htp", "gte")
    most_touches = WholeNumberFilter("htp", "lte")
    only = _choice(_ONLY, "only_those")
    auditor = WholeNumberFilter()
    field = django_filters.CharFilter(method="with_field")
    having = _choice(_HAVING)
    first = WholeNumberFilter(method="keep_all", min_value=1)
    last = WholeNumberFilter(method="keep_all", min_value=1)

    def __init__(self, filters: Filters, query: Mapping[str, Any]) -> None:
        super().__init__(query, filters.outcomes())
        self.evaluation, self.given = filters.evaluation, filled_in(self.form)
        self.types = {each.name: each for each in visible_types(filters.user)}
        self.type_name, _, self.path = self.given.get("field", "").partition(".")

    def keep_all(self, outcomes: QuerySet[Outcome], *_: Any) -> QuerySet[Outcome]:
        return outcomes

    def of_type(self, outcomes: QuerySet[Outcome], column: str, name: str) -> QuerySet[Outcome]:
        if name in self.types:
            return outcomes.filter(**{column: self.types[name]})
        return outcomes.exclude(Q(**{f"{column}__in": self.types.values()}) | Q(**{column: None}))

    def predicted_as(self, outcomes: QuerySet[Outcome], column: str, name: str) -> Any:
        if name == "-":
            return outcomes.filter(predicted_type=None)
        return self.of_type(outcomes, column, name)

    def of_version(self, outcomes: QuerySet[Outcome], _: str, number: int) -> QuerySet[Outcome]:
        return outcomes.filter(model_version=None if number == NO_MODEL else number)

    def only_those(self, outcomes: QuerySet[Outcome], _: str, name: str) -> QuerySet[Outcome]:
        return outcomes.filter(_ONLY[name])

    def with_errors(self, outcomes: QuerySet[Outcome], name: str, stage: str) -> QuerySet[Outcome]:
        by_value = self.evaluation == Evaluation.VALUE
        erred = _ERRED[stage] if by_value else self._fields(stage, self.evaluation, _ERRORS)
        if name == "wrong":
            return outcomes.filter(erred)
        return outcomes.filter(~erred, self._fields(stage, self.evaluation, OUTCOMES))

    def with_confidence(self, outcomes: QuerySet[Outcome], name: str, level: float) -> Any:
        wanted = Q(confidence__gte=level)
        if name == "tenth":  # A tenth includes its upper edge.
            wanted = Q(confidence__gt=level / 10 if level else -1, confidence__lte=(level + 1) / 10)
        results = (WRONG, SPURIOUS) if name == "sure" else (CORRECT, WRONG, SPURIOUS)
        return outcomes.filter(self._values(wanted & Q(result__in=results)))

    def with_field(self, outcomes: QuerySet[Outcome], *_: Any) -> QuerySet[Outcome]:
        having = self.given.get("having", "any")
        if having in ("touch", "kept"):
            points = Q(htp__gt=0) if having == "touch" else Q(spp__gt=0)
            found = Exists(
                FieldOutcome.objects.filter(points, outcome=OuterRef("pk"), path=self.path)
            )
        elif having in CAUSES and having not in OUTCOMES:
            found = self._values(Q(cause=having))
        else:
            kinds = {"any": OUTCOMES, "error": _ERRORS, "escape": _ERRORS}.get(having, (having,))
            evaluation = Evaluation.VALUE if having == "error" else self.evaluation
            stage = FINAL if having == "escape" else MACHINE
            found = self._fields(stage, evaluation, kinds, self.path)
            if evaluation == Evaluation.VALUE and set(kinds) <= set(_ERRORS):
                # The index that gives the order then passes over every flawless document.
                outcomes = outcomes.filter(_ERRED[stage])
        return self.of_type(outcomes, "document_type", self.type_name).filter(found)

    def _fields(self, stage: str, evaluation: str, kinds: Any, path: str = "") -> Exists:
        some = reduce(or_, (Q(**{f"{evaluation}_{kind}__gt": 0}) for kind in kinds))
        fields = FieldOutcome.objects.filter(some, outcome=OuterRef("pk"), stage=stage)
        return Exists(fields.filter(path=path).exclude(level="tables") if path else fields)

    def _values(self, wanted: Q) -> Exists:
        values = ValueOutcome.objects.filter(wanted, outcome=OuterRef("pk"))
        return Exists(values.filter(path=self.path) if self.path else values)


class FoundDocuments(NamedTuple):
    """`conditions` say in words how the group was narrowed. The outcomes are in listing order."""

    title: str
    conditions: list[str]
    outcomes: QuerySet[Outcome]
    path: str


def find_documents(filters: Filters, query: Mapping[str, Any]) -> FoundDocuments:
    narrowing = Narrowing(filters, query)
    given, path = narrowing.given, narrowing.path
    group = groups.GROUPS[given.get("set", "everything")]
    outcomes = narrowing.qs.filter(group.q)
    conditions = [words(given[name]) for name, words in _WORDS.items() if name in given]
    if path:
        kind = narrowing.types.get(narrowing.type_name)
        field = kind.schema.paths.get(path) if kind else None
        conditions.append(f"{field.title if field else path} {_HAVING[given.get('having', 'any')]}")
    if "first" in given or "last" in given:
        stretch = outcomes.order_by("at", "pk")[given.get("first", 1) - 1 : given.get("last")]
        outcomes = Outcome.objects.filter(pk__in=stretch.values("pk"))
    # Those that have waited longest, or else the worst and then the newest.
    order = (
        ["arrived"] if given.get("set") == "waiting" else ["-delivered_errors", "-errors", "-at"]
    )
    return FoundDocuments(group.title, conditions, outcomes.order_by(*order), path)


def _person(pk: int) -> str:
    return (
        User.objects.filter(pk=pk).values_list("username", flat=True).first() or "someone unknown"
    )
