import pytest
from playwright.sync_api import expect

from tests.browser import serious_violations
from tests.samples import invoice_pdf, text_pdf
from tests.verification.screen import points, sure
from verification.reviewing import aids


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


def test_a_proposal_spares_right_cells_and_deleted_rows_and_shows_under_the_focus(
    screen, send_bills, upload, monkeypatch
):
    items = [*ITEMS, ("Mario Kart 7 3DS", 1, "9.00", "9.00"), ("Tape", 4, "1.00", "4.00")]
    rows = [{"description": name, "amount": amount} for name, _, _, amount in items[2:4]]
    guess = {"file": "a.pdf", "fields": {"supplier": "Northwind", "items": rows}}
    upload({"a.pdf": invoice_pdf(items=items)}, document_type="bill", predictions=[guess])
    screen.open("a.pdf")
    page = screen.page

    def misread(*given, read=aids.other_rows):
        rows = read(*given)
        for cell in (each.cells["description"] for each in rows):
            cell.value = cell.value.removeprefix("Mario Kart ")
        return rows

    monkeypatch.setattr(aids, "other_rows", misread)
    screen.press("Alt+g", "Alt+Delete", "ArrowDown")
    for text in ITEMS[0]:
        screen.type(str(text), "Tab")
    expect(page.locator("#proposal-text")).to_have_text("Proposed: 2 more rows and 2 changed cells")
    page.locator("#grid-rows [data-row='0'] [data-column='2']").click()
    expect(page.locator("#reasons")).to_contain_text("Proposed for this cell: 9.00")
    screen.press("Alt+a")

    names = sorted(cells[0] for cells in screen.rows())
    assert names == ["Mario Kart 7 3DS", "Paper", "Pens", "Tape"]


def test_one_key_fills_a_column_s_empty_cells_or_a_selection(screen, send_bills):
    rows = [{"description": name} for name in "ABCD"]
    rows[2]["quantity"] = "9"
    send_bills({"a": {"items": rows}})
    screen.open("a.pdf")
    screen.press("Alt+g", "Tab", "ArrowDown")

    screen.type("2", "Control+d")
    assert [cells[1] for cells in screen.rows()] == ["2", "2", "9", "2"]
    screen.press("Shift+ArrowDown", "Control+d")
    assert [cells[1] for cells in screen.rows()] == ["2", "2", "2", "2"]
    screen.press("Control+z", "Control+z")
    assert [cells[1] for cells in screen.rows()] == ["", "2", "9", ""]
