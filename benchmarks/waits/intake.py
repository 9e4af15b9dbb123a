"""From an upload to a batch that is ready, for files that need no OCR."""

import io
import time
from functools import partial
from pathlib import Path

import pypdfium2
from playwright.sync_api import Page

from benchmarks.waits.bench import Bench, Installation, as_lines, show
from benchmarks.waits.meter import Figure
from tests.reading.builders import docx
from tests.samples import invoice_pdf

PDFS = "ad-invoices"


def run(bench: Bench) -> None:
    kind = bench.schema(PDFS)["name"]
    with bench.installation(PDFS) as service:
        singles = iter(bench.files(PDFS, 10).items())

        def one() -> None:
            send(service, dict([next(singles)]), document_type=kind)

        for work, times in (("The first PDF after a start", 1), ("A PDF into an idle service", 9)):
            show(work, "API", "1", service.meter.measure(one, times, with_workers=True))
        for pages in bench.sizes(20):
            files = {"long.pdf": _joined(bench.paths(PDFS), pages)}
            show("A long PDF", "API", f"{pages} pages", upload(service, files, document_type=kind))
    for count in bench.sizes(30):
        _pdfs(bench, count, kind)
    for count in bench.sizes(50):
        with bench.installation("emails") as service:
            figure = upload(service, bench.files("emails", count))
            show("Emails, sorted into types", "API", f"{count}", figure)
    _other_files(bench)


def send(service: Installation, files: dict[str, bytes], **options: object) -> int:
    """Upload a batch, wait until it is ready, and give its id."""
    start, batch = time.monotonic(), service.api.upload(files, wait=False, **options)
    while not batch["ready"]:
        # Asking takes the cores that are being measured, so it slows as the wait grows.
        time.sleep(min(0.25, 0.02 + (time.monotonic() - start) / 50))
        batch = service.api.get(f"batches/{batch['id']}/").json()
    assert sum(batch["counts"].values()) >= len(files), batch
    assert batch["counts"].get("failed", 0) <= len(files) / 100, batch
    return batch["id"]


def upload(service: Installation, files: dict[str, bytes], **options: object) -> Figure:
    return service.meter.measure(partial(send, service, files, **options), with_workers=True)


def _pdfs(bench: Bench, count: int, kind: str) -> None:
    files, gold = bench.files(PDFS, count), as_lines(bench.gold(PDFS, count))
    with bench.installation(PDFS) as service, service.browser() as page:
        page.goto(f"{service.url}/batches/new/")
        page.set_input_files("[data-files]", bench.paths(PDFS, count))
        page.select_option("[name=document_type]", kind)
        figure = service.meter.measure(partial(_press_upload, page), with_workers=True)
        show("PDFs", "Browser", f"{count}", figure)
    with bench.installation(PDFS) as service:
        show("PDFs", "API", f"{count}", upload(service, files, document_type=kind))
        figure = upload(service, files, document_type=kind, mode="teach", gold=gold)
        show("Teaching and training on PDFs", "API", f"{count}", figure)
        service.settle()
        figure = upload(service, files, document_type=kind, mode="machine_only")
        show("The same PDFs, once taught", "API", f"{count}", figure)


def _other_files(bench: Bench) -> None:
    for count in bench.sizes(7):
        line = "<w:p><w:r><w:t>{}</w:t></w:r></w:p>".format
        letters = (line(f"Invoice no. {n}") + line(f"Total {n}.50") for n in range(count))
        kinds = {
            "E-invoices": bench.files("e-invoices", count),
            "Word files": {f"{n}.docx": docx(body) for n, body in enumerate(letters)},
            "Invoices in one file, cut apart": {"stack.pdf": _stack(count)},
        }
        for work, files in kinds.items():
            with bench.installation() as service:
                show(work, "API", f"{count}", upload(service, files, document_type="invoice"))


def _stack(count: int) -> bytes:
    stack, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for number in range(count):
        stack.import_pages(pypdfium2.PdfDocument(invoice_pdf(number=f"INV-{1000 + number}")))
    stack.save(file)
    return file.getvalue()


def _press_upload(page: Page) -> None:
    page.click("[data-send]")
    page.get_by_role("heading", name="Ready").wait_for()


def _joined(paths: list[Path], pages: int) -> bytes:
    joined, remaining, file = pypdfium2.PdfDocument.new(), iter(paths), io.BytesIO()
    while len(joined) < pages:
        part = pypdfium2.PdfDocument(next(remaining))
        joined.import_pages(part, list(range(len(part)))[: pages - len(joined)])
    joined.save(file)
    return file.getvalue()
