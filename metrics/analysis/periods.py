"""Dividing a report's time into the steps of a trend."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

import numpy as np
from django.utils.dateformat import format as format_date

from metrics.analysis.selection import Selection
from metrics.filters import local_time

MAX_PERIODS = 45
_FEWEST_PERIODS = 4
_FEWEST_DOCUMENTS = 10


class Period(NamedTuple):
    """From `since` up to `until`, in seconds since 1970."""

    label: str
    since: int
    until: int

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "start": local_time(self.since).isoformat()}


class _Unit(NamedTuple):
    name: str
    # Never less than its longest, so that adding it always reaches the next one.
    length: timedelta
    start: Callable[[datetime], datetime]
    label: str


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)


_UNITS = (
    _Unit(
        "5 minutes",
        timedelta(minutes=5),
        lambda t: t.replace(minute=t.minute // 5 * 5, second=0),
        "H:i",
    ),
    _Unit("hour", timedelta(hours=1), lambda t: t.replace(minute=0, second=0), "j M H:i"),
    _Unit("day", timedelta(hours=26), _midnight, "j M"),
    _Unit("week", timedelta(days=8), lambda t: _midnight(t) - timedelta(t.weekday()), "j M"),
    _Unit("month", timedelta(days=32), lambda t: _midnight(t).replace(day=1), "M Y"),
    _Unit("year", timedelta(days=367), lambda t: _midnight(t).replace(month=1, day=1), "Y"),
)


def divide(first: float, last: float, documents: int) -> tuple[str, list[Period]]:
    """A unit that covers both moments in few enough steps, and those steps.

    It is the finest, unless its steps would hold so few of the documents as to show only noise.
    """
    fitting = [u for u in _UNITS if last - first < MAX_PERIODS * _seconds(u)] or [_UNITS[-1]]
    unit, periods = fitting[0], _steps(fitting[0], first, last)
    if len(fitting) > 1 and documents < _FEWEST_DOCUMENTS * len(periods):
        longer = _steps(fitting[1], first, last)
        if len(longer) >= _FEWEST_PERIODS:
            return fitting[1].name, longer
    return unit.name, periods


def by_period(documents: Selection, periods: list[Period]) -> Iterator[tuple[Period, Selection]]:
    starts = np.array([period.since for period in periods])
    found = dict(documents.split(np.searchsorted(starts, documents["at"], side="right") - 1))
    nothing = documents.where(np.zeros(len(documents), bool))
    return ((period, found.get(at, nothing)) for at, period in enumerate(periods))


def _steps(unit: _Unit, first: float, last: float) -> list[Period]:
    periods = []
    start = unit.start(local_time(int(first)))
    while (since := int(start.timestamp())) <= last:
        following = unit.start(local_time(since + _seconds(unit)))
        periods.append(Period(format_date(start, unit.label), since, int(following.timestamp())))
        start = following
    return periods


def _seconds(unit: _Unit) -> int:
    return int(unit.length.total_seconds())
