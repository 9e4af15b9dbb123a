import csv
import io
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from documents.models import State
from metrics.catalogue import PAGES
from scoring.printers.listings import HEADERS
from tests.metrics.flows import (
    MACHINE,
    TRUTH,
    approve,
    arrive,
    audit,
    auto_approve,
    batch,
    counts,
    report,
    sure,
)
from verification.audits import keying
from verification.models import Audit

FORMULA = "=SUM(1+1)"


def download(client, name, **query):
    response = client.get(f"/api/v1/reports/{name}", query)
    assert response.status_code == 200, response.content
    return response.getvalue()


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def sheets_of(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


@pytest.fixture
def history(installation):
    tests = batch(is_test=True)
    approve(arrive(tests, sure(MACHINE, 0.8), gold=TRUTH, name=FORMULA, layout=FORMULA))
    approve(arrive(batch(), sure(TRUTH, 0.9), name="b.pdf"), TRUTH, seconds=500)


def test_the_six_files(manager, history):
    archive = zipfile.ZipFile(io.BytesIO(download(manager, "summary.zip")))

    files = {name.removesuffix(".csv"): rows_of(archive.read(name)) for name in archive.namelist()}

    assert {name: tuple(rows[0]) for name, rows in files.items()} == HEADERS
    wrong = [f"'{FORMULA}", "total", "2734", "52734", "FP, FN", "FAIL_MODEL"]
    assert wrong in files["gold-vs-extracted"]
    assert len(files["gold-vs-extracted"]) == 1 + 5 + 4
    assert ["total", "1", "0", "1", "1", "0.5", "0.5", "0.5", "0.333333"] in files["per-field"]
    assert rows_of(download(manager, "summary.csv", file="per-field")) == files["per-field"]
    assert [FORMULA, *wrong[1:]] in sheets_of(download(manager, "summary.xlsx"))[
        "gold-vs-extracted"
    ]


def test_the_lists_hold_what_the_totals_count_whatever_the_truth(manager, monkeypatch):
    monkeypatch.setattr("metrics.files._DOCUMENTS_AT_ONCE", 2)
    work, tests = batch(), batch(None, is_test=True)
    rows = {"items": [{"what": "nut", "amount": "2"}]}
    approve(arrive(work, MACHINE | rows), TRUTH | rows)
    audit(approve(arrive(work)))
    audit(auto_approve(arrive(work)))
    arrive(work)
    arrive(tests, gold=TRUTH, as_type="note")
    arrive(tests, TRUTH, gold=TRUTH, state=State.FAILED)
    arrive(tests, TRUTH, gold=TRUTH, seen_in_training=True)

    archive = zipfile.ZipFile(io.BytesIO(download(manager, "summary.zip")))

    results = [row[4] for row in rows_of(archive.read("gold-vs-extracted.csv"))[1:]]
    listed = tuple(sum(name in result for result in results) for name in ("TP", "FP", "FN", "TN"))
    # Four documents of 2 TP, 2 FP and 2 FN; the row's two cells; four values of the failed one.
    assert listed == counts(report(manager)["machine"]) == (10, 8, 12, 0)
    assert [row[1:3] for row in rows_of(archive.read("label-gold-vs-extracted.csv"))[1:]] == [
        ["bill", "note"],
        ["bill", ""],
    ]
    groups = download(manager, "summary.csv", file="group-gold-vs-extracted")
    assert groups == archive.read("group-gold-vs-extracted.csv")
    assert len(rows_of(groups)) == 1 + 2


@pytest.mark.parametrize("kind", ["zip", "xlsx"])
def test_a_file_begins_before_any_value_is_read(manager, history, kind, django_assert_num_queries):
    chunks = iter(manager.get(f"/api/v1/reports/summary.{kind}").streaming_content)

    with django_assert_num_queries(0):
        assert next(chunks).startswith(b"PK")
    assert list(chunks)


def test_workers_write_the_same_workbook(manager, history, monkeypatch):
    alone = sheets_of(download(manager, "summary.xlsx"))
    monkeypatch.setattr("metrics.files._WORTH_SHARING", 0)

    assert sheets_of(download(manager, "summary.xlsx")) == alone


@pytest.mark.parametrize(
    "address", ["/api/v1/reports/summary.zip", "/reports/documents/?field=bill.total"]
)
def test_whoever_was_shown_a_value_cannot_audit_it(manager, address):
    document = approve(arrive(batch()))
    Audit.objects.create(document=document, definition=document.final.definition, rate=1)
    manager.get("/reports/documents/")
    assert keying.waiting(manager.user).exists()

    manager.get(address).getvalue()

    assert not keying.waiting(manager.user).exists()


def test_with_no_documents_the_files_have_only_their_headers(manager):
    archive = zipfile.ZipFile(io.BytesIO(download(manager, "summary.zip")))

    assert [len(rows_of(archive.read(name))) for name in archive.namelist()] == [1] * 6
    assert "per-field" in sheets_of(download(manager, "summary.xlsx"))


@pytest.mark.parametrize("name", PAGES)
def test_each_page_is_a_csv_file_and_a_workbook_with_the_same_figures(manager, history, name):
    lines = rows_of(download(manager, f"{name}.csv"))
    headline = sheets_of(download(manager, f"{name}.xlsx"))["Headline figures"]

    assert lines[0] == ["Headline figures"]
    assert lines[2][0] == headline[4][0]
    assert float(lines[2][1]) == pytest.approx(headline[4][1], abs=1e-6)


def test_a_senders_name_stays_text_and_a_loss_stays_a_number(manager, history):
    assert f"'{FORMULA}" in [row[0] for row in rows_of(download(manager, "accuracy.csv")) if row]
    loss = rows_of(download(manager, "roi.csv", manual_seconds=100, hourly_cost=36))[2]
    assert loss[:2] == ["Loss", "-4.0"]


def test_the_roi_workbook_holds_the_sum_as_formulas(manager, history):
    archive = zipfile.ZipFile(io.BytesIO(download(manager, "roi.xlsx")))

    sheet = archive.read("xl/worksheets/sheet2.xml").decode()

    assert "<f>B5*B6/3600*B7</f><v>1.5</v>" in sheet
    assert "<f>B8-B17</f>" in sheet


@pytest.mark.parametrize(
    ("name", "status"), [("nothing/", 404), ("roi.pdf", 404), ("summary.csv?file=x", 400)]
)
def test_an_unknown_download_lists_those_that_exist(manager, name, status):
    response = manager.get(f"/api/v1/reports/{name}")

    assert response.status_code == status
    assert "one of: " in response.json()["detail"]
