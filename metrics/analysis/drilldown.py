"""The documents behind a figure."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from django import forms
from django.utils.dateformat import format as format_date

from metrics.analysis.backlog import left_queue
from metrics.analysis.figures import errors_in
from metrics.analysis.groups import GROUPS
from metrics.analysis.selection import Array, FieldKey, Selection
from metrics.analysis.study import Study
from metrics.filters import LARGEST_ID, Filters, filled_in, local_time
from metrics.outcomes.packing import CONFIDENCE_STEPS, KINDS, NO_CONFIDENCE, NO_MODEL
from metrics.reports.learning import in_review_order
from scoring.measures.causes import CAUSES
from scoring.measures.outcomes import OUTCOMES

_ERRORS = [OUTCOMES.index(kind) for kind in ("wrong", "spurious", "missed")]
_SIDES = {"machine": "from the machine", "final": "in what was delivered"}
_LATEST = 2**32


class _Having(NamedTuple):
    words: str
    column: str
    kinds: list[int]


_HAVING: dict[str, _Having] = {
    "any": _Having("was compared", "machine_{evaluation}", list(range(KINDS))),
    "error": _Having("was not right", "machine_value", _ERRORS),
    "escape": _Having("was delivered with an error", "final_{evaluation}", _ERRORS),
    "touch": _Having("took a touch", "touches", _ERRORS),
    "kept": _Having("needed no touch", "touches", [OUTCOMES.index("correct")]),
    **{str(kind): _Having(f"was {kind}", "causes", [at]) for at, kind in enumerate(CAUSES)},
    **{str(k): _Having(f"was {k}", "machine_{evaluation}", [at]) for at, k in enumerate(OUTCOMES)},
}


def _choice(names: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(name, name) for name in names], required=False)


def _whole(least: int = 0, most: int = LARGEST_ID) -> forms.IntegerField:
    return forms.IntegerField(required=False, min_value=least, max_value=most)


def _fraction(most: float = 1) -> forms.FloatField:
    return forms.FloatField(required=False, min_value=0, max_value=most)


class NarrowingForm(forms.Form):
    set = _choice(GROUPS)
    type = forms.CharField(required=False)
    predicted = forms.CharField(required=False)
    by = _whole()
    version = _whole(NO_MODEL)
    layout = _whole(most=2**53)
    since = _whole(most=_LATEST)
    until = _whole(most=_LATEST)
    waiting_at = _fraction(_LATEST)
    wrong = _choice(_SIDES)
    right = _choice(_SIDES)
    lowest = _fraction()
    sure = _fraction()
    touches = _whole()
    most_touches = _whole()
    audit = _choice(("keyed", "unsettled"))
    auditor = _whole()
    field = forms.CharField(required=False)
    having = _choice(_HAVING)
    first = _whole(1)
    last = _whole(1)


class Found(NamedTuple):
    """`conditions` say in words how the group was narrowed. The documents are in listing order."""

    title: str
    conditions: list[str]
    documents: Selection
    field: FieldKey | None


def find_documents(filters: Filters, query: Mapping[str, Any]) -> Found:
    given = filled_in(NarrowingForm(query))
    field = FieldKey(*given["field"].partition(".")[::2]) if "field" in given else None
    having = _HAVING[given.get("having", "any")]
    column = having.column.format(evaluation=filters.evaluation)
    columns = [column] * bool(field) + ["machine_value", "confidences"] * ("sure" in given)
    study = Study(filters, {}, columns)
    group = GROUPS[given.get("set", "everything")]
    documents, conditions = group(study.documents), []
    for name, (words, test) in _tests(study, field).items():
        if name in given:
            documents = documents.where(test(documents, given[name]))
            conditions.append(words(given[name]))
    if field:
        documents = documents.where(documents.having(column, field, having.kinds))
        known = field in documents.loaded.fields
        conditions.append(
            f"{documents.loaded.title(field) if known else field.path} {having.words}"
        )
    if "first" in given or "last" in given:
        ordered = in_review_order(documents)
        places = np.arange(len(ordered))[given.get("first", 1) - 1 : given.get("last")]
        documents = ordered.where(places)
        conditions.append(
            f"reviews {given.get('first', 1):,} to {given.get('last', len(ordered)):,}"
        )
    return Found(group.title, conditions, _in_order(documents, filters, given), field)


def _tests(
    study: Study, field: FieldKey | None
) -> dict[str, tuple[Callable[[Any], str], Callable[[Selection, Any], Array]]]:
    """For each way to narrow a group: its words, and its test."""
    names, evaluation = study.names, study.filters.evaluation

    def person(pk: int) -> str:
        return names.people.get(pk, "someone unknown")

    def of_type(ids: Array, name: str) -> Array:
        if name == "-":
            return ids == 0
        return np.isin(ids, [pk for pk in np.unique(ids) if pk and names.type_name(pk) == name])

    def auditors(documents: Selection, state: str = "keyed") -> Array:
        log = study.audits if state == "keyed" else study.audits.waiting()
        return log.column_for(documents, "auditor", -1)

    return {
        "type": ("of the type {}".format, lambda d, name: of_type(d["type"], name)),
        "predicted": (
            lambda name: "given no type" if name == "-" else f"called {name}",
            lambda d, name: of_type(d["predicted_type"], name),
        ),
        "by": (lambda pk: f"reviewed by {person(pk)}", lambda d, pk: d["reviewer"] == pk),
        "version": (
            lambda n: "before any training" if n == NO_MODEL else f"from model v{n}",
            lambda d, version: d["model"] == version,
        ),
        "layout": (lambda _: "of one sender or layout", lambda d, key: d["layout"] == key),
        "since": (lambda at: f"from {_moment(at)}", lambda d, at: d["at"] >= at),
        "until": (lambda at: f"before {_moment(at)}", lambda d, at: d["at"] < at),
        "waiting_at": (
            lambda at: f"waiting on {_moment(at)}",
            lambda d, at: (d["arrived"] <= at) & (left_queue(d) > at),
        ),
        "wrong": (
            lambda side: f"with an error {_SIDES[side]}",
            lambda d, side: errors_in(d, side, evaluation) > 0,
        ),
        "right": (
            lambda side: f"with no error {_SIDES[side]}",
            lambda d, side: (
                (errors_in(d, side, evaluation) == 0) & (d[f"{side}_{evaluation}_size"] > 0)
            ),
        ),
        "lowest": (
            "with every confidence {:g} or more".format,
            lambda d, level: d["lowest_confidence"] >= level,
        ),
        "sure": (
            "with a wrong value whose confidence was {:g} or more".format,
            lambda d, level: _confidently_wrong(d, level, field),
        ),
        "touches": ("touches: {} or more".format, lambda d, n: d["htp"] >= n),
        "most_touches": ("touches: {} at most".format, lambda d, n: d["htp"] <= n),
        "audit": (
            lambda state: "audited" if state == "keyed" else "with an unsettled audit",
            lambda d, state: auditors(d, state) > 0,
        ),
        "auditor": (lambda pk: f"audited by {person(pk)}", lambda d, pk: auditors(d) == pk),
    }


def _confidently_wrong(documents: Selection, level: float, field: FieldKey | None) -> Array:
    codes = documents.codes("machine_value")
    steps = documents.items("machine_value", documents.loaded.columns["confidences"])
    wanted = np.zeros((len(documents.loaded.fields), KINDS), bool)
    wanted[np.ix_([field in (None, key) for key in documents.loaded.fields], _ERRORS[:2])] = True
    sure = (steps >= round(level * CONFIDENCE_STEPS)) & (steps != NO_CONFIDENCE)
    return documents.owning("machine_value", wanted.ravel()[codes] & sure)


def _in_order(documents: Selection, filters: Filters, given: Mapping[str, Any]) -> Selection:
    """Those that have waited longest, or else the worst and then the newest."""
    if "waiting_at" in given:
        return documents.where(np.argsort(documents["arrived"], kind="stable"))
    errors = [errors_in(documents, side, filters.evaluation) for side in _SIDES]
    return documents.where(np.lexsort((-documents["at"], -errors[0], -errors[1])))


def _moment(at: float) -> str:
    return format_date(local_time(at), "j M Y, H:i")
