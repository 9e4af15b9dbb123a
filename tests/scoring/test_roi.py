from decimal import Decimal

import pytest

from scoring.measures import roi
from scoring.measures.intervals import Moments


def fit(reviews):
    return roi.fit_review_time(Moments.from_counts(roi.TIMED, reviews))


def test_the_whole_sum():
    effort = roi.Effort(
        delivered=100,
        manual_seconds=180,
        review_seconds=2700,
        audit_seconds=900,
        hourly_cost=Decimal(30),
        running_cost=Decimal(10),
        escaped_errors=25,
        error_cost=Decimal("0.40"),
    )

    assert (effort.cost, effort.saving, effort.roi) == (50, 100, 2)
    assert effort.payback_days(Decimal(500), days=7) == 35
    assert (effort.hours_saved, effort.break_even_seconds) == (4, 60)


def test_a_loss_is_negative_and_never_pays_back():
    effort = roi.Effort(delivered=1, manual_seconds=60, review_seconds=120, hourly_cost=Decimal(60))

    assert (effort.saving, effort.roi, effort.payback_days(Decimal(1), 1)) == (-1, -0.5, None)


def test_review_time_splits_into_verifying_and_touching():
    line = fit({(0, 10): 2, (1, 14): 1, (3, 22): 1})

    assert line == pytest.approx((10, 4))
    assert roi.verification_ratio(150, line) == pytest.approx(15)


def test_reviews_that_all_have_the_same_touches_give_no_slope():
    assert fit({(0, 10): 1, (0, 20): 1}) == (15, None)
    assert fit({(2, 10): 1, (2, 20): 1}) is None


def test_an_unrecorded_time_takes_the_mean():
    assert roi.total_seconds(60, timed=2, everything=3) == 90
    assert roi.total_seconds(0, timed=0, everything=3) is None
