"""Batches, deleting and rolling back, in Chromium."""

from playwright.sync_api import expect

from documents.models import Batch, Document
from extraction.models import ModelVersion
from tests.browser import serious_violations
from tests.samples import invoice_pdf
from tests.workflow.desk import act, claim, named

FILES = {"a.pdf": invoice_pdf(number="A-1"), "b.pdf": invoice_pdf(number="B-2")}


def sheet(text):
    return {"name": "gold.csv", "mimeType": "text/csv", "buffer": text.encode()}


def test_a_sheet_dropped_on_a_batch_becomes_its_gold_and_the_page_says_what_matched(
    visit, page, upload, work
):
    visit(f"/batches/{upload(FILES, document_type='invoice')['id']}/")
    page.locator("[data-files]").set_input_files(sheet("file,total\na.pdf,120.00\nlost.pdf,1\n"))

    page.get_by_role("button", name="Use it as gold").click()

    expect(page.get_by_text("1 of 2 files has gold.")).to_be_visible()
    expect(page.get_by_role("row", name="a.pdf")).to_contain_text("Yes")
    expect(page.get_by_role("row", name="b.pdf")).to_contain_text("None")
    expect(page.get_by_role("row", name="lost.pdf")).to_contain_text("row 3")
    assert serious_violations(page) == []
    work()
    page.get_by_role("button", name="Dismiss the problem with lost.pdf").click()
    expect(page.get_by_role("row", name="lost.pdf")).to_have_count(0)
    assert Batch.objects.get().is_real_work


def test_a_sheets_errors_show_together(visit, page, upload):
    visit(f"/batches/{upload(FILES, document_type='invoice')['id']}/")
    page.get_by_label("Gold file").set_input_files(sheet("file,total\na.pdf,lots\nb.pdf,more\n"))

    page.get_by_role("button", name="Attach").click()

    error = page.locator("#attach-gold [data-error]")
    expect(error).to_contain_text("lots")
    assert "\n" in error.inner_text().partition("lots")[2].partition("more")[0]


def test_an_uploader_is_told_what_became_of_every_file(client_as, visit, page, upload):
    upload({"first.pdf": FILES["a.pdf"]})
    uploader = client_as("uploader", only_types=["receipt"])

    visit(f"/batches/{upload(FILES, client=uploader)['id']}/", uploader)

    expect(page.get_by_role("row", name="a.pdf")).to_contain_text("Someone else sent it before")
    expect(page.get_by_role("row", name="b.pdf")).to_contain_text("a type that you may not open")
    expect(page.get_by_role("link", name="b.pdf")).to_have_count(0)
    expect(page.get_by_role("heading", name="Attach gold")).to_have_count(0)


def test_a_dropped_folder_keeps_its_paths_and_not_its_system_files(visit, page, tmp_path):
    for name in ("May/a.pdf", "June/a.pdf", "June/Thumbs.db"):
        path = tmp_path / "Post" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(invoice_pdf(number=name))
    visit("/batches/new/")
    devtools = page.context.new_cdp_session(page)
    dragged = {"items": [], "files": [str(tmp_path / "Post")], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        devtools.send(
            "Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 200, "data": dragged}
        )
    expect(page.locator("[data-chosen]")).to_contain_text("2 files")

    page.get_by_role("button", name="Upload", exact=True).click()

    expect(page.get_by_role("link", name="Post/May/a.pdf")).to_be_visible()
    assert Document.objects.count() == 2


def test_a_rejected_file_that_is_sent_again_goes_to_review(manager, visit, page, upload, work):
    batch = upload(FILES, document_type="invoice")
    act(manager, claim(manager), "reject", reason="By mistake.")
    visit(f"/batches/{batch['id']}/")
    again = {"name": "a.pdf", "mimeType": "application/pdf", "buffer": FILES["a.pdf"]}
    page.locator("[data-files]").set_input_files(again)

    page.get_by_role("button", name="Add to this batch").click()

    expect(page.get_by_role("row", name="a (2).pdf")).to_contain_text("Reading")
    work()
    expect(page.get_by_role("row", name="a (2).pdf")).to_contain_text("To review")


def test_deleting_offers_the_same_file_in_other_batches(visit, page, upload):
    for name in ("a.pdf", "copy.pdf"):
        upload({name: FILES["a.pdf"]}, document_type="invoice", mode="machine_only")
    visit(f"/documents/{named('a.pdf').pk}/delete/")

    page.get_by_label("Also delete the same file").check()
    page.get_by_role("button", name="Delete for good").click()

    expect(page.get_by_text("The document is deleted.")).to_be_visible()
    assert not Document.objects.filter(erased_at=None).exists()


def test_a_stale_tab_rolls_back_to_the_version_that_it_names_or_not_at_all(visit, page, upload):
    def teach(number):
        gold = [{"file": "a.pdf", "fields": {"total": "120.00"}}]
        upload(
            {"a.pdf": invoice_pdf(number=number)}, document_type="invoice", mode="teach", gold=gold
        )

    teach("A-1")
    teach("B-2")
    visit("/models/invoice/")
    teach("C-3")
    said = []
    page.on("dialog", lambda dialog: (said.append(dialog.message), dialog.accept()))

    page.get_by_role("button", name="Roll back to version 1").click()

    expect(page.get_by_role("button", name="Roll back to version 2")).to_be_visible()
    assert said[1].startswith("Version 3 is in use now")
    assert ModelVersion.objects.get(status="published").number == 3
