"""Dividing a report's days into the steps of a trend."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.utils.dateformat import format as format_date

from metrics.analysis.scope import ReportScope
from metrics.analysis.selection import OutcomeSelection

MAX_PERIODS = 26
_FEWEST_PERIODS = 4
_FEWEST_DOCUMENTS = 10


class Period(NamedTuple):
    label: str
    first: date
    last: date

    def as_json(self) -> dict[str, Any]:
        return {"label": self.label, "from": self.first.isoformat(), "to": self.last.isoformat()}


class _Unit(NamedTuple):
    name: str
    longest: int
    start: Callable[[date], date]
    label: str


_UNITS = (
    _Unit("day", 1, lambda day: day, "j M"),
    _Unit("week", 7, lambda day: day - timedelta(day.weekday()), "j M"),
    _Unit("month", 31, lambda day: day.replace(day=1), "M Y"),
    _Unit("year", 366, lambda day: day.replace(month=1, day=1), "Y"),
)


def divide(first: date, last: date, documents: int) -> tuple[str, list[Period]]:
    """A unit that covers both days in few enough steps, and those steps.

    It is the finest, unless its steps would hold so few of the documents as to show only noise.
    """
    days = (last - first).days
    fitting = [unit for unit in _UNITS if days < MAX_PERIODS * unit.longest] or [_UNITS[-1]]
    periods = _steps(fitting[0], first, last)
    if len(fitting) > 1 and documents < _FEWEST_DOCUMENTS * len(periods):
        longer = _steps(fitting[1], first, last)
        if len(longer) >= _FEWEST_PERIODS:
            return fitting[1].name, longer
    return fitting[0].name, periods


def trend(
    scope: ReportScope, among: OutcomeSelection
) -> tuple[str | None, dict[Period, OutcomeSelection]]:
    """The report's documents in each step of the days that `among` has."""
    if not (days := among.days()):
        return None, {}
    unit, periods = divide(min(days), max(days), len(among))
    documents = scope.regrouped(by_day=True) if unit in ("day", "week") else scope.documents
    start = next(each.start for each in _UNITS if each.name == unit)
    found = documents.split(lambda part: start(part.day))
    # A step ends where the filters do, so that its link opens the same documents.
    first, last = scope.filters.first_day or date.min, scope.filters.last_day or date.max
    return unit, {
        Period(label, max(since, first), min(until, last)): found.get(since, OutcomeSelection([]))
        for label, since, until in periods
    }


def _steps(unit: _Unit, first: date, last: date) -> list[Period]:
    periods, start = [], unit.start(first)
    while start <= last:
        following = unit.start(start + timedelta(unit.longest))
        periods.append(Period(format_date(start, unit.label), start, following - timedelta(1)))
        start = following
    return periods
