"""What the released commit stored opens whole: in place and from its backup, on both databases."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.delivery.receiver import receiving
from tests.samples import text_pdf
from tests.servers import wait_for
from tests.service import Api, Service

RELEASED = "3ee22ef"
ROOT = Path(__file__).parents[2]
ACCOUNT, OTHER_ACCOUNT = "GB82WEST12345698765432", "GB33BUKB20201555555555"
COUNTS = ("tp", "fp", "fn", "tn", "spp", "htp", "documents")


def invoice(number, account=ACCOUNT):
    return text_pdf(
        [
            "Alder Freight Ltd",
            "1 Quay Street",
            ("Invoice number", f"A-{number}"),
            ("Invoice date", "15 March 2026"),
            ("Total", f"{number}.00"),
            ("IBAN", account),
        ]
    )


def stored(api):
    """What must be the same under both."""

    def results(route, *keys):
        return [[each[key] for key in keys] for each in api.get(route).json()["results"]]

    def counts(block):
        return block and {name: block[name] for name in COUNTS if name in block}

    report = api.get("reports/summary/").json()
    blocks = ("machine", "machine_plus_human", "efficiency", "expected_efficiency")
    return {
        "export": [json.loads(line) for line in api.get("export.jsonl").text.splitlines()],
        "feed": api.get("feed/").json(),
        "documents": results("documents/", "id", "file", "state", "type", "reviewer"),
        "log": results("touch-points/", "file", "field", "old", "new", "reviewer", "at"),
        "webhook": results("webhooks/", "url", "secret")
        + results("webhooks/1/messages/", "status"),
        "original": api.get("documents/1/original/").content,
        "words": api.get("documents/1/pages/1/words/").json()["words"],
        "report": {name: counts(report[name]) for name in blocks},
        "review time": api.get("reports/roi/").json()["review_seconds"],
    }


def fill(service, receiver):
    api, auditor = service.add_user("ada", "admin"), service.add_user("otto", "reviewer")
    api.post("webhooks/", json={"url": receiver.url, "allow_private": True}).raise_for_status()
    api.patch("document-types/invoice/policy/", json={"audit_rate": 1}).raise_for_status()
    taught = {f"{n}.pdf": invoice(n) for n in range(10, 24)}
    gold = [
        {
            "file": f"{n}.pdf",
            "fields": {
                "supplier": "Alder Freight Ltd",
                "invoice_number": f"A-{n}",
                "total": f"{n}.00",
            },
        }
        for n in range(10, 24)
    ]
    api.upload(taught, gold="\n".join(map(json.dumps, gold)), document_type="invoice", mode="teach")
    api.upload({f"{n}.pdf": invoice(n) for n in range(30, 34)}, document_type="invoice")
    for order in ("Ø-1", "Ø-2", "Ø-3"):
        form = api.post("reviews/next/").json()
        answer = {
            "version": form["version"],
            "fields": {"order_number": order},
            "seconds": 9.5,
            "reason": "Seen",
        }
        api.post(f"reviews/{form['id']}/submit/", json=answer).raise_for_status()
    audit = auditor.post("audits/next/").json()
    keyed = {
        "version": audit["version"],
        "fields": {"supplier": "Alder", "total": "30.00"},
        "seconds": 40,
    }
    auditor.post(f"audits/{audit['id']}/submit/", json=keyed).raise_for_status()
    (disputed,) = api.get("audits/disputed/").json()["results"]
    rulings = {
        each["key"]: "audit" if each["key"] == "order_number" else "delivered"
        for each in disputed["disputes"]
    }
    api.post(f"audits/{audit['id']}/settle/", json={"rulings": rulings}).raise_for_status()
    wait_for(lambda: not api.get("webhooks/1/messages/?status=waiting").json()["results"])
    assert api.post("exports/").status_code == 201
    api.delete(f"documents/{form['id']}/").raise_for_status()
    assert api.get("models/invoice/versions/").json()["results"]
    return api


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    archive = subprocess.run(["git", "archive", RELEASED], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("This clone does not have the released commit")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}


def assert_opens(service, token, before, receiver):
    service.start()
    api = Api(service.url, token)

    assert stored(api) == before
    assert api.post("exports/").status_code == 204
    service.manage("rebuild_outcomes", "--check")
    assert api.get("documents/1/pages/1/image/").ok
    # Claimed first, since the queue prefers a new document to one that a worker has yet to refresh.
    waiting, sent = api.post("reviews/next/").json(), len(receiver.bodies)
    api.upload({"other.pdf": invoice(40, OTHER_ACCOUNT)}, document_type="invoice")
    assert (waiting["file"], waiting["fields"]["total"]["value"]) == ("33.pdf", "33.00")
    # Its account was confirmed under the released commit, and the next one's was not.
    assert api.post(f"reviews/{waiting['id']}/submit/", json={"version": waiting["version"]}).ok
    other = api.post("reviews/next/").json()
    assert other["fields"]["invoice_number"]["value"] == "A-40"
    assert (
        api.post(f"reviews/{other['id']}/submit/", json={"version": other["version"]}).status_code
        == 400
    )
    wait_for(lambda: len(receiver.bodies) > sent)
    versions = api.get("models/invoice/versions/").json()["results"]
    assert "failed" not in [version["status"] for version in versions]
    service.stop()
    assert "Traceback" not in service.log.read_text()


def test_released_data_opens_in_place_and_from_its_backup_on_the_other_database(
    released, either, postgres, migrated_postgres, tmp_path
):
    either.is_new = True
    if either.environment["DATABASE_URL"]:
        either.environment["DATABASE_URL"] = postgres.new_database()
    current, either.environment = either.environment, either.environment | released
    elsewhere = Service(
        tmp_path / "elsewhere",
        DATABASE_URL="" if current["DATABASE_URL"] else postgres.new_database(migrated_postgres),
    )
    with receiving() as receiver:
        either.start()
        api = fill(either, receiver)
        assert api.get("bookings/").status_code == 404
        token, before = api.headers["Authorization"].split()[1], stored(api)
        either.run("backup", tmp_path / "backup.zip")
        either.stop()
        either.environment = current

        assert_opens(either, token, before, receiver)
        # Either is migrated already, so the restore has to take it back first.
        elsewhere.run("restore", tmp_path / "backup.zip")
        try:
            assert_opens(elsewhere, token, before, receiver)
        finally:
            elsewhere.stop()
