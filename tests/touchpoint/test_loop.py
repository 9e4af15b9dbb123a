"""Upload, extract, review, learn and report, through a real server, real workers and Chromium."""

import json

from playwright.sync_api import expect

from tests.browser import serious_violations, sign_in
from tests.roles import access_table
from tests.samples import scan, text_pdf

TICKET = {
    "name": "ticket",
    "fields": [{"name": "customer", "type": "text"}, {"name": "total", "type": "amount"}],
}


def ticket(customer, total):
    lines = [
        "Harbour Ferries",
        "Pier 4, Bristol",
        "Thank you for sailing with us",
        "",
        customer,
        "",
    ]
    return text_pdf([*lines, ("Total", total), "Keep this ticket until you leave the pier"])


def approve(page, file, **typed):
    expect(page.locator("#file")).to_have_text(file)
    expect(page.locator("body:not(.busy)")).to_be_attached()
    for name, text in typed.items():
        page.locator(f"[name={name}]").fill(text)
    page.keyboard.press("Control+Enter")
    # The same keys again within half a second would be taken for a slip.
    page.wait_for_timeout(1000)


def test_the_whole_loop(either, page):
    expect.set_options(timeout=60_000)
    either.start()
    api = either.add_user("ada", "admin")
    assert api.post("document-types/", json=TICKET).status_code == 201
    files = {
        "1.png": scan(ticket("Alder Freight", "12.00")),
        "2.pdf": ticket("Birch Paper", "30.50"),
    }
    batch = api.upload({"1.png": files["1.png"]}, document_type="ticket")
    api.post(f"batches/{batch['id']}/files/", files={"files": ("2.pdf", files["2.pdf"])})
    api.ready(batch["id"])
    sign_in(page, either.url, "ada")

    page.goto(f"{either.url}/review/")
    approve(page, "1.png", customer="Alder Freight")
    # It was waiting all along, and has learned from the correction.
    expect(page.locator("[name=customer]")).to_have_value("Birch Paper")
    approve(page, "2.pdf")
    expect(page.locator("body[data-showing=nothing]")).to_be_attached()
    exported = map(json.loads, api.get(f"batches/{batch['id']}/export.jsonl").text.splitlines())
    assert [record["fields"]["total"]["value"] for record in exported] == ["12.00", "30.50"]

    # The gold's second total and first customer are not the page's. The reviewer mends one.
    gold = [
        {"file": "3.pdf", "fields": {"customer": "Cedar Tools Ltd", "total": "7.00"}},
        {"file": "4.pdf", "fields": {"customer": "Damson Foods", "total": "9.99"}},
    ]
    files = {"3.pdf": ticket("Cedar Tools", "7.00"), "4.pdf": ticket("Damson Foods", "8.00")}
    test_set = api.upload(files, gold="\n".join(map(json.dumps, gold)), document_type="ticket")
    page.reload()
    approve(page, "3.pdf", customer="Cedar Tools Ltd")
    approve(page, "4.pdf")
    expect(page.locator("body[data-showing=nothing]")).to_be_attached()

    report = api.get("reports/summary/", params={"batch": test_set["id"]}).json()
    assert [report["machine"][count] for count in ("tp", "fp", "fn")] == [2, 2, 2]
    assert [report["machine_plus_human"][count] for count in ("tp", "fp", "fn")] == [3, 1, 1]
    assert (report["efficiency"]["spp"], report["efficiency"]["htp"]) == (3, 1)
    page.goto(f"{either.url}/reports/?batch={test_set['id']}")
    expect(page.locator("main")).to_contain_text("75.0%")


def test_no_page_has_a_serious_accessibility_violation(service, page):
    api = service.add_user("ada", "admin")
    api.post("document-types/", json=TICKET)
    api.patch("document-types/ticket/policy/", json={"audit_rate": 1})
    api.upload({f"{n}.pdf": ticket("Elm Labs", f"{n}.00") for n in (1, 2)}, document_type="ticket")
    for client, queue, total in (
        (api, "reviews", "5"),
        (service.add_user("otto", "reviewer"), "audits", "6"),
    ):
        form = client.post(f"{queue}/next/").json()
        answer = {"version": form["version"], "fields": {"total": total}, "seconds": 9}
        client.post(f"{queue}/{form['id']}/submit/", json=answer).raise_for_status()
    sign_in(page, service.url, "ada")
    checked = {}

    for route in access_table():
        address = route.replace("<int:pk>", "1").replace("<str:name>", "ticket")
        is_page = "<" not in address and not address.startswith(("api/", "metrics", "healthz"))
        if is_page and page.request.get(f"{service.url}/{address}").ok:
            page.goto(f"{service.url}/{address}")
            checked[address] = serious_violations(page)

    assert len(checked) > 30
    assert {address: found for address, found in checked.items() if found} == {}
