"""Fifty reviewers at once on PostgreSQL, with 100,000 documents stored and a batch being read.

    python -m benchmarks.load CORPORA

The reviewers share two web processes. A mailbox fills, a list holds 20,000 suppliers, and a slow
language model is asked about every document. It starts its own servers on loopback, and stops by
itself.
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from tests.office import Office, invoice
from tests.servers import Postgres, Redis
from tests.service import Api, Service

REVIEWERS = 50
MESSAGES = 100
SECONDS_A_DOCUMENT = 5
CHECK_MAIL = "Mailbox.objects.update(next_check_at='2000-01-01T00:00Z')"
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
    parser.add_argument("--model-seconds", type=float, default=10)
    args = parser.parse_args()
    each = args.seconds // SECONDS_A_DOCUMENT
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        service = Service(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
        office = stack.enter_context(Office(service, model_seconds=0, listed=20_000))
        tokens = office.shell(SET_UP.format(stored=args.stored, reviewers=REVIEWERS)).split()
        office.start()
        manager, waiting = office.manager, REVIEWERS * each
        # The model is slow only once the reviewers' documents are ready.
        manager.upload({f"{n}.pdf": invoice(n) for n in range(waiting)}, document_type="invoice")
        office.model_seconds, asked = args.model_seconds, len(office.model.requests)
        office.receive(range(waiting, waiting + MESSAGES))
        office.shell(CHECK_MAIL)
        pdfs = sorted((args.corpora / "ad-invoices" / "documents").iterdir())
        files = {f"{copy}-{path.name}": path.read_bytes() for copy in range(3) for path in pdfs}
        batch = manager.upload(files, document_type="invoice", mode="machine_only", wait=False)
        with ThreadPoolExecutor(REVIEWERS) as pool:
            shifts = [
                pool.submit(
                    review,
                    Api(office.urls[at % 2], token),
                    SECONDS_A_DOCUMENT * at / REVIEWERS,
                    each,
                )
                for at, token in enumerate(tokens)
            ]
        statuses, times = zip(*(row for shift in shifts for row in shift.result()), strict=True)
        read = manager.get(f"batches/{batch['id']}/").json()
        taken, asked = MESSAGES - office.unread(), len(office.model.requests) - asked
    print(f"{len(times)} requests, {sum(status != 200 for status in statuses)} not answered 200")
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms")
    print(f"the batch beside them: {read['counts']}")
    print(f"{taken} of {MESSAGES} messages taken, {asked} questions to the language model")


if __name__ == "__main__":
    main()
