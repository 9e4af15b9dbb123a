"""Fifty reviewers at once on PostgreSQL, with 100,000 documents stored and a batch being read.

    python -m benchmarks.load CORPORA

It starts its own PostgreSQL and Redis on loopback, and stops by itself.
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.samples import invoice_pdf
from tests.servers import Postgres, Redis
from tests.service import Api, Service

REVIEWERS = 50
SECONDS_A_DOCUMENT = 5
SET_UP = """
from accounts.tokens import issue_token
from benchmarks.report_history import fill
from django.db import connection
fill({stored}, 365)
connection.cursor().execute("ANALYZE")
for number in range({reviewers}):
    print(issue_token(User.objects.create(username=f"load-{{number}}", role="reviewer")))
"""


def review(api: Api, delay: float, documents: int) -> list[tuple[int, float]]:
    """The status and the milliseconds of each request that one reviewer makes."""
    time.sleep(delay)
    responses = []
    for number in range(documents):
        due = time.monotonic() + SECONDS_A_DOCUMENT
        responses.append(api.post("reviews/next/"))
        if responses[-1].status_code != 200:
            break
        form = responses[-1].json()
        time.sleep(max(0, due - time.monotonic()))
        # One document in four gets a correction, which the machine then learns from.
        fields = {"order_number": f"PO-{form['id']}"} if number % 4 == 3 else {}
        answer = {"version": form["version"], "fields": fields, "seconds": 5, "reason": "load"}
        responses.append(api.post(f"reviews/{form['id']}/submit/", json=answer))
    return [(each.status_code, each.elapsed.total_seconds() * 1000) for each in responses]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--stored", type=int, default=100_000)
    parser.add_argument("--seconds", type=int, default=40)
    args = parser.parse_args()
    each = args.seconds // SECONDS_A_DOCUMENT
    with Postgres() as postgres, Redis() as redis, tempfile.TemporaryDirectory() as folder:
        service = Service(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
        manager = service.add_user("manager", "manager")
        script = SET_UP.format(stored=args.stored, reviewers=REVIEWERS)
        tokens = service.manage("shell", "-v0", "-c", script).split()
        with service:
            waiting = {
                f"{n}.pdf": invoice_pdf(supplier=f"Supplier {n % 40} Ltd", number=f"INV-{n}")
                for n in range(REVIEWERS * each)
            }
            manager.upload(waiting, document_type="invoice")
            pdfs = sorted((args.corpora / "ad-invoices" / "documents").iterdir())
            files = {f"{copy}-{path.name}": path.read_bytes() for copy in range(3) for path in pdfs}
            batch = manager.upload(files, document_type="invoice", mode="machine_only", wait=False)
            with ThreadPoolExecutor(REVIEWERS) as pool:
                shifts = [
                    pool.submit(
                        review, Api(service.url, token), SECONDS_A_DOCUMENT * at / REVIEWERS, each
                    )
                    for at, token in enumerate(tokens)
                ]
            statuses, times = zip(*(row for shift in shifts for row in shift.result()), strict=True)
            read = manager.get(f"batches/{batch['id']}/").json()
    print(f"{len(times)} requests, {sum(status != 200 for status in statuses)} not answered 200")
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms")
    print(f"the batch beside them: {read['counts']}")


if __name__ == "__main__":
    main()
