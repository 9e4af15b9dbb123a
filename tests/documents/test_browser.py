"""The pages for types and batches, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from documents.models import Batch, DocumentType
from scoring.builtin_types import BUILTIN_TYPES
from scoring.schema_files import read_schemas
from tests.browser import serious_violations
from tests.samples import invoice_pdf

PHONE = {"width": 390, "height": 800}
PDF = {"name": "a.pdf", "mimeType": "application/pdf", "buffer": invoice_pdf()}
GOLD = {"name": "gold.csv", "mimeType": "text/csv", "buffer": b"file,total\na.pdf,120.00\n"}


@pytest.fixture
def visit(live_server, transactional_db, manager, page):
    session = {"name": "sessionid", "value": manager.cookies["sessionid"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    yield lambda path: page.goto(live_server.url + path)
    page.goto("about:blank")


def test_a_type_is_defined_as_people_type(visit, page):
    page.add_init_script("Object.defineProperty(navigator, 'language', {value: 'de'})")
    visit("/types/new/")
    page.get_by_label("Title").fill("Delivery note")
    page.get_by_label("Label", exact=True).fill("Carrier")
    page.get_by_label("Kind").select_option("choice")
    page.get_by_label("Choices").fill('DHL; UPS, "Post; other"')
    page.keyboard.press("Enter")
    page.keyboard.type("Goods")
    page.get_by_label("Kind").last.select_option("table")
    page.get_by_label("Label", exact=True).last.fill("Pieces")
    page.get_by_label("Kind").last.select_option("number")
    page.get_by_role("button", name="Add a field").click()
    page.get_by_role("button", name="goods.pieces").click()
    page.keyboard.type(" > 0")

    page.get_by_role("button", name="Save type").click()

    page.get_by_role("link", name="Upload documents of this type").click()
    expect(page.get_by_label("Document type")).to_have_value("delivery_note")
    schema = DocumentType.objects.get(name="delivery_note").schema
    assert list(schema.paths) == ["carrier", "goods", "goods.pieces"]
    assert schema.fields[0].choices == ("DHL", "UPS", "Post; other")
    assert (schema.locale, schema.rules) == ("de_DE", ("goods.pieces > 0",))


def test_saving_a_type_untouched_changes_nothing(visit, page):
    visit("/types/invoice/edit/")

    page.get_by_role("button", name="Save type").click()

    expect(page.get_by_role("status")).to_contain_text("Invoice is saved")
    assert DocumentType.objects.get(name="invoice").definition.version == 1


def test_a_type_downloads_as_the_file_that_replay_reads(visit, page):
    visit("/types/receipt/edit/")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download as JSON").click()

    assert list(read_schemas(str(download.value.path()))) == [BUILTIN_TYPES["receipt"]]


def test_removing_a_field_in_use_asks_first(visit, page, upload):
    upload({"a.pdf": invoice_pdf()}, document_type="receipt")
    visit("/types/receipt/edit/")
    page.get_by_role("button", name="Remove").first.click()
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))

    page.get_by_role("button", name="Save type").click()

    assert asked[0].startswith("Save without merchant?")
    assert DocumentType.objects.get(name="receipt").definition.version == 1


def test_a_spreadsheet_among_the_files_is_offered_as_gold(visit, page):
    visit("/batches/")
    page.locator("[data-files]").set_input_files([PDF, GOLD])
    page.get_by_label("Document type").select_option("invoice")
    assert serious_violations(page) == []

    page.get_by_role("button", name="Use it as gold").click()
    page.get_by_role("button", name="Upload", exact=True).click()

    expect(page.get_by_role("heading", level=1)).to_contain_text("Test set")
    assert [each.name for each in Batch.objects.get().documents.all()] == ["a.pdf"]


def test_a_link_to_teach_opens_on_teaching(visit, page):
    visit("/batches/new/?mode=teach")

    expect(page.get_by_role("radio", name="Teach")).to_be_checked()


def test_every_page_fits_a_phone(visit, page, upload):
    gold = [{"file": "a.pdf", "fields": {"total": "120.00"}}]
    batch = upload({"a.pdf": invoice_pdf()}, document_type="invoice", gold=gold)
    page.set_viewport_size(PHONE)
    edges = "box => [box.getBoundingClientRect().left, box.getBoundingClientRect().right]"

    for path in (
        *("/types/", "/types/invoice/edit/", "/batches/", f"/batches/{batch['id']}/"),
        *("/reports/", "/reports/accuracy/", "/reports/thresholds/", "/reports/roi/"),
    ):
        visit(path)
        page.evaluate("document.querySelector('.heading .menu')?.setAttribute('open', '')")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
        for part in page.locator(".heading .menu-items, .top nav [aria-current]").all():
            left, right = part.evaluate(edges)
            assert 0 <= left < right <= PHONE["width"], path


def test_a_double_click_sends_a_form_once(visit, page):
    held = []
    visit("/account/")
    page.route("**/tokens/", lambda route: held.append(route))

    button = page.get_by_role("button", name="Make a token")
    button.evaluate("""async (button) => {
        for (const _ of [1, 2]) {
            button.click();
            await new Promise((later) => setTimeout(later, 200));
        }
    }""")

    [request] = held
    request.continue_()
    expect(page.locator(".secret").first).to_contain_text("tp_")


def test_a_file_of_several_types_defines_each(visit, page):
    types = [{"name": name, "fields": []} for name in ("letter", "permit")]
    file = {"name": "a.json", "mimeType": "application/json", "buffer": json.dumps(types).encode()}
    visit("/types/new/")

    page.locator("#type-file").set_input_files(file)

    expect(page.get_by_role("link", name="Letter")).to_be_visible()
    expect(page.get_by_role("link", name="Permit")).to_be_visible()


def test_a_phone_shows_the_page_above_the_form_and_nothing_off_its_side(visit, page, upload):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice", name="A long name " * 9)
    page.set_viewport_size(PHONE)

    for path in ("/exports/", "/exports/layouts/new/", "/review/"):
        visit(path)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path

    expect(page.locator("#approve")).to_be_visible()
    stage, form = (page.locator(part).bounding_box() for part in (".stage", ".panel"))
    assert stage["width"] == form["width"] == PHONE["width"]
    assert stage["y"] < form["y"]
    page.keyboard.press("Alt+g")
    expect(page.locator("#table-side #crop")).to_have_attribute("width", re.compile(r"^\d{3}$"))
