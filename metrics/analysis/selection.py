"""The totals of a report's documents: from the stored sums, and the outcomes not yet in them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from documents.models import Truth
from metrics.analysis.groups import Group
from metrics.filters import Filters
from metrics.models import Outcome, OutcomeSum, Run
from metrics.outcomes import rows
from metrics.outcomes.sums import Category, decode_section, decode_sums
from scoring.measures.intervals import Moments
from scoring.measures.summary import REVIEWERS
from scoring.measures.totals import Measure, OutcomeTotals, Sums, join_sums

_TRUTH_NAMES: dict[str, str] = {Truth.GOLD: "gold", Truth.AUDIT: "audit", Truth.REVIEW: REVIEWERS}
_Grouping = OutcomeSum.Grouping


class _StoredSums:
    """The rows of one query. Each section is fetched, and each measure decoded, on first use."""

    def __init__(self, sums: QuerySet[OutcomeSum]) -> None:
        self._sums = sums
        self._sections: dict[str, dict[int, Any]] = {}
        self._measures: dict[tuple[int, Measure], Sums] = {}

    def of(self, pk: int, measure: Measure) -> Sums:
        if measure.section not in self._sections:
            texts = self._sums.values_list("pk", measure.section)
            self._sections[measure.section] = {key: decode_section(text) for key, text in texts}
        if (pk, measure) not in self._measures:
            raw = self._sections[measure.section][pk].get(measure.name)
            self._measures[pk, measure] = {} if raw is None else decode_sums(raw)
        return self._measures[pk, measure]


class Part:
    """Alike documents of one day or month. Their columns of `Dimensions` are its attributes.

    It is one of the `stored` sums, or else one outcome with its `entries`.
    """

    def __init__(self, category: Category, day: date, documents: int, oldest_run: int) -> None:
        self.__dict__.update(zip(Category._fields, category, strict=True))
        self.day, self.documents, self.latest = day, documents, category.run <= oldest_run
        self.stored: tuple[_StoredSums, int] | None = None
        self.entries: dict[Measure, Any] = {}

    def __getattr__(self, name: str) -> Any:
        """Only tells a type checker that there are more attributes than it can see."""
        raise AttributeError(name)


class OutcomeSelection(OutcomeTotals):
    """Some of a report's documents."""

    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__(binned=any(part.stored for part in parts))
        self.parts = parts
        self._joined: dict[Measure, Sums] = {}
        self._groups: dict[Group, OutcomeSelection] = {}

    def __len__(self) -> int:
        return sum(part.documents for part in self.parts)

    def __getitem__(self, group: Group) -> "OutcomeSelection":
        if group not in self._groups:
            parts = self.parts
            for name, wanted in group.conditions.items():
                parts = [part for part in parts if getattr(part, name) in wanted]
            self._groups[group] = self if len(parts) == len(self.parts) else OutcomeSelection(parts)
        return self._groups[group]

    def where(self, test: Callable[[Part], Any]) -> "OutcomeSelection":
        return OutcomeSelection([part for part in self.parts if test(part)])

    def split(self, key: Callable[[Part], Any]) -> dict[Any, "OutcomeSelection"]:
        found = defaultdict(list)
        for part in self.parts:
            found[key(part)].append(part)
        return {each: OutcomeSelection(parts) for each, parts in found.items()}

    def by_type(self) -> dict[int, "OutcomeSelection"]:
        found = self.split(lambda part: part.document_type_id)
        return {pk: found[pk] for pk in sorted(found.keys() - {None})}

    def sums(self, measure: Measure) -> Sums:
        if measure not in self._joined:
            single = OutcomeTotals.of(
                (measure, p.entries[measure]) for p in self.parts if measure in p.entries
            )
            if self.binned:
                single.bin_confidences()
            stored = (p.stored[0].of(p.stored[1], measure) for p in self.parts if p.stored)
            self._joined[measure] = join_sums([single.sums(measure), *stored])
        return self._joined[measure]

    def amounts(self, name: str) -> Moments:
        """Over the documents that have this one of AMOUNTS."""
        return self.moments(rows.AMOUNTS, name)

    def amount(self, name: str) -> float:
        return self.amounts(name).total({"amount": 1})

    def days(self, measure: Measure = rows.DAYS) -> dict[date, int]:
        """How many documents each day has."""
        return {date.fromordinal(day): terms[0] for day, terms in self.sums(measure).items()}

    def truth_counts(self) -> dict[str, int]:
        found = self.split(lambda part: part.truth)
        return {name: len(found[truth]) for truth, name in _TRUTH_NAMES.items() if truth in found}

    @property
    def truth(self) -> str:
        return ", ".join(self.truth_counts())


class Reader:
    """Reads selections for one report, which must lie within one `snapshot`."""

    def __init__(self) -> None:
        self._outcomes: dict[int, tuple[Outcome, dict[Measure, Any]]] = {}

    def read(
        self, filters: Filters | None, *, by_day: bool = False, by_reviewer: bool = False
    ) -> OutcomeSelection:
        """Every run of a test set that the filters keep. With None, the whole installation."""
        chosen = filters.chosen if filters else {}
        oldest_run = filters.oldest_run if filters else Run.LATEST
        outcomes = filters.every_run() if filters else Outcome.objects.all()
        sums = filters.narrow(OutcomeSum.objects.all()) if filters else OutcomeSum.objects.all()
        if "batch" in chosen:
            outcomes, grouping = outcomes.filter(summed_by_batch=False), _Grouping.BATCH
        else:
            outcomes = outcomes.filter(summed=False)
            grouping = _Grouping.REVIEWER if by_reviewer or "reviewer" in chosen else _Grouping.ALL
        months = not by_day and grouping != _Grouping.BATCH
        sums = sums.filter(_covering(chosen.get("from"), chosen.get("to"), grouping, months))
        parts, stored = [], _StoredSums(sums)
        for row in sums.values_list("pk", "first_day", "documents", *Category._fields):
            parts.append(part := Part(Category._make(row[3:]), row[1], row[2], oldest_run))
            part.stored = stored, row[0]
        for outcome, entries in self._load(list(outcomes.values_list("pk", flat=True))):
            day = timezone.localdate(outcome.at)
            parts.append(part := Part(Category.of(outcome), day, 1, oldest_run))
            part.entries = entries
        return OutcomeSelection(parts)

    def _load(self, ids: list[int]) -> list[tuple[Outcome, dict[Measure, Any]]]:
        for each in rows.load(Outcome.objects.filter(pk__in=set(ids) - self._outcomes.keys())):
            self._outcomes[each.outcome.pk] = each.outcome, dict(each.entries())
        return [self._outcomes[pk] for pk in ids]


def next_month(day: date) -> date:
    return (day.replace(day=1) + timedelta(days=32)).replace(day=1)


def _covering(first: date | None, last: date | None, grouping: str, months: bool) -> Q:
    """The sums of the whole months between those days, if wanted, and of the days left over."""

    def span(monthly: bool, since: date, until: date) -> Q:
        # `__in`, because SQLite uses no index for a bare flag.
        flag = Q(grouping=grouping, monthly__in=[monthly])
        return flag & Q(first_day__gte=since, first_day__lt=until)

    since = first or date(1970, 1, 1)
    until = last + timedelta(days=1) if last else date(3000, 1, 1)
    start, end = next_month(since - timedelta(days=1)), until.replace(day=1)
    if not months or start >= end:
        return span(False, since, until)
    return span(False, since, start) | span(True, start, end) | span(False, end, until)
