"""Which is cheapest for a set of documents: the engine, a model, or the two together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev

import msgspec

from scoring.measures.intervals import student

ENGINE = "The engine"
DOCUMENTS = 1_000
SECONDS_A_TOUCH = 10
HOURLY_COST = 30


class ChoiceResult(msgspec.Struct, frozen=True):
    """One document under one choice. `seconds` is the wait for the machine."""

    touches: int
    seconds: float
    fee: float = 0
    failed: bool = False


Results = Mapping[str, ChoiceResult]
"""One document's result under each choice, by the choice's name."""


@dataclass(frozen=True)
class PairedDifference:
    """From the engine's figure, document by document. One document gives no interval."""

    mean: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class ChoiceFigures:
    """For a thousand documents. `cost` is the fees and the pay for the touches."""

    name: str
    touches: float
    touch_seconds: float
    machine_seconds: float
    fees: float
    cost: float
    more_touches: PairedDifference
    more_cost: PairedDifference
    failures: int


@dataclass(frozen=True)
class ChoiceReport:
    """`rivals` are the choices that the cheapest does not beat with 95% confidence."""

    documents: int
    choices: list[ChoiceFigures]
    cheapest: str
    rivals: list[str]

    @property
    def conclusion(self) -> str:
        rivals = " or ".join(f"“{name}”" for name in self.rivals)
        doubt = f" On these documents it is not clearly cheaper than {rivals}." if rivals else ""
        return f"Cheapest: {self.cheapest}.{doubt}"


def choice_report(
    documents: Sequence[Results],
    seconds_a_touch: float = SECONDS_A_TOUCH,
    hourly_cost: float = HOURLY_COST,
) -> ChoiceReport | None:
    """Only the choices that every document has are compared."""
    if not documents:
        return None
    names = [name for name in documents[0] if all(name in each for each in documents)]
    a_touch = seconds_a_touch / 3600 * hourly_cost
    touches = {name: [DOCUMENTS * each[name].touches for each in documents] for name in names}
    costs = {
        name: [DOCUMENTS * (each[name].fee + a_touch * each[name].touches) for each in documents]
        for name in names
    }
    choices = [
        ChoiceFigures(
            name,
            touches=fmean(touches[name]),
            touch_seconds=fmean(touches[name]) * seconds_a_touch,
            machine_seconds=DOCUMENTS * fmean(each[name].seconds for each in documents),
            fees=DOCUMENTS * fmean(each[name].fee for each in documents),
            cost=fmean(costs[name]),
            more_touches=_paired(touches[name], touches[ENGINE]),
            more_cost=_paired(costs[name], costs[ENGINE]),
            failures=sum(each[name].failed for each in documents),
        )
        for name in names
    ]
    cheapest = min(choices, key=lambda choice: choice.cost).name
    lows = {name: _paired(costs[name], costs[cheapest]).low for name in names if name != cheapest}
    rivals = [name for name, low in lows.items() if low is None or low <= 0]
    return ChoiceReport(len(documents), choices, cheapest, rivals)


def choices_text(report: ChoiceReport) -> str:
    def signed(difference: PairedDifference) -> str:
        within = (
            ""
            if difference.low is None
            else f" ({difference.low:+,.0f} to {difference.high:+,.0f})"
        )
        return f"{difference.mean:+,.0f}{within}"

    lines = [
        f"{each.name}: {each.touches:,.0f} touches, {each.machine_seconds:,.0f} s of waiting, "
        f"fees {each.fees:,.2f}, cost {each.cost:,.2f}"
        + ("" if each.name == ENGINE else f"; against the engine {signed(each.more_cost)}")
        + (f"; {each.failures} failed" if each.failures else "")
        for each in report.choices
    ]
    return "\n".join([f"For {DOCUMENTS:,} documents:", *lines, report.conclusion, ""])


def _paired(own: Sequence[float], other: Sequence[float]) -> PairedDifference:
    differences = [a - b for a, b in zip(own, other, strict=True)]
    mean, count = fmean(differences), len(differences)
    if count < 2:
        return PairedDifference(mean)
    reach = student(count - 1) * stdev(differences) / sqrt(count)
    return PairedDifference(mean, mean - reach, mean + reach)
