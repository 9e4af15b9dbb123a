import json
import re

from playwright.sync_api import expect

from extraction.models import TrainingSample
from tests.browser import serious_violations, sign_in
from tests.extraction.papers import ORDER, gold, letters, orders
from tests.samples import invoice_pdf


def test_the_actual_value_is_marked_beside_a_wrong_one(manager, teach):
    teach(range(10))
    sample = TrainingSample.objects.filter(is_test=True, version__model="order").first()
    sample.extracted["total"] = sample.extracted["ticket"] | {"value": "<b>1</b>"}
    sample.tallies["total"] = [0, 1, 0, 0, 0]
    sample.save()

    html = manager.get("/models/order/versions/1/test-files/?field=total&count=fn").text

    marks = re.findall(r'<path class="(\w+)"', html)
    assert marks == ["correct", "correct", "extracted", "actual"]
    assert "&lt;b&gt;1&lt;/b&gt;" in html
    assert "1 file," in html


def test_a_tables_cells_are_shown_row_by_row(manager, upload):
    rows = [
        {"description": "Copy paper", "amount": "80.00"},
        {"description": "Glue", "amount": "20"},
    ]
    upload(
        {f"{n}.pdf": invoice_pdf(number=f"INV-{n}") for n in range(10)},
        document_type="invoice",
        mode="teach",
        gold=[
            {"file": f"{n}.pdf", "fields": {"invoice_number": f"INV-{n}", "items": rows}}
            for n in range(10)
        ],
    )

    html = manager.get(
        "/models/invoice/versions/1/test-files/?field=items.description&count=fn"
    ).text

    assert "False negatives in Line items: Description" in html
    assert re.findall(r"Line items, (row \d)", html) == ["row 1", "row 2"]
    assert "Glue" in html.split("Line items, row 2")[1]


def test_a_cell_of_the_confusion_matrix_opens_its_documents(manager, teach_letters):
    teach_letters({"complaint": 15, "enquiry": 5})
    html = manager.get("/models/_classifier/versions/1/").text
    (link,) = re.findall(r'href="([^"]+actual=complaint&amp;predicted=complaint)">3<', html)

    opened = manager.get(link.replace("&amp;", "&")).text

    assert len(set(re.findall(r"complaint\d+\.eml", opened))) == 3
    assert not re.search(r"enquiry\d+\.eml", opened)


def test_a_manager_trains_compares_rolls_back_and_reruns_in_the_browser(service, page):
    def lines(records):
        return "\n".join(map(json.dumps, records))

    def click(name):
        page.get_by_role("button", name=name).click()

    api = service.add_user("maria", "manager")
    for kind in (ORDER, {"name": "enquiry"}):
        api.post("document-types/", json=kind)
    files, records = letters({"enquiry": 5})
    records += [record | {"type": "order"} for record in gold(range(10))]
    api.upload(orders(range(10)) | files, mode="teach", gold=lines(records))
    test_set = {"document_type": "order", "mode": "machine_only", "name": "Spring"}
    api.upload(orders([30]), gold=lines(gold([30])), **test_set)
    page.on("dialog", lambda dialog: dialog.accept())
    page.set_default_timeout(60_000)
    sign_in(page, service.url, "maria")
    violations = []
    for path in ("_classifier/", "_classifier/versions/1/", ""):
        page.goto(f"{service.url}/models/{path}")
        violations += serious_violations(page)

    page.get_by_role("link", name="Order extractor").click()
    page.get_by_label("Publish a new version").uncheck()
    click("Save settings")
    page.get_by_text("Saved.").wait_for()
    click("Train a new version")
    page.get_by_text("automatic publishing is off").wait_for()
    click("Compare")
    page.get_by_text("same number of mistakes").wait_for()
    violations += serious_violations(page)
    click("Publish version 2")
    page.get_by_role("button", name="Publish version 1").wait_for()
    page.get_by_role("link", name="Order extractor").click()
    click("Roll back to version 1")
    page.get_by_text("maria rolled back").wait_for()

    page.get_by_role("link", name="Version 2").click()
    violations += serious_violations(page)
    page.get_by_role("row", name="Ticket").get_by_role("link", name="2").click()
    expect(page.locator("tr.lit")).to_contain_text("EF-5")
    expect(page.locator("path.lit")).to_have_count(1)
    violations += serious_violations(page)
    page.go_back()
    click("Run Spring")
    page.get_by_role("heading", name="Spring, on version 2").wait_for()

    assert api.get("models/order/").json()["published"] == 1
    assert violations == []
