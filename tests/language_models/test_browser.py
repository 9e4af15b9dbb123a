"""From connecting a model to a drafted type, in Chromium."""

from playwright.sync_api import expect

from documents.models import DocumentType
from extraction.language_models.models import LanguageModelUse
from tests.browser import serious_violations
from tests.language_models.papers import pdf_of
from tests.language_models.test_pages import NOTE


def test_an_admin_connects_a_model_and_drafts_a_type(
    live_server, transactional_db, client_as, page, server
):
    session = {"name": "sessionid", "value": client_as("admin").cookies["sessionid"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    page.goto(f"{live_server.url}/language-models/")

    page.get_by_role("link", name="Connect a model").click()
    page.get_by_label("Name", exact=True).fill("local")
    page.get_by_label("Address").fill(server.url)
    page.get_by_label("Model", exact=True).fill("small")
    assert not serious_violations(page)
    page.get_by_role("button", name="Save and test").click()
    expect(page.get_by_text("local works")).to_be_visible()
    page.get_by_label("When Receipt asks").select_option("unsure")
    page.locator("button[value=receipt]").click()
    expect(page.get_by_label("When Receipt asks")).to_have_value("unsure")
    expect(page.get_by_text("Saved for Receipt")).to_be_visible()
    assert not serious_violations(page)
    assert LanguageModelUse.objects.get().document_type.name == "receipt"

    page.get_by_role("link", name="Upload documents with gold").click()
    expect(page.get_by_label("Machine only")).to_be_checked()

    page.goto(f"{live_server.url}/types/")
    page.get_by_role("link", name="Start from a document").click()
    sample = {"name": "a.pdf", "mimeType": "application/pdf", "buffer": pdf_of(NOTE)}
    page.get_by_label("A sample document").set_input_files(sample)
    page.get_by_role("button", name="Draft the type").click()
    expect(page.get_by_text("In the sample: Swift Haulage")).to_be_visible()
    page.get_by_role("button", name="Save type").click()

    expect(page.get_by_role("status")).to_contain_text("Delivery note is saved")
    assert DocumentType.objects.get(name="delivery_note").schema.field("total").role == "total"
    page.goto("about:blank")
