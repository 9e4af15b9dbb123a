import re
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

import verification
from documents.models import Document
from scoring.measures.touches import count_touches
from tests.browser import serious_violations
from tests.samples import drawn_pdf, invoice_pdf, picture, text_pdf
from tests.verification.desk import BILL
from tests.verification.screen import Screen
from tests.verification.test_queue import let_claims_lapse
from verification.audits.keying import draft_of
from verification.models import Audit


@pytest.fixture
def screen(live_server, transactional_db, ann, page):
    yield Screen(page, live_server.url, ann.client)
    page.goto("about:blank")


def sure(value, confidence=0.99, **more):
    return {"value": value, "confidence": confidence, **more}


def row(description, amount, confidence=0.99):
    return {"description": sure(description), "amount": sure(amount, confidence)}


def points(name):
    document = Document.objects.get(name=name)
    return count_touches(
        document.machine.record, document.final.record, document.final.schema
    ).points


def test_a_document_with_line_items_is_reviewed_by_keyboard_alone(screen, send_bills, ann):
    machine = {
        "supplier": sure("Northwind", 0.5),
        "invoice_number": sure("X", 0.3, alternatives=[{"value": "INV-7"}]),
        "total": sure("130.00"),
        "items": [row("Copy paper", "8.00", 0.4), row("Page 1", "1"), row("Stapler", "20.00")],
    }
    send_bills({"a": machine, "b": {}})
    screen.open("a.pdf")

    expect(screen.field("supplier")).to_be_focused()
    screen.type("north", "ArrowDown", "Enter")
    screen.press("ArrowDown", "Enter")
    expect(screen.field("total")).to_be_focused()
    screen.press("Shift+Tab", "Shift+Tab")
    screen.type("3/4/24")
    expect(screen.page.locator("#understood")).to_contain_text("3 April 2024")
    screen.press("Enter", "Enter")
    screen.type("80", "ArrowDown", "Alt+Delete", "Tab")
    screen.type("Ink", "Tab", "Tab", "Tab")
    screen.type("31", "Tab", "Control+z")
    screen.type("30", "Control+Enter")
    screen.shows("b.pdf")

    assert ann.log() == [
        ("supplier", "Northwind", "Northwind Supplies Ltd", "update"),
        ("invoice_number", "X", "INV-7", "update"),
        ("due_date", None, "2024-04-03", "add"),
        ("items.amount", "8.00", "80", "update"),
        ("items.description", "Page 1", None, "delete"),
        ("items.amount", "1", None, "delete"),
        ("items.description", None, "Ink", "add"),
        ("items.amount", None, "31", "add"),
        ("items.amount", "31", None, "delete"),
        ("items.amount", None, "30", "add"),
    ]
    # Kept: the total, "Copy paper" and the stapler's two cells.
    assert points("a.pdf") == (4, 8)
    assert Document.objects.get(name="a.pdf").review_seconds > 0


def test_the_pointer_fills_fields_and_undo_and_redo_follow(screen, send_bills):
    send_bills({"a": {}})
    screen.open("a.pdf")

    screen.drag("12", "Bristol")
    expect(screen.field("supplier")).to_have_value("12 Harbour Road, Bristol")
    screen.field("due_date").click()
    screen.click("2024-03-15")
    expect(screen.field("due_date")).to_have_value("2024-03-15")
    expect(screen.page.locator(".layer.lit i")).to_have_count(1)
    expect(screen.page.locator("#crop")).to_be_visible()
    screen.press("Control+z", "Control+z")
    expect(screen.field("supplier")).to_have_value("Northwind")
    screen.press("Control+y")
    expect(screen.field("supplier")).to_have_value("12 Harbour Road, Bristol")
    expect(screen.field("due_date")).to_have_value("")


def test_typing_completes_across_the_lines_of_an_address(screen, send_bills):
    send_bills({"a": {}})
    screen.open("a.pdf")
    expect(screen.page.locator("#waiting")).to_have_text("1 waiting")

    screen.type("northw", "ArrowDown", "ArrowDown", "Tab")

    expect(screen.field("supplier")).to_have_value(
        "Northwind Supplies Ltd 12 Harbour Road, Bristol"
    )


def test_a_value_without_a_box_is_found_on_the_page(screen, send_bills):
    send_bills({"a": {"due_date": "2024-03-15", "total": "999"}})
    screen.open("a.pdf")

    screen.field("due_date").click()
    expect(screen.page.locator(".layer.lit i")).to_be_in_viewport()
    expect(screen.page.locator("#crop")).to_be_visible()
    screen.field("total").click()
    expect(screen.page.locator("#no-crop")).to_have_text("Not marked on the page.")


def test_a_box_over_unread_print_runs_ocr(screen, send_bills, upload):
    def draw(canvas):
        for line in range(8):
            canvas.drawString(60, 500 - 20 * line, "These are ordinary words of the text layer")
        stamp = picture(text_pdf(["PAID 4711"]), dpi=200).crop((140, 180, 440, 240))
        canvas.drawInlineImage(stamp, 60, 760, 108, 22)

    upload({"a.pdf": drawn_pdf(draw)}, document_type="bill", predictions=[{"file": "a.pdf"}])
    screen.open("a.pdf")

    screen.drag_box([0.09, 0.06, 0.3, 0.11])

    expect(screen.field("supplier")).to_have_value("PAID 4711")


def test_rows_are_pasted_merged_and_split(screen, send_bills):
    send_bills({"a": {}})
    screen.open("a.pdf")
    screen.press("Alt+g")

    screen.paste(
        'Description\tQuantity\r\n"Red\npens"\t2\t\t1,200.50\r\n\t\t\t\r\nin boxes\r\nInk\t1\r\n'
    )
    assert screen.rows() == [
        ["Red pens", "2", "", "1200.50"],
        ["in boxes", "", "", ""],
        ["Ink", "1", "", ""],
    ]
    screen.press("Alt+j")
    assert [cells[0] for cells in screen.rows()] == ["Red pens in boxes", "Ink"]
    screen.press("F2", *["ArrowLeft"] * 5, "Alt+y")
    assert [cells[0] for cells in screen.rows()] == ["Red pens in", "boxes", "Ink"]
    screen.press("Shift+ArrowDown", "Alt+Delete")
    assert screen.rows() == [["Ink", "1", "", ""]]
    screen.press("Control+z")
    assert [cells[-1] for cells in screen.rows()] == ["1200.50", "", ""]


ITEMS = [("Paper", 2, "4.00", "8.00"), ("Pens", 3, "5.00", "15.00"), ("Ink", 7, "6.00", "42.00")]


@pytest.fixture
def empty_table(screen, send_bills, upload):
    guess = {"file": "a.pdf", "fields": {"supplier": "Northwind"}}
    upload({"a.pdf": invoice_pdf(items=ITEMS)}, document_type="bill", predictions=[guess])
    screen.open("a.pdf")
    screen.press("Alt+g", "Alt+-", "Alt+-")


def test_dragging_over_columns_fills_them_row_by_row(screen, empty_table):
    screen.drag("Pens", "Ink")
    screen.page.locator("#grid-rows [data-row='0'] [data-column='3']").click()
    screen.drag("8.00", "42.00")

    expect(screen.page.locator("#table-count")).to_have_text("3 rows")
    assert [cells[::3] for cells in screen.rows()] == [
        ["", "8.00"],
        ["Pens", "15.00"],
        ["Ink", "42.00"],
    ]


def test_proposed_rows_count_as_the_reviewer_s_once_accepted(screen, empty_table, ann):
    for text in ITEMS[0]:
        screen.type(str(text), "Tab")

    expect(screen.page.get_by_text("Proposed: 2 more rows")).to_be_visible()
    assert len(ann.log()) == 4
    screen.press("Alt+a")
    assert screen.rows() == [list(map(str, item)) for item in ITEMS]
    screen.press("Control+Enter")
    screen.shows(None)
    assert (len(ann.log()), points("a.pdf")) == (12, (1, 12))


def test_a_proposal_mends_the_machine_s_rows_and_leaves_right_cells_alone(
    screen, send_bills, upload
):
    rows = [{"description": name, "amount": price} for name, _, price, _ in ITEMS]
    guess = {"file": "a.pdf", "fields": {"supplier": "Northwind", "items": rows}}
    upload({"a.pdf": invoice_pdf(items=ITEMS)}, document_type="bill", predictions=[guess])
    screen.open("a.pdf")
    screen.press("Alt+g", "Control+ArrowRight")
    screen.type("8.00", "ArrowDown")

    expect(screen.page.get_by_text("Proposed: 2 changed cells")).to_be_visible()
    assert serious_violations(screen.page) == []
    screen.press("Alt+a", "Control+Enter")
    screen.shows(None)
    assert points("a.pdf") == (4, 3)


def test_only_what_is_in_view_is_drawn_and_the_view_follows_the_field(screen, send_bills, upload):
    total = sure("5", page=150, box=[0.1, 0.08, 0.2, 0.1])
    guess = {"file": "a.pdf", "fields": {"total": total, "items": [{"quantity": "1"}] * 300}}
    pdf = text_pdf(*[[f"Sheet {number} of the file"] for number in range(1, 201)])
    upload({"a.pdf": pdf}, document_type="bill", predictions=[guess])
    screen.open("a.pdf")
    page = screen.page

    screen.field("total").click()
    expect(page.locator(".sheet[data-page='150'] .lit i")).to_be_in_viewport()
    screen.press("Alt+g", "Control+ArrowDown")
    expect(page.locator("#cell")).to_have_attribute("aria-label", "Description, row 300")
    assert page.locator(".sheet").count() <= 3
    assert page.locator("#grid-rows [role=row]").count() <= 25
    screen.press("Control+f")
    screen.type("sheet 77 of")
    expect(page.locator(".sheet[data-page='77'] .hits i")).to_be_in_viewport()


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

    screen.press("Control+Enter")

    expect(screen.page.locator("#question")).to_contain_text("a different IBAN")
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
    screen.type("Ours?", "Enter")
    screen.shows("c.pdf")
    screen.press("Alt+x")
    screen.type("Blurred", "Enter")
    screen.shows("d.pdf")
    screen.press("Alt+v", "Space")
    assert serious_violations(screen.page) == []
    screen.press("Enter")
    expect(screen.page.locator("#told")).to_have_text("Split into 2 documents")

    states = Document.objects.order_by("pk").values_list("state", "review__for_manager")[:4]
    assert list(states) == [
        ("review", False),
        ("review", True),
        ("rejected", False),
        ("split", False),
    ]


def test_edits_made_offline_outlive_a_closed_tab(screen, send_bills, ann):
    send_bills({"a": {}})
    screen.open("a.pdf")
    screen.page.route("**/edits/", lambda route: route.abort())
    screen.type("Acme", "Tab")
    screen.type("A-1", "Tab")
    expect(screen.page.locator("#offline")).to_be_visible()

    screen.page.goto("about:blank")
    screen.page.unroute("**/edits/")
    assert ann.log() == []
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

    expect(screen.page.locator("#told")).to_contain_text("1 edit could not be saved: supplier")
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


def test_a_blind_audit_is_an_empty_form_that_enter_walks_through(screen, send_bills, bob):
    send_bills({"a": {"supplier": "Secret Ltd", "items": [row("Hidden", "4")]}})
    bob.next()
    bob.submit()
    document = Document.objects.get()
    defaults = {"definition": document.final.definition, "rate": 1}
    Audit.objects.get_or_create(document=document, defaults=defaults)
    screen.page.goto(f"{screen.url}/audits/key/")
    screen.shows("a.pdf")

    assert not re.search('Secret|Hidden|/documents/\\d+/"', screen.page.content())
    assert serious_violations(screen.page) == []
    screen.type("Acme", *["Enter"] * 5)
    screen.type("Ink", "Enter", "Enter", "Enter")
    screen.type("4", "Enter", "Enter")
    expect(screen.page.locator("#approve")).to_be_focused()
    screen.press("Enter")
    screen.shows(None)

    keyed = draft_of(Audit.objects.get(is_open=False))
    assert keyed.fields["supplier"].value == "Acme"
    (only,) = keyed.tables["items"]
    assert (only.cells["description"].value, only.cells["amount"].value) == ("Ink", "4")


def test_a_click_finds_its_word_on_a_rotated_and_zoomed_page(screen, send_bills):
    send_bills({"a": {"due_date": sure("2024-01-01", page=1, box=[0.25, 0.2, 0.3, 0.215])}})
    screen.open("a.pdf")
    screen.press("Alt+r", "Alt+=")
    screen.field("due_date").click()

    # The machine's box lies on the printed date.
    lit = screen.page.locator(".layer.lit i").bounding_box()
    screen.page.mouse.click(lit["x"] + lit["width"] / 2, lit["y"] + lit["height"] / 2)

    assert lit["height"] > lit["width"]
    expect(screen.field("due_date")).to_have_value("2024-03-15")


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


def test_the_screen_s_script_stays_under_150_kb():
    scripts = (Path(verification.__file__).parent / "static").rglob("*.js")

    assert sum(script.stat().st_size for script in scripts) < 140_000
