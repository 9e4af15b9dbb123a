"""Whether it pays, in words. An hour costs 36, so a second costs a cent."""

import pytest

from metrics.assumptions import save_assumptions
from metrics.catalogue import present
from tests.metrics.flows import MACHINE, TRUTH, approve, arrive, audit, auto_approve, batch, report

ASSUMED = {"manual_seconds": 100, "hourly_cost": 36, "error_cost": 1, "currency": "£"}


def verdict(client, name="roi", **query):
    return present(name, report(client, name, **ASSUMED | query)).verdict


def bases(found):
    return [check.basis for check in found.checks]


@pytest.mark.parametrize("name", ["overview", "roi"])
def test_a_saving_that_nothing_has_checked_says_what_it_assumes(manager, name):
    work = batch()
    approve(arrive(work), seconds=10)
    approve(arrive(work), seconds=30)

    found = verdict(manager, name)

    assert found.answer == "It pays, if the assumptions hold"
    assert found.text == (
        "£1.60 saved on 2 documents: £1.10 at worst, and £2.10 at best. "
        "It breaks even if keying one by hand takes 20.0\N{NO-BREAK SPACE}s."
    )
    assert bases(found) == ["assumed", "assumed", "defaults"]


def test_it_pays_only_once_audits_and_the_managers_prices_show_it(manager):
    work = batch()
    documents = [auto_approve(arrive(work, TRUTH)) for _ in range(40)]
    for document in documents[:20]:
        audit(document, seconds=100)
    on_defaults = verdict(manager)
    save_assumptions(ASSUMED, author=manager.user)

    found = verdict(manager)

    assert on_defaults.answer == "It pays, if the assumptions hold"
    assert (found.answer, bases(found)) == ("It pays", ["measured", "measured", "yours"])
    # 40.00 by hand, less 20.00 of audits. Twenty clean audits allow 40 × 3.69 / 20 errors.
    assert found.text.startswith("£20.00 saved on 40 documents: £12.62 at worst")


def test_one_clean_audit_is_too_little_to_be_sure(manager):
    work = batch()
    documents = [auto_approve(arrive(work, TRUTH)) for _ in range(3)]
    audit(documents[0], seconds=100)

    assert verdict(manager).answer == "It seems to pay, but it is too early to be sure"


def test_a_loss_names_its_largest_cost(manager):
    work = batch()
    for _ in range(4):
        audit(auto_approve(arrive(work, MACHINE)), seconds=100)

    found = verdict(manager)

    assert found.answer == "It does not pay so far"
    assert found.text.startswith("£12.00 lost on 4 documents")
    assert "The largest cost is escaped errors." in found.text


def test_without_a_timed_review_it_is_not_known(manager):
    approve(arrive(batch()))

    assert verdict(manager).answer == "It is not known whether it pays"


def test_a_test_set_gets_no_verdict(manager):
    approve(arrive(batch(is_test=True), gold=TRUTH), seconds=10)

    assert verdict(manager, "overview") is None


def test_the_verdict_goes_into_the_downloads(manager):
    approve(arrive(batch()), seconds=10)

    sheet = manager.get("/api/v1/reports/overview.csv").getvalue().decode()

    assert "It pays, if the assumptions hold" in sheet
