"""How long the report pages take over a long history.

    python -m benchmarks.reports FOLDER [--documents 100000] [--downloads]

The first run fills FOLDER, and later runs reuse it. DATABASE_URL puts the rows in PostgreSQL.
"""

import argparse
import os
import statistics
import time
from datetime import date, timedelta

from touchpoint.startup import set_up_django

PAGES = ("", "actions/", "accuracy/", "learning/", "thresholds/", "reviewers/", "roi/")
ADDRESSES = (
    *(f"/reports/{page}" for page in PAGES),
    "/reports/documents/?set=scored&field=invoice.total&having=wrong",
    "/api/v1/reports/summary/",
    "/api/v1/reports/roi/",
)
FILTERS = (
    "",
    f"from={date.today() - timedelta(180)}&to={date.today() - timedelta(5)}",
    "document_type=invoice",
    "batch=3",
    "model=4",
    "reviewer=reviewer-3",
    "evaluation=position&convention=decipher",
)


def prepare(documents: int, days: int) -> None:
    from django.core.management import call_command
    from django.db import connection

    from documents.models import Document
    from metrics.outcomes import bring_up_to_date

    call_command("migrate", verbosity=0)
    if not Document.objects.exists():
        from benchmarks.report_history import fill

        fill(documents, days)
    bring_up_to_date()
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # As autovacuum would have done long ago.


def time_pages(repeats: int, filters: list[str]) -> None:
    from metrics.models import Outcome

    print(f"{Outcome.objects.count():,} documents. Median ms of {repeats}: wall (CPU).")
    client = _manager()
    # This loads what the web server loads as it starts, and nothing of the reports.
    _timed(client, "/types/")
    print(" | ".join(["", *(query or "no filter" for query in filters), "first request"]))
    for address in ADDRESSES:
        first = "{:.0f} ({:.0f})".format(*_timed(client, address))
        cells = []
        for query in filters:
            url = f"{address}{'&' if '?' in address else '?'}{query}"
            walls, cpus = zip(*(_timed(client, url) for _ in range(repeats)), strict=True)
            cells.append(f"{statistics.median(walls):.0f} ({statistics.median(cpus):.0f})")
        print(" | ".join([address, *cells, first]))


def time_downloads() -> None:
    client = _manager()
    for name in ("summary.zip", "summary.xlsx"):
        wall, cpu = time.perf_counter(), time.process_time()
        chunks = filter(None, client.get(f"/api/v1/reports/{name}").streaming_content)
        size, first = len(next(chunks)), time.perf_counter() - wall
        size += sum(map(len, chunks))
        print(
            f"{name}: {size / 1e6:.0f} MB, the first byte after {first:.1f} s and the last after "
            f"{time.perf_counter() - wall:.1f} s ({time.process_time() - cpu:.1f} s CPU)"
        )


def time_storing() -> None:
    from documents.lifecycle import mark_changed
    from documents.models import Document, State
    from metrics.outcomes import bring_up_to_date, catch_up

    documents = list(Document.objects.filter(state=State.APPROVED).order_by("pk")[:300])
    for name in ("Replacing a summed outcome", "Storing an outcome"):
        for document in documents:
            mark_changed(document)
        start = time.process_time()
        catch_up()
        print(f"{name}: {1000 * (time.process_time() - start) / len(documents):.1f} ms CPU")
    start = time.process_time()
    bring_up_to_date()
    print(f"Adding one to the sums: {1000 * (time.process_time() - start) / len(documents):.1f} ms")


def _manager():
    from django.test import Client

    from accounts.models import User

    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.get(username="manager"))
    return client


def _timed(client, url: str) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    response = client.get(url)
    assert response.status_code == 200, (url, response.status_code)
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--repeats", type=int, default=5, help="0 only fills the folder")
    parser.add_argument("--filter", action="append", help="a query string, in place of the usual")
    parser.add_argument("--downloads", action="store_true", help="time the files of every value")
    options = parser.parse_args()
    os.environ.update(
        TOUCHPOINT_DATA=options.folder,
        REDIS_URL="",
    )
    set_up_django()
    prepare(options.documents, options.days)
    if options.repeats:
        time_pages(options.repeats, options.filter or list(FILTERS))
        time_storing()
    if options.downloads:
        time_downloads()


if __name__ == "__main__":
    main()
