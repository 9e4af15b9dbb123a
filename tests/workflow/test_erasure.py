import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from documents import page_images
from documents.models import Document, SuppliedRecord
from documents.page_images import delete_page_images
from extraction.models import ModelVersion
from metrics.outcomes import stale_documents
from reading.limits import Limits
from reading.media import PDF
from reading.read import read_pages
from tests.samples import invoice_pdf
from tests.servers import wait_for
from tests.workflow.desk import STACK, act, approve, claim, named, stored_files, tables_holding
from verification.models import Audit
from workflow import pipeline

SUPPLIER = "Quillfeather"


def test_a_deleted_document_leaves_no_trace_on_disk_and_the_report_still_adds_up(service):
    api = service.add_user("mia", "manager")
    pdf = invoice_pdf(supplier=f"{SUPPLIER} Ltd")
    api.upload(
        {f"{SUPPLIER}.pdf": pdf, "copy.pdf": pdf}, document_type="invoice", reference=SUPPLIER
    )
    review = api.post("reviews/next/").json()
    api.get(f"documents/{review['id']}/pages/1/image/").raise_for_status()
    answer = {
        "version": review["version"],
        "fields": {"order_number": SUPPLIER},
        "reason": SUPPLIER,
    }
    api.post(f"reviews/{review['id']}/submit/", json=answer).raise_for_status()
    report = api.get("reports/summary/").json()
    data = service.folder / "data"

    def traces():
        files = [path for path in data.rglob("*") if path.is_file()]
        return [
            path
            for path in files
            if path.is_relative_to(data / "files") or SUPPLIER.encode() in path.read_bytes()
        ]

    assert traces()
    assert api.delete(f"documents/{review['id']}/").status_code == 204

    wait_for(lambda: not traces(), seconds=30, tolerating=FileNotFoundError)
    assert report["efficiency"]["htp"] == 1
    assert api.get("reports/summary/").json() == report
    assert api.get(f"documents/{review['id']}/original/").status_code == 404


def test_the_machine_forgets_a_deleted_document(manager, upload, work):
    def supplier_found_on(number):
        upload(
            {"a.pdf": invoice_pdf(number=number, extra=[f"Trading as {SUPPLIER}"])},
            document_type="invoice",
            mode="machine_only",
        )
        return Document.objects.latest("pk").machine.record.fields["supplier"].value

    upload({"a.pdf": invoice_pdf(extra=[f"Trading as {SUPPLIER}"])}, document_type="invoice")
    review = approve(manager, supplier=SUPPLIER)
    assert supplier_found_on("INV-1002") == SUPPLIER

    manager.post(f"/documents/{review['id']}/delete/")
    work()

    assert supplier_found_on("INV-1003") != SUPPLIER
    assert stale_documents() == []


def test_a_deleted_document_leaves_the_queue(manager, upload):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    review = manager.post("/api/v1/reviews/next/").json()

    manager.post(f"/documents/{review['id']}/delete/")

    late = {"version": review["version"], "fields": {}}
    assert manager.post(f"/api/v1/reviews/{review['id']}/submit/", late).status_code == 404
    assert manager.post("/api/v1/reviews/next/").status_code == 204


@pytest.fixture
def one_old_and_one_waiting(manager, upload):
    upload(
        {"old.pdf": invoice_pdf(number="A-1"), "waiting.pdf": invoice_pdf()},
        document_type="invoice",
    )
    approve(manager)
    b"".join(manager.get("/api/v1/export.jsonl").streaming_content)
    long_ago = timezone.now() - timedelta(days=40)
    Document.objects.update(created_at=long_ago)
    Document.objects.exclude(finished_at=None).update(finished_at=long_ago)


def kept():
    return sorted(Document.objects.filter(erased_at=None).values_list("name", flat=True))


@pytest.mark.parametrize(
    ("days", "names"), [(30, ["waiting.pdf"]), (50, ["old.pdf", "waiting.pdf"])]
)
def test_retention_erases_only_finished_documents_past_the_period(
    manager, work, one_old_and_one_waiting, days, names
):
    manager.post("/retention/", {"days": days, "confirmed": days}, format="multipart")
    work()

    assert kept() == names


def test_retention_asks_before_it_deletes_anything(manager, work, one_old_and_one_waiting):
    response = manager.post("/retention/", {"days": 30}, format="multipart")
    work()

    assert b"This deletes 1 document now" in response.content
    assert kept() == ["old.pdf", "waiting.pdf"]


def test_retention_holds_back_what_nobody_has_received_and_says_so(manager, upload, work):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    approve(manager)
    Document.objects.update(finished_at=timezone.now() - timedelta(days=40))

    page = manager.post("/retention/", {"days": 30}, format="multipart", follow=True)
    work()

    assert kept() == ["a.pdf"]
    assert b"Nobody has received them" in page.content


def test_retention_holds_back_an_unsettled_dispute(manager, work, one_old_and_one_waiting):
    old = named("old.pdf")
    Audit.objects.update_or_create(
        document=old, defaults={"is_open": False, "rate": 1, "definition": old.final.definition}
    )

    page = manager.post("/retention/", {"days": 30}, format="multipart", follow=True)
    work()

    assert kept() == ["old.pdf", "waiting.pdf"]
    assert b"dispute is not settled" in page.content


def delete(client, name, query=""):
    response = client.delete(f"/api/v1/documents/{named(name).pk}/{query}")
    assert response.status_code == 204, response.content


@pytest.fixture
def borrowed(manager, upload):
    """A name that was typed on a.pdf, and that memory has carried into b.pdf and c.pdf."""
    upload({"a.pdf": invoice_pdf(number="A-1")}, document_type="invoice")
    approve(manager, supplier=SUPPLIER)
    upload({f"{n}.pdf": invoice_pdf(number=f"{n}-2") for n in "bc"}, document_type="invoice")
    assert named("b.pdf").machine.record.fields["supplier"].value == SUPPLIER


def test_a_typed_value_leaves_the_documents_that_memory_carried_it_into(manager, work, borrowed):
    approve(manager, "b.pdf", supplier="Northwind Supplies Ltd")
    claim(manager, "c.pdf")

    delete(manager, "a.pdf")
    work()

    assert tables_holding(SUPPLIER) == []
    assert stale_documents() == []


def test_a_value_that_another_document_was_confirmed_with_stays(manager, work, borrowed):
    approve(manager, "b.pdf")

    delete(manager, "a.pdf")
    work()

    assert named("b.pdf").machine.record.fields["supplier"].value == SUPPLIER


def test_an_extraction_that_overlaps_the_erasure_is_made_again(manager, upload, monkeypatch):
    upload({"a.pdf": invoice_pdf(number="A-1")}, document_type="invoice")
    approve(manager, supplier=SUPPLIER)
    extract = pipeline.extract_values

    def extract_then_erase(*given):
        values = extract(*given)
        if "a.pdf" in kept():
            delete(manager, "a.pdf")
        return values

    monkeypatch.setattr(pipeline, "extract_values", extract_then_erase)
    upload({"b.pdf": invoice_pdf(number="B-2")}, document_type="invoice")

    assert tables_holding(SUPPLIER) == []


def test_a_picture_that_was_being_drawn_is_not_kept(manager, upload, work, monkeypatch):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    encode = page_images.encode_image

    def erase_then_encode(picture):
        delete(manager, "a.pdf")
        work()
        return encode(picture)

    monkeypatch.setattr(page_images, "encode_image", erase_then_encode)
    manager.get(f"/api/v1/documents/{named('a.pdf').pk}/pages/1/image/")

    assert stored_files() == []


def test_gold_under_a_mistyped_name_goes_with_the_document(manager, upload, work):
    gold = [{"file": "tpyo.pdf", "fields": {"supplier": SUPPLIER}}]
    batch = upload({"typo.pdf": invoice_pdf()}, document_type="invoice", gold=gold)
    manager.post(f"/api/v1/batches/{batch['id']}/rerun/")
    work()

    delete(manager, "typo.pdf")
    work()

    assert (tables_holding(SUPPLIER), stored_files()) == ([], [])


@pytest.mark.parametrize("has_gold", [False, True])
def test_gold_that_waits_for_another_file_stays(manager, upload, work, has_gold):
    records = {
        "later.pdf": {"invoice_number": "B-2", "total": "77.00"},
        "scan 1.pdf": {"invoice_number": "A-1", "supplier": SUPPLIER},
        "vague.pdf": {"currency": "EUR"},
        **({"a.pdf": {"total": "120.00"}} if has_gold else {}),
    }
    gold = [{"file": file, "fields": fields} for file, fields in records.items()]
    upload({"a.pdf": invoice_pdf(number="A-1")}, document_type="invoice", gold=gold)

    delete(manager, "a.pdf")
    work()

    waiting = sorted(SuppliedRecord.objects.values_list("file", flat=True))
    assert waiting == (["later.pdf", "vague.pdf"] if has_gold else ["later.pdf"])
    assert tables_holding(SUPPLIER) == []


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("others", [0, 2])
def test_the_planners_statistics_forget_a_deleted_document(manager, upload, work, others):
    def sampled():
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("SELECT 'documents_search', term FROM documents_search_terms")
            else:
                cursor.execute("SELECT tablename, pg_stats::text FROM pg_stats")
            return {name for name, text in cursor.fetchall() if SUPPLIER.lower() in text.lower()}

    files = {
        f"{SUPPLIER}{n}.pdf": invoice_pdf(supplier=f"{SUPPLIER} Ltd", number=n) for n in (1, 2)
    }
    upload(
        files | {f"{n}.pdf": invoice_pdf(number=n) for n in range(others)}, document_type="invoice"
    )
    connection.cursor().execute("ANALYZE")
    assert "documents_search" in sampled()

    for name in files:
        delete(manager, name)
    work()

    assert sampled() == set()


def test_the_models_that_learned_from_it_are_replaced(manager, upload, work):
    for n in (1, 2):
        gold = [{"file": f"{n}.pdf", "fields": {"total": "120.00"}}]
        upload(
            {f"{n}.pdf": invoice_pdf(number=n)}, document_type="invoice", mode="teach", gold=gold
        )
    before = set(ModelVersion.objects.values_list("file", flat=True))

    delete(manager, "1.pdf")
    work()

    versions = ModelVersion.objects.order_by("number")
    assert [version.status for version in versions] == ["failed", "failed", "published"]
    assert not any(map(default_storage.exists, before))
    delete(manager, "2.pdf")
    work()
    assert stored_files() == []


def test_the_same_bytes_in_other_batches_are_offered(manager, upload, work):
    for name in ("a.pdf", "b.pdf", "c.pdf"):
        upload({name: invoice_pdf()}, document_type="invoice", mode="machine_only")
    copies = manager.get(f"/api/v1/documents/{named('a.pdf').pk}/copies/").json()["results"]
    assert [copy["file"] for copy in copies] == ["b.pdf", "c.pdf"]

    delete(manager, "a.pdf")
    assert kept() == ["b.pdf", "c.pdf"]
    delete(manager, "b.pdf", "?copies=true")
    work()

    assert (kept(), stored_files()) == ([], [])


def test_a_part_is_erased_alone(manager, upload, work):
    upload({"scan.pdf": STACK, "copy.pdf": STACK}, document_type="invoice")
    last = named("scan (page 3).pdf").pk
    picture = manager.get(f"/api/v1/documents/{last}/pages/1/image/?size=thumb").content
    delete_page_images(last)

    delete(manager, "scan (page 2).pdf")
    work()

    assert kept() == ["scan (page 1).pdf", "scan (page 3).pdf", "scan.pdf"]
    assert tables_holding("Brook") == []
    pages = [
        page for file in stored_files() for page in read_pages(file.read_bytes(), PDF, Limits())
    ]
    assert sorted(page.words[0].text for page in pages) == ["Alder", "Cedar"]
    assert manager.get(f"/api/v1/documents/{last}/pages/1/image/?size=thumb").content == picture
    assert manager.post(f"/api/v1/documents/{last}/join/").status_code == 409
    assert manager.get(f"/documents/{named('scan.pdf').pk}/").status_code == 200
    delete(manager, "scan (page 1).pdf")
    delete(manager, "scan (page 3).pdf")
    work()
    assert (kept(), stored_files(), stale_documents()) == ([], [], [])


def test_erasing_a_part_leaves_the_outcome_of_a_reviewed_whole_current(manager, upload, work):
    upload({"scan.pdf": STACK}, document_type="invoice", split="false")
    review = manager.post("/api/v1/reviews/next/").json()
    cut = {"version": review["version"], "pages": [2, 3]}
    assert manager.post(f"/api/v1/reviews/{review['id']}/split/", cut).status_code == 200
    work()
    assert stale_documents() == []

    delete(manager, "scan (page 2).pdf")
    work()

    assert stale_documents() == []


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("move", ["split", "submit", "settle", "join"])
def test_erasing_against_another_move_is_clean(client_as, manager, upload, work, move):
    other = client_as("manager", "other")
    manager.patch("/api/v1/document-types/invoice/policy/", {"audit_rate": 1})

    def prepare():
        review = claim(other)
        url, body = f"reviews/{review['id']}/{move}/", {"version": review["version"]}
        if move == "split":
            return url, body | {"pages": [2]}
        if move == "submit":
            return url, body | {"fields": {}, "reason": "Checked."}
        if move == "join":
            act(other, review, "split", pages=[2])
            return f"documents/{review['id']}/join/", {}
        act(other, review, "submit", fields={}, reason="Checked.")
        auditor = client_as("reviewer")
        audit = auditor.post("/api/v1/audits/next/").json()
        url = f"audits/{audit['id']}/"
        keyed = {"version": audit["version"], "fields": {"total": "1.00"}}
        auditor.post(f"/api/v1/{url}submit/", keyed)
        (disputed,) = other.get("/api/v1/audits/disputed/").json()["results"]
        rulings = {each["key"]: "audit" for each in disputed["disputes"]}
        return f"{url}settle/", {"rulings": rulings, "reason": "Checked."}

    def request(delay, send, *arguments):
        try:
            time.sleep(max(delay, 0))
            return send(*arguments).status_code
        finally:
            connection.close()

    for lead in (-0.03, -0.01, 0, 0.01, 0.03):
        upload({"scan.pdf": STACK}, document_type="invoice", split="false")
        url, body = prepare()
        with ThreadPoolExecutor(2) as threads:
            erasure = f"/api/v1/documents/{named('scan.pdf').pk}/"
            erased = threads.submit(request, lead, manager.delete, erasure)
            moved = threads.submit(request, -lead, other.post, f"/api/v1/{url}", body)
        work()

        assert (erased.result(), moved.result() in (200, 204, 404, 409)) == (204, True)
        assert (kept(), stored_files(), tables_holding("Alder")) == ([], [], [])
