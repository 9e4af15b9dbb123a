"""What a hurried reviewer does by mistake, and the way back from it."""

import pytest
from playwright.sync_api import expect

from documents.models import Document
from tests.browser import serious_violations
from tests.samples import invoice_pdf, text_pdf
from tests.verification.desk import BILL
from tests.verification.screen import row, states
from workflow.runner import run_next_job


@pytest.mark.parametrize("how", ["Control+Enter", "Alt+k", "click", "Enter"])
def test_a_repeated_key_or_click_does_not_reach_the_next_document(screen, send_bills, how):
    send_bills({"a": {}, "b": {}, "c": {}})
    screen.open("a.pdf")
    page, approve = screen.page, screen.page.locator("#approve")
    screen.stop_clock()
    if how == "Enter":
        approve.focus()
    repeat = approve.click if how == "click" else lambda: screen.press(how)

    repeat()
    screen.shows("b.pdf")
    for _ in range(3):
        page.clock.run_for(400)
        repeat()

    screen.shows("b.pdf")
    expect(screen.field("supplier")).to_be_focused()
    assert states()[1:] == ["review", "review"]
    page.clock.run_for(600)
    screen.press("Control+Enter")
    screen.shows("c.pdf")


@pytest.mark.parametrize(
    ("key", "answer"), [("Alt+x", "Blurred"), ("Alt+p", "Ours?"), ("Alt+k", "")]
)
def test_leaving_a_document_is_undone_with_its_edits(screen, send_bills, bob, key, answer):
    send_bills({"a": {}, "b": {}})
    screen.open("a.pdf")
    screen.type("Acme", key)
    if answer:
        screen.answer(answer)
    screen.shows("b.pdf")

    screen.button("Undo", within="#told").click()

    screen.shows("a.pdf")
    expect(screen.field("supplier")).to_have_value("Acme")
    assert states() == ["review", "review"]
    assert bob.next() == "b.pdf"


def test_a_reopening_is_cancelled_and_the_document_stays_as_delivered(screen, send_bills):
    send_bills({"a": {}, "b": {}})
    screen.open("a.pdf")
    screen.press("Control+Enter")
    screen.shows("b.pdf")
    screen.press("Alt+b")
    screen.shows("a.pdf")
    screen.type("Oops", "Tab")

    screen.button("Leave it as it was").click()

    screen.shows("b.pdf")
    document = Document.objects.get(name="a.pdf")
    assert (document.state, document.review.is_open) == ("approved", False)
    assert document.final.record.fields["supplier"].value == "Northwind"


def test_a_refused_document_shows_why_and_is_not_called_delivered(screen, send_bills, manager):
    send_bills({"a": {}})
    screen.open("a.pdf")
    screen.press("Control+Enter")
    screen.shows(None)
    answer = {"status": "refused", "message": "Closed account"}
    manager.post(f"/api/v1/documents/{Document.objects.get().pk}/booking/", answer)
    while run_next_job():
        pass

    screen.open("a.pdf")

    expect(screen.page.locator("#notices")).to_contain_text("Closed account")
    expect(screen.page.locator("#notices")).not_to_contain_text("stays delivered")


def test_a_split_at_the_wrong_page_is_undone(screen, send_bills, upload):
    upload({"a.pdf": text_pdf(["One"], ["Two"], ["Three"])}, document_type="bill", split=False)
    screen.open("a.pdf")
    screen.press("Alt+v", "Space", "Enter")
    screen.works_until_it_shows("a (page 1).pdf")

    screen.press("Alt+b")

    screen.works_until_it_shows("a.pdf")
    assert states() == ["review", "joined", "joined"]


def test_an_unsure_cut_is_asked_about_and_can_be_moved(screen, send_bills, upload):
    upload({"a.pdf": text_pdf(["One"], ["Two"], ["Three"])}, document_type="bill", split=False)
    document = Document.objects.get()
    Document.objects.update(proposed_cuts=[2])
    document.machine.notices = [{"kind": "unsure_cut", "message": "It may be two documents."}]
    document.machine.save()
    screen.open("a.pdf")
    page = screen.page
    screen.field("supplier").fill("Acme")
    screen.press("Control+Enter")
    expect(page.locator("dialog[open]")).to_be_visible()
    screen.press("Escape")
    screen.shows("a.pdf")

    screen.button("See the cuts").click()
    expect(page.get_by_label("Page 2").last).to_be_checked()
    page.locator("#split-pages [value='2']").uncheck()
    page.locator("#split-pages [value='3']").check()
    screen.button("Split into 2 documents").click()
    screen.works_until_it_shows("a (pages 1-2).pdf")

    screen.button("Join the parts").click()
    screen.button("Join", within="#confirmation").click()
    screen.works_until_it_shows("a.pdf")


def test_a_change_of_type_keeps_corrections_and_can_be_undone(screen, send_bills, manager):
    manager.post("/api/v1/document-types/", BILL | {"name": "bill_copy"})
    send_bills({"a": {"invoice_number": "X", "items": [row("Ink", "4"), row("Page 1", "1")]}})
    screen.open("a.pdf")
    screen.field("invoice_number").fill("")
    screen.press("Alt+g")
    screen.type("Toner", "ArrowDown", "Alt+Delete", "F4")

    for step, title in (
        (lambda: screen.press("2"), "Bill copy"),
        (lambda: screen.press("Alt+b"), "Bill"),
    ):
        step()
        expect(screen.page.locator("#type")).to_have_text(title)
        screen.shows("a.pdf")
        expect(screen.field("invoice_number")).to_have_value("")
        assert [cells[0] for cells in screen.rows()] == ["Toner"]


def test_review_opens_the_document_asked_for_though_another_is_held(screen, send_bills, manager):
    send_bills({"a": {}, "b": {}})
    screen.open("a.pdf")
    screen.type("Acme")
    fields = [*BILL["fields"], {"name": "project", "type": "code"}]
    manager.put("/api/v1/document-types/bill/", BILL | {"fields": fields})

    screen.page.goto(f"{screen.url}/documents/{Document.objects.get(name='b.pdf').pk}/")
    screen.page.locator(".bar").get_by_role("link", name="Review").click()

    screen.shows("b.pdf")
    screen.page.reload()
    screen.shows("b.pdf")


def test_no_other_document_opens_in_place_of_the_one_asked_for(screen, send_bills, bob):
    send_bills({"a": {}, "b": {}})
    bob.next()

    screen.page.goto(f"{screen.url}/review/?document={bob.form['id']}")

    expect(screen.page.locator(".stopped")).to_contain_text("Someone else")
    assert serious_violations(screen.page) == []
    screen.button("Open the next document").click()
    screen.shows("b.pdf")


def test_a_clicked_date_is_read_as_the_machine_read_this_document(screen, upload):
    guess = {"file": "a.pdf", "fields": {"issue_date": {"value": "2022-09-08", "text": "8-9-2022"}}}
    pdf = invoice_pdf(date="8-9-2022", extra=["Pay by 8-10-2022"])
    upload({"a.pdf": pdf}, document_type="invoice", predictions=[guess])
    screen.open("a.pdf")
    screen.press("Alt+-", "Alt+-")

    for name, word, day in (
        ("due_date", "8-10-2022", "2022-10-08"),
        ("issue_date", "8-9-2022", "2022-09-08"),
    ):
        screen.field(name).click()
        screen.click(word)
        screen.saved()
        expect(screen.field(name)).to_have_value(day)


def test_a_click_that_began_on_one_document_does_not_end_on_the_next(screen, send_bills):
    send_bills({"a": {}, "b": {}})
    screen.open("a.pdf")
    screen.page.hover("#approve")

    screen.page.mouse.down()
    screen.press("Control+Enter")
    screen.shows("b.pdf")
    screen.page.mouse.up()

    screen.shows("b.pdf")
    assert states() == ["approved", "review"]


def test_typing_after_a_click_replaces_the_value_and_after_a_stray_one_gives_the_reason(
    screen, send_bills
):
    send_bills({"a": {"total": "5", "items": [row("Ink", "4")]}})
    screen.open("a.pdf")

    screen.field("total").click()
    screen.type("6", "Control+Enter")
    expect(screen.page.locator("#question")).to_be_visible()
    screen.page.mouse.click(100, 740)
    screen.answer("Rounded")

    screen.shows(None)
    assert Document.objects.get().final.record.fields["total"].value == "6"


def test_approving_an_invoice_without_a_total_asks_first(screen, upload):
    given = [{"file": "a.pdf", "fields": {"supplier": "Northwind"}}]
    upload({"a.pdf": invoice_pdf()}, document_type="invoice", predictions=given)
    screen.open("a.pdf")

    screen.press("Control+Enter")

    expect(screen.page.get_by_text("Approve it without a total?")).to_be_visible()
    assert states() == ["review"]
    screen.button("Approve", within="dialog[open]").click()
    screen.shows(None)
    assert states() == ["approved"]
