"""Roles, renames and stale saves in the type form, in Chromium."""

import json

from playwright.sync_api import expect

from documents.models import DocumentType
from tests.documents.test_browser import visit  # noqa: F401


def row(page, at):
    return page.locator("#fields > li").nth(at)


def save(page):
    page.get_by_role("button", name="Save type").click()


def test_a_stale_form_merges_and_keeps_roles_descriptions_and_former_names(visit, page, manager):  # noqa: F811
    visit("/types/receipt/edit/")
    other = manager.get("/api/v1/document-types/receipt/").json()
    other["fields"].append({"name": "till", "type": "code"})
    manager.put("/api/v1/document-types/receipt/", other)

    row(page, 0).get_by_label("Name in the API").fill("shop")
    row(page, 0).get_by_role("button", name="More").click()
    row(page, 0).get_by_label("Description").fill("Who was paid")
    page.get_by_role("button", name="Add a field").click()
    page.keyboard.type("Paid")
    row(page, 4).get_by_label("Kind").select_option("amount")
    row(page, 4).get_by_label("Role").select_option("total")
    expect(row(page, 2).get_by_label("Role")).to_have_value("none")
    save(page)

    expect(page.get_by_role("status")).to_contain_text("is saved")
    schema = DocumentType.objects.get(name="receipt").schema
    shop = schema.field("shop")
    assert (shop.formerly, shop.role, shop.description) == (
        ("merchant",),
        "supplier",
        "Who was paid",
    )
    assert schema.field("paid").role == "total"
    assert schema.field("till")


def test_a_json_schema_file_opens_as_a_type(visit, page):  # noqa: F811
    content = json.dumps({"properties": {"signed": {"type": "boolean"}}}).encode()
    visit("/types/new/")

    page.get_by_label("JSON Schema").set_input_files(
        {"name": "Consent form.json", "mimeType": "application/json", "buffer": content}
    )

    expect(page.get_by_role("heading", name="Consent form")).to_be_visible()
    expect(row(page, 0).get_by_label("Kind")).to_have_value("flag")
