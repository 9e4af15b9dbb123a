"""Totals by day and by month, which spare a report from reading every outcome.

An outcome is added once enough others wait, and is taken out again before it changes. A report
reads the sums and then the outcomes that are not in them yet.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from documents.locks import take_turns
from documents.models import Document
from metrics.models import Outcome, OutcomeSum
from metrics.outcomes.rows import StoredOutcome, load
from metrics.outcomes.snapshots import snapshot
from scoring.measures.totals import OutcomeTotals, Sums

LOCK = "outcomes"
MOST_UNSUMMED = 200
"""A report reads this many outcomes one by one. A batch of no more has no sums of its own."""

SECTIONS = ("document", "days", "time", "threshold", "field", "sender", "confidence")
# Few enough that another writer to SQLite hardly waits.
_AT_ONCE = 50
_PAUSE_SECONDS = 0.03

_Scalar = str | int | float | bool | None
# Each measure of a section stays undecoded until it is wanted.
decode_section = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_decode_sums = msgspec.json.Decoder(
    list[tuple[_Scalar | tuple[_Scalar, ...], tuple[int, ...]]]
).decode


class Category(NamedTuple):
    """The columns of `Dimensions`."""

    batch_id: int | None
    reviewer_id: int | None
    document_type_id: int | None
    filed_as_id: int | None
    model_version: int | None
    source: str
    state: str
    truth: str
    real_work: bool
    simulated: bool
    seen_in_training: bool
    e_invoice: bool
    automatic: bool
    reviewed: bool
    final_checked: bool
    run: int
    latest_review: bool
    audit: str
    audit_rate: float | None

    @classmethod
    def of(cls, row: Outcome | OutcomeSum) -> "Category":
        return cls._make(getattr(row, name) for name in cls._fields)


class _Place(NamedTuple):
    grouping: str
    monthly: bool
    first_day: date
    category: Category


def decode_sums(raw: msgspec.Raw) -> Sums:
    return dict(_decode_sums(raw))


def sum_up(progress: Callable[[], object] = lambda: None, *, rounds: int | None = None) -> None:
    """If more outcomes wait than a report should read, add them to the sums."""
    if _are_of_another_time_zone():
        forget_sums()
    waiting = Outcome.objects.filter(summed=False).order_by("at")
    if not waiting[MOST_UNSUMMED:].exists():
        return
    while rounds != 0:
        with transaction.atomic():
            take_turns(LOCK)
            outcomes = load(waiting[:_AT_ONCE])
            _add(outcomes)
        if len(outcomes) < _AT_ONCE:
            return
        rounds = rounds and rounds - 1
        progress()
        let_others_write()


def let_others_write() -> None:
    """SQLite has no queue of writers: one that waits must find the lock free when it looks."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        time.sleep(_PAUSE_SECONDS)


def take_out(outcomes: QuerySet[Outcome]) -> None:
    """Call under LOCK, before changing or deleting these outcomes."""
    if not (summed := load(outcomes.filter(summed=True))):
        return
    if _are_of_another_time_zone():
        forget_sums()
        return
    _change(summed, remove=True)
    ids = [each.outcome.pk for each in summed]
    Outcome.objects.filter(pk__in=ids).update(summed=False, summed_by_batch=False)


@transaction.atomic
def forget_sums() -> None:
    take_turns(LOCK)
    OutcomeSum.objects.all().delete()
    Outcome.objects.filter(summed=True).update(summed=False, summed_by_batch=False)


def sums_are_right() -> bool:
    """Whether the sums are those of the outcomes in them. Each month is checked by itself."""
    summed = Outcome.objects.filter(summed=True)
    months = {*OutcomeSum.objects.dates("first_day", "month")}
    months |= {moment.date() for moment in summed.datetimes("at", "month")}
    return all(_month_is_right(month) for month in months)


@snapshot()
def _month_is_right(month: date) -> bool:
    own = Outcome.objects.filter(summed=True, at__year=month.year, at__month=month.month)
    expected: dict[_Place, OutcomeTotals] = defaultdict(lambda: OutcomeTotals(binned=True))
    sizes: Counter[_Place] = Counter()
    ids = list(own.order_by("at").values_list("pk", flat=True))
    for start in range(0, len(ids), _AT_ONCE):
        outcomes = load(Outcome.objects.filter(pk__in=ids[start : start + _AT_ONCE]))
        for place, (size, totals) in _by_place(outcomes).items():
            expected[place].add(totals)
            sizes[place] += size
    stored = OutcomeSum.objects.filter(first_day__year=month.year, first_day__month=month.month)
    for row in stored.iterator():
        place = _Place(row.grouping, row.monthly, row.first_day, Category.of(row))
        if row.documents != sizes.pop(place, 0) or _contents(read_totals(row)) != _contents(
            expected[place]
        ):
            return False
    return not sizes


def _are_of_another_time_zone() -> bool:
    zone = OutcomeSum.objects.values_list("time_zone", flat=True).first()
    return zone not in (None, settings.TIME_ZONE)


def _add(outcomes: Sequence[StoredOutcome]) -> None:
    large = {
        batch
        for batch in {each.outcome.batch_id for each in outcomes}
        if Document.objects.filter(batch=batch)[MOST_UNSUMMED:].exists()
    }
    for each in outcomes:
        each.outcome.summed_by_batch = each.outcome.batch_id in large
    _change(outcomes)
    added = Outcome.objects.filter(pk__in=[each.outcome.pk for each in outcomes])
    added.update(summed=True)
    added.filter(batch__in=large).update(summed_by_batch=True)


def _by_place(outcomes: Sequence[StoredOutcome]) -> dict[_Place, tuple[int, OutcomeTotals]]:
    members: dict[_Place, list[int]] = defaultdict(list)
    for at, each in enumerate(outcomes):
        for place in _places(each.outcome):
            members[place].append(at)
    entries = [each.entries() for each in outcomes]

    # A day and its month mostly get the same outcomes.
    @cache
    def totals(*own: int) -> OutcomeTotals:
        return OutcomeTotals.of(chain.from_iterable(entries[at] for at in own)).bin_confidences()

    return {place: (len(own), totals(*own)) for place, own in members.items()}


def _change(outcomes: Sequence[StoredOutcome], *, remove: bool = False) -> None:
    changes = _by_place(outcomes)
    stored, fresh = _stored(changes.keys()), []
    for place, (size, totals) in changes.items():
        row = stored.get(place) or OutcomeSum(
            **place.category._asdict(),
            grouping=place.grouping,
            monthly=place.monthly,
            first_day=place.first_day,
            time_zone=settings.TIME_ZONE,
            documents=0,
        )
        row.documents += -size if remove else size
        write_totals(row, read_totals(row).add(totals, remove=remove))
        if row.documents:
            fresh.append(row)
    OutcomeSum.objects.filter(pk__in=[row.pk for row in stored.values()]).delete()
    OutcomeSum.objects.bulk_create(fresh)


def _places(row: Outcome) -> Iterator[_Place]:
    day, whole = timezone.localdate(row.at), Category.of(row)
    groupings = {OutcomeSum.Grouping.ALL: whole._replace(batch_id=None, reviewer_id=None)}
    if row.reviewer_id:
        groupings[OutcomeSum.Grouping.REVIEWER] = whole._replace(batch_id=None)
    for grouping, category in groupings.items():
        yield _Place(grouping, False, day, category)
        yield _Place(grouping, True, day.replace(day=1), category)
    if row.summed_by_batch:
        yield _Place(OutcomeSum.Grouping.BATCH, False, day, whole)


def _stored(places: Collection[_Place]) -> dict[_Place, OutcomeSum]:
    candidates = OutcomeSum.objects.filter(
        grouping__in=OutcomeSum.Grouping.values,
        monthly__in=(False, True),
        first_day__in={place.first_day for place in places},
    ).values_list("pk", "grouping", "monthly", "first_day", *Category._fields)
    found = {row[0]: _Place(row[1], row[2], row[3], Category._make(row[4:])) for row in candidates}
    wanted = [pk for pk, place in found.items() if place in places]
    return {found[pk]: row for pk, row in OutcomeSum.objects.in_bulk(wanted).items()}


def read_totals(row: OutcomeSum) -> OutcomeTotals:
    totals = OutcomeTotals(binned=True)
    for section in SECTIONS:
        measures = decode_section(getattr(row, section))
        totals.sections[section] = {name: decode_sums(raw) for name, raw in measures.items()}
    return totals


def _contents(totals: OutcomeTotals) -> dict[tuple[str, str, Any], list[int]]:
    return {
        (section, name, key): list(terms)
        for section, measures in totals.sections.items()
        for name, sums in measures.items()
        for key, terms in sums.items()
    }


def write_totals(row: OutcomeSum, totals: OutcomeTotals) -> None:
    for section, measures in totals.sections.items():
        listed = {name: list(sums.items()) for name, sums in measures.items() if sums}
        setattr(row, section, msgspec.json.encode(listed).decode())
