import re
from pathlib import Path

from django.contrib.staticfiles import finders
from playwright.sync_api import expect

from documents.models import Document
from tests.browser import serious_violations
from tests.samples import text_pdf
from tests.verification.screen import row, sure


def test_a_failed_rule_asks_for_a_reason_and_the_approval_can_be_reopened(screen, send_bills):
    send_bills({"a": {"total": "5", "items": [row("Ink", "4")]}, "b": {}})
    screen.open("a.pdf")

    expect(screen.field("total")).to_have_accessible_description("Rule fails")
    screen.press("Control+Enter")
    expect(screen.page.locator("#answer")).to_be_focused()
    assert serious_violations(screen.page) == []
    screen.type("Rounded", "Enter")
    screen.shows("b.pdf")
    screen.press("Alt+b")
    screen.shows("a.pdf")

    events = Document.objects.get(name="a.pdf").review_events.order_by("pk")
    assert list(events.values_list("action", "note"))[1:] == [
        ("approved", "Rounded"),
        ("reopened", ""),
    ]


def test_a_new_iban_is_not_approved_by_one_key(screen, send_bills):
    send_bills({"a": {"iban": "GB82WEST12345698765432"}, "b": {"iban": "DE89370400440532013000"}})
    screen.open("a.pdf")
    screen.press("Control+Enter")
    screen.shows("b.pdf")

    screen.button("Approve").click()

    expect(screen.page.locator("#question")).to_contain_text("different bank account")
    screen.press("Escape")
    expect(screen.field("iban")).to_be_focused()
    assert Document.objects.get(name="b.pdf").state == "review"


def test_one_key_changes_an_unsure_type(screen, upload, ann):
    upload({"a.pdf": text_pdf(["The sea is calm tonight", "The tide is full"])})
    screen.open("a.pdf")
    was_invoice = Document.objects.get().document_type.name == "invoice"

    expect(screen.page.locator("#type")).to_be_focused()
    assert serious_violations(screen.page) == []
    screen.press("2" if was_invoice else "1")

    expect(screen.field("merchant" if was_invoice else "supplier")).to_be_visible()
    assert ann.log()[0][0] == "_type"


def test_skipping_passing_rejecting_and_splitting_by_key(screen, send_bills, upload):
    send_bills({"a": {}, "b": {}, "c": {}})
    upload({"d.pdf": text_pdf(["One"], ["Two"])}, document_type="bill")
    screen.open("a.pdf")

    screen.press("Alt+k")
    screen.shows("b.pdf")
    screen.press("Alt+p")
    screen.answer("Ours?")
    screen.shows("c.pdf")
    screen.press("Alt+x")
    screen.answer("Blurred")
    screen.shows("d.pdf")
    screen.press("Alt+v", "Space")
    assert serious_violations(screen.page) == []
    screen.press("Enter")
    expect(screen.page.locator("#told")).to_contain_text("Split into 2 documents")

    states = Document.objects.order_by("pk").values_list("state", "review__for_manager")[:4]
    assert list(states) == [
        ("review", False),
        ("review", True),
        ("rejected", False),
        ("split", False),
    ]


def test_no_page_has_a_serious_violation(screen, send_bills):
    send_bills(
        {"a": {"total": sure("5", 0.2, alternatives=[{"value": "6"}]), "items": [row("I", "5")]}}
    )
    screen.open("a.pdf")
    page = screen.page
    found = serious_violations(page)
    screen.press("Alt+g", "?")
    expect(page.locator("#keys")).to_contain_text("Approve, and open the next")
    found += serious_violations(page)
    screen.press("Escape")
    found += serious_violations(page)
    screen.type("Ink", "Control+Enter")
    screen.shows(None)
    found += serious_violations(page)
    for path in ("documents/", f"documents/{Document.objects.get().pk}/?field=total"):
        page.goto(f"{screen.url}/{path}")
        found += serious_violations(page)

    assert found == []


def test_the_screen_s_script_stays_under_150_kb(ann):
    named = re.findall(r'/static/([^"]+\.js)"', ann.client.get("/review/").text)

    assert len(named) > 20
    assert sum(Path(finders.find(name)).stat().st_size for name in set(named)) < 150_000


def test_a_reopened_document_does_not_ask_again_about_approved_values(screen, send_bills):
    send_bills({"a": {"supplier": sure("Northwind", 0.5)}})
    screen.open("a.pdf")
    expect(screen.page.locator("#to-check")).to_have_text("1 to check")
    screen.press("Control+Enter")
    screen.shows(None)

    screen.press("Alt+b")

    screen.shows("a.pdf")
    expect(screen.page.locator("#to-check")).to_have_text("Nothing left to check")


def test_a_finished_batch_leads_on_to_the_others(screen, send_bills):
    send_bills({"a": {}})
    batch = send_bills({"b": {}}, name="Monday")
    screen.open("b.pdf", f"?batch={batch['id']}&utm_source=mail")
    screen.press("Control+Enter")

    expect(screen.page.get_by_text("Nothing in Monday is waiting for you")).to_be_visible()
    screen.page.get_by_text("Review every batch").click()
    screen.shows("a.pdf")


def test_the_menu_names_its_keys_and_escape_closes_it(screen, send_bills):
    send_bills({"a": {}})
    screen.open("a.pdf")
    reject = screen.page.get_by_role("button", name="Reject…")

    screen.page.locator("#more summary").click()
    expect(reject.locator("kbd").last).to_have_text("X")
    screen.press("Escape")

    expect(reject).to_be_hidden()
