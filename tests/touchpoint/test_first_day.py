"""An admin's first steps, in a real browser on a real service."""

import re

from playwright.sync_api import expect

from tests.browser import serious_violations
from tests.samples import text_pdf
from tests.service import PASSWORD

DROP = """(bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "<b>note.pdf"));
  dataTransfer.items.add(new File(["hello"], "readme.dwg"));
  const drop = new DragEvent("drop", {dataTransfer, bubbles: true});
  document.querySelector(".drop-zone").dispatchEvent(drop);
}"""


def test_from_the_setup_link_to_a_document_of_ones_own_type(service, page):
    page.goto(re.search(r"http://\S+/setup/\S+", service.log.read_text())[0])
    page.get_by_label("Username").fill("admin")
    for box in page.locator("input[type=password]").all():
        box.fill(PASSWORD)
    page.get_by_role("button", name="Create and sign in").click()

    page.get_by_role("link", name="define a type").click()
    page.get_by_label("Title").fill("Delivery note")
    page.get_by_label("Language and region").select_option("en_GB")
    page.get_by_label("Label", exact=True).fill("Shipped on")
    page.get_by_label("Kind").select_option("date")
    page.get_by_role("button", name="Add a field").click()
    page.keyboard.type("Goods")
    page.get_by_label("Kind").last.select_option("table")
    page.get_by_label("Label", exact=True).last.fill("Article")
    page.get_by_label("Rules").fill("weight > 0")
    page.get_by_role("button", name="Save type").click()
    expect(page.get_by_role("alert")).to_contain_text("weight")
    assert serious_violations(page) == []
    page.get_by_label("Rules").clear()
    page.get_by_role("button", name="Save type").click()
    expect(page.get_by_role("row", name="delivery_note")).to_contain_text("Shipped on, Goods")

    page.get_by_role("link", name="Batches").click()
    expect(page.get_by_label("Document type")).to_be_hidden()
    page.evaluate(
        DROP, list(text_pdf(["Delivery note for Harbour Road", "Shipped on: 03/04/2024"]))
    )
    expect(page.get_by_role("status")).to_contain_text("2 files")
    page.get_by_label("Document type").select_option("delivery_note")
    page.get_by_label("Machine only").check()
    assert serious_violations(page) == []
    page.get_by_role("button", name="Upload").click()

    expect(page.get_by_role("heading", name="Ready")).to_be_visible(timeout=120_000)
    expect(page.get_by_role("link", name="<b>note.pdf")).to_be_visible()
    expect(page.get_by_role("row", name="readme.dwg").first).to_contain_text("not supported")
    export = page.request.get(f"{service.url}/api/v1/batches/1/export.jsonl?stage=machine")
    assert '"2024-04-03"' in export.text()
