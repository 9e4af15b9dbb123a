"""The ROI's sum: its inputs, where each came from, and its range."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from django.utils import timezone

from metrics.analysis import flow, groups
from metrics.analysis.selection import Array, Selection, moments_of
from metrics.analysis.study import Study
from metrics.assumptions import are_saved
from metrics.filters import local_time
from scoring.measures import roi
from scoring.measures.intervals import Interval, mean_interval
from scoring.measures.outcomes import ratio
from scoring.measures.roi import Effort, ReviewTime

MEASURED, ASSUMED, PARTLY, UNKNOWN = "measured", "assumed", "partly measured", "unknown"
DAYS_A_MONTH = Decimal("30.4375")


class Savings:
    """Of a study's real work. Without any time for the reviews, no `effort` can be given."""

    def __init__(self, study: Study) -> None:
        self.study, self.assumed = study, study.assumptions
        self.delivered = groups.delivered(study.documents)
        self.opened = groups.opened(study.documents)
        self.audits = study.audits.of(self.delivered)
        self.escapes = flow.escapes(study)
        self.timed_reviews = _known(self.opened["review_seconds"])
        self.timed_audits = self._timed_audits()
        self.manual = roi.manual_time(
            self.timed_audits.sum().item(),
            len(self.timed_audits),
            float(self.assumed.manual_seconds),
        )
        self.manual_seconds = self.manual.seconds or 0.0

    @cached_property
    def seconds_per_review(self) -> float | None:
        if len(self.timed_reviews):
            return self.timed_reviews.mean().item()
        assumed = self.assumed.seconds_per_review
        return None if assumed is None else float(assumed)

    @cached_property
    def fit(self) -> ReviewTime | None:
        return fit_time(groups.approved(self.study.documents))

    @cached_property
    def period(self) -> tuple[date, date] | None:
        """The days that were asked for, or else those on which the work was done."""
        filters, at = self.study.filters, groups.finished(self.study.documents)["at"]
        first = filters.first_day or (local_time(at.min()).date() if len(at) else None)
        last = filters.last_day or (local_time(at.max()).date() if len(at) else None)
        if first is None or last is None:
            return None
        return first, max(first, min(last, timezone.localdate()))

    @property
    def days(self) -> int:
        return (self.period[1] - self.period[0]).days + 1 if self.period else 0

    @cached_property
    def running_cost(self) -> Decimal:
        if self.assumed.running_cost is not None:
            return self.assumed.running_cost
        return self.assumed.monthly_running_cost * self.days / DAYS_A_MONTH

    @cached_property
    def escaped_errors(self) -> float:
        if not self.escapes:
            return self._assumed_escapes()
        audited = self.escapes
        measured = roi.escaped_errors(audited.covered, audited.delivered, audited.manual)
        return measured + self._assumed_escapes()

    @cached_property
    def effort(self) -> Effort | None:
        return self.effort_of(self.study.documents)

    def effort_of(self, documents: Selection) -> Effort | None:
        """A part bears the running cost and the escaped errors by its share of the deliveries."""
        delivered = groups.delivered(documents)
        review_seconds = _total(groups.opened(documents)["review_seconds"], self.seconds_per_review)
        if review_seconds is None:
            return None
        share = len(delivered) / len(self.delivered) if len(self.delivered) else 1
        return Effort(
            delivered=len(delivered),
            manual_seconds=self.manual_seconds,
            review_seconds=review_seconds,
            hourly_cost=self.assumed.hourly_cost,
            audit_seconds=self._audit_seconds(delivered),
            running_cost=self.running_cost * Decimal(str(share)),
            escaped_errors=self.escaped_errors * share,
            error_cost=self.assumed.error_cost,
        )

    def manual_range(self) -> Interval:
        if self.manual.measured:
            low, high = mean_interval(moments_of({"s": self.timed_audits}), {"s": 1}) or (0, 0)
            return max(0, low), high
        margin = float(self.assumed.margin_percent) / 100
        return self.manual_seconds * (1 - margin), self.manual_seconds * (1 + margin)

    def escaped_range(self) -> Interval:
        assumed = self._assumed_escapes()
        if not self.escapes:
            return assumed, assumed
        covered, (low, high) = self.escapes.covered, self.escapes.excess_interval
        return covered * max(0, low) + assumed, covered * max(0, high) + assumed

    def extremes(self, effort: Effort) -> tuple[Effort, Effort]:
        """The sum with both uncertain inputs at their worst, and at their best."""
        (quick, slow), (few, many) = self.manual_range(), self.escaped_range()
        return (
            replace(effort, manual_seconds=quick, escaped_errors=many),
            replace(effort, manual_seconds=slow, escaped_errors=few),
        )

    def basis(self) -> dict[str, str]:
        """Whether each input was measured or assumed."""
        untimed = len(self.opened) - len(self.timed_reviews)
        review = PARTLY if untimed else MEASURED
        if untimed and not len(self.timed_reviews):
            review = UNKNOWN if self.seconds_per_review is None else ASSUMED
        covered = self.escapes.covered if self.escapes else 0
        escaped = MEASURED if covered == len(self.delivered) else PARTLY
        return {
            "documents": MEASURED,
            "manual_seconds": MEASURED if self.manual.measured else ASSUMED,
            "review_seconds": review,
            "audit_seconds": PARTLY if np.isnan(self.audits["seconds"]).any() else MEASURED,
            "escaped_errors": escaped if covered else ASSUMED,
            **dict.fromkeys(("hourly_cost", "running_cost", "error_cost", "setup_cost"), ASSUMED),
        }

    def block(self) -> dict[str, Any]:
        effort, assumed, fit, escapes = self.effort, self.assumed, self.fit, self.escapes
        worst, best = self.extremes(effort) if effort else (None, None)
        return {
            "documents": len(self.delivered),
            "manual_seconds": self.manual_seconds,
            "review_seconds": effort and effort.review_seconds,
            "audit_seconds": self._audit_seconds(self.delivered),
            **results(effort),
            "range": worst
            and best
            and {
                name: [results(worst)[name], results(best)[name]]
                for name in ("saving", "roi", "hours_saved")
            },
            "break_even_seconds": effort and effort.break_even_seconds,
            "manual_cost": effort and float(effort.manual_cost),
            "labour_cost": effort and float(effort.labour_cost),
            "escaped_cost": effort and float(effort.escaped_cost),
            "hourly_cost": float(assumed.hourly_cost),
            "running_cost": float(self.running_cost),
            "error_cost": float(assumed.error_cost),
            "setup_cost": float(assumed.setup_cost),
            "payback_days": effort.payback_days(assumed.setup_cost, self.days)
            if effort and assumed.setup_cost
            else None,
            "escaped_errors": self.escaped_errors,
            "escaped_errors_range": list(self.escaped_range()),
            "errors_per_document": escapes
            and {
                "delivered": escapes.delivered,
                "manual": escapes.manual,
                "documents": escapes.audits,
                "represents": escapes.covered,
            },
            "manual_seconds_range": list(self.manual_range()),
            "verification_seconds": fit and fit.verification_seconds,
            "seconds_per_touch": fit and fit.seconds_per_touch,
            "verification_ratio": roi.verification_ratio(self.manual_seconds, fit),
            "reviews": len(self.opened),
            "timed_reviews": len(self.timed_reviews),
            "rejected": int(groups.rejected.test(self.study.documents).sum()),
            "audits": len(self.audits),
            "timed_audits": len(self.timed_audits),
            "unsettled_audits": flow.unsettled_audits(self.study),
            "period": self.period and [day.isoformat() for day in self.period],
            "days": self.days,
            "currency": assumed.currency,
            "basis": self.basis(),
            "assumptions_saved": are_saved(),
        }

    def _timed_audits(self) -> Array:
        """A narrow report has few audits of its own, and then takes all those of its types."""
        own = _known(self.audits["seconds"])
        if len(own) >= roi.AUDITS_FOR_MANUAL_TIME:
            return own
        log = self.study.audits
        return _known(log["seconds"][np.isin(log["type"], np.unique(self.delivered["type"]))])

    def _audit_seconds(self, delivered: Selection) -> float:
        mean = ratio(self.timed_audits.sum().item(), len(self.timed_audits))
        seconds = self.audits.of(delivered)["seconds"]
        return _total(seconds, self.manual_seconds if mean is None else mean) or 0.0

    def _assumed_escapes(self) -> float:
        uncovered = len(self.delivered) - (self.escapes.covered if self.escapes else 0)
        return uncovered * float(self.assumed.escaped_per_100) / 100


def results(effort: Effort | None) -> dict[str, float | None]:
    if effort is None:
        return dict.fromkeys(("cost", "saving", "roi", "hours_saved"))
    return {
        "cost": float(effort.cost),
        "saving": float(effort.saving),
        "roi": effort.roi,
        "hours_saved": effort.hours_saved,
    }


def fit_time(documents: Selection) -> ReviewTime | None:
    timed = groups.timed(documents)
    counts = (timed["htp"], timed["review_seconds"])
    return roi.fit_review_time(moments_of(dict(zip(roi.TIMED, counts, strict=True))))


def _known(seconds: Array) -> Array:
    return seconds[~np.isnan(seconds)]


def _total(seconds: Array, otherwise: float | None) -> float | None:
    """An unknown time is not zero: it counts as `otherwise`."""
    known = _known(seconds)
    if unknown := len(seconds) - len(known):
        return None if otherwise is None else known.sum().item() + unknown * otherwise
    return known.sum().item()
