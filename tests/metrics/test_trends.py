from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from metrics.analysis.periods import divide
from metrics.outcomes import stale_documents
from tests.metrics.flows import MACHINE, TRUTH, approve, arrive, batch, kind, report
from tests.samples import invoice_pdf
from workflow.erasure.erasing import erase


def march(day, hour=12):
    return datetime(2026, 3, day, hour, tzinfo=UTC)


@given(
    first=st.dates(date(2020, 1, 1), date(2030, 1, 1)),
    power=st.floats(0, 3.9),
    documents=st.sampled_from([1, 10_000]),
)
def test_periods_cover_any_span_without_gaps(first, power, documents):
    last = first + timedelta(int(10**power) - 1)

    _, periods = divide(first, last, documents)

    assert periods[0].first <= first <= last <= periods[-1].last
    assert all(a.first <= a.last == b.first - timedelta(1) for a, b in pairwise(periods))
    assert len(periods) < 30


@pytest.mark.parametrize(("documents", "unit", "steps"), [(249, "week", 4), (250, "day", 25)])
def test_a_step_with_under_ten_documents_gives_way_to_a_longer_one(documents, unit, steps):
    name, periods = divide(date(2026, 3, 2), date(2026, 3, 26), documents)

    assert (name, len(periods)) == (unit, steps)


@pytest.mark.parametrize(("a_day", "drawn"), [(1, False), (20, True)])
def test_a_trend_is_drawn_only_where_the_data_can_carry_it(manager, a_day, drawn):
    work = batch()
    for day in (1, 2, 3) * a_day:
        approve(arrive(work), finished_at=march(day))

    assert ('id="efficiency"' in manager.get("/reports/").text) == drawn


def test_one_point_of_the_curve_is_not_shown_as_a_change(manager):
    approve(arrive(batch()))

    assert "It takes a few more reviews to show a change" in manager.get("/reports/learning/").text


def test_a_touch_is_never_said_to_take_less_than_no_time(manager):
    work = batch()
    approve(arrive(work), MACHINE, seconds=20)
    approve(arrive(work), seconds=10)

    assert "do not yet show" in manager.get("/reports/reviewers/").text


def test_each_day_has_its_own_figures_and_backlog(manager):
    work = batch()
    approve(arrive(work, created_at=march(1)), finished_at=march(1, 13))
    approve(arrive(work, created_at=march(1)), MACHINE, finished_at=march(4))

    found = report(manager, "overview")

    assert found["trend_unit"] == "day"
    efficiency = [step["efficiency"] and step["efficiency"]["value"] for step in found["trend"]]
    assert efficiency == [0.6, None, None, 1]
    assert [step["backlog"]["documents"] for step in found["trend"]] == [1, 1, 1, 0]


def test_the_backlog_holds_what_waits_now_whatever_the_dates(manager):
    work, now = batch(), timezone.now()
    arrive(work, created_at=now - timedelta(days=9))
    erased = arrive(work, created_at=now - timedelta(days=20))
    erase(erased)

    backlog = report(manager, "overview", **{"from": now.date()})["backlog"]

    assert backlog["documents"] == 1
    assert backlog["oldest_seconds"] == pytest.approx(9 * 86_400, abs=60)


def test_days_are_those_of_the_services_time_zone(manager, settings, monkeypatch):
    monkeypatch.setattr("metrics.outcomes.sums.MOST_UNSUMMED", 0)
    approve(arrive(batch()), finished_at=march(1, 23))
    assert report(manager, to="2026-03-01")["efficiency"]["documents"] == 1
    settings.TIME_ZONE = "Asia/Tokyo"

    for name in ("summary", "overview"):
        assert report(manager, name, to="2026-03-01")["efficiency"] is None
        assert report(manager, name, to="2026-03-02")["efficiency"]["documents"] == 1


def test_the_learning_curve_marks_versions_and_notices_a_drop(manager):
    work = batch()
    for _ in range(30):
        approve(arrive(work, TRUTH), TRUTH)
    steady = report(manager, "learning")
    for _ in range(10):
        approve(arrive(work, model_version=2))

    found = report(manager, "learning")

    assert steady["drops"] == []
    assert [step["efficiency"]["value"] for step in found["curve"]] == [1] * 6 + [0.6] * 2
    assert [(model["version"], model["first"]) for model in found["models"]] == [(None, 1), (2, 31)]
    assert "has dropped from 100.0% to 60.0%" in manager.get("/reports/learning/").text


def test_reviewers_figures_come_from_the_log_and_survive_a_rebuild(manager, client_as, upload):
    kind()
    predictions = [{"file": "a.pdf", "fields": MACHINE}]
    upload({"a.pdf": invoice_pdf()}, document_type="bill", predictions=predictions)
    reviewer = client_as("reviewer", "rita")
    review = reviewer.post("/api/v1/reviews/next/").json()
    edits = [{"field": "total", "value": value, "seconds": 2} for value in ("1", "2", "2734")]
    address = f"/api/v1/reviews/{review['id']}"
    saved = reviewer.post(f"{address}/edits/", {"version": review["version"], "edits": edits})
    assert saved.status_code == 200, saved.content
    reviewer.post(f"{address}/submit/", {"version": saved.json()["version"], "seconds": 25})

    (rita,) = report(manager, "reviewers")["reviewers"]

    assert (rita["name"], rita["touches"], rita["rework"]) == ("rita", 1, 2)
    assert (rita["active_seconds"], rita["audited"]) == (25, None)
    (total,) = (row for row in report(manager, "accuracy")["fields"] if row["path"] == "total")
    assert (total["seconds"], total["seconds_measured"]) == (6, True)
    assert stale_documents() == []
