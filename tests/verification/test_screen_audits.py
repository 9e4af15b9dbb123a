import re

import pytest
from playwright.sync_api import expect

from documents.models import Document
from tests.browser import serious_violations
from tests.samples import text_pdf
from tests.verification.screen import row
from verification.audits.keying import draft_of
from verification.models import Audit


@pytest.fixture
def audit(screen, send_bills, bob):
    send_bills({"a": {"supplier": "Secret Ltd", "items": [row("Hidden", "4")]}})
    open_audit(screen, bob)


def open_audit(screen, bob):
    bob.next()
    bob.submit()
    document = Document.objects.get()
    defaults = {"definition": document.final.definition, "rate": 1}
    Audit.objects.get_or_create(document=document, defaults=defaults)
    screen.page.goto(f"{screen.url}/audits/key/")
    screen.shows("a.pdf")


def test_a_blind_audit_is_an_empty_form_that_enter_walks_through(screen, audit):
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


def test_a_required_field_is_no_fault_until_the_auditor_passes_it_by(screen, audit):
    expect(screen.field("supplier")).to_have_accessible_description("")

    screen.press("Enter")
    expect(screen.field("supplier")).to_have_accessible_description("Required")
    screen.press("Control+Enter")
    expect(screen.page.locator("#question-title")).to_have_text("Submit anyway?")


def test_the_machine_proposes_no_rows_to_an_auditor(screen, audit):
    asked = []
    screen.page.on("request", lambda request: asked.append(request.url.split("/")[-2]))
    screen.page.clock.install()
    screen.press("Alt+g")

    screen.type("Copy paper", "Tab", "Alt+a")
    screen.saved()
    screen.page.clock.run_for(1000)
    screen.press("Alt+k")

    screen.shows(None)
    assert "edits" in asked
    assert "rows" not in asked


def test_an_untouched_audit_is_not_submitted_without_a_question(screen, upload, bob, manager):
    fields = [{"name": "note", "type": "text"}]
    manager.post("/api/v1/document-types/", {"name": "memo", "fields": fields})
    upload({"a.pdf": text_pdf(["Hello"])}, document_type="memo")
    open_audit(screen, bob)

    screen.press("Control+Enter")
    expect(screen.page.locator("#confirmation")).to_contain_text("You have keyed nothing")
    screen.press("Enter")

    screen.shows("a.pdf")
    assert Audit.objects.get().is_open
    screen.press("Control+Enter")
    screen.button("Submit", within="#confirmation").click()
    screen.shows(None)
