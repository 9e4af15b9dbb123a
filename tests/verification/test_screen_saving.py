import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from documents.models import Document
from tests.verification.desk import BILL, let_claims_lapse


def test_edits_made_offline_outlive_a_closed_tab(screen, send_bills, ann):
    send_bills({"a": {}})
    screen.open("a.pdf")
    screen.page.route("**/edits/", lambda route: route.abort())
    screen.type("Acme", "Tab")
    expect(screen.page.locator("#offline")).to_be_visible()
    screen.type("A-1", "Tab")

    screen.page.goto("about:blank")
    screen.page.unroute("**/edits/")
    # A retry under way as the tab closes outlives the blocking, but the edit behind it cannot.
    assert [new for _, _, new, _ in ann.log()] in ([], ["Acme"])
    screen.open("a.pdf")

    expect(screen.field("invoice_number")).to_have_value("A-1")
    assert [new for _, _, new, _ in ann.log()] == ["Acme", "A-1"]


def test_an_edit_whose_answer_was_lost_is_logged_once(screen, send_bills, ann):
    send_bills({"a": {}})
    screen.open("a.pdf")
    screen.page.route("**/edits/", lambda route: (route.fetch(), route.abort()), times=1)

    screen.type("Acme", "Control+Enter")
    screen.shows(None)

    assert ann.log() == [("supplier", "Northwind", "Acme", "update")]


def test_an_expired_sign_in_loses_no_edit(screen, send_bills, ann):
    send_bills({"a": {}})
    screen.open("a.pdf")
    Session.objects.all().delete()

    screen.type("Acme", "Tab")
    expect(screen.page.locator("#signed-out")).to_be_visible()
    screen.sign_in()
    screen.saved()

    assert ann.log() == [("supplier", "Northwind", "Acme", "update")]


def test_a_stale_tab_keeps_its_edit_only_where_nobody_else_wrote(screen, send_bills, ann, bob):
    send_bills({"a": {}})
    screen.open("a.pdf")
    let_claims_lapse()
    bob.next()
    bob.edit({"field": "supplier", "value": "Bob's"})
    bob.post("release")
    screen.page.context.set_offline(True)
    screen.type("Ann's", "Tab")
    screen.type("A-1", "Tab")
    screen.page.context.set_offline(False)

    expect(screen.page.locator("#told")).to_contain_text("1 edit could not be saved: Supplier")
    screen.saved()
    assert [new for _, _, new, _ in ann.log()] == ["Bob's", "A-1"]


def test_approving_a_document_that_was_lost_does_not_approve_the_next(screen, send_bills, bob):
    send_bills({"a": {}, "b": {}})
    screen.open("a.pdf")
    let_claims_lapse()
    bob.next()

    screen.type("Acme", "Control+Enter")
    screen.shows("b.pdf")

    expect(screen.page.locator("#told")).to_contain_text("taken over by someone else. 1 edit")
    assert not Document.objects.filter(state="approved").exists()


def test_the_form_follows_a_type_that_is_edited_meanwhile(screen, send_bills, manager, ann):
    send_bills({"a": {}})
    screen.open("a.pdf")
    fields = [BILL["fields"][0], {"name": "project", "type": "code"}]
    manager.put("/api/v1/document-types/bill/", {"name": "bill", "fields": fields})

    screen.type("Acme", "Tab")

    expect(screen.field("project")).to_be_visible()
    expect(screen.field("supplier")).to_have_value("Acme")
    assert len(ann.log()) == 1


def test_time_stops_after_a_minute_without_input(screen, send_bills):
    send_bills({"a": {}})
    screen.page.clock.install(time=0)
    screen.open("a.pdf")
    screen.page.clock.pause_at(3600)

    screen.press("Tab")
    screen.page.clock.run_for(5000)
    screen.press("Control+Enter")
    screen.shows(None)

    assert Document.objects.get().review_seconds == pytest.approx(65, abs=0.5)
