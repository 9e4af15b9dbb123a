from datetime import timedelta

import pytest
from django.utils import timezone

from documents.models import Document
from metrics.outcomes import stale_documents
from tests.samples import invoice_pdf
from tests.servers import wait_for

SUPPLIER = "Quillfeather"


def approve_next(client, **fields):
    review = client.post("/api/v1/reviews/next/").json()
    answer = {"version": review["version"], "fields": fields, "reason": "checked"}
    assert client.post(f"/api/v1/reviews/{review['id']}/submit/", answer).status_code == 200
    return review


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
    review = approve_next(manager, supplier=SUPPLIER)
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
    approve_next(manager)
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
