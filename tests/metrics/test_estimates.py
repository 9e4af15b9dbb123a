import pytest

from benchmarks.report_coverage import SCENARIOS, coverage
from tests.metrics.flows import (
    MACHINE,
    TRUTH,
    approve,
    arrive,
    audit,
    auto_approve,
    batch,
    counts,
    report,
)

ONE_WRONG = TRUTH | {"number": "A-7"}


def test_each_document_enters_the_estimate_once_by_its_rate(manager):
    work = batch()
    approve(arrive(work, ONE_WRONG), TRUTH)
    audit(approve(arrive(work, ONE_WRONG), TRUTH))
    automatic = [auto_approve(arrive(work, TRUTH)) for _ in range(8)]
    audit(automatic[0])

    found = report(manager)

    # Raw: two reviewed with 3 of 4 right, and one audited with 4 of 4, which stands for eight.
    assert counts(found["machine"]) == (10, 2, 2, 0)
    assert found["estimate"]["machine"]["precision"] == pytest.approx((6 + 32) / 40)
    assert found["estimate"]["machine_plus_human"]["precision"] == 1
    assert found["estimate"]["efficiency"]["value"] == pytest.approx(38 / 40)
    assert found["efficiency"]["value"] == 6 / 8
    assert (found["estimate"]["documents"], found["estimate"]["represents"]) == (3, 10)
    assert found["auto_approved"]["documents"] == 8
    assert counts(found["auto_approved"]["machine"]) == (4, 0, 0, 0)


def test_unaudited_auto_approval_leaves_no_estimate(manager):
    work = batch()
    audit(approve(arrive(work)))
    auto_approve(arrive(work))

    assert report(manager)["estimate"] is None
    assert "nothing here says how accurate" in manager.get("/reports/").text


def test_enough_audits_replace_the_reviews_that_flatter_the_machine(manager):
    work = batch()
    rubber_stamped = [approve(arrive(work, ONE_WRONG), ONE_WRONG) for _ in range(30)]
    for document in rubber_stamped[:20]:
        audit(document)

    found = report(manager)

    assert found["machine"]["precision"] == pytest.approx(100 / 120)
    assert found["estimate"]["machine"]["precision"] == pytest.approx(0.75)
    assert found["estimate"]["truth"] == "audit"


def test_a_sample_drawn_at_a_lower_rate_weighs_more(manager):
    work = batch()
    audit(auto_approve(arrive(work, TRUTH)), rate=0.3)
    audit(auto_approve(arrive(work, ONE_WRONG)), rate=0.1)

    assert report(manager)["estimate"]["machine"]["precision"] == pytest.approx((4 + 3 * 3) / 16)


def test_disputes_that_wait_for_a_manager_do_not_flatter_the_estimate(manager):
    work = batch()
    audit(auto_approve(arrive(work, TRUTH)))
    audit(auto_approve(arrive(work, ONE_WRONG)))
    audit(auto_approve(arrive(work, MACHINE)), truth=None)

    found = report(manager)

    assert found["unsettled_audits"] == 1
    assert found["estimate"]["machine"]["precision"] == pytest.approx((4 + 2 * 3) / 12)


@pytest.mark.parametrize(
    "scenario", ["4,000 documents, 5% audited", "Audit rate cut from 20% to 3% half way"]
)
def test_the_intervals_cover_the_truth_about_95_times_in_100(scenario):
    shares = coverage(SCENARIOS[scenario], runs=300)

    assert all(0.92 <= share <= 0.98 for share in shares.values()), shares
