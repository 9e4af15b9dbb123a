"""The list of documents and a document's page, in the browser."""

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from documents.models import Document
from tests.browser import serious_violations
from tests.verification.screen import row, states


def test_a_manager_rejects_many_at_once_and_returns_one(screen, send_bills, manager):
    send_bills({"a": {"total": "5"}, "b": {"total": "1200.50"}, "c": {"total": "30"}})
    page = screen.visit("documents/", manager)
    page.on("dialog", lambda question: question.accept())

    page.get_by_role("link", name="Total").click()
    expect(page.locator("tbody .name a")).to_have_text(["b.pdf", "c.pdf", "a.pdf"])
    page.get_by_label("Select all on this page").check()
    page.get_by_label("Select c.pdf").uncheck()
    page.locator("[name=move]").select_option("reject")
    page.get_by_label("Reason").fill("Not ours")
    assert serious_violations(page) == []
    screen.button("Apply").click()

    expect(page.locator(".notice")).to_contain_text("2")
    assert states() == ["rejected", "rejected", "review"]
    page.get_by_role("link", name="a.pdf").click()
    page.locator("form:has([value=return]) button").click()
    expect(page.locator(".bar .badge")).to_have_text("To review")


def test_a_manager_corrects_and_then_withdraws_a_delivered_document(
    screen, send_bills, bob, manager
):
    send_bills({"a": {}})
    bob.next()
    bob.submit()
    path = f"documents/{bob.form['id']}/"
    page = screen.visit(path, manager)

    screen.button("Correct").click()
    screen.shows("a.pdf")
    screen.type("Acme", "Control+Enter")
    screen.shows(None)
    screen.visit(path)
    expect(page.locator(".history")).to_contain_text("Corrected, as revision 2")
    withdraw = page.locator("form:has([value=withdraw])")
    withdraw.locator("summary").click()
    withdraw.get_by_label("Reason").fill("Paid already")
    screen.press("Enter")

    expect(page.locator(".bar .badge")).to_have_text("Rejected")


def test_a_manager_is_led_from_the_screen_to_the_passed_documents(screen, send_bills, bob, manager):
    send_bills({"a": {}, "b": {}})
    bob.next()
    bob.post("pass", comment="Is it ours?")
    page = screen.visit("review/", manager)

    page.get_by_role("link", name="1 passed").click()

    expect(page.locator("tbody .name a")).to_have_text(["a.pdf"])
    expect(page.locator("tbody .wide-only .badge")).to_have_text("Passed to a manager")
    page.get_by_role("link", name="a.pdf").click()
    expect(page.locator(".notice")).to_have_text("bob passed this on: Is it ours?")


def test_the_list_and_a_document_s_page_fit_a_phone(screen, send_bills, manager):
    supplier = "Northwind Supplies and General Trading Company Limited"
    fields = {"supplier": supplier, "total": "1234567.89", "items": [row(supplier, "1234567.89")]}
    send_bills({"a_long_name_without_any_space_in_it_2024_03_15": fields})
    screen.page.set_viewport_size({"width": 360, "height": 700})
    overflowing = """() => [...document.querySelectorAll("html, .card, .account")]
        .filter((part) => part.scrollWidth > part.clientWidth).length"""

    for path, shown in (("", "td.number"), (f"{Document.objects.get().pk}/", ".sheet")):
        page = screen.visit(f"documents/{path}", manager)
        page.locator(shown).scroll_into_view_if_needed()
        expect(page.locator(shown)).to_be_in_viewport(ratio=0.9)
        assert page.evaluate(overflowing) == 0


def test_a_button_pressed_after_the_session_has_ended_leads_to_sign_in(screen, upload, manager):
    (problem,) = upload({"a.pdf": b"%PDF-1.4 broken"}, document_type="invoice")["problems"]
    page = screen.visit(f"documents/{problem['document']}/", manager)
    Session.objects.all().delete()

    screen.button("Try again").click()

    expect(page.get_by_label("Password")).to_be_visible()
    assert page.url.endswith(f"?next=/documents/{problem['document']}/")


def test_a_manager_deletes_a_document_from_its_page(screen, send_bills, manager):
    send_bills({"a": {}, "b": {}})
    page = screen.visit("documents/", manager)

    page.get_by_role("link", name="a.pdf").click()
    page.get_by_role("link", name="Delete…").click()
    screen.button("Delete for good").click()

    expect(page.get_by_text("The document is deleted.")).to_be_visible()
    expect(page.locator("tbody a")).to_have_text(["b.pdf"])
    screen.open("b.pdf")
