import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from documents.models import Document
from tests.verification.desk import BILL, let_claims_lapse
from tests.verification.screen import states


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
    screen.page.evaluate("""() => {
        const send = fetch;
        fetch = async (url, options) => {
            const answer = await send(url, options);
            if (!url.endsWith("/edits/")) return answer;
            fetch = send;
            throw new TypeError("The connection dropped.");
        };
    }""")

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


@pytest.mark.parametrize("last_key", ["Tab", "Control+Enter"])
def test_the_screen_stops_when_someone_else_has_the_document(
    screen, send_bills, ann, bob, last_key
):
    send_bills({"a": {}, "b": {}})
    screen.open("a.pdf")
    let_claims_lapse()
    bob.next()

    screen.type("Acme", last_key)
    expect(screen.page.locator(".stopped")).to_contain_text("as suggestions")
    screen.type("INV 7", "Tab", "Enter", "Control+Enter")

    expect(screen.page.locator("#stopped-edits")).to_have_text("Supplier “Acme”")
    assert (states(), ann.log()) == (["review", "review"], [])
    screen.press("Alt+n")
    screen.shows("b.pdf")


def test_offline_edits_reach_whoever_took_the_document_as_suggestions(screen, send_bills, ann, bob):
    send_bills({"a": {}, "b": {}})
    screen.open("a.pdf")
    screen.page.route("**/edits/", lambda route: route.abort())
    let_claims_lapse()
    bob.next()
    screen.type("Acme", "Alt+g")
    screen.type("Ink")
    screen.page.goto("about:blank")
    screen.page.unroute("**/edits/")

    screen.open("b.pdf")
    expect(screen.page.locator("#told")).to_contain_text("a.pdf went to it as suggestions")
    page = screen.visit("review/", bob.client)
    expect(page.locator("#notices")).to_contain_text("ann could not save: Supplier “Acme”, Descr")
    with page.expect_response("**/suggestions/*/"):
        screen.button("Apply").click()

    assert [new for _, _, new, _ in bob.log()] == ["Acme", "Ink"]
    bob.next()
    assert bob.form["suggestions"] == []


def test_a_closed_tab_s_edits_are_saved_after_the_document_changed_hands(
    screen, send_bills, ann, bob
):
    send_bills({"a": {}})
    screen.open("a.pdf")
    screen.page.route("**/edits/", lambda route: route.abort())
    let_claims_lapse()
    bob.next()
    bob.post("release")
    screen.type("Acme", "Tab")
    screen.page.goto("about:blank")
    screen.page.unroute("**/edits/")

    screen.open("a.pdf")

    expect(screen.field("supplier")).to_have_value("Acme")


def test_a_reload_in_mid_word_leaves_the_typing_in_its_field(screen, send_bills, manager, ann):
    send_bills({"a": {}})
    screen.open("a.pdf")
    fields = [*BILL["fields"], {"name": "project", "type": "code"}]
    manager.put("/api/v1/document-types/bill/", BILL | {"fields": fields})
    screen.stop_clock()
    screen.type("Acme", "Tab")
    screen.type("INV")

    screen.page.clock.resume()
    expect(screen.field("project")).to_be_visible()
    screen.type("-7", "Tab")

    screen.saved()
    assert [new for _, _, new, _ in ann.log()] == ["Acme", "INV-7"]


def test_an_empty_queue_says_when_the_session_has_ended(screen):
    screen.page.clock.install()
    screen.open(None)
    Session.objects.all().delete()

    screen.page.clock.run_for(3000)

    expect(screen.page.locator("#signed-out")).to_be_visible()
