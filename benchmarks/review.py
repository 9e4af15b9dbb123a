"""How long a reviewer waits, with 10,000 documents in the queue.

    python -m benchmarks.review CORPORA FOLDER fill api screen busy long

`fill` makes an installation in FOLDER, and the other steps measure it. It uploads 100 of the
`ad-invoices` as real work, so approvals teach, and copies them with their pages and values.
"""

import argparse
import json
import os
import statistics
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.screen_timing import LOOK_SECONDS, seconds_to_next
from tests.browser import LAPTOP, chromium, sign_in
from tests.samples import text_pdf
from tests.service import Api, Service

UPLOADED = 100
WAITING = 10_000
REVIEWS = 40

TIME_TO_PAINT = """() => {
  window.timed = new Promise((resolve) => addEventListener("keydown", (event) => {
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - event.timeStamp)));
  }, { capture: true, once: true }));
}"""


def fill(service: Service, api: Api, corpora: Path) -> None:
    corpus = corpora / "ad-invoices"
    schema = json.loads((corpus / "schema.json").read_text())
    api.post("document-types/", json=schema)
    paths = [corpus / "documents" / name for name in list(_gold(corpus))[:UPLOADED]]
    # An unsure cut would make the screen ask a question before it approves.
    api.upload(
        {path.name: path.read_bytes() for path in paths},
        split="false",
        document_type=schema["name"],
    )
    service.stop()
    os.environ.update(service.environment, DJANGO_SETTINGS_MODULE="touchpoint.settings")
    _copy_documents()
    service.start()


def api_calls(service: Service, api: Api, corpora: Path) -> None:
    """A review that submits the gold has its corrections logged and learned from."""
    gold = _gold(corpora / "ad-invoices")
    # Unchanged comes first and last: corrections leave the backlog stale, whatever follows them.
    for name, corrects, pause in (
        ("unchanged, at once", False, 0),
        (f"gold, after {LOOK_SECONDS:.0f} s", True, LOOK_SECONDS),
        ("gold, at once", True, 0),
        ("unchanged, at once, after those corrections", False, 0),
    ):
        times = []
        for _ in range(REVIEWS):
            claimed = api.post("reviews/next/")
            time.sleep(pause)
            form = claimed.json()
            fields = gold[form["file"].split("/")[-1]] if corrects else {}
            body = {"version": form["version"], "fields": fields}
            submitted = api.post(f"reviews/{form['id']}/submit/", json=body)
            submitted.raise_for_status()
            times.append((claimed.elapsed + submitted.elapsed).total_seconds() * 1000)
        _report(f"next plus submit, {name}", times)


def screen(service: Service, api: Api, corpora: Path, name: str = "approve to next") -> None:
    with _review_page(service) as page:
        sizes = page.evaluate(
            "performance.getEntriesByType('resource').filter(r => r.name.endsWith('.js'))"
            ".map(r => r.decodedBodySize)"
        )
        print(f"script: {sum(sizes) / 1000:.0f} KB in {len(sizes)} files")
        _report(name, [1000 * seconds_to_next(page, "Control+Enter") for _ in range(REVIEWS)])


def busy(service: Service, api: Api, corpora: Path) -> None:
    scans = sorted((corpora / "receipts" / "documents").iterdir())[:200]
    files = {path.name: path.read_bytes() for path in scans}
    batch = api.upload(files, document_type="receipt", mode="machine_only", wait=False)
    screen(service, api, corpora, "approve to next, during OCR")
    assert not api.get(f"batches/{batch['id']}/").json()["ready"], "OCR ended too early"


def long(service: Service, api: Api, corpora: Path) -> None:
    """Documents of 1 and of 200 pages in turn, and then a table of 300 rows."""

    def send(pages: list[int], fields: dict[str, object]) -> int:
        files = {
            f"{number}.pdf": text_pdf(*[[f"Line {time.time()} of the page"] * 30] * count)
            for number, count in enumerate(pages)
        }
        records = "\n".join(json.dumps({"file": name, "fields": fields}) for name in files)
        parts = [
            *(("files", item) for item in files.items()),
            ("predictions", ("p.jsonl", records)),
        ]
        batch = api.post("batches/", files=parts, data={"document_type": "invoice"}).json()
        return api.ready(batch["id"])["id"]

    with _review_page(service, send([1, *[200, 1] * 7], {})) as page:
        times = [1000 * seconds_to_next(page, "Alt+k") for _ in range(14)]
        _report("opening 200 pages", times[0::2])
        _report("opening 1 page", times[1::2])
    row = {"description": "Paper", "quantity": "2", "unit_price": "4.00", "amount": "8.00"}
    with _review_page(service, send([1], {"items": [row] * 300})) as page:
        page.keyboard.press("Alt+g")
        for name, text in (("moving", ""), ("committing a cell", "Ink")):
            times = []
            for _ in range(REVIEWS):
                page.keyboard.type(text)
                page.wait_for_timeout(100)
                page.evaluate(TIME_TO_PAINT)
                page.keyboard.press("ArrowDown")
                times.append(page.evaluate("window.timed"))
            _report(f"{name} in 300 rows", times)


@contextmanager
def _review_page(service: Service, batch: int | str = ""):
    with chromium() as browser:
        page = browser.new_page(viewport=LAPTOP)
        sign_in(page, service.url, "reviewer")
        page.goto(f"{service.url}/review/?batch={batch}")
        page.wait_for_selector(".sheet canvas")
        yield page


def _gold(corpus: Path) -> dict[str, dict[str, object]]:
    records = map(json.loads, (corpus / "gold.jsonl").read_text().splitlines())
    return {record["file"]: record["fields"] for record in records}


def _copy_documents() -> None:
    import django

    django.setup()
    from django.db import transaction
    from django.utils import timezone

    from documents.models import Document, State
    from verification.models import ReviewDate

    def copy(row, **changes):
        values = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
        values.pop(row._meta.pk.attname)
        return type(row).objects.create(**values | changes)

    originals = list(Document.objects.filter(state=State.REVIEW).order_by("pk"))
    parts = {each: [each.context, *each.stored_pages.all()] for each in originals}
    with transaction.atomic():
        for number in range(len(originals), WAITING + 10 * REVIEWS):
            original, now = originals[number % len(originals)], timezone.now()
            name = f"{number}/{original.name}"
            document = copy(original, name=name, machine_id=None, created_at=now)
            document.machine = copy(original.machine, document_id=document.pk)
            document.save(update_fields=["machine"])
            copy(original.review, document_id=document.pk, queued_at=now)
            for part in parts[original]:
                copy(part, document_id=document.pk)
            for day in ReviewDate.objects.filter(review=original.pk):
                copy(day, review_id=document.pk)


def _report(name: str, times: list[float]) -> None:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"{name}: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms "
        f"({len(times)} times, load {os.getloadavg()[0]:.1f})",
        flush=True,
    )


STEPS = {"fill": fill, "api": api_calls, "screen": screen, "busy": busy, "long": long}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("steps", nargs="+", choices=STEPS)
    arguments = parser.parse_args()
    with Service(arguments.folder) as service:
        if "fill" in arguments.steps:
            service.add_user("reviewer", "manager")
        api = Api(service.url, service.run("token", "reviewer").strip())
        for step in arguments.steps:
            STEPS[step](service, api, arguments.corpora)


if __name__ == "__main__":
    main()
