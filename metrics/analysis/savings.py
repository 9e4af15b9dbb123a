"""The ROI's sum: its inputs, where each came from, and its range."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from math import hypot

from django.utils import timezone

from metrics.analysis import groups
from metrics.analysis.rates import Rates, RouteRates
from metrics.analysis.scope import ReportScope
from metrics.analysis.selection import OutcomeSelection
from metrics.assumptions import are_saved
from metrics.outcomes.rows import TIMED_REVIEWS, WAITING
from scoring.measures import roi
from scoring.measures.blocks import Block
from scoring.measures.intervals import Interval
from scoring.measures.outcomes import ratio
from scoring.measures.roi import Effort, ReviewTime

MEASURED, ASSUMED, PARTLY, UNKNOWN = "measured", "assumed", "partly measured", "unknown"


class Savings:
    """Of a report's real work. Without any time for the reviews, no `effort` can be given."""

    def __init__(self, scope: ReportScope) -> None:
        self.scope, self.assumed = scope, scope.assumptions
        whole = not scope.filters.as_query() and not scope.filters.user.type_limit
        self.rates = Rates(scope.every_run if whole else scope.reader.read(None), self.assumed)
        self.delivered = scope.documents[groups.delivered]
        self.opened = scope.documents[groups.opened]
        self.routes = self.routes_of(self.delivered)

    def total(self, rate: Callable[[RouteRates], float]) -> float:
        """What the delivered documents bear at one of their rates."""
        return sum(documents * rate(rates) for documents, rates in self.routes)

    def mean(self, rate: Callable[[RouteRates], float], otherwise: float = 0) -> float:
        distinct = {rate(rates) for _, rates in self.routes} or {otherwise}
        return distinct.pop() if len(distinct) == 1 else self.total(rate) / len(self.delivered)

    @cached_property
    def effort(self) -> Effort | None:
        return self.effort_of(self.scope.documents)

    def effort_of(self, documents: OutcomeSelection) -> Effort | None:
        if (review_seconds := self.review_seconds(documents[groups.opened])) is None:
            return None
        delivered = documents[groups.delivered]
        routes, count = self.routes_of(delivered), len(delivered)
        return Effort(
            delivered=count,
            manual_seconds=sum(n * each.manual_seconds for n, each in routes) / (count or 1),
            review_seconds=review_seconds,
            hourly_cost=self.assumed.hourly_cost,
            audit_seconds=sum(n * each.audit_seconds for n, each in routes),
            running_cost=self.running_cost(delivered),
            escaped_errors=sum(n * each.escaped for n, each in routes),
            error_cost=self.assumed.error_cost,
            fees=Decimal(str(_fees(documents))),
        )

    def review_seconds(self, opened: OutcomeSelection) -> float | None:
        """An unknown time is not zero: it takes the mean of its type's other reviews."""
        total = opened.amount("review_seconds")
        for type_id, own in opened.split(lambda part: part.document_type_id).items():
            if untimed := len(own) - own.amounts("review_seconds").documents:
                if (usual := self.rates.review_seconds(type_id)) is None:
                    return None
                total += untimed * usual
        return total

    def running_cost(self, delivered: OutcomeSelection) -> Decimal:
        if (whole := self.assumed.running_cost) is not None:
            return whole * len(delivered) / len(self.delivered) if self.delivered else whole
        months = delivered.split(lambda part: part.day.replace(day=1))
        shares = (len(own) * self.rates.running_cost[month] for month, own in months.items())
        return sum(shares, Decimal(0))

    @cached_property
    def period(self) -> tuple[date, date] | None:
        """The days that were asked for, within the service's life, or else those of the work."""
        filters, days = self.scope.filters, self.scope.documents[groups.finished].days()
        if not days or not self.rates.first_day:
            return None
        first = max(filters.first_day, self.rates.first_day) if filters.first_day else min(days)
        return first, max(max(days), min(filters.last_day or max(days), timezone.localdate()))

    @property
    def days(self) -> int:
        return (self.period[1] - self.period[0]).days + 1 if self.period else 0

    def basis(self) -> dict[str, str]:
        """Whether each input was measured or assumed."""
        timed = self.opened.amounts("review_seconds").documents
        review = MEASURED if timed == len(self.opened) else PARTLY
        if self.opened and not timed:
            review = UNKNOWN if self.effort is None else ASSUMED
        keyed = self.delivered[groups.keyed]
        audits_timed = keyed.amounts("audit_seconds").documents == len(keyed)
        return {
            **dict.fromkeys(("documents", "fees"), MEASURED),
            "manual_seconds": self._how_known(lambda rates: rates.is_manual_measured),
            "review_seconds": review,
            "audit_seconds": MEASURED if audits_timed else PARTLY,
            "escaped_errors": self._how_known(lambda rates: rates.audits > 0),
            **dict.fromkeys(("hourly_cost", "running_cost", "error_cost", "setup_cost"), ASSUMED),
        }

    def block(self) -> Block:
        effort, assumed, documents = self.effort, self.assumed, self.scope.documents
        fit, usual = fit_time(documents[groups.approved]), float(assumed.manual_seconds)
        manual = self.mean(lambda rates: rates.manual_seconds, usual)
        quick = self.mean(lambda rates: rates.manual_range[0], usual)
        slow = self.mean(lambda rates: rates.manual_range[1], usual)
        few, many = escaped_range(self.routes)
        worst = results(effort and replace(effort, manual_seconds=quick, escaped_errors=many))
        best = results(effort and replace(effort, manual_seconds=slow, escaped_errors=few))
        return {
            "documents": len(self.delivered),
            "manual_seconds": manual,
            "review_seconds": effort and effort.review_seconds,
            "audit_seconds": self.total(lambda rates: rates.audit_seconds),
            **results(effort),
            "range": effort and {n: [worst[n], best[n]] for n in ("saving", "roi", "hours_saved")},
            "break_even_seconds": effort and effort.break_even_seconds,
            "manual_cost": effort and float(effort.manual_cost),
            "labour_cost": effort and float(effort.labour_cost),
            "escaped_cost": effort and float(effort.escaped_cost),
            "fees": _fees(documents),
            "hourly_cost": float(assumed.hourly_cost),
            "running_cost": float(self.running_cost(self.delivered)),
            "monthly_running_cost": float(assumed.monthly_running_cost),
            "error_cost": float(assumed.error_cost),
            "setup_cost": float(assumed.setup_cost),
            "payback_days": effort.payback_days(assumed.setup_cost, self.days)
            if effort and assumed.setup_cost
            else None,
            "escaped_errors": self.total(lambda rates: rates.escaped),
            "escaped_errors_range": [few, many],
            "avoided_errors": self.total(lambda rates: max(0, rates.manual_errors - rates.errors)),
            "corrections": round(documents[groups.real_work].amount("corrections")),
            "errors_per_document": self._errors_per_document(),
            "assumed_manual_seconds": usual,
            "manual_seconds_range": [quick, slow],
            "verification_seconds": fit and fit.verification_seconds,
            "seconds_per_touch": fit and fit.seconds_per_touch,
            "verification_ratio": roi.verification_ratio(manual, fit),
            "reviews": len(self.opened),
            "timed_reviews": self.opened.amounts("review_seconds").documents,
            "rejected": len(documents[groups.rejected]),
            "audits": len(self.delivered[groups.keyed]),
            "timed_audits": min((rates.timed_audits for _, rates in self.routes), default=0),
            "unsettled_audits": self.scope.unsettled_audits(),
            "period": self.period and [day.isoformat() for day in self.period],
            "days": self.days,
            "currency": assumed.currency,
            "basis": self.basis(),
            "assumptions_saved": are_saved(),
        }

    def routes_of(self, documents: OutcomeSelection) -> list[tuple[int, RouteRates]]:
        delivered = documents[groups.delivered]
        routes = delivered.split(lambda part: (part.document_type_id, part.automatic))
        return [(len(own), self.rates.of_route(*route)) for route, own in routes.items()]

    def _how_known(self, is_measured: Callable[[RouteRates], bool]) -> str:
        known = self.total(is_measured)
        return ASSUMED if not known else MEASURED if known == len(self.delivered) else PARTLY

    def _errors_per_document(self) -> Block | None:
        if not (covered := self.total(lambda rates: rates.audits > 0)):
            return None
        return {
            "delivered": ratio(
                self.total(lambda rates: rates.errors * (rates.audits > 0)), covered
            ),
            "manual": ratio(self.total(lambda rates: rates.manual_errors), covered),
            "documents": sum(rates.audits for _, rates in self.routes),
            "represents": covered,
        }


def results(effort: Effort | None) -> dict[str, float | None]:
    if effort is None:
        return dict.fromkeys(("cost", "saving", "roi", "hours_saved"))
    return {
        "cost": float(effort.cost),
        "saving": float(effort.saving),
        "roi": effort.roi,
        "hours_saved": effort.hours_saved,
    }


def escaped_range(routes: Sequence[tuple[int, RouteRates]]) -> Interval:
    """Each route has audits of its own, so their margins add as independent errors do."""
    errors = sum(count * own.escaped for count, own in routes)
    below = hypot(*(count * (own.escaped - own.escaped_range[0]) for count, own in routes))
    above = hypot(*(count * (own.escaped_range[1] - own.escaped) for count, own in routes))
    return errors - below, errors + above


def _fees(documents: OutcomeSelection) -> float:
    """A waiting document's fee comes in with its saving, when it is finished."""
    return documents[groups.real_work].where(lambda part: part.state not in WAITING).amount("fee")


def fit_time(documents: OutcomeSelection) -> ReviewTime | None:
    return roi.fit_review_time(documents.moments(TIMED_REVIEWS))
