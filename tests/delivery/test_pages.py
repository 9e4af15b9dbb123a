import os

import openpyxl
from playwright.sync_api import expect

from tests.browser import serious_violations, sign_in
from tests.samples import invoice_pdf


def looks_right(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")
    assert serious_violations(page) == []


def test_an_approval_reaches_a_webhook_and_a_spreadsheet(service, page, receiver, tmp_path):
    api = service.add_user("ada", "admin")
    sign_in(page, service.url, "ada")
    page.goto(f"{service.url}/webhooks/")
    page.get_by_role("link", name="Add a webhook").click()
    page.get_by_label("Address", exact=True).fill(receiver.url)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("leads to the private address")).to_be_visible()
    looks_right(page, "webhook-form")
    page.get_by_label("Allow private addresses").check()
    page.get_by_role("button", name="Save").click()
    receiver.answers.append((500, {}))
    page.get_by_role("button", name="Send a test").click()
    expect(page.locator("#log").get_by_text("It answered 500.")).to_be_visible(timeout=60_000)
    page.reload()
    expect(page.get_by_text("This receiver is failing.")).to_be_visible()

    api.upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    review = api.post("reviews/next/").json()
    change = {"version": review["version"], "fields": {"total": "-7.50"}, "reason": "A test"}
    api.post(f"reviews/{review['id']}/submit/", json=change).raise_for_status()
    page.get_by_role("button", name="Resend 1 failed").click()
    expect(page.get_by_role("link", name="Delivered (2)")).to_be_visible(timeout=60_000)
    page.get_by_text("Signing secret").click()
    looks_right(page, "webhook-log")
    page.goto(f"{service.url}/webhooks/")
    looks_right(page, "webhooks")

    page.goto(f"{service.url}/exports/")
    looks_right(page, "exports-before")
    page.get_by_role("button", name="Export 1 document").click()
    looks_right(page, "exports-after")
    for role, name in (("link", "Download as Excel"), ("button", "Excel")):
        if role == "button":
            page.goto(f"{service.url}/exports/")
        with page.expect_download() as download:
            page.get_by_role(role, name=name).click()
        download.value.save_as(tmp_path / "export.xlsx")
        header, row = openpyxl.load_workbook(tmp_path / "export.xlsx")["Documents"].values
        assert row[header.index("total")] == -7.5

    page.get_by_role("link", name="DATEV Buchungsstapel").click()
    expect(page.get_by_role("status")).to_contain_text("has nothing for the column Konto")
    for name, value in {
        "Beraternummer": "1001",
        "Mandantennummer": "7",
        "Konto": "70000",
        "Gegenkonto (ohne BU-Schlüssel)": "4900",
    }.items():
        names = page.locator("input[name=name]").evaluate_all(
            "all => all.map((each) => each.value)"
        )
        page.locator("input[name=value]").nth(names.index(name)).fill(value)
    expect(page.locator("#preview")).to_contain_text('7,50;"S"')
    expect(page.locator("#preview")).to_contain_text(";1001;7;")
    looks_right(page, "layout")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="Layouts")).to_be_visible()
    page.goto(f"{service.url}/exports/1/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for DATEV").click()
    assert download.value.suggested_filename.startswith("EXTF_")
    api.post(f"documents/{review['id']}/booking/", json={"status": "booked", "reference": "B-77"})
    page.goto(f"{service.url}/exports/bookings/?status=booked")
    expect(page.get_by_text("B-77")).to_be_visible()
    looks_right(page, "bookings")
