"""A document's outcome as rows of the three tables, and as what it adds to the totals.

Sums are taken apart with the same `entries` that made them. So a change to those needs a migration
that deletes every OutcomeSum and clears `summed` and `summed_by_batch`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Model, QuerySet
from django.utils import timezone

from documents.models import State
from metrics.models import AuditResult, FieldOutcome, Outcome, ValueOutcome
from scoring.measures import document
from scoring.measures.document import DOCUMENT, FIELDS, MACHINE, DocumentOutcome, ValueResult
from scoring.measures.outcomes import OUTCOMES, Evaluation, Points, Tally, add_tallies
from scoring.measures.roi import TIMED
from scoring.measures.totals import MILLIONTHS, Entry, Measure
from scoring.measures.touches import rework

WAITING = (State.REVIEW, State.SECOND_APPROVAL)
THRESHOLDS = (
    *(step / 100 for step in range(0, 50, 5)),
    *(step / 100 for step in range(50, 100)),
    *(step / 1000 for step in range(991, 1000)),
)
# Reviews with this many touches or more share the last point of the chart of time.
MOST_TOUCHES = 8

# Keyed by the name of an amount, for the documents that have it.
AMOUNTS = Measure("document", "amounts", ("amount",), spread=True, scale=MILLIONTHS)
TIMED_REVIEWS = Measure("document", "timed reviews", TIMED, spread=True, scale=MILLIONTHS)
ESCAPES = Measure("document", "escapes", ("delivered", "manual"), spread=True)
# Keyed by the day's ordinal.
ARRIVALS, DAYS = Measure("days", "arrivals"), Measure("days", "days")
TIME_BY_TOUCHES = Measure("time", "by touches", TIMED, scale=MILLIONTHS)
# Keyed by the time to two figures, for the median.
TIME_BINS = Measure("time", "bins", ("seconds",), scale=MILLIONTHS)
AUDITORS = Measure("time", "auditors", ("timed", "seconds", "settled", "errors"), scale=MILLIONTHS)
# Keyed by the highest of THRESHOLDS that the least confident value reaches, or -1.
PASSING = Measure("threshold", "values", OUTCOMES[:4], spread=True)
PASSING_TIME = Measure(
    "threshold", "time", ("timed", "seconds", "untimed_errors"), scale=MILLIONTHS
)
EDITS = Measure("field", "edits", ("edits", "timed", "seconds"), scale=MILLIONTHS)
SENDER_POINTS = Measure("sender", "points", Points._fields)

_POINTS = {
    document.OBSERVED: "",
    document.OBSERVED_WEIGHTED: "weighted_",
    document.EXPECTED_WEIGHTED: "expected_weighted_",
    document.STRICT: "strict_",
}
_NO_EDITS = (0, 0, 0.0)
_FIELD_COLUMNS = [field.attname for field in FieldOutcome._meta.fields[1:]]
_VALUE_COLUMNS = [field.attname for field in ValueOutcome._meta.fields[1:]]


def sender_tallies(evaluation: str) -> Measure:
    return Measure("sender", str(evaluation), (*OUTCOMES, "wholly_correct"))


class StoredOutcome(NamedTuple):
    """`fields` and `values` are rows of FieldOutcome and ValueOutcome, without their keys."""

    outcome: Outcome
    fields: list[tuple[Any, ...]]
    values: list[ValueResult]

    @classmethod
    def of(
        cls, row: Outcome, scores: DocumentOutcome, edits: Mapping[str, tuple[int, int, float]]
    ) -> "StoredOutcome":
        """Fills in the row's counts. `edits` are a field's logged edits: all, timed, seconds."""
        for measure, (spp, htp) in scores.points.items():
            setattr(row, f"{_POINTS[measure]}spp", spp)
            setattr(row, f"{_POINTS[measure]}htp", htp)
        row.errors, row.delivered_errors = scores.tally().edits, scores.tally(document.FINAL).edits
        row.without_box = scores.without_box
        keys = {(MACHINE, FIELDS, path) for path in (*scores.points_by_field, *edits)}
        for (stage, _, level), by_path in scores.tallies.items():
            keys.update((stage, level, path) for path in by_path if level != DOCUMENT)
        fields = []
        for stage, level, path in sorted(keys):
            counts: list[float] = []
            for evaluation in Evaluation:
                counts += scores.tallies.get((stage, evaluation, level), {}).get(path, Tally())
            reviewed = (stage, level) == (MACHINE, FIELDS)
            counts += scores.points_by_field.get(path, Points()) if reviewed else Points()
            counts += edits.get(path, _NO_EDITS) if reviewed else _NO_EDITS
            fields.append((stage, level, path, *counts))
        values = [
            each._replace(confidence=round(each.confidence, 9)) if each.confidence else each
            for each in scores.values
        ]
        return cls(row, fields, values)

    def entries(self) -> list[Entry]:
        row, scores = self.outcome, self.scores()
        edits = [(field[2], field[-3:]) for field in self.fields if field[-3]]
        found = [*scores.entries(), (EDITS, edits), *_work_entries(row)]
        if (lowest := row.lowest_confidence) is not None and lowest >= 0:
            passes = THRESHOLDS[bisect_right(THRESHOLDS, lowest) - 1]
        else:
            passes = -1
        seconds = row.review_seconds
        time = (0, 0, row.errors) if seconds is None else (1, seconds, 0)
        found += [(PASSING, [(passes, scores.tally()[:4])]), (PASSING_TIME, [(passes, time)])]
        if row.sender and row.truth:
            for evaluation in Evaluation:
                tally = scores.tally(MACHINE, evaluation)
                counts = (*tally, any(tally) and not tally.edits)
                found.append((sender_tallies(evaluation), [(row.sender, counts)]))
            if row.reviewed:
                found.append((SENDER_POINTS, [(row.sender, (row.spp, row.htp))]))
        return found

    def scores(self) -> DocumentOutcome:
        row = self.outcome
        tallies: dict[tuple[str, str, str], dict[str, Tally]] = defaultdict(dict)
        scores = DocumentOutcome(row.document_type_id, tallies, self.values)
        for field in self.fields:
            stage, level, path = field[:3]
            for evaluation, start in (("value", 3), ("text", 8), ("position", 13)):
                if any(counts := field[start : start + 5]):
                    tallies[stage, evaluation, level][path] = counts  # type: ignore[assignment]
            if any(points := field[18:20]):
                scores.points_by_field[path] = Points(*points)
        for (stage, evaluation, level), by_path in list(tallies.items()):
            if level == FIELDS:
                tallies[stage, evaluation, DOCUMENT] = {"": add_tallies(by_path.values())}
        for measure, prefix in _POINTS.items():
            observed = measure in (document.OBSERVED, document.OBSERVED_WEIGHTED)
            if row.reviewed if observed else self.values:
                spp, htp = getattr(row, f"{prefix}spp"), getattr(row, f"{prefix}htp")
                scores.points[measure] = Points(spp, htp)
        if row.classified and row.truth:
            scores.classified = row.predicted_type_id, row.type_confidence
        scores.without_box = row.without_box
        return scores


def load(outcomes: QuerySet[Outcome]) -> list[StoredOutcome]:
    found = {row.pk: StoredOutcome(row, [], []) for row in outcomes}
    scored = [pk for pk, each in found.items() if each.outcome.truth]
    fields = FieldOutcome.objects.filter(outcome__in=scored).order_by("outcome", "pk")
    for row in fields.values_list(*_FIELD_COLUMNS):
        found[row[0]].fields.append(row[1:])
    values = ValueOutcome.objects.filter(outcome__in=scored).order_by("outcome", "pk")
    for row in values.values_list(*_VALUE_COLUMNS):
        found[row[0]].values.append(ValueResult._make(row[1:]))
    return list(found.values())


def insert(outcomes: Sequence[StoredOutcome]) -> None:
    Outcome.objects.bulk_create(each.outcome for each in outcomes)
    fields = ((each.outcome.pk, *row) for each in outcomes for row in each.fields)
    _insert_rows(FieldOutcome, _FIELD_COLUMNS, fields)
    values = ((each.outcome.pk, *row) for each in outcomes for row in each.values)
    _insert_rows(ValueOutcome, _VALUE_COLUMNS, values)


def _insert_rows(model: type[Model], columns: list[str], rows: Iterable[Any]) -> None:
    """A document has some fifty of these rows, and `bulk_create` would take ten times as long."""
    marks = ", ".join(["%s"] * len(columns))
    sql = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({marks})"
    if listed := list(rows):
        with connection.cursor() as cursor:
            cursor.executemany(sql, listed)


def _work_entries(row: Outcome) -> Iterator[Entry]:
    seconds, redone = row.review_seconds, rework(row.logged_edits, row.htp)
    amounts = {
        "review_seconds": seconds,
        "audit_seconds": row.audit_seconds,
        "fee": float(row.fee) or None,
        "corrections": row.corrections or None,
        "rework": redone or None,
        "untouched": 1 if row.reviewed and not row.htp else None,
    }
    yield AMOUNTS, [(name, (amount,)) for name, amount in amounts.items() if amount is not None]
    yield ARRIVALS, [(timezone.localdate(min(row.arrived, row.at)).toordinal(), ())]
    yield DAYS, [(timezone.localdate(row.at).toordinal(), ())]
    if seconds is not None:
        yield TIME_BINS, [(float(f"{seconds:.2g}"), (seconds,))]
        if row.reviewed:
            yield TIMED_REVIEWS, [("", (row.htp, seconds))]
            yield TIME_BY_TOUCHES, [(min(row.htp, MOST_TOUCHES), (row.htp, seconds))]
    if row.audit:
        timed, settled = row.audit_seconds is not None, row.audit != AuditResult.UNSETTLED
        keying = (timed, row.audit_seconds or 0, settled, row.auditor_errors)
        yield AUDITORS, [(row.auditor_id, keying)]
        if settled:
            yield ESCAPES, [("", (row.delivered_errors, row.auditor_errors))]
