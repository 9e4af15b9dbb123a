"""What a report's page is made of."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from statistics import median_low
from typing import Any, NamedTuple

from scoring.printers.display import NO_DATA, counted, percent

Report = Mapping[str, Any]

BADGES = {
    "measured": "good",
    "partly measured": "info",
    "yours": "info",
    "assumed": "warn",
    "defaults": "warn",
    "unknown": "bad",
}
_TRUTHS = {"audit": "audits", "reviewers": "reviews"}


class Unit(Enum):
    TEXT = auto()
    COUNT = auto()
    NUMBER = auto()
    SHARE = auto()
    MONEY = auto()
    SECONDS = auto()


@dataclass(frozen=True)
class Figure:
    """A number, or a piece of text, with the address of the documents behind it.

    In a workbook, a `formula` refers to other figures of its table by their `name`, in braces.
    """

    value: Any
    unit: Unit = Unit.TEXT
    link: str = ""
    interval: Sequence[float] | None = None
    currency: str = ""
    badge: str = ""
    # Shares of the cell's width, for a bar of one or more colours.
    bar: Sequence[float] = ()
    name: str = ""
    formula: str = ""
    # A time takes the unit that suits this many seconds, so that a column has one unit.
    like: float | None = None
    # Decimal places, for a number or a time in seconds that a reader will calculate with.
    places: int | None = None

    def __str__(self) -> str:
        if self.places is None or self.value is None:
            return show(self.value, self.unit, self.currency, self.like)
        seconds = "\N{NO-BREAK SPACE}s" if self.unit is Unit.SECONDS else ""
        return f"{self.value:,.{self.places}f}{seconds}"

    @property
    def is_number(self) -> bool:
        return self.unit is not Unit.TEXT

    @property
    def is_loss(self) -> bool:
        return self.is_number and self.value is not None and self.value < 0

    @property
    def range(self) -> str:
        if self.value is None or not self.interval:
            return ""
        low, high = (show(end, self.unit, self.currency) for end in self.interval)
        figure, unit = re.split(r"(?<=\d)(?=\D*$)", low)
        return f"{figure if high.endswith(unit) else low} to {high}"


@dataclass
class Table:
    header: Sequence[str]
    rows: list[list[Figure]]
    # The places of the rows that total others.
    totals: Sequence[int] = ()
    # What the colours of its bars stand for.
    legend: Sequence[str] = ()

    def __post_init__(self) -> None:
        for at, column in enumerate(zip(*self.rows, strict=True)):
            if all(figure.unit is Unit.SECONDS for figure in column):
                like = median_low([figure.value for figure in column if figure.value] or [0])
                for row in self.rows:
                    row[at] = replace(row[at], like=like)

    @property
    def columns(self) -> list[tuple[str, bool]]:
        """Each heading, and whether numbers stand under it."""
        return [
            (name, any(row[at].is_number for row in self.rows))
            for at, name in enumerate(self.header)
        ]


@dataclass
class Card:
    """With no rows it shows `empty`, or is left out if that is not given."""

    title: str
    table: Table
    note: str = ""
    chart: str = ""
    empty: str = ""
    # The chart says it all, and the table is there for whoever asks.
    folded: bool = False
    half: bool = False


@dataclass
class Stat:
    label: str
    figure: Figure
    note: str = ""
    chart: str = ""


class Banner(NamedTuple):
    text: str
    level: str = ""
    link: str = ""
    link_text: str = "See the documents"


class Check(NamedTuple):
    """One thing that a verdict rests on. `basis` is one of BADGES."""

    title: str
    basis: str
    text: str
    link: str = ""
    link_text: str = ""

    @property
    def badge(self) -> str:
        return BADGES[self.basis]


class Verdict(NamedTuple):
    answer: str
    level: str
    text: str
    checks: Sequence[Check]


@dataclass
class ReportPage:
    """`empty` stands in for a page with nothing to show, and says how to fill it."""

    # The machine alone, what people put in, and the two together.
    stages: list[Stat] = field(default_factory=list)
    stats: list[Stat] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    notices: list[Banner] = field(default_factory=list)
    empty: Banner | None = None
    verdict: Verdict | None = None
    slider: Mapping[str, Any] | None = None
    # It is long enough to need links to its cards.
    with_contents: bool = False

    @property
    def has_ranges(self) -> bool:
        return any(stat.figure.range for stat in (*self.stages, *self.stats))

    def __post_init__(self) -> None:
        self.cards = [card for card in self.cards if card.table.rows or card.empty]


def show(value: Any, unit: Unit, currency: str = "", like: float | None = None) -> str:
    if unit is Unit.TEXT:
        return "" if value is None else str(value)
    if value is None:
        return NO_DATA
    sign, size = "−" if value < 0 else "", abs(value)
    if unit is Unit.SHARE:
        return sign + (f"{size:,.0%}" if size > 1 else percent(size))
    if unit is Unit.MONEY:
        return f"{sign}{currency}{' ' if currency[-1:].isalpha() else ''}{size:,.2f}"
    if unit is Unit.SECONDS:
        return sign + _duration(size, size if like is None else like)
    if unit is Unit.COUNT or size >= 1000:
        return f"{sign}{size:,.0f}"
    return sign + (f"{size:.2g}" if 0 < size < 0.01 else f"{size:.{1 if size >= 10 else 2}f}")


def text(value: Any, link: str = "", badge: str = "") -> Figure:
    return Figure(value, link=link, badge=badge)


def count(value: float | None, link: str = "") -> Figure:
    return Figure(value, Unit.COUNT, link if value else "")


def share(block: Report | None, link: str = "", name: str = "value") -> Figure:
    """A block's `value`, or one of the ratios of a block of accuracy, with its interval."""
    if not block:
        return Figure(None, Unit.SHARE)
    interval = block.get("interval") or block.get("intervals", {}).get(name)
    return Figure(block[name], Unit.SHARE, link, interval)


def truth_words(block: Report | None) -> str:
    names = [_TRUTHS.get(name, name) for name in block["truth"].split(", ")] if block else []
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def basis(block: Report | None, otherwise: str = "") -> str:
    """What a figure rests on."""
    if not block:
        return otherwise
    return f"{counted(block['documents'], 'document')}, against {truth_words(block)}"


def _duration(seconds: float, like: float) -> str:
    if like < 300:
        return f"{seconds:,.1f}\N{NO-BREAK SPACE}s"
    if like < 3600:
        return f"{seconds / 60:,.1f}\N{NO-BREAK SPACE}min"
    return f"{seconds / 3600:,.2f}\N{NO-BREAK SPACE}h"
