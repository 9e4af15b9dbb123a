"""Real processes are killed and real servers stopped, and nothing may be lost or doubled."""

import os
import signal
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.samples import invoice_pdf, scan
from tests.servers import wait_for
from tests.service import Api
from workflow.tasks import TURN_SECONDS

BATCH = 24


def invoices(first=0, count=BATCH):
    return {
        f"{number}.pdf": invoice_pdf(number=f"INV-{number}")
        for number in range(first, first + count)
    }


def workers_of(process, queue):
    listed = subprocess.run(
        ["pgrep", "-P", str(process.pid), "-f", f"worker {queue}"], capture_output=True
    )
    return [int(pid) for pid in listed.stdout.split()]


def kill_everything(service):
    for process in service.processes:
        workers = workers_of(process, "")
        for pid in (process.pid, *workers):
            os.kill(pid, signal.SIGKILL)
        process.wait()
    service.processes.clear()


def counts(api, batch):
    return api.get(f"batches/{batch['id']}/").json()["counts"]


def upload_until_under_way(api):
    # The scans keep the readers busy for long enough to be interrupted.
    scans = {f"{number}.png": scan(invoice_pdf(number=f"SCAN-{number}")) for number in range(2)}
    files = invoices(count=4) | scans | invoices(4, BATCH - 6)
    batch = api.upload(files, document_type="invoice", wait=False)
    wait_for(lambda: counts(api, batch).get("review"))
    return batch


def approve_next(api):
    """Approve one document with one edit, and return its file. None when the queue is empty."""
    response = api.post("reviews/next/")
    response.raise_for_status()
    if response.status_code == 204:
        return None
    review = response.json()
    answer = {
        "version": review["version"],
        "fields": {"order_number": review["file"]},
        "reason": "ok",
    }
    api.post(f"reviews/{review['id']}/submit/", json=answer).raise_for_status()
    return review["file"]


def assert_whole(service, api, batch, approved):
    """Finish the batch, and find each document delivered once and each edit logged once."""
    assert api.ready(batch["id"])["problems"] == []
    approved = [*approved, *iter(lambda: approve_next(api), None)]
    assert counts(api, batch) == {"approved": BATCH}
    assert len(set(approved)) == len(approved) == BATCH
    edits = api.get("touch-points/", params={"page_size": 1000}).json()["results"]
    assert Counter(edit["new"] for edit in edits) == Counter(approved)
    delivered = api.get("feed/").json()["results"]
    assert Counter(entry["data"]["file"] for entry in delivered) == Counter(approved)
    assert api.get("reports/summary/").json()["efficiency"]["htp"] == BATCH
    service.manage("rebuild_outcomes", "--check")


def test_killed_workers_are_replaced(either):
    serve = either.start()
    api = either.add_user("mia", "manager")
    batch = upload_until_under_way(api)

    readers = workers_of(serve, "reading")
    for pid in readers:
        os.kill(pid, signal.SIGKILL)

    assert readers
    assert_whole(either, api, batch, [])


def test_work_resumes_after_everything_is_killed(either):
    either.start()
    api = either.add_user("mia", "manager")
    batch = upload_until_under_way(api)
    approved = [approve_next(api)]

    kill_everything(either)
    either.start()

    assert_whole(either, api, batch, approved)


def test_separate_processes_outlive_a_killed_web_server(either):
    web = either.start("web")
    either.spawn("worker")
    either.spawn("scheduler")
    api = either.add_user("mia", "manager")
    batch = upload_until_under_way(api)
    approved = [approve_next(api)]

    web.kill()
    web.wait()
    either.start("web")

    assert_whole(either, api, batch, approved)


def teach(api):
    gold = "\n".join(
        f'{{"file": "{n}.pdf", "fields": {{"invoice_number": "INV-{n}"}}}}' for n in range(20)
    )
    files = invoices(count=20)
    return api.upload(files, gold=gold, document_type="invoice", mode="teach", wait=False)


def statuses(api):
    return [version["status"] for version in api.get("models/invoice/versions/").json()["results"]]


def test_the_training_worker_ends_after_a_training_and_comes_back_for_the_next(laptop):
    serve = laptop.start()
    api = laptop.add_user("mia", "manager")
    api.ready(teach(api)["id"])

    wait_for(lambda: not workers_of(serve, "training"))

    api.post("models/invoice/versions/")
    wait_for(lambda: statuses(api) == ["complete", "published"])


@pytest.mark.parametrize("victim", ["worker", "everything"])
def test_training_that_is_killed_ends_in_one_published_version(either, victim):
    serve = either.start()
    api = either.add_user("mia", "manager")
    batch = teach(api)

    wait_for(lambda: "training" in statuses(api))
    if victim == "worker":
        os.kill(workers_of(serve, "training")[0], signal.SIGKILL)
    else:
        kill_everything(either)
        either.start()

    assert api.ready(batch["id"])["counts"] == {"taught": 20}
    assert statuses(api) == ["published"]


def test_uploads_and_reviews_go_on_while_redis_is_down(company, redis):
    company.start()
    api = company.add_user("mia", "manager")
    batch = api.upload(invoices(count=2), document_type="invoice")

    redis.stop()
    rest = [("files", item) for item in invoices(2, BATCH - 2).items()]
    assert api.post(f"batches/{batch['id']}/files/", files=rest).status_code == 202
    approved = [approve_next(api)]
    redis.start()

    assert_whole(company, api, batch, approved)


def test_a_worker_that_was_busy_when_redis_went_takes_work_again(company, redis):
    company.start("serve", "--readers", "1")
    api = company.add_user("mia", "manager")
    scans = {f"{number}.png": scan(invoice_pdf(number=f"SCAN-{number}")) for number in range(2)}
    batch = api.upload(scans, document_type="invoice", wait=False)
    wait_for(lambda: counts(api, batch).get("review"))

    redis.stop()
    # Long enough for the worker to end its turn and acknowledge the message that woke it.
    time.sleep(TURN_SECONDS + 2)
    redis.start()

    later = api.upload(invoices(count=1), document_type="invoice", wait=False)
    assert api.ready(later["id"], seconds=60)["counts"] == {"review": 1}


def test_work_resumes_after_postgres_crashes(company, postgres):
    company.start()
    api = company.add_user("mia", "manager")
    batch = upload_until_under_way(api)
    approved = [approve_next(api)]

    postgres.stop()
    statuses = [
        api.post("reviews/next/").status_code,
        requests.get(f"{company.url}/healthz").status_code,
    ]
    postgres.start()

    assert statuses == [503, 503]
    assert_whole(company, api, batch, approved)


@pytest.fixture
def small_disk(either):
    disk = either.folder / "data"
    disk.mkdir()
    if subprocess.call(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk]):
        pytest.skip("mounting a small disk needs root")
    yield disk
    either.stop()
    subprocess.check_call(["umount", disk])


def test_a_full_disk_refuses_clearly_and_loses_nothing(either, small_disk):
    either.start()
    api = either.add_user("mia", "manager")
    batch = upload_until_under_way(api)
    approved = [approve_next(api)]

    with (
        (small_disk / "filler").open("wb", buffering=0) as filler,
        pytest.raises(OSError, match="space"),
    ):
        while True:
            filler.write(bytes(4096))
    refused = api.post("batches/", files={"files": ("large.pdf", invoice_pdf() + bytes(2**22))})
    (small_disk / "filler").unlink()

    assert refused.status_code == 503
    assert "full" in refused.json()["detail"]
    assert_whole(either, api, batch, approved)


def test_twenty_racing_reviewers_never_share_a_document(either):
    either.start()
    api = either.add_user("mia", "manager")
    batch = api.upload(invoices(), document_type="invoice")
    script = (
        "from accounts.tokens import issue_token\n"
        "for number in range(20):\n"
        "    print(issue_token(User.objects.create(username=str(number), role='reviewer')))"
    )
    reviewers = [
        Api(either.url, token) for token in either.manage("shell", "-v0", "-c", script).split()
    ]

    with ThreadPoolExecutor(20) as pool:
        shares = pool.map(
            lambda reviewer: list(iter(lambda: approve_next(reviewer), None)), reviewers
        )

    assert_whole(either, api, batch, [file for share in shares for file in share])
