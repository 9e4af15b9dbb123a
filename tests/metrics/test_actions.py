"""What to do next. An hour costs 36, so a second costs a cent."""

import pytest

from documents.types import change_type, checked_schema
from tests.metrics.flows import (
    BILL,
    FINAL,
    TRUTH,
    approve,
    arrive,
    audit,
    batch,
    kind,
    person,
    report,
    sure,
)
from verification.auto_approval.evidence import record_evidence
from verification.policies import change_policy

PRICES = {"hourly_cost": 36, "error_cost": 1, "manual_seconds": 100}


def advice(client, **query):
    found = report(client, "actions", **PRICES | query)
    money = [action["money"] for action in found["actions"]]
    assert money == sorted(money, reverse=True)
    for action in found["actions"]:
        assert client.get(action["link"]).status_code == 200
    return {action["kind"]: action for action in found["actions"]}


def test_the_forecast_scales_the_work_and_pays_one_months_running_cost(manager):
    work = batch()
    for seconds in (10, 30):
        approve(arrive(work), seconds=seconds)

    forecast = report(manager, "actions", **PRICES, monthly_running_cost=50, volume=900)["forecast"]

    assert forecast["saving"] == pytest.approx(900 * (1 - 0.2) - 50)
    assert (forecast["review_hours"], forecast["manual_hours"]) == pytest.approx((5, 25))


def test_the_field_and_the_sender_that_take_the_most_touches(manager):
    work = batch()
    for _ in range(5):
        approve(arrive(work, TRUTH, layout="Acme"), TRUTH, seconds=10)
        approve(arrive(work, TRUTH | {"total": "1"}, layout="Bolt"), TRUTH, seconds=14)

    found = advice(manager, volume=1000)

    assert "Total" in found["field"]["title"]
    assert "Bolt" in found["sender"]["title"]
    # Half of 1,000 documents take a touch of four seconds.
    assert found["field"]["money"] == found["sender"]["money"] == pytest.approx(20)


def test_a_rule_that_only_raises_false_alarms(manager):
    rules = ["total < 100", "total < 50000"]
    change_type(kind(), checked_schema(BILL | {"rules": rules}), author=person("boss", "manager"))
    work = batch()
    for _ in range(50):
        approve(arrive(work), seconds=10)

    found = report(manager, "actions", **PRICES, volume=100)["actions"]

    assert [(each["title"], each["money"]) for each in found if each["kind"] == "rule"] == [
        ("Loosen or remove the rule total < 100", pytest.approx(10))
    ]


def test_errors_that_get_past_review(manager):
    work = batch()
    documents = [approve(arrive(work), FINAL, seconds=10) for _ in range(8)]
    for document in documents[:2]:
        audit(document, seconds=100)

    found = advice(manager, volume=80)

    assert found["escapes"]["title"].endswith("Sku")
    assert found["escapes"]["money"] == pytest.approx(80)
    assert found["audits"]["title"] == "Audit more bill documents"


def test_audits_that_cost_more_than_they_tell(manager):
    change_policy(kind(), {"audit_rate": 0.8}, author=manager.user)
    work = batch()
    for _ in range(25):
        audit(approve(arrive(work, TRUTH), TRUTH, seconds=10), seconds=100)

    found = advice(manager, volume=100)["audits"]

    assert (found["title"], found["money"]) == ("Audit fewer bill documents", pytest.approx(40))


def test_auto_approval_is_advised_once_the_evidence_would_let_documents_pass(manager):
    change_policy(kind(), {"target": 0.8}, author=manager.user)
    approve(arrive(batch(), TRUTH), TRUTH, seconds=10)
    assert "auto_approval" not in advice(manager)
    tests = batch(is_test=True)
    for number in range(20):
        record_evidence(arrive(tests, sure(TRUTH, 0.99), gold=TRUTH, sha256=str(number)))

    assert advice(manager, volume=1000)["auto_approval"]["money"] == pytest.approx(100)

    change_policy(kind(), {"auto_approval": "target"}, author=manager.user)
    assert "auto_approval" not in advice(manager)
