import re

from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from documents.models import Document
from tests.samples import drawn_pdf, invoice_pdf, picture, text_pdf
from tests.verification.screen import points, row, sure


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


def test_a_typed_word_is_not_placed_at_a_longer_phrase_that_begins_alike(
    screen, send_bills, upload, ann
):
    pdf = text_pdf(["Charge details are on the next page", "Charges", "", "", "Charges"])
    upload({"a.pdf": pdf}, document_type="bill", predictions=[{"file": "a.pdf"}])
    screen.open("a.pdf")
    expect(screen.page.locator("#waiting")).to_have_text("1 waiting")

    screen.type("Charges", "Tab")
    screen.saved()

    ann.next()
    assert ann.form["fields"]["supplier"] == {"value": "Charges", "source": "review"}


def test_weak_readings_are_listed_only_when_asked_for(screen, send_bills):
    readings = [sure("Likely Ltd", 0.3), sure("Noise", 0.01)]
    send_bills({"a": {"supplier": sure("Northwind", 0.6, alternatives=readings)}})
    screen.open("a.pdf")
    listed = screen.page.locator("#suggestions li span")

    expect(listed).to_have_text(["Likely Ltd"])
    screen.press("ArrowDown")
    expect(listed).to_have_text(["Likely Ltd", "Noise"])


def test_a_choice_shows_its_list_and_says_when_there_is_more(screen, manager, upload):
    choices = [f"Centre {number}" for number in range(1, 21)]
    fields = [{"name": "centre", "type": "choice", "choices": choices}]
    manager.post("/api/v1/document-types/", {"name": "slip", "fields": fields})
    upload({"a.pdf": invoice_pdf()}, document_type="slip", predictions=[{"file": "a.pdf"}])
    screen.open("a.pdf")
    hint = screen.page.locator("#understood")

    expect(hint).to_have_text("Type to search all 20 choices")
    expect(screen.page.locator("#no-crop")).to_be_hidden()
    screen.type("x")
    expect(hint).to_have_text("No choice holds that")
    screen.press("Backspace")
    screen.type("19", "Tab")
    expect(screen.field("centre")).to_have_value("Centre 19")


def test_a_small_window_cuts_off_no_value_or_control_and_stretches_no_crop(screen, send_bills):
    iban = sure("MT84MALT011000012345MTLCAST001S", 0.5, page=1, box=[0.1, 0.1, 0.3, 0.12])
    send_bills({"a": {"supplier": sure("Northwind"), "iban": iban, "items": [row("Ink", "4")]}})
    screen.open("a.pdf")
    page = screen.page

    page.set_viewport_size({"width": 768, "height": 700})

    expect(page.locator("#crop")).to_have_js_property(
        "width", page.locator("#crop").evaluate("crop => crop.clientWidth")
    )
    assert screen.field("iban").evaluate(
        "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"
    )
    screen.press("Alt+g")
    for selector in ("#search", "#grid-rows [data-row='0'] [data-column='1']"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)


def test_a_click_takes_the_whole_date_or_amount_without_the_server(screen, send_bills, upload):
    clicks = [
        ("due_date", "Due on 15 March 2024 at the latest", "March", "15 March 2024"),
        ("due_date", "No 12 17 de marzo de 2025", "17", "17 de marzo de 2025"),
        ("due_date", "Date May 3, 2026 Page 1", "2026", "May 3, 2026"),
        ("due_date", "From 01/02/24 until 2027", "01/02/24", "01/02/24"),
        ("total", "Pens 2 100.00", "100.00", "100.00"),
        ("total", "Total 164 216,55 in all", "216,55", "164 216,55"),
    ]
    guess = {"file": "a.pdf", "fields": {"supplier": "Northwind"}}
    pdf = text_pdf([line for _, line, _, _ in clicks])
    upload({"a.pdf": pdf}, document_type="bill", predictions=[guess])
    screen.open("a.pdf")
    for route in ("edits", "understand"):
        screen.page.route(f"**/{route}/", lambda route: route.abort())
    screen.type("Acme", "Tab")
    expect(screen.page.locator("#offline")).to_be_visible()

    for field, _, word, text in clicks:
        screen.field(field).click()
        screen.click(word)
        expect(screen.field(field)).to_have_value(text)

    screen.page.unroute_all()
    screen.press("Control+Enter")
    screen.shows(None)
    assert Document.objects.get().final.record.fields["total"].value == "164216.55"


def test_a_flag_is_switched_by_space_or_by_a_letter(screen, manager, upload, ann):
    fields = [{"name": name, "type": "flag"} for name in ("signed", "urgent")]
    manager.post("/api/v1/document-types/", {"name": "form", "fields": fields})
    guess = {"file": "a.pdf", "fields": {"signed": "true"}}
    upload({"a.pdf": invoice_pdf()}, document_type="form", predictions=[guess])
    screen.open("a.pdf")
    expect(screen.field("signed")).to_have_value("Yes")

    screen.press("Space", "Tab", "y", "Tab")

    expect(screen.field("signed")).to_have_value("No")
    screen.saved()
    assert [(field, new) for field, _, new, _ in ann.log()] == [
        ("signed", "false"),
        ("urgent", "true"),
    ]


def test_a_whole_invoice_fits_a_laptop_and_says_where_its_values_came_from(screen, upload):
    taxes = [{"rate": "19", "amount": "16.61"}, {"rate": "7", "amount": "3.50"}]
    guess = {"file": "a.pdf", "fields": {"supplier": "Northwind", "total": "9", "taxes": taxes}}
    upload({"a.pdf": invoice_pdf()}, document_type="invoice", predictions=[guess])
    machine = Document.objects.get().machine
    machine.fields["total"] |= {"source": "e-invoice", "confidence": 1}
    machine.notices = [{"kind": "print_differs", "message": "The print names another supplier."}]
    machine.save()
    screen.open("a.pdf")
    page = screen.page

    expect(page.locator("#notices")).to_contain_text("The print names another supplier.")
    expect(screen.field("total")).to_be_in_viewport(ratio=1)
    expect(page.locator("#table-title")).to_have_text("Line items")
    screen.field("total").click()
    expect(page.locator("#reasons")).to_contain_text("From the e-invoice's data.")
    page.get_by_text("19%: 16.61 · 7%: 3.50").click()
    expect(page.locator("#table-title")).to_have_text("Taxes")
    screen.press("Alt+g")
    expect(page.locator("#table-title")).to_have_text("Line items")


def test_a_list_says_why_it_matched_and_is_searched_by_typing(screen, upload, manager):
    rows = b"ID,Name,Tax ID,IBAN\nS-1,NORTHWIND LTD,GB999410273,\nS-2,Acme Parts,,\n"
    file = SimpleUploadedFile("suppliers.csv", rows)
    manager.post("/api/v1/lists/suppliers/import/", {"file": file}, format="multipart")
    upload({"a.pdf": invoice_pdf()}, document_type="invoice", predictions=[{"file": "a.pdf"}])
    screen.open("a.pdf")
    screen.field("supplier_tax_id").click()
    screen.type("GB999410273", "Tab")

    expect(screen.field("supplier_id")).to_have_value("S-1")
    screen.field("supplier_id").click()
    expect(screen.page.locator("#reasons")).to_contain_text("tax ID")
    screen.type("acme")
    option = screen.page.get_by_role("option", name="Acme Parts")
    expect(option.locator("span")).to_have_text("S-2 · Acme Parts")
    option.click()
    expect(screen.field("supplier_id")).to_have_value("S-2")


def test_a_computed_field_follows_the_others_and_takes_no_typing(screen, upload, manager):
    fields = [{"name": name, "type": "amount"} for name in ("net", "double", "tip")]
    fields[1]["formula"] = "net * 2"
    manager.post("/api/v1/document-types/", {"name": "slip", "fields": fields})
    upload({"a.pdf": invoice_pdf()}, document_type="slip", predictions=[{"file": "a.pdf"}])
    screen.open("a.pdf")

    screen.type("4", "Tab")

    expect(screen.field("tip")).to_be_focused()
    expect(screen.field("double")).to_have_value(re.compile(r"^8(\.0+)?$"))
    expect(screen.field("double")).not_to_be_editable()
