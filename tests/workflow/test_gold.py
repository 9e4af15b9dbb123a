"""Gold is truth for the documents that it names, and changes no batch's purpose."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Change
from documents.models import Batch, Document
from extraction.models import ConfirmedDocument
from tests.samples import invoice_pdf
from tests.workflow.desk import approve, attach, delivered, named

FILES = {f"{n}.pdf": invoice_pdf(number=f"N-{n}", total=f"{n}0.00") for n in (1, 2)}
GOLD = [{"file": "1.pdf", "fields": {"total": "10.00"}}]


@pytest.mark.parametrize("file", ["1.pdf", "nothing.pdf"])
def test_live_work_goes_on_being_delivered_and_learned(manager, upload, work, file):
    batch = upload(FILES, document_type="invoice")
    approve(manager)

    answer = attach(manager, batch, [GOLD[0] | {"file": file}]).json()
    work()
    approve(manager)

    assert (answer["purpose"], answer["test_set"]) == ("live", False)
    assert delivered(manager) == ["1.pdf", "2.pdf"]
    assert ConfirmedDocument.objects.exclude(document=None).count() == 2
    assert Change.objects.latest("pk").description.startswith("Attached gold to")


def test_attached_gold_is_what_the_named_documents_are_scored_against(manager, upload, work):
    batch = upload(FILES, document_type="invoice")
    approve(manager, total="11.00")

    for _ in range(2):
        attach(manager, batch, GOLD)
    work()

    scored = manager.get("/api/v1/reports/summary/").json()["machine_plus_human"]
    assert (scored["documents"], scored["fp"]) == (1, 1)
    assert (named("1.pdf").truth.revision, named("2.pdf").truth) == (2, None)


def test_a_duplicate_stays_one_when_gold_names_it(manager, upload, work):
    upload(FILES, document_type="invoice")
    batch = upload(FILES, document_type="invoice")

    attach(manager, batch, GOLD)
    work()

    assert manager.get(f"/api/v1/batches/{batch['id']}/").json()["counts"] == {"duplicate": 2}


@pytest.mark.parametrize("mode", ["review", "teach"])
def test_an_uploader_neither_gives_gold_nor_teaches(client_as, mode):
    form = {
        "files": SimpleUploadedFile("1.pdf", FILES["1.pdf"]),
        "gold": SimpleUploadedFile("gold.csv", b"file,total\n1.pdf,10.00\n"),
        "mode": mode,
    }

    assert client_as("uploader").post("/api/v1/batches/", form, "multipart").status_code == 403
    assert not Batch.objects.exists()


def test_a_limited_manager_gives_gold_only_within_their_types(client_as, upload):
    limited = client_as("manager", "limited", only_types=["receipt"])
    batch = upload(FILES, client=limited)

    of_another_type = attach(limited, batch, [GOLD[0] | {"type": "invoice"}])
    for_another_type = attach(limited, batch, [GOLD[0] | {"type": "receipt"}])

    assert (of_another_type.status_code, for_another_type.status_code) == (400, 202)
    assert (named("1.pdf").document_type.name, named("1.pdf").truth) == ("invoice", None)


def test_a_row_that_matched_nothing_is_named_and_can_be_dismissed(manager, upload):
    gold = SimpleUploadedFile("gold.csv", b"file,total\n1.pdf,10.00\nlost.pdf,5.00\n")
    batch = upload(FILES | {"cut.pdf": b"%PDF-1.4"}, document_type="invoice", gold=gold)
    failed, unmatched = batch["problems"]
    assert "(row 3)" in unmatched["reason"]

    url = f"/api/v1/batches/{batch['id']}/dismiss/"
    assert manager.post(url, {"problems": [unmatched["id"]]}).json()["problems"] == [failed]
    answer = manager.post(url, {"problems": [failed["id"]]}).json()

    assert (answer["problems"], answer["counts"]["failed"]) == ([], 1)


def test_a_machine_only_batch_with_later_gold_can_be_run_again(manager, upload, work):
    batch = upload(FILES, document_type="invoice", mode="machine_only")
    attach(manager, batch, GOLD)

    run = manager.post(f"/api/v1/batches/{batch['id']}/rerun/").json()
    work()

    assert manager.get(f"/api/v1/batches/{run['id']}/").json()["counts"] == {"extracted": 1}
    assert manager.get("/api/v1/reports/summary/").json()["machine"]["documents"] == 1


def test_the_queries_of_attaching_gold_hardly_grow_with_its_files(manager, upload):
    batch = upload(FILES, document_type="invoice")
    names = [f"more {n}.pdf" for n in range(300)]
    Document.objects.bulk_create(Document(batch_id=batch["id"], name=name) for name in names)

    with CaptureQueriesContext(connection) as queries:
        attach(manager, batch, [GOLD[0] | {"file": name} for name in names])

    assert Document.objects.exclude(truth=None).count() == 300
    assert len(queries) < 50


def test_the_upgrade_gives_back_what_attached_gold_had_taken(manager, upload, work):
    test_set = upload(FILES, document_type="invoice", gold=GOLD, priority=-1)
    taken = upload(FILES, document_type="invoice")
    approve(manager)
    attach(manager, taken, GOLD)
    # As attaching gold used to.
    Batch.objects.update(is_test=True)
    approve(manager)
    migration = import_module("workflow.migrations.0001_purposes_and_leftovers")

    migration.restore_purposes(apps, None)
    work()

    assert Batch.objects.get(is_test=True).pk == test_set["id"]
    assert delivered(manager) == ["1.pdf", "2.pdf"]
    assert ConfirmedDocument.objects.exclude(document=None).count() == 2
