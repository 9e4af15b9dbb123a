import pytest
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


@pytest.mark.parametrize(
    ("field", "word", "value"),
    [
        ("due_date", "March", "2024-03-15"),
        ("total", "660,50", "137660.50"),
        ("total", "100.00", "100.00"),
    ],
)
def test_a_click_on_one_word_takes_the_whole_date_or_amount(
    screen, send_bills, upload, field, word, value
):
    lines = ["Due on 15 March 2024 at the latest", "Total 137 660,50 in all", "Pens 2 100.00"]
    guess = {"file": "a.pdf", "fields": {"supplier": "Northwind"}}
    upload({"a.pdf": text_pdf(lines)}, document_type="bill", predictions=[guess])
    screen.open("a.pdf")
    screen.field(field).click()

    screen.click(word)
    screen.press("Control+Enter")

    screen.shows(None)
    assert Document.objects.get().final.record.fields[field].value == value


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
