"""A queue of PDFs: filling it, reviewing from it and exporting it, beside Label Studio."""

import json
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any, NamedTuple

from playwright.sync_api import Page

from benchmarks.screen_timing import LOOK_SECONDS, OURS_SHOWN, seconds_to_next
from benchmarks.waits import label_studio
from benchmarks.waits.bench import Bench, Installation, download, load_page, show
from benchmarks.waits.intake import PDFS, upload
from benchmarks.waits.label_studio import LabelStudio
from benchmarks.waits.meter import Figure, Meter

BATCH = 500
REVIEWS = 20

THEIRS_SHOWN = """[...document.querySelectorAll(".lsf-main-content img")].some(i => i.naturalWidth)
  && !window.Htx.isLoading && window.Htx.task.id"""


class Wait(NamedTuple):
    work: str
    through: str


NEXT_PACED = Wait("Claim and submit, a second apart", "API")
NEXT_AT_ONCE = Wait("Claim and submit, with no pause", "API")
NEXT_CORRECTED = Wait("The same, correcting each", "API")
OPEN = Wait("Open the review screen", "Browser")
APPROVE = Wait("Approve, to the next document drawn", "Browser")
LIST = Wait("The list of documents", "Browser")
LIST_API = Wait("A list of 100 documents", "API")
PICTURE = Wait("A page's picture, the first time", "API")
EXPORTS = {kind: Wait(f"Export as {kind}", "API") for kind in ("jsonl", "csv", "xlsx")}


def run(bench: Bench) -> None:
    peer = bench.label_studio()
    for count in bench.sizes(BATCH):
        with bench.installation(PDFS) as service:
            _fill(bench, service, count)
            export = service.api.get("export.jsonl?stage=machine")
            records = [json.loads(line) for line in export.iter_lines()]
            # A file that is cut has a record for each part.
            assert len(records) >= count
            print(f"{count:,} files gave {len(records):,} documents.", flush=True)
            ours = _touchpoint(bench, service, count)
            pictures = [
                service.api.get(f"documents/{n + 1}/pages/1/image/").content
                for n in range(3 * REVIEWS)
            ]
        theirs = {}
        try:
            if peer:
                with peer:
                    theirs = _label_studio(peer, records, pictures)
        finally:
            for wait, figure in ours.items():
                show(*wait, f"{count:,} waiting", figure, label_studio.NAME, theirs.get(wait))


def _fill(bench: Bench, service: Installation, count: int) -> None:
    """Batch by batch, so that the first and the last show whether time or memory grows."""
    for start in range(0, count, BATCH):
        stop = min(count, start + BATCH)
        files = bench.endless_pdfs(PDFS, start, stop)
        figure = upload(service, files, document_type=bench.schema(PDFS)["name"])
        if count > BATCH and start // BATCH in (0, 1, count // BATCH // 2, count // BATCH - 1):
            show("PDFs, from upload to ready", "API", f"Numbers {start + 1:,} to {stop:,}", figure)


def _touchpoint(bench: Bench, service: Installation, count: int) -> dict[Wait, Figure]:
    api, measure, figures = service.api, service.meter.measure, {}
    gold = {record["file"]: record["fields"] for record in bench.gold(PDFS)}

    def review(*, corrects: bool = False) -> None:
        form = api.post("reviews/next/").json()
        fields = gold.get(form["file"].partition("-")[2], {}) if corrects else {}
        answer = {"version": form["version"], "fields": fields}
        api.post(f"reviews/{form['id']}/submit/", json=answer).raise_for_status()

    for kind, wait in EXPORTS.items():
        figures[wait] = measure(partial(download, api, f"export.{kind}?stage=machine"), 3)
    figures[LIST_API] = measure(partial(download, api, "documents/"), 5)
    unseen = cycle(range(count, 0, -1))
    figures[PICTURE] = measure(
        lambda: download(api, f"documents/{next(unseen)}/pages/1/image/"), REVIEWS
    )
    with service.browser() as page:
        figures[LIST] = measure(partial(load_page, page, f"{service.url}/documents/"), 5)
        figures |= _screen(service.meter, page, f"{service.url}/review/", OURS_SHOWN)
    figures[NEXT_PACED] = measure(partial(_after_a_look, review), REVIEWS)
    figures[NEXT_AT_ONCE] = measure(review, REVIEWS)
    figures[NEXT_CORRECTED] = measure(partial(review, corrects=True), REVIEWS)
    return figures


def _label_studio(
    peer: LabelStudio, records: list[dict[str, Any]], pictures: list[bytes]
) -> dict[Wait, Figure]:
    """It is handed Touchpoint's values and pictures, since it neither reads nor extracts."""
    measure, figures = peer.meter.measure, {}
    fields = sorted({name for record in records for name in record["fields"]})
    waiting, finished = peer.new_project(fields), peer.new_project(fields)
    addresses = peer.store_pictures(waiting, pictures)
    peer.add_tasks(waiting, records, addresses, "predictions")
    peer.add_tasks(finished, records, addresses, "annotations")
    for kind, its_name in (("jsonl", "JSON"), ("csv", "CSV")):
        address = f"projects/{finished}/export?exportType={its_name}"
        figures[EXPORTS[kind]] = measure(partial(download, peer.api, address))
    tasks = f"tasks/?project={waiting}&page=1&page_size=100"
    figures[LIST_API] = measure(partial(download, peer.api, tasks), 5)
    with peer.browser() as page:
        url = f"{peer.url}/projects/{waiting}/data"
        listed = "document.querySelector('.lsf-table-row')"
        figures[LIST] = measure(partial(_open, page, url, listed), 5)
        figures |= _screen(peer.meter, page, f"{url}?labeling=1", THEIRS_SHOWN)
    review = partial(peer.next_and_submit, waiting)
    figures[NEXT_PACED] = measure(partial(_after_a_look, review), REVIEWS)
    # A changed value costs it nothing more, since it does not learn.
    figures[NEXT_AT_ONCE] = figures[NEXT_CORRECTED] = measure(review, REVIEWS)
    return figures


def _screen(meter: Meter, page: Page, url: str, shown: str) -> dict[Wait, Figure]:
    approve = partial(seconds_to_next, page, "Control+Enter", shown)
    opened = meter.measure(partial(_open, page, url, shown), 3)
    return {OPEN: opened, APPROVE: meter.measure(approve, REVIEWS)}


def _open(page: Page, url: str, shown: str) -> None:
    page.goto(url, wait_until="commit")
    page.wait_for_function(f"() => {shown}")


def _after_a_look(work: Callable[[], None]) -> float:
    time.sleep(LOOK_SECONDS)
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
