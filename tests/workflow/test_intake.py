import dataclasses
import io
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from documents.models import Batch, Document, Job, State
from tests.samples import email, invoice_pdf, zip_of
from tests.servers import wait_for
from tests.workflow.desk import act, claim, content_of
from workflow.intake.uploads import SharedSpoolHandler

FIRST, SECOND = invoice_pdf(number="A-1"), invoice_pdf(number="B-2")


def post(client, files, url="/api/v1/batches/", headers=None, **options):
    parts = [SimpleUploadedFile(name, content) for name, content in files]
    return client.post(url, {"files": parts, **options}, format="multipart", headers=headers)


def gold_file(*names):
    lines = [json.dumps({"file": name, "fields": {"total": "120.00"}}) for name in names]
    return SimpleUploadedFile("gold.jsonl", "\n".join(lines).encode())


def stored_originals():
    return list(Path(default_storage.location).glob("originals/*/*"))


def test_a_bad_file_is_listed_and_the_rest_go_on(upload):
    files = {"good.pdf": FIRST, "cut.pdf": FIRST[:60], "plan.dwg": b"\x00\x01", "empty.pdf": b""}

    batch = upload(files, document_type="invoice")

    assert batch["ready"]
    assert batch["counts"] == {"review": 1, "failed": 3}
    reasons = {problem["file"]: problem["reason"] for problem in batch["problems"]}
    assert "damaged" in reasons["cut.pdf"]
    assert "not supported" in reasons["plan.dwg"]
    assert "empty" in reasons["empty.pdf"]


def test_the_original_comes_back_byte_for_byte(manager, upload):
    upload({"scans.zip": zip_of({"März/a.pdf": FIRST})}, document_type="invoice")

    response = manager.get(f"/api/v1/documents/{Document.objects.get().pk}/original/")

    assert b"".join(response.streaming_content) == FIRST
    assert response["Content-Disposition"].startswith("attachment")


def test_a_thousand_files_fit_in_one_request(manager):
    files = [(f"{number}.pdf", FIRST + b"%% %d" % number) for number in range(1000)]

    response = post(manager, files, document_type="invoice")

    assert response.json()["counts"] == {"reading": 1000}


def test_a_batch_past_the_limit_is_refused_whole(manager, settings):
    settings.LIMITS = dataclasses.replace(settings.LIMITS, batch_files=2)

    response = post(
        manager, [("all.zip", zip_of({"a.pdf": FIRST, "b.pdf": SECOND})), ("c.pdf", FIRST)]
    )

    assert response.json() == {"detail": "c.pdf: a batch holds at most 2 files."}
    assert not Batch.objects.exists()
    assert stored_originals() == []


def test_the_same_file_sent_again_is_linked_to_the_first(upload):
    upload({"a.pdf": FIRST}, document_type="invoice")

    again = upload({"copy.pdf": FIRST, "b.pdf": SECOND, "b2.pdf": SECOND}, document_type="invoice")

    assert again["counts"] == {"duplicate": 2, "review": 1}
    links = Document.objects.filter(state=State.DUPLICATE).values_list("name", "duplicate_of__name")
    assert dict(links) == {"copy.pdf": "a.pdf", "b2.pdf": "b.pdf"}


def test_a_test_set_neither_is_nor_makes_a_duplicate(upload):
    test_set = {"document_type": "invoice", "gold": [{"file": "a.pdf", "fields": {"total": "1"}}]}

    batches = [
        upload({"a.pdf": FIRST}, **options)
        for options in (test_set, {"document_type": "invoice"}, test_set)
    ]

    assert [batch["counts"] for batch in batches] == [{"review": 1}] * 3


def test_two_different_files_of_one_name_are_both_kept(manager):
    post(manager, [("a.pdf", FIRST), ("a.pdf", SECOND), ("a (2).pdf", invoice_pdf())])

    names = Document.objects.order_by("pk").values_list("name", flat=True)
    assert list(names) == ["a.pdf", "a (3).pdf", "a (2).pdf"]


def test_gold_is_not_guessed_between_two_files_of_one_name(manager):
    files = [("a.pdf", FIRST), ("a.pdf", SECOND)]

    response = post(manager, files, document_type="invoice", gold=gold_file("a.pdf"))

    assert "no single document" in response.json()["problems"][0]["reason"]
    assert not Document.objects.exclude(truth=None).exists()


@pytest.mark.parametrize("named", ["2024/Scan.pdf", "2024\\scan.PDF", "scan.pdf", "Scan"])
def test_gold_finds_its_file_as_people_name_it(manager, named):
    files = [("all.zip", zip_of({"2024/Scan.pdf": FIRST, "2024/other.pdf": SECOND}))]

    post(manager, files, document_type="invoice", gold=gold_file(named))

    assert Document.objects.exclude(truth=None).get().name == "2024/Scan.pdf"


def test_bad_gold_names_the_file_line_and_field_and_stores_nothing(manager):
    gold = SimpleUploadedFile("gold.jsonl", b'\n{"file": "a.pdf", "fields": {"total": "lots"}}')

    response = post(manager, [("a.pdf", FIRST)], document_type="invoice", gold=gold)

    assert response.status_code == 400
    assert all(part in response.json()["detail"] for part in ("gold.jsonl", "line 2", "total"))
    assert not Batch.objects.exists()


def test_a_repeated_request_makes_no_second_batch(manager):
    key = {"Idempotency-Key": "march"}

    first, repeat = (post(manager, [("a.pdf", FIRST)], headers=key) for _ in range(2))
    other = post(manager, [("a.pdf", SECOND)], headers=key)

    assert (repeat.status_code, repeat.json()["id"]) == (202, first.json()["id"])
    assert other.status_code == 409
    assert Document.objects.count() == len(stored_originals()) == 1


def test_references_follow_their_files(manager):
    post(manager, [("a.pdf", FIRST), ("b.pdf", SECOND)], reference=["PO-1", "PO-2"])

    assert dict(Document.objects.values_list("name", "reference")) == {
        "a.pdf": "PO-1",
        "b.pdf": "PO-2",
    }


def test_an_added_file_gets_the_gold_that_waited_for_it(manager):
    batch = post(
        manager, [("a.pdf", FIRST)], document_type="invoice", gold=gold_file("a.pdf", "b.pdf")
    ).json()
    assert [problem["file"] for problem in batch["problems"]] == ["b.pdf"]

    for _ in range(2):
        added = post(manager, [("b.pdf", SECOND)], f"/api/v1/batches/{batch['id']}/files/").json()

    assert (added["counts"], added["problems"]) == ({"reading": 2}, [])
    assert Document.objects.exclude(truth=None).count() == len(stored_originals()) == 2


def test_a_mended_file_takes_the_place_of_the_one_that_failed(manager, work):
    batch = post(
        manager, [("a.pdf", FIRST[:60])], document_type="invoice", gold=gold_file("a.pdf")
    ).json()
    work()

    post(manager, [("a.pdf", FIRST)], f"/api/v1/batches/{batch['id']}/files/")
    work()

    document = Document.objects.get()
    assert (document.state, document.truth.source) == (State.REVIEW, "gold")
    assert len(stored_originals()) == 1


def test_a_failed_file_can_be_tried_again(manager, upload, work, settings):
    usual, settings.LIMITS = settings.LIMITS, dataclasses.replace(settings.LIMITS, pages=0)
    (problem,) = upload({"a.pdf": FIRST}, document_type="invoice")["problems"]
    settings.LIMITS = usual

    url = f"/api/v1/documents/{problem['document']}/retry/"
    assert manager.post(url).status_code == 202
    work()

    assert Document.objects.get().state == State.REVIEW
    assert manager.post(url).status_code == 409


def test_an_uploader_sees_only_its_own_batches(client_as, upload):
    owner, other = client_as("uploader"), client_as("uploader", name="other")
    batch = upload({"a.pdf": FIRST}, client=owner, document_type="invoice")
    image = f"/api/v1/documents/{Document.objects.get().pk}/pages/1/image/"

    assert other.get("/api/v1/batches/").json()["results"] == []
    assert other.get(f"/api/v1/batches/{batch['id']}/").status_code == 404
    assert (owner.get(image).status_code, other.get(image).status_code) == (200, 404)


@given(st.lists(st.binary(max_size=40), max_size=6), st.integers(0, 45))
def test_files_that_share_a_spool_read_back_as_sent(contents, offset):
    handler, files = SharedSpoolHandler(), []
    for content in contents:
        handler.new_file("files", "a.pdf", "application/pdf", None)
        handler.receive_data_chunk(content, 0)
        files.append(handler.file_complete(len(content)))

    for file, content in reversed(list(zip(files, contents, strict=True))):
        assert file.file.seek(0, io.SEEK_END) == len(content)
        file.seek(offset)
        assert file.read() == content[offset:]


def test_a_rejected_file_that_is_sent_again_is_reviewed_again(manager, upload):
    upload({"a.pdf": FIRST}, document_type="invoice")
    act(manager, claim(manager), "reject", reason="Not ours.")

    assert upload({"a.pdf": FIRST}, document_type="invoice")["counts"] == {"review": 1}
    assert any("reject" in concern["message"] for concern in claim(manager)["concerns"])


def test_files_keep_their_folders_and_system_files_are_passed_over(manager):
    files = [("a.pdf", FIRST), ("a.pdf", SECOND), ("Thumbs.db", b"\xd0\xcf")]

    post(manager, files, path=["May/a.pdf", "../June/a.pdf", "May/Thumbs.db"])

    assert sorted(Document.objects.values_list("name", flat=True)) == ["June/a.pdf", "May/a.pdf"]
    assert post(manager, files[2:]).status_code == 400


def test_a_cover_note_travels_with_its_invoice(manager, upload):
    upload({"mail.eml": email("Please pay this.", attachments={"a.pdf": FIRST})})
    document = Document.objects.get()

    (note,) = document.enclosures.all()

    url = f"/api/v1/documents/{document.pk}/enclosures/{note.pk}/"
    assert b"Please pay this." in content_of(manager.get(url))


def test_a_limited_uploader_is_told_what_became_of_a_file_of_another_type(client_as, upload):
    uploader = client_as("uploader", only_types=["receipt"])

    batch = upload({"a.pdf": FIRST}, client=uploader)

    assert batch["counts"] == {"review": 1}
    assert uploader.get(f"/api/v1/documents/{Document.objects.get().pk}/").status_code == 404


@pytest.mark.django_db(transaction=True)
def test_requests_wait_for_a_batch_but_never_take_all_the_threads(client_as, work):
    clients = [client_as("manager") for _ in range(5)]
    url = f"/api/v1/batches/{post(clients[0], [('a.pdf', FIRST)]).json()['id']}/"

    def wait(client):
        try:
            return client.get(url, {"wait": 60}).json()["ready"]
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as threads:
        answers = [threads.submit(wait, client) for client in clients]
        wait_for(lambda: sum(answer.done() for answer in answers) == 2)
        work()

    assert sorted(answer.result() for answer in answers) == [False, False, True, True, True]
    assert clients[0].get(url, {"wait": 1000}).status_code == 400


def test_the_files_of_a_killed_upload_are_deleted(manager, upload, work, monkeypatch):
    upload({"kept.pdf": SECOND})
    monkeypatch.setattr("workflow.intake.batches.enter", lambda *given: sys.exit())
    with pytest.raises(SystemExit):
        post(manager, [("a.pdf", FIRST)])
    work()
    assert len(stored_originals()) == 2

    Job.objects.update(free_at=timezone.now())
    work()

    assert [path.read_bytes() for path in stored_originals()] == [SECOND]


def test_an_upload_whose_files_were_cleared_up_is_refused(manager, work, monkeypatch):
    def clear_up(name):
        Job.objects.update(free_at=timezone.now())
        work()

    monkeypatch.setattr("workflow.intake.storing.take_turns", clear_up)

    assert post(manager, [("a.pdf", FIRST)]).status_code == 400
    assert not Document.objects.exists()
