import io
import json

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from documents.models import Document
from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_files import read_records
from tests.samples import text_pdf, zip_of
from tests.scoring.formats import responses


def content(response):
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def records(response):
    return [json.loads(line) for line in content(response).splitlines()]


def totals(response):
    return {each["file"]: each["fields"]["total"]["value"] for each in records(response)}


def test_a_batch_exports_its_final_or_its_machine_values(approve, manager):
    url = f"/api/v1/batches/{approve('a.pdf', '-7.50', reference='PO-9')['id']}/export.jsonl"

    [final] = records(manager.get(url))

    assert (final["type"], final["reference"], final["revision"]) == ("receipt", "PO-9", 1)
    assert final["fields"]["total"]["value"] == "-7.50"
    assert totals(manager.get(url, {"stage": "machine"})) == {"a.pdf": "1.00"}


@pytest.mark.parametrize(("mode", "stages"), [("review", []), ("machine_only", ["machine"])])
def test_unreviewed_values_are_final_only_in_a_machine_only_batch(upload, manager, mode, stages):
    predictions = [{"file": "a.pdf", "fields": {"total": "1"}}]
    files = {"a.pdf": text_pdf(["Total 1"])}
    batch = upload(files, document_type="receipt", mode=mode, predictions=predictions)

    exported = records(manager.get(f"/api/v1/batches/{batch['id']}/export.jsonl"))

    assert [each["stage"] for each in exported] == stages


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx"])
def test_an_export_is_taken_back_as_gold(approve, upload, manager, extension):
    first = approve("a.pdf", "-7.5")
    gold = content(manager.get(f"/api/v1/batches/{first['id']}/export.{extension}"))

    files = {"a.pdf": text_pdf(["Total"])}
    gold = SimpleUploadedFile(f"gold.{extension}", gold)
    second = upload(files, document_type="receipt", mode="machine_only", gold=gold)

    truth = Document.objects.get(batch=second["id"]).truth.record
    assert (second["problems"], truth.fields["total"].value) == ([], "-7.5")


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx"])
def test_an_export_says_which_documents_nobody_opened(approve, manager, tmp_path, extension):
    approve("a.pdf"), approve("b.pdf")
    Document.objects.filter(name="b.pdf").update(state="auto_approved")
    (tmp_path / "export").write_bytes(content(manager.get(f"/api/v1/export.{extension}")))

    back = read_records(tmp_path / "export", [BUILTIN_TYPES["receipt"]], strict=True)

    assert [record.auto_approved for record in back] == [False, True]


def test_a_filter_leaves_out_test_sets_other_types_and_other_days(approve, manager):
    approve("a.pdf")
    approve("b.pdf", kind="invoice")
    approve("test.pdf", gold=[{"file": "test.pdf", "fields": {"total": "5"}}])
    today = timezone.localdate()

    def files(**query):
        return list(totals(manager.get("/api/v1/export.jsonl", query)))

    assert files(batch="", stage="") == ["a.pdf", "b.pdf"]
    assert files(document_type="invoice", to=today) == ["b.pdf"]
    assert files(**{"from": "2999-01-01"}) == []


@pytest.mark.parametrize("query", [{"stage": "truth"}, {"document_type": "x"}, {"from": "soon"}])
def test_a_wrong_filter_is_refused(manager, query):
    assert manager.get("/api/v1/export.csv", query).status_code == 400


def test_erased_and_hidden_documents_are_not_exported(approve, client_as):
    approve("erased.pdf"), approve("receipt.pdf"), approve("invoice.pdf", kind="invoice")
    Document.objects.filter(name="erased.pdf").update(erased_at=timezone.now())
    narrow = client_as("manager", "narrow", only_types=["receipt"])

    assert list(totals(narrow.get("/api/v1/export.jsonl"))) == ["receipt.pdf"]
    feed = narrow.get("/api/v1/feed/").json()["results"]
    assert [entry["data"]["file"] for entry in feed] == ["receipt.pdf"]


def test_what_is_new_holds_each_approval_and_repair_once(approve, repair, manager, client_as):
    def export(client=manager, **options):
        made = client.post("/api/v1/exports/", options)
        return f"/api/v1/exports/{made.json()['id']}.jsonl" if made.status_code == 201 else None

    approve("a.pdf", "1.10"), approve("b.pdf", "2.20", kind="invoice")
    first = export(document_type="receipt")
    repair("a.pdf", "1.11"), repair("b.pdf", "2.22")
    second = export()

    assert totals(manager.get(first)) == {"a.pdf": "1.10"}
    assert totals(manager.get(second)) == {"a.pdf": "1.11", "b.pdf": "2.22"}
    assert export() is None
    colleague = client_as("admin")
    assert colleague.get(first).status_code == 404
    assert len(totals(colleague.get(export(colleague)))) == 2


def test_the_blank_sheet_lists_a_batchs_files(approve, manager):
    query = {"batch": approve("a.pdf")["id"]}

    sheet = content(manager.get("/api/v1/document-types/receipt/blank.xlsx", query))

    assert list(openpyxl.load_workbook(io.BytesIO(sheet))["Documents"].values) == [
        ("file", "merchant", "date", "total"),
        ("a.pdf", None, None, None),
    ]


@pytest.mark.parametrize("several", [False, True])
def test_a_vendors_responses_become_machine_values_by_source(upload, manager, several):
    files = {"a.pdf": text_pdf(["A"], ["Total"]), "b.pdf": text_pdf(["B"], ["Total"])}
    azure, google = (json.dumps(each).encode() for each in (responses.azure(), responses.google()))
    if several:
        saved = SimpleUploadedFile("x.zip", zip_of({"x/a.json": azure, "x/b.pdf.json": google}))
    else:
        saved, files = SimpleUploadedFile("result.json", azure), {"a.pdf": files["a.pdf"]}

    batch = upload(files, predictions=saved)

    exported = records(manager.get(f"/api/v1/batches/{batch['id']}/export.jsonl?stage=machine"))
    assert [
        (each["source"], each["type"], each["fields"]["total"]["value"]) for each in exported
    ] == [(vendor, "invoice", "1200.50") for vendor in ("azure", "google")[: len(files)]]


def test_each_gold_record_is_scored_on_all_that_its_file_mentions(upload):
    gold = [
        {"file": "a.pdf", "fields": {"total": "1", "items": [{"amount": "1"}]}},
        {"file": "b.pdf", "fields": {"items": [{"quantity": "2"}]}},
    ]
    upload(
        {name: text_pdf([name]) for name in ("a.pdf", "b.pdf")}, document_type="receipt", gold=gold
    )

    truth = Document.objects.get(name="b.pdf").truth

    assert truth.scope == ["items", "items.amount", "items.quantity", "total"]


def test_a_batch_shows_what_was_passed_over_in_its_gold(upload, manager):
    batch = upload({"a.pdf": text_pdf(["Total"])}, document_type="receipt")
    gold = SimpleUploadedFile("gold.csv", b"File;Total;Checked by\na.pdf;1,50;Ann")

    manager.post(f"/api/v1/batches/{batch['id']}/gold/", {"gold": gold}, format="multipart")

    assert manager.get(f"/api/v1/batches/{batch['id']}/").json()["notes"] == [
        {"file": "gold.csv", "reason": "The column 'Checked by' is not a field."}
    ]
    assert b"Checked by" in manager.get(f"/batches/{batch['id']}/").content


@pytest.mark.parametrize(
    ("path", "statuses"),
    [
        ("batches/{}/export.csv", [404, 403, 200, 200]),
        ("export.xlsx", [403, 403, 200, 200]),
        ("exports/", [403, 403, 200, 200]),
        ("feed/", [200, 403, 200, 200]),
        ("document-types/receipt/blank.xlsx", [200, 403, 200, 200]),
        ("webhooks/", [403, 403, 403, 200]),
        ("webhooks/1/messages/", [403, 403, 403, 404]),
    ],
)
def test_who_may_ask(approve, client_as, path, statuses):
    url = "/api/v1/" + path.format(approve("a.pdf")["id"])
    roles = ("uploader", "reviewer", "manager", "admin")

    assert [client_as(role).get(url).status_code for role in roles] == statuses
