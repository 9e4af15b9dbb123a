from datetime import UTC, datetime

import pytest

from accounts.models import User
from documents.jobs import schedule
from documents.models import State
from tests.verification.desk import NEW_IBAN, Desk, fresh, stops
from verification.approvals import reminders

POLICY = "/api/v1/document-types/invoice/policy/"


@pytest.fixture
def waiting(manager, approved, arrive, ann):
    """A large invoice that Ann has approved."""
    manager.patch(POLICY, {"second_approval": "total > 10000"})
    document = arrive(total="20000")
    assert stops(document) == ["second_approval"]
    ann.next()
    assert ann.submit(seconds=8).json()["state"] == "second_approval"
    return fresh(document)


def test_nothing_is_delivered_until_a_manager_approves(waiting, ann, bob, boss):
    assert (waiting.state, waiting.final, boss.feed()) == (
        State.SECOND_APPROVAL,
        None,
        ["approved"],
    )
    assert [it.move(waiting, "second-approve") for it in (ann, bob, boss, boss)] == [
        403,
        403,
        204,
        409,
    ]

    done = fresh(waiting)
    assert (done.state, done.reviewer, done.review_seconds) == ("approved", ann.client.user, 8)
    assert boss.feed() == ["approved", "approved"]


def test_small_invoices_pass_and_an_emptied_total_is_no_way_round(waiting, arrive, ann):
    assert stops(arrive()) == []
    arrive(total="30000")
    ann.next()

    assert ann.submit({"total": None}, reason="Unreadable").json()["state"] == "second_approval"


def test_a_later_change_asks_again_and_of_someone_else(waiting, boss, client_as):
    boss.move(waiting, "second-approve")
    boss.reopen(waiting.pk)
    boss.submit({"total": "25000"})

    assert (fresh(waiting).state, fresh(waiting).final.revision) == ("approved", 1)
    assert "20000 → <strong>25000" in boss.client.get("/approvals/").text
    assert boss.move(waiting, "second-approve") == 403
    assert Desk(client_as("admin")).move(waiting, "second-approve") == 204
    assert fresh(waiting).final.record.fields["total"].value == "25000"


@pytest.mark.parametrize("kind", ["invoice", "receipt"])
def test_a_lower_total_or_another_type_does_not_undo_the_approval(waiting, ann, boss, kind):
    boss.move(waiting, "second-approve")
    ann.reopen(waiting.pk)
    ann.post("type", type=kind)

    assert ann.submit({"total": "2000"}).json()["state"] == "second_approval"
    assert fresh(waiting).final.revision == 1


def test_a_rejection_keeps_the_pending_values_of_a_document_that_was_once_delivered(
    waiting, ann, boss
):
    boss.move(waiting, "second-approve")
    boss.move(waiting, "withdraw", reason="No order"), boss.move(waiting, "return")
    ann.claim(waiting.pk), ann.submit({"order_number": "PO-9"})

    boss.move(waiting, "reject", reason="A slip"), boss.move(waiting, "return")

    assert (ann.claim(waiting.pk), ann.value("order_number")) == (waiting.name, "PO-9")


def test_it_comes_back_with_the_comment_and_a_stale_page_approves_nothing(waiting, ann, boss):
    (shown,) = boss.client.get("/api/v1/approvals/").json()["results"]
    boss.move(waiting, "send-back", reason="Check the total")

    ann.next()
    assert "Check the total" in ann.form["concerns"][0]["message"]
    ann.submit({"total": "90000"})

    assert boss.move(waiting, "second-approve", request=shown["request"]) == 409


def test_the_reviewer_can_take_their_approval_back(waiting, ann, bob):
    assert (bob.reopen(waiting.pk), ann.reopen(waiting.pk)) == (None, waiting.name)
    assert fresh(waiting).state == State.REVIEW


def test_a_new_account_is_not_confirmed_by_the_first_approval(manager, approved, arrive, ann, boss):
    manager.patch(POLICY, {"second_approval_for_new_accounts": True})
    document = arrive(iban=NEW_IBAN)
    ann.next()
    ann.submit(reason="Phoned them")

    assert "changed_iban" in stops(arrive(iban=NEW_IBAN))
    assert "Phoned them" in manager.get("/approvals/").text
    boss.move(document, "second-approve")
    assert stops(arrive(iban=NEW_IBAN)) == []


def test_a_condition_that_cannot_be_used_is_refused(manager):
    assert "totl" in manager.patch(POLICY, {"second_approval": "totl > 1"}).json()["detail"]


def test_a_manager_who_asks_gets_one_email_a_day(
    waiting, manager, work, settings, mailoutbox, monkeypatch
):
    settings.SENDS_EMAIL = True
    User.objects.update(email="people@example.com")
    manager.post("/approvals/", {"daily_email": "on"}, format="multipart")

    for day, hour in ((1, 3), (1, 8), (1, 9), (2, 8)):
        now = datetime(2027, 2, day, hour, tzinfo=UTC)
        monkeypatch.setattr(reminders.timezone, "localtime", lambda *_, now=now: now)
        schedule("remind_approvers")
        work()

    assert [mail.subject for mail in mailoutbox] == ["1 document to approve"] * 2
    assert "Acme" not in mailoutbox[0].body


def test_the_list_works_on_a_phone(live_server, transactional_db, waiting, manager, page):
    cookie = manager.cookies["sessionid"]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{live_server.url}/approvals/")

    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Approve", exact=True).click()
    page.get_by_text("Nothing waits").wait_for()
    assert fresh(waiting).state == State.APPROVED
