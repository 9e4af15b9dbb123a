"""Large things of each kind: lists, gold sheets, tables, and the number of types."""

import io
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import openpyxl

from benchmarks.lists import made_up
from benchmarks.waits.bench import Bench, Installation, as_lines, download, load_page, show
from benchmarks.waits.intake import send
from tests.samples import invoice_pdf, zip_of

HEADINGS = ["ID", "Name", "Tax ID", "IBAN"]
TRADES = ["Freight Paper Tools Foods Energy Textiles Print Timber"]


def run(bench: Bench) -> None:
    for measure, usual in ((_lists, 20_000), (_gold, 500), (_long_table, 200), (_types, 10)):
        for size in bench.sizes(usual):
            with bench.installation() as service:
                measure(service, size)


def _lists(service: Installation, size: int) -> None:
    rows, book = [HEADINGS, *made_up(size, TRADES)], openpyxl.Workbook(write_only=True)
    sheet, workbook = book.create_sheet(), io.BytesIO()
    for row in rows:
        sheet.append(row)
    book.save(workbook)
    files = {
        "Import a list from CSV": ("a.csv", "\n".join(map(",".join, rows))),
        "The same again, from Excel": ("a.xlsx", workbook.getvalue()),
    }
    for work, file in files.items():
        post = partial(_post, service, "lists/suppliers/import/", files={"file": file})
        show(work, "API", f"{size:,} suppliers", service.meter.measure(post))
    search = partial(download, service.api, f"lists/suppliers/entries/?q={rows[-1][1][:9]}")
    show("Search it", "API", f"{size:,} suppliers", service.meter.measure(search, 5))


def _gold(service: Installation, size: int) -> None:
    names = [f"{number}.txt" for number in range(size)]
    archive = zip_of({name: f"Invoice {name}\nTotal 12.50".encode() for name in names})
    batch = send(service, {"all.zip": archive}, document_type="invoice", mode="machine_only")
    gold = as_lines([{"file": name, "fields": {"total": "12.50"}} for name in names])
    attach = partial(_post, service, f"batches/{batch}/gold/", files={"gold": ("a.jsonl", gold)})
    service.settle()
    waits, keys = [], count()
    with ThreadPoolExecutor(1) as pool:
        attaching = pool.submit(service.meter.measure, attach)
        while not attaching.done():
            start, entry = time.perf_counter(), {"ID": f"{next(keys)}", "Name": "Alder"}
            _post(service, "lists/suppliers/entries/", json={"entries": [entry]})
            waits.append(time.perf_counter() - start)
            time.sleep(0.05)
    work = f"Attach gold, while another write waits {max(waits) * 1000:.0f} ms at most"
    show(work, "API", f"{size:,} files", attaching.result())


def _long_table(service: Installation, size: int) -> None:
    rows = [{"description": f"Part {number}", "amount": "1.00"} for number in range(size)]
    predictions = as_lines([{"file": "a.pdf", "fields": {"total": f"{size}", "items": rows}}])
    files = [("files", ("a.pdf", invoice_pdf())), ("predictions", ("a.jsonl", predictions))]
    service.api.ready(
        _post(service, "batches/", files=files, data={"document_type": "invoice"})["id"]
    )
    with service.browser() as page:
        figure = service.meter.measure(partial(load_page, page, f"{service.url}/documents/1/"), 5)
    show("A document's page", "Browser", f"{size:,} rows", figure)
    form = _post(service, "reviews/next/")
    row = form["fields"]["items"][size // 2]["_id"]

    def edit() -> None:
        cell = {"field": "items.description", "row": row, "value": f"Cog {form['version']}"}
        asked = {"version": form["version"], "edits": [cell], "brief": True}
        form["version"] = _post(service, "reviews/1/edits/", json=asked)["version"]

    show("One edit in it", "API", f"{size:,} rows", service.meter.measure(edit, 9))


def _types(service: Installation, size: int) -> None:
    for number in range(size):
        fields = [{"name": "total", "type": "amount"}]
        _post(service, "document-types/", json={"name": f"type_{number}", "fields": fields})
    with service.browser() as page:
        figure = service.meter.measure(partial(load_page, page, f"{service.url}/models/"), 3)
    show("The Models page", "Browser", f"{size} types", figure)


def _post(service: Installation, address: str, **options: object) -> dict:
    response = service.api.post(address, **options)
    assert response.ok, response.text
    return response.json()
