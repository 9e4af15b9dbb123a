import io
import json
import zipfile

import boto3
import msgspec
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from moto.server import ThreadedMotoServer

from documents.models import Document
from tests.samples import invoice_pdf, zip_of
from tests.servers import free_port
from tests.service import Api, Service
from touchpoint import backups

FILES = {f"{number}.pdf": invoice_pdf(number=f"INV-{number}") for number in range(6)}
VIEWS = [
    "batches/",
    "touch-points/",
    "reports/summary/",
    "feed/",
    "models/invoice/versions/",
    "batches/2/export.jsonl",
]


def answers_of(api):
    return {view: api.get(view).json() for view in VIEWS}


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    """A backup of a running service, its admin's token, and what its API answered."""
    folder = tmp_path_factory.mktemp("backup")
    with Service(folder) as service:
        api = service.add_user("ada", "admin")
        gold = [{"file": name, "fields": {"total": "120.00"}} for name in FILES]
        api.upload(
            FILES, gold="\n".join(map(json.dumps, gold)), document_type="invoice", mode="teach"
        )
        api.upload(
            {"a.pdf": invoice_pdf(), "b.pdf": invoice_pdf(number="B-2")}, document_type="invoice"
        )
        review = api.post("reviews/next/").json()
        answer = {"version": review["version"], "fields": {"order_number": "Ø-7"}, "seconds": 9.5}
        api.post(f"reviews/{review['id']}/submit/", json=answer).raise_for_status()
        assert api.post("exports/").status_code == 201
        answers = answers_of(api)
        service.run("backup", folder / "backup.zip")
    return folder / "backup.zip", api.headers["Authorization"].split()[1], answers


def assert_restores(service, backed_up):
    backup, token, answers = backed_up
    service.run("restore", backup)
    service.start()
    api = Api(service.url, token)

    assert answers_of(api) == answers
    assert api.post("exports/").status_code == 204
    assert api.get("documents/1/original/").content == FILES["0.pdf"]
    assert api.post("reviews/next/").json()["file"] == "b.pdf"
    batch = api.upload({"c.pdf": invoice_pdf(number="C-3")}, document_type="invoice")
    assert (batch["id"], batch["counts"]) == (3, {"review": 1})
    service.manage("rebuild_outcomes", "--check")
    return api


def test_a_backup_brings_everything_back_on_either_database(either, backed_up):
    assert_restores(either, backed_up)


def test_a_backup_in_the_first_format_restores(laptop, backed_up, tmp_path):
    """There, a JSON column holds its decoded value."""
    backup, *expected = backed_up
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["touchpoint-backup.json"]) | {"format": 1}
    for table in manifest["tables"].values():
        for at in map(table["columns"].index, table.pop("as_text")):
            for part in table["parts"]:
                rows = msgspec.msgpack.decode(members[part])
                for row in rows:
                    row[at] = row[at] and json.loads(row[at])
                members[part] = msgspec.msgpack.encode(rows)
    members["touchpoint-backup.json"] = json.dumps(manifest).encode()
    (tmp_path / "first.zip").write_bytes(zip_of(members))

    assert_restores(laptop, (tmp_path / "first.zip", *expected))


def test_an_installation_on_s3_restores_reads_and_backs_up(company, backed_up, tmp_path):
    port = free_port()
    server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{port}"
    s3 = boto3.client(
        "s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="a", aws_secret_access_key="b"
    )
    s3.create_bucket(Bucket="files")
    company.environment |= {
        "TOUCHPOINT_S3_BUCKET": "files",
        "TOUCHPOINT_S3_ENDPOINT": endpoint,
        "AWS_ACCESS_KEY_ID": "a",
        "AWS_SECRET_ACCESS_KEY": "b",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    try:
        api = assert_restores(company, backed_up)
        assert api.get("documents/1/pages/1/image/").ok
        assert s3.list_objects_v2(Bucket="files", Prefix="originals/")["KeyCount"] == 9
        assert not (company.folder / "data" / "files").exists()
        company.run("backup", tmp_path / "again.zip")
        with Service(tmp_path / "again", is_new=True) as again:
            again.run("restore", tmp_path / "again.zip")
            assert (
                Api(again.url, backed_up[1]).get("documents/1/original/").content == FILES["0.pdf"]
            )
    finally:
        server.stop()


def test_restore_refuses_an_installation_in_use(laptop, backed_up):
    laptop.add_user("mia", "manager")

    assert laptop.spawn("restore", str(backed_up[0])).wait() == 2
    assert "not empty" in laptop.log.read_text()


def test_restore_names_a_file_that_is_cut_short(laptop, backed_up, tmp_path):
    (tmp_path / "cut.zip").write_bytes(backed_up[0].read_bytes()[:5000])

    assert laptop.spawn("restore", str(tmp_path / "cut.zip")).wait() == 2
    assert "cut.zip is damaged" in laptop.log.read_text()


@pytest.mark.parametrize("erased", ["0.pdf", "1.pdf"], ids=["once copied", "before it is copied"])
def test_a_backup_that_overlaps_an_erasure_is_whole(
    transactional_db, upload, manager, work, monkeypatch, erased
):
    upload({name: FILES[name] for name in ("0.pdf", "1.pdf")}, document_type="invoice")
    default_storage.save("originals/00/of-a-killed-upload", ContentFile(b"orphan"))
    files = dict(Document.objects.values_list("name", "file"))
    copy, originals = backups._write_file, backups._originals

    def copy_then_erase(archive, name):
        written = copy(archive, name)
        if name == files["0.pdf"]:
            for document in Document.objects.filter(name=erased):
                manager.delete(f"/api/v1/documents/{document.pk}/"), work()
        return written

    order = iter([list(files.values())])
    monkeypatch.setattr(backups, "_originals", lambda: next(order, None) or originals())
    monkeypatch.setattr(backups, "_write_file", copy_then_erase)
    backups.write_backup(target := io.BytesIO())

    (kept,) = files.keys() - {erased}
    with zipfile.ZipFile(target) as archive:
        assert archive.testzip() is None
        assert [name for name in archive.namelist() if "originals" in name] == [
            f"files/{files[kept]}"
        ]
    assert FILES[erased] not in target.getvalue()
