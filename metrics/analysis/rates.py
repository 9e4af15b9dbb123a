"""What each document bears of the costs that are shared.

The rates come from the whole installation and never from a report's filters, so that the parts
of any report add up to the whole.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from django.utils import timezone

from metrics.analysis import groups
from metrics.analysis.flow import Route
from metrics.analysis.selection import OutcomeSelection, next_month
from metrics.assumptions import Assumptions
from metrics.outcomes.rows import ARRIVALS, ESCAPES
from scoring.measures.estimates import mean_per_document
from scoring.measures.intervals import Interval, Moments, mean_interval
from scoring.measures.outcomes import ratio
from scoring.measures.roi import AUDITS_FOR_MANUAL_TIME

_AMOUNT = {"amount": 1}
_ERRORS = {
    "ours": {"delivered": 1},
    "manual": {"manual": 1},
    "excess": {"delivered": 1, "manual": -1},
}


@dataclass(frozen=True)
class RouteRates:
    """For one delivered document of a type, either reviewed or auto-approved."""

    manual_seconds: float
    manual_range: Interval
    timed_audits: int
    audit_seconds: float
    audits: int
    # Errors in what is delivered and in keying by hand, and how many more the first are.
    errors: float
    manual_errors: float
    escaped: float
    escaped_range: Interval

    @property
    def is_manual_measured(self) -> bool:
        return self.timed_audits >= AUDITS_FOR_MANUAL_TIME


class Rates:
    def __init__(self, installation: OutcomeSelection, assumed: Assumptions) -> None:
        self._assumed, self._work = assumed, installation[groups.real_work]
        self._types = self._work.split(lambda part: part.document_type_id)
        self._routes: dict[tuple[int, bool], RouteRates] = {}
        self.first_day = min(self._work.days(ARRIVALS), default=None)
        self.running_cost = self._running_costs()

    def of_route(self, type_id: int, automatic: bool) -> RouteRates:
        if (type_id, automatic) not in self._routes:
            self._routes[type_id, automatic] = self._work_out(self._types[type_id], automatic)
        return self._routes[type_id, automatic]

    def review_seconds(self, type_id: int | None) -> float | None:
        """What a review that was not timed is taken to have lasted."""
        for documents in (self._types.get(type_id, self._work), self._work):
            if (mean := _mean(documents[groups.opened].amounts("review_seconds"))) is not None:
                return mean
        assumed = self._assumed.seconds_per_review
        return None if assumed is None else float(assumed)

    def _work_out(self, of_type: OutcomeSelection, automatic: bool) -> RouteRates:
        keying = of_type[groups.keyed].amounts("audit_seconds")
        manual, manual_range = self._manual_time(keying)
        own = of_type.where(lambda part: part.automatic == automatic)
        route, keyed = Route.of(own[groups.delivered]), own[groups.keyed]
        untimed = len(keyed) - keyed.amounts("audit_seconds").documents
        audit_seconds = keyed.amount("audit_seconds") + untimed * (_mean(keying) or manual)

        samples = [(each.moments(ESCAPES).derive(**_ERRORS), rate) for each, rate in route.audits]
        assumed = float(self._assumed.escaped_per_100) / 100
        ours, _ = mean_per_document(samples, "ours") or (assumed, None)
        by_hand, _ = mean_per_document(samples, "manual") or (0.0, None)
        _, (low, high) = mean_per_document(samples, "excess") or (None, (assumed, assumed))
        # Errors that managers found are certain, so no estimate may come out below them.
        found = own.amount("corrections") / len(route.documents)
        floor = max(0.0, found - by_hand)
        return RouteRates(
            manual_seconds=manual,
            manual_range=manual_range,
            timed_audits=keying.documents,
            audit_seconds=audit_seconds / len(route.documents),
            audits=route.audited,
            errors=max(ours, found),
            manual_errors=by_hand,
            escaped=max(floor, ours - by_hand),
            escaped_range=(max(floor, low), max(floor, high)),
        )

    def _manual_time(self, keying: Moments) -> tuple[float, Interval]:
        if keying.documents >= AUDITS_FOR_MANUAL_TIME:
            low, high = mean_interval(keying, _AMOUNT) or (0, 0)
            return keying.total(_AMOUNT) / keying.documents, (max(0, low), high)
        seconds, margin = self._assumed.manual_seconds, self._assumed.margin_percent / 100
        return float(seconds), (float(seconds * (1 - margin)), float(seconds * (1 + margin)))

    def _running_costs(self) -> dict[date, Decimal]:
        """For a document delivered in each month. A month with none passes its cost on."""
        months = self._work[groups.delivered].split(lambda part: part.day.replace(day=1))
        shares, since = {}, self.first_day or date.max
        for month in sorted(months):
            until = min(next_month(month), max(month, timezone.localdate()) + timedelta(days=1))
            cost = self._assumed.monthly_running_cost * (_in_months(until) - _in_months(since))
            shares[month], since = max(cost, Decimal(0)) / len(months[month]), until
        return shares


def _mean(amounts: Moments) -> float | None:
    return ratio(amounts.total(_AMOUNT), amounts.documents)


def _in_months(day: date) -> Decimal:
    length = (next_month(day) - day.replace(day=1)).days
    return day.year * 12 + day.month + Decimal(day.day - 1) / length
