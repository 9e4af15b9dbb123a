from msgspec.structs import replace

from documents.models import Document, StepTotals
from documents.pages import load_pages
from extraction.models import TrainingSample
from tests.samples import encode, invoice_pdf, picture
from tests.workflow.desk import approve, named
from verification.models import Audit
from workflow import pipeline
from workflow.refreshing import refresh_if_stale


def test_after_a_fault_the_work_resumes_at_the_step_that_failed(upload, monkeypatch):
    extract, faults = pipeline.extract_values, [ValueError()]

    def fail_once(*given):
        if faults:
            raise faults.pop()
        return extract(*given)

    monkeypatch.setattr(pipeline, "extract_values", fail_once)

    assert upload({"a.pdf": invoice_pdf()})["counts"] == {"review": 1}

    totals = {each.step: (each.runs, each.failures) for each in StepTotals.objects.all()}
    assert (totals["reading"], totals["classifying"], totals["extracting"]) == (
        (1, 0),
        (1, 0),
        (1, 1),
    )


def test_a_second_look_at_a_scan_changes_the_value_and_the_stored_word(upload, monkeypatch):
    def read_again(content, media_type, page, boxes):
        words = (replace(word, text=word.text.replace("1001", "7007")) for word in page.words)
        return replace(page, words=tuple(words))

    monkeypatch.setattr("workflow.second_look.look_again", read_again)
    files = {"scan.png": encode(picture(invoice_pdf(), dpi=110)), "text.pdf": invoice_pdf()}

    upload(files, document_type="invoice")

    numbers = [named(name).machine.record.fields["invoice_number"].value for name in files]
    assert numbers == ["INV-7007", "INV-1001"]
    assert "INV-7007" in [word.text for word in load_pages(named("scan.png"))[0].words]


def test_the_own_company_is_never_the_supplier(client_as, manager, upload):
    upload({"a.pdf": invoice_pdf(extra=["Alder Timber Ltd"])}, document_type="invoice")
    own = named("a.pdf").machine.record.fields["supplier"].value
    form = {"names": f"{own.upper()}\n\n"}
    limited = client_as("manager", "limited", ["invoice"])
    assert limited.post("/company/", form, "multipart").status_code == 403

    page = manager.post("/company/", form, "multipart", follow=True)

    assert f"\n{own.upper()}</textarea>" in page.content.decode()
    assert refresh_if_stale(Document.objects.get().pk)
    supplier = named("a.pdf").machine.record.fields["supplier"]
    assert supplier is None or supplier.value != own


def test_whoever_saw_a_test_file_is_not_offered_its_audit(client_as, manager, upload, work):
    manager.patch("/api/v1/document-types/invoice/policy/", {"audit_rate": 1})
    files = {f"{n}.pdf": invoice_pdf(number=f"N-{n}", total=f"{n}.00") for n in range(1, 11)}
    upload(files, document_type="invoice")
    for _ in files:
        approve(manager)
    work()
    assert (TrainingSample.objects.filter(is_test=True).count(), Audit.objects.count()) == (2, 10)
    other = client_as("manager", "other")

    shown = other.get("/api/v1/models/invoice/versions/1/test-files/").json()["results"]

    offered = set()
    while (answer := other.post("/api/v1/audits/next/")).status_code == 200:
        offered.add((audit := answer.json())["id"])
        other.post(f"/api/v1/audits/{audit['id']}/skip/", {"version": audit["version"]})
    assert len(offered) == 10 - len(shown)
    assert not offered & {each["document"] for each in shown}
