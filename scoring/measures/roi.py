"""Time and money: what reviewing costs, and what it saves against keying by hand."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from scoring.measures.intervals import Moments
from scoring.measures.outcomes import ratio

TIMED = ("htp", "seconds")
"""What each review with a recorded time contributes to the moments that are fitted."""

AUDITS_FOR_MANUAL_TIME = 20


class ReviewTime(NamedTuple):
    """Review time as a straight line in HTP: its intercept and its slope."""

    verification_seconds: float
    seconds_per_touch: float | None


@dataclass(frozen=True)
class Effort:
    """The real work of one period. The seconds are totals, except `manual_seconds`."""

    delivered: int
    manual_seconds: float
    review_seconds: float
    hourly_cost: Decimal
    audit_seconds: float = 0
    running_cost: Decimal = Decimal(0)
    escaped_errors: float = 0
    error_cost: Decimal = Decimal(0)
    fees: Decimal = Decimal(0)

    @property
    def manual_cost(self) -> Decimal:
        return self.delivered * self._wages(self.manual_seconds)

    @property
    def labour_cost(self) -> Decimal:
        return self._wages(self.review_seconds + self.audit_seconds)

    @property
    def escaped_cost(self) -> Decimal:
        return Decimal(str(self.escaped_errors)) * self.error_cost

    @property
    def cost(self) -> Decimal:
        return self.labour_cost + self.running_cost + self.escaped_cost + self.fees

    @property
    def saving(self) -> Decimal:
        return self.manual_cost - self.cost

    @property
    def roi(self) -> float | None:
        return ratio(float(self.saving), float(self.cost))

    @property
    def hours_saved(self) -> float:
        by_hand = self.delivered * self.manual_seconds
        return (by_hand - self.review_seconds - self.audit_seconds) / 3600

    @property
    def break_even_seconds(self) -> float | None:
        """There is a saving if keying one document by hand takes longer than this."""
        return ratio(float(self.cost) * 3600, self.delivered * float(self.hourly_cost))

    def payback_days(self, setup_cost: Decimal, days: float) -> float | None:
        """How long the saving of these `days` takes to repay the set-up. None if it never does."""
        return float(setup_cost / self.saving) * days if self.saving > 0 else None

    def _wages(self, seconds: float) -> Decimal:
        return Decimal(str(seconds)) * self.hourly_cost / 3600


def total_seconds(recorded_seconds: float, timed: int, everything: int) -> float | None:
    """An unrecorded time takes the mean of the others. None where none was recorded."""
    return ratio(recorded_seconds * everything, timed) if everything else 0.0


def fit_review_time(reviews: Moments) -> ReviewTime | None:
    """Least squares over the moments of TIMED.

    Where every review had the same number of touches there is no slope, and there is an intercept
    only if that number is zero.
    """
    n, htp, seconds = reviews.documents, {"htp": 1}, {"seconds": 1}
    touches, time = reviews.total(htp), reviews.total(seconds)
    spread = n * reviews.product(htp, htp) - touches**2
    if spread <= 0:
        return ReviewTime(time / n, None) if n and not touches else None
    slope = (n * reviews.product(htp, seconds) - touches * time) / spread
    return ReviewTime((time - slope * touches) / n, slope)


def verification_ratio(manual_seconds: float | None, fit: ReviewTime | None) -> float | None:
    if manual_seconds is None or fit is None or fit.verification_seconds <= 0:
        return None
    return manual_seconds / fit.verification_seconds
