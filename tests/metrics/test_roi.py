import re
from datetime import UTC, datetime

import pytest

from accounts.models import Change
from documents.lifecycle import advance, mark_changed
from documents.models import Mode, Stage, State
from metrics.catalogue import present
from tests.metrics.flows import (
    FINAL,
    MACHINE,
    TRUTH,
    approve,
    arrive,
    audit,
    auto_approve,
    batch,
    give,
    person,
    report,
)

ASSUMED = {"manual_seconds": 120, "hourly_cost": 36, "running_cost": 1, "error_cost": 5}


def roi(client, **query):
    return report(client, "roi", **ASSUMED | query)


def test_the_sum_by_hand(manager):
    work = batch()
    approve(arrive(work), seconds=10)
    approve(arrive(work), seconds=30)
    auto_approve(arrive(work))

    found = roi(manager)

    # By hand 3 × 120 s at a cent a second; reviews 0.40, and 1.00 to run.
    assert (found["documents"], found["review_seconds"], found["audit_seconds"]) == (3, 40, 0)
    assert (found["cost"], found["saving"]) == (1.4, 2.2)
    assert found["roi"] == pytest.approx(2.2 / 1.4)
    assert found["range"]["saving"] == [1.3, 3.1]
    assert found["basis"]["manual_seconds"] == "assumed"
    assert found["basis"]["review_seconds"] == "measured"


def test_only_real_work_saves_and_a_rejection_only_costs(manager):
    approve(arrive(batch(is_test=True), gold=TRUTH), seconds=50)
    arrive(batch(mode=Mode.MACHINE_ONLY), state=State.EXTRACTED)
    work = batch()
    arrive(work, None, state=State.DUPLICATE)
    arrive(work)
    advance(arrive(work), State.REJECTED, reviewer=person("rita"), review_seconds=20)

    found = roi(manager)

    assert (found["documents"], found["review_seconds"], found["saving"]) == (0, 20, -1.2)


def test_a_loss_shows_as_a_loss(manager):
    approve(arrive(batch()), seconds=500)

    page = manager.get("/reports/roi/", ASSUMED | {"currency": "£", "setup_cost": 100}).text

    assert ">Loss<" in page
    assert "−£4.80" in page
    assert "never repaid" in page


def test_an_untimed_review_takes_the_mean_of_the_others(manager):
    work = batch()
    for seconds in (10, 20, None):
        approve(arrive(work), seconds=seconds)

    found = roi(manager)

    assert found["review_seconds"] == 45
    assert found["basis"]["review_seconds"] == "partly measured"


def test_with_no_timed_review_the_saving_is_unknown_until_a_time_is_assumed(manager):
    approve(arrive(batch()))

    unknown, assumed = roi(manager), roi(manager, seconds_per_review=15)

    assert unknown["review_seconds"] is unknown["saving"] is unknown["roi"] is None
    assert (assumed["review_seconds"], assumed["basis"]["review_seconds"]) == (15, "assumed")
    assert "the cost is unknown" in manager.get("/reports/roi/").text


def test_the_twentieth_audit_replaces_the_assumed_manual_time(manager):
    work, other = batch(), batch()
    documents = [approve(arrive(work), TRUTH, seconds=10) for _ in range(20)]
    approve(arrive(other), seconds=10)
    for document in documents[:19]:
        audit(document, seconds=200)
    before = roi(manager)
    audit(documents[19], seconds=220)

    after = roi(manager)

    assert (before["manual_seconds"], before["audit_seconds"]) == (120, 3800)
    assert (after["manual_seconds"], after["basis"]["manual_seconds"]) == (201, "measured")
    narrow = roi(manager, batch=other.pk)
    assert (narrow["manual_seconds"], narrow["audit_seconds"]) == (201, 4020 / 21)


def test_escaped_errors_are_those_beyond_manual_keying(manager):
    work = batch()
    documents = [auto_approve(arrive(work, MACHINE)) for _ in range(10)]
    audit(documents[0], seconds=100, own_errors=1)
    audit(documents[1], seconds=100)

    found = roi(manager)

    # Three errors a document were delivered, against half an error by hand.
    assert found["escaped_errors"] == pytest.approx(25)
    assert found["cost"] == pytest.approx(2 + 1 + 125)


def test_audits_without_an_error_still_leave_room_for_some(manager):
    work = batch()
    documents = [auto_approve(arrive(work, TRUTH)) for _ in range(8)]
    for document in documents[:4]:
        audit(document, seconds=100)

    found = roi(manager)

    assert found["escaped_errors"] == 0
    assert found["escaped_errors_range"] == pytest.approx([0, 8 * 3.69 / 4])


def test_verification_time_is_the_intercept_of_time_against_touches(manager):
    work = batch()
    approve(arrive(work), MACHINE, seconds=10)
    approve(arrive(work), FINAL, seconds=18)

    found = roi(manager)

    assert (found["verification_seconds"], found["seconds_per_touch"]) == (10, 4)
    assert found["verification_ratio"] == 12


def test_the_monthly_cost_and_the_payback_follow_the_period(manager):
    work = batch()
    for day in (22, 31):
        approve(arrive(work), seconds=20, finished_at=datetime(2026, 3, day, tzinfo=UTC))

    found = roi(manager, running_cost="", monthly_running_cost="3.1", setup_cost=7)

    assert (found["days"], found["running_cost"], found["saving"]) == (10, 1, 1)
    assert found["payback_days"] == pytest.approx(70)
    assert sum(step["saving"] for step in found["trend"]) == pytest.approx(1)


def test_saved_assumptions_hold_for_everyone_and_are_logged(manager, client_as):
    saved = manager.post(
        "/reports/assumptions/", {"hourly_cost": "42.50", "currency": "€"}, format="multipart"
    )

    assert saved.status_code == 302
    assert report(client_as("admin"), "roi")["hourly_cost"] == 42.5
    change = Change.objects.latest("pk")
    assert change.author == manager.user
    assert "hourly_cost from 30 to 42.50" in change.description


def test_trying_assumptions_saves_nothing(manager):
    tried = manager.post(
        "/reports/assumptions/", {"hourly_cost": "50", "try": ""}, format="multipart"
    )

    assert tried.url == "/reports/roi/?hourly_cost=50"
    assert report(manager, "roi")["hourly_cost"] == 30


def test_a_manager_of_some_types_cannot_change_everyones_assumptions(client_as):
    limited = client_as("manager", "limited", only_types=["invoice"])

    response = limited.post("/reports/assumptions/", {"hourly_cost": 1}, format="multipart")

    assert response.status_code == 403
    assert report(limited, "roi")["hourly_cost"] == 30


@pytest.mark.parametrize("value", ["-1", "NaN", "Infinity", "1e99", "ten", "1e-999999"])
def test_a_bad_assumption_is_refused_by_name(manager, value):
    response = manager.get("/api/v1/reports/roi/", {"hourly_cost": value})

    assert response.status_code == 400
    assert response.json()["detail"].startswith("hourly_cost: ")


def test_a_period_that_begins_before_the_first_document_costs_no_more(manager):
    approve(arrive(batch()), seconds=20)
    prices = {"running_cost": "", "monthly_running_cost": 20}

    whole, longer = roi(manager, **prices), roi(manager, **prices, **{"from": "2020-01-01"})

    assert (longer["saving"], longer["days"]) == (whole["saving"], 1)


def test_extractors_fees_are_a_cost(manager):
    approve(arrive(batch(), fee="0.25"), seconds=20)
    approve(arrive(batch(is_test=True), gold=TRUTH, fee="9"), seconds=20)

    assert roi(manager)["cost"] == pytest.approx(0.2 + 1 + 0.25)


def test_a_correction_and_a_withdrawal_are_escaped_errors_and_change_no_review(manager):
    work = batch()
    corrected, withdrawn, _ = (approve(arrive(work), seconds=20) for _ in range(3))
    give(corrected, Stage.FINAL, TRUTH | {"number": "B"}, "correction")
    mark_changed(corrected)
    advance(withdrawn, State.REJECTED)

    found = roi(manager)

    assert (found["documents"], found["review_seconds"]) == (2, 60)
    assert found["corrections"] == found["escaped_errors"] == 2 + 1
    assert report(manager)["efficiency"]["htp"] == 2 * 2


def test_a_keying_time_that_audits_override_says_so(manager):
    work = batch()
    for _ in range(20):
        audit(approve(arrive(work), TRUTH, seconds=10), seconds=200)

    saved = manager.post(
        "/reports/assumptions/", {"manual_seconds": 60}, format="multipart", follow=True
    )

    assert "The keying time changes nothing. Audits have measured 200.0" in saved.text


def test_the_sum_can_be_redone_to_the_cent_from_the_page(manager):
    work = batch()
    for number in range(70):
        document = approve(arrive(work), FINAL if number % 7 else TRUTH, seconds=10 + number / 7)
        if number % 3 == 0:
            audit(document, seconds=100 + number / 11, own_errors=number % 2)
    found = roi(manager, hourly_cost="47.50", error_cost=130)

    shown = {
        row[1].name: float(re.sub(r"[^\d.-]", "", str(row[1]).replace("−", "-")))
        for row in present("roi", found).cards[0].table.rows
    }

    by_hand = shown["documents"] * shown["manual_seconds"]
    hours = (by_hand - shown["review_seconds"] - shown["audit_seconds"]) / 3600
    others = shown["escaped_errors"] * shown["error_cost"] + shown["running_cost"] + shown["fees"]
    assert round(hours * shown["hourly_cost"] - others, 2) == shown["saving"]
