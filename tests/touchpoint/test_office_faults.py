"""Faults with two web processes, a mailbox, a list and a slow language model all at work."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import requests

from tests.office import SUPPLIERS, Office, invoice
from tests.samples import zip_of
from tests.servers import wait_for
from tests.service import Api
from tests.touchpoint.test_faults import approve_next, kill_everything, workers_of

UPLOADED, MAILED = range(8), range(8, 16)


@pytest.fixture
def office(company, tmp_path):
    (tmp_path / "tmp").mkdir()
    company.environment["TMPDIR"] = str(tmp_path / "tmp")
    with Office(company, model_seconds=1) as running:
        yield running


def sql(office, statement):
    with psycopg.connect(office.service.environment["DATABASE_URL"]) as connection:
        cursor = connection.execute(statement)
        return [row[0] for row in cursor] if cursor.description else None


def at_second_web(office):
    return Api(office.urls[1], office.manager.headers["Authorization"].split()[1])


def stored(office, folder=""):
    files = office.service.folder / "data" / "files"
    return {str(it.relative_to(files)) for it in (files / folder).rglob("*") if it.is_file()}


def kill_an_upload(office):
    before = stored(office, "originals")
    files = {"files": ("many.zip", zip_of({f"{n}.pdf": invoice(n) for n in range(1000, 1300)}))}
    with ThreadPoolExecutor(1) as pool:
        upload = pool.submit(at_second_web(office).post, "batches/", files=files)
        wait_for(lambda: stored(office, "originals") - before, tolerating=FileNotFoundError)
        office.second_web.kill()
        assert isinstance(upload.exception(), requests.ConnectionError)
    office.second_web.wait()
    office.service.processes.remove(office.second_web)


def test_nothing_is_lost_or_doubled_whatever_is_killed(office, redis, postgres):
    office.receive(MAILED[:4])
    office.start()
    wait_for(lambda: office.unread() == 0)
    kill_an_upload(office)
    office.start_second_web()
    webs = [office.manager, at_second_web(office)]
    asked = len(office.model.requests)
    files = {f"{number}.pdf": invoice(number) for number in UPLOADED}
    webs[1].upload(files, document_type="invoice", wait=False)

    wait_for(lambda: len(office.model.requests) > asked)
    for pid in workers_of(office.serve, ""):
        os.kill(pid, signal.SIGKILL)
    redis.stop()
    postgres.stop()
    office.receive(MAILED[4:])
    postgres.start()
    redis.start()
    approved = [wait_for(lambda: approve_next(webs[1]), tolerating=requests.HTTPError)]
    kill_everything(office.service)
    # These would be due within a minute.
    sql(office, "UPDATE workflow_mailbox SET next_check_at = now()")
    sql(office, "UPDATE documents_job SET free_at = now() WHERE step = 'discard_files'")
    office.start()

    while len(approved) < len(UPLOADED) + len(MAILED):
        approved.append(wait_for(lambda: approve_next(webs[len(approved) % 2])))
    delivered = [entry["data"] for entry in webs[1].get("feed/").json()["results"]]
    assert sorted((it["file"], it["fields"]["supplier_id"]["value"]) for it in delivered) == sorted(
        (f"{number}.pdf", f"S{number % SUPPLIERS}") for number in (*UPLOADED, *MAILED)
    )
    assert sql(office, "SELECT count(*) FROM documents_document") == [len(approved)]
    assert sql(office, "SELECT problem FROM language_models_storedanswer") == [""] * len(approved)
    assert office.unread() == 0
    named = "SELECT file FROM documents_document UNION SELECT file FROM documents_storedenclosure"
    wait_for(lambda: stored(office, "originals") == set(sql(office, named)), seconds=30)
    assert [it for it in office.service.folder.parent.glob("tmp/**/*") if it.is_file()] == []
    office.service.manage("rebuild_outcomes", "--check")


def test_erasing_in_one_process_beats_whatever_the_other_is_doing(office):
    office.start()
    api, other = office.manager, at_second_web(office)
    auditor = office.service.add_user("auditor", "reviewer")
    api.patch("document-types/invoice/policy/", json={"audit_rate": 1})
    leads = (-0.05, -0.01, 0, 0.02, 0.1)
    api.upload({f"{n}.pdf": invoice(n) for n in range(len(leads))}, document_type="invoice")

    def after(delay, send, url, **options):
        time.sleep(max(delay, 0))
        return send(url, **options).status_code

    statuses = set()
    for lead in leads:
        approve_next(api)
        audit = auditor.post("audits/next/").json()
        keyed = {"version": audit["version"], "fields": {"total": "1.00"}}
        auditor.post(f"audits/{audit['id']}/submit/", json=keyed).raise_for_status()
        (disputed,) = api.get("audits/disputed/").json()["results"]
        ruled = {"rulings": {it["key"]: "audit" for it in disputed["disputes"]}, "reason": "ok"}
        url = f"documents/{audit['id']}/"
        with ThreadPoolExecutor(3) as pool:
            erased = pool.submit(after, lead, api.delete, url)
            drawn = pool.submit(after, -lead, other.get, f"{url}pages/1/image/?size=large")
            settled = pool.submit(
                after, -lead, other.post, f"audits/{audit['id']}/settle/", json=ruled
            )
        assert erased.result() == 204
        statuses |= {drawn.result(), settled.result()}
    asked = len(office.model.requests)
    api.upload({"asked.pdf": invoice(99)}, document_type="invoice", wait=False)
    wait_for(lambda: len(office.model.requests) > asked)
    (last,) = sql(office, "SELECT max(id) FROM documents_document")
    assert other.delete(f"documents/{last}/").status_code == 204

    paid = "SELECT count(*) FROM language_models_paidcall"
    wait_for(lambda: sql(office, paid) == [len(office.model.requests)])
    wait_for(lambda: not stored(office), seconds=30, tolerating=FileNotFoundError)
    assert statuses <= {200, 404, 409}
    tables = sql(office, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    holding = "SELECT '{0}' FROM {0} AS it WHERE it::text ~* 'INV-?[0-9]|Copy paper'"
    assert sql(office, " UNION ".join(map(holding.format, tables))) == []
    office.service.manage("rebuild_outcomes", "--check")
