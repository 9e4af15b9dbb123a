import csv
import io
import re

import msgspec
import openpyxl
import pytest

from delivery.layouts.templates import DATEV, XERO
from documents.models import Document
from tests.samples import text_pdf

INVOICE = {
    "supplier": "Müller & Łoś; GmbH",
    "invoice_number": "RE 2026/7_ä",
    "issue_date": "2026-03-05",
    "currency": "EUR",
    "subtotal": "100.00",
    "tax": "19.00",
    "total": "119.00",
    "items": [{"description": "=Paper", "amount": "80"}, {"description": "Ink", "amount": "20.00"}],
}
CREDIT = {"kind": "credit_note", "invoice_number": "G-1", "items": []}


@pytest.fixture
def invoice(upload, manager):
    def approve(name, base=INVOICE, **fields):
        predictions = [{"file": name, "fields": base | fields}]
        upload({name: text_pdf([name])}, document_type="invoice", predictions=predictions)
        review = manager.post("/api/v1/reviews/next/").json()
        answer = {"version": review["version"], "fields": {}, "reason": "Checked"}
        assert manager.post(f"/api/v1/reviews/{review['id']}/submit/", answer).status_code == 200

    return approve


@pytest.fixture
def add_layout(manager):
    def add(spec, **constants):
        spec = msgspec.json.decode(msgspec.json.encode(spec))
        for column in (*spec["columns"], *spec.get("first_line", ())):
            if (name := column["name"].split()[0]) in constants:
                column["value"] = constants[name]
        return manager.post("/api/v1/export-layouts/", {"name": "Books", "spec": spec})

    return add


@pytest.fixture
def datev(add_layout):
    add_layout(DATEV, Beraternummer="1001", Mandantennummer="7", Konto="70000", Gegenkonto="4900")


def test_xero_gets_a_row_for_each_line_and_credit_notes_negative(invoice, add_layout, export_new):
    add_layout(XERO)
    invoice("a.pdf"), invoice("b.pdf", **CREDIT)

    rows = list(csv.DictReader(io.StringIO(export_new("csv", layout="books").decode())))

    shown = ("*InvoiceNumber", "*DueDate", "Total", "Description", "*UnitAmount")
    assert [[row[name] for name in shown] for row in rows] == [
        ["RE 2026/7_ä", "05/03/2026", "119.00", "'=Paper", "80.00"],
        ["RE 2026/7_ä", "05/03/2026", "119.00", "Ink", "20.00"],
        ["G-1", "05/03/2026", "-119.00", "b.pdf", "-100.00"],
    ]
    assert len(rows[0]) == 26


@pytest.mark.parametrize(
    ("fields", "nets"),
    [
        ({"items": [{"amount": "95.20"}, {"amount": "23.80"}]}, ["80.00", "20.00"]),
        ({"items": [{"amount": "119.00"}], "subtotal": None}, ["100.00"]),
        ({"items": [{"amount": "119.00"}], "tax": None}, ["100.00"]),
        ({"items": [{"description": "Week 9"}, {"amount": "100.00"}]}, ["0.00", "100.00"]),
        ({"items": [], "subtotal": None}, ["100.00"]),
        ({"items": [], "subtotal": None, "tax": None}, ["119.00"]),
        ({"subtotal": None, "tax": None}, ["80.00", "20.00"]),
        # Shipping, and a discount, that are no rows
        ({"tax": "20.90", "total": "130.90"}, ["88.00", "22.00"]),
        ({"tax": "17.10", "total": "107.10"}, ["72.00", "18.00"]),
        ({"tax": "0.00", "total": "110.00"}, ["88.00", "22.00"]),
        # A credit note whose total alone has a minus sign
        ({"total": "-119.00"}, ["-80.00", "-20.00"]),
        ({"total": "-119.00", "tax": None}, ["-80.00", "-20.00"]),
        ({"total": "-100.00", "tax": None, "subtotal": None}, ["-80.00", "-20.00"]),
    ],
)
def test_xero_gets_every_line_without_tax(invoice, add_layout, export_new, fields, nets):
    add_layout(XERO)
    invoice("a.pdf", **fields)

    rows = csv.DictReader(io.StringIO(export_new("csv", layout="Books").decode()))

    assert [row["*UnitAmount"] for row in rows] == nets


def test_xero_refuses_lines_that_include_tax_at_unknown_rates(invoice, add_layout, manager):
    add_layout(XERO)
    taxes = [{"rate": "19", "amount": "17.00"}, {"rate": "7", "amount": "2.00"}]
    invoice("a.pdf", items=[{"amount": "95.20"}, {"amount": "23.80"}], taxes=taxes)

    refused = manager.get("/api/v1/export.csv", {"layout": "Books"})

    assert "nothing for the column *UnitAmount" in refused.json()["detail"]


def test_a_layouts_workbook_holds_text(invoice, add_layout, export_new):
    columns = [{"name": "What", "value": "{description}"}, {"name": "Sum", "value": "{total}"}]
    add_layout({"rows": "line_items", "columns": columns})
    invoice("a.pdf")

    sheet = openpyxl.load_workbook(io.BytesIO(export_new("xlsx", layout="Books"))).active

    assert list(sheet.values) == [("What", "Sum"), ("=Paper", "119.00"), ("Ink", "119.00")]
    assert sheet["A2"].data_type == "s"


def test_datev_gets_its_header_marks_and_encoding(invoice, datev, export_new):
    invoice("a.pdf"), invoice("b.pdf", **CREDIT, total="-119.00", issue_date="2026-04-01")

    first, _, bill, credit, _ = export_new("csv", layout="Books").decode("cp1252").split("\r\n")

    assert re.match(
        r'"EXTF";700;21;"Buchungsstapel";13;\d{17};;"RE";"Touchpoint";"";1001;7;20260101;4;20260305;20260401;',
        first,
    )
    assert first.count(";") == 30
    assert bill.startswith(
        '119,00;"H";"EUR";;;"";70000;4900;"";0503;"RE2026/7a";"";;"Müller & Los; GmbH"'
    )
    assert credit.startswith('119,00;"S";')


def test_datev_by_line_shares_the_total_out_to_the_cent(invoice, add_layout, export_new):
    by_line = msgspec.structs.replace(DATEV, rows="line_items")
    add_layout(by_line, Beraternummer="1", Mandantennummer="7", Konto="7", Gegenkonto="4900")
    invoice("a.pdf", items=[{"amount": a} for a in ("33.33", "43.33", "33.34", "-10.00")])
    invoice("b.pdf", **CREDIT)

    postings = export_new("csv", layout="Books").decode("cp1252").splitlines()[2:]

    assert [line.split(';"EUR"')[0] for line in postings] == [
        '39,66;"H"',
        '51,57;"H"',
        '39,67;"H"',
        '11,90;"S"',
        '119,00;"S"',
    ]


def test_a_total_is_not_shared_out_when_the_lines_rates_are_unknown(invoice, add_layout, manager):
    columns = [{"name": "Gross", "value": "{row_total}", "required": True}]
    add_layout({"rows": "line_items", "columns": columns})
    invoice("a.pdf", taxes=[{"rate": "19", "amount": "15.20"}, {"rate": "7", "amount": "1.40"}])

    refused = manager.get("/api/v1/export.csv", {"layout": "Books"})

    assert "nothing for the column Gross" in refused.json()["detail"]


def test_a_documents_page_says_that_it_is_booked(invoice, manager):
    invoice("a.pdf")
    pk = Document.objects.get().pk
    assert "<dt>Booked</dt>" not in manager.get(f"/documents/{pk}/").text

    manager.post(f"/api/v1/documents/{pk}/booking/", {"status": "booked", "reference": "B-77"})

    assert re.search("<dt>Booked</dt><dd>.* as B-77<", manager.get(f"/documents/{pk}/").text)


def test_a_layout_reverses_what_is_replaced_or_withdrawn(
    invoice, add_layout, repair, withdraw, export_new
):
    add_layout(
        {
            "header": False,
            "encoding": "utf-8",
            "columns": [{"name": "A", "value": "{file} {change} {total}"}],
        }
    )
    invoice("a.pdf"), invoice("b.pdf", invoice_number="2"), export_new()
    repair("a.pdf", "120"), withdraw("b.pdf")

    assert export_new("csv", layout="Books").decode().splitlines() == [
        "a.pdf reversal -119.00",
        "a.pdf replaced 120.00",
        "b.pdf reversal -119.00",
    ]


def test_dates_with_no_year_are_never_mixed_across_years(invoice, datev, manager):
    invoice("a.pdf"), invoice("b.pdf", invoice_number="2", issue_date="2025-12-30")

    refused = manager.get("/api/v1/export.csv", {"layout": "Books"})
    one = manager.get("/api/v1/export.csv", {"layout": "Books", "year": 2025})

    assert (refused.status_code, refused.json()["years"]) == (400, [2025, 2026])
    assert b"".join(one.streaming_content).count(b";70000;") == 1


def test_a_required_cell_that_is_empty_stops_the_file_and_names_the_document(
    invoice, add_layout, manager
):
    add_layout(DATEV)
    invoice("a.pdf")

    refused = manager.get("/api/v1/export.csv", {"layout": "Books"})

    assert refused.json()["detail"].endswith("(a.pdf) has nothing for the column Konto.")
    invoice("b.pdf", invoice_number="2")
    refused = manager.get("/api/v1/export.csv", {"layout": "Books"})
    assert re.search(r"\(a.pdf\), \d+ \(b.pdf\) have nothing", refused.json()["detail"])


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ({"value": "{totl}"}, "no type has"),
        ({"date_format": "DD/MM/YYYY"}, "dd/MM/yyyy"),
        ({"sing": 1}, "sing"),
    ],
)
def test_a_slip_in_a_layout_is_named(add_layout, column, cause):
    assert cause in add_layout({"columns": [{"name": "A", **column}]}).json()["detail"]


def test_a_stale_change_is_refused(add_layout, manager):
    layout = add_layout(XERO).json()
    statuses = [
        manager.put(f"/api/v1/export-layouts/{layout['id']}/", layout).status_code for _ in "12"
    ]

    assert statuses == [200, 409]


def test_a_webhook_sends_a_layouts_rows(invoice, add_layout, client_as, receiver, repair, work):
    add_layout({"columns": [{"name": "Sum", "value": "{total}"}], "decimal_mark": ","})
    hook = {"url": receiver.url, "allow_private": True, "layout": "Books"}
    assert client_as("admin").post("/api/v1/webhooks/", hook).status_code == 201
    invoice("a.pdf"), work(), repair("a.pdf", "120"), work()

    assert [body["data"]["rows"] for body in receiver.bodies] == [
        [{"Sum": "119,00"}],
        [{"Sum": "-119,00"}, {"Sum": "120,00"}],
    ]


def test_an_export_that_a_layout_refused_is_taken_back_and_made_again_with_no_reversal(
    invoice, add_layout, repair, export_new, manager
):
    add_layout(
        {
            "header": False,
            "encoding": "utf-8",
            "columns": [{"name": "A", "value": "{total}", "required": True}],
        }
    )
    invoice("a.pdf", total=None)
    first = manager.post("/api/v1/exports/", {}).json()["id"]
    assert "take the export back" in manager.get(f"/exports/{first}/").text
    repair("a.pdf", "120")
    second = manager.post("/api/v1/exports/", {}).json()["id"]

    assert manager.delete(f"/api/v1/exports/{first}/").status_code == 409
    assert manager.delete(f"/api/v1/exports/{second}/").status_code == 204
    for _ in "12":
        assert "is taken back" in manager.post(f"/exports/{first}/", follow=True).text

    assert export_new("csv", layout="Books") == b"120.00\r\n"


def test_a_second_person_is_told_what_a_colleague_has_exported(invoice, manager, client_as):
    invoice("a.pdf")
    manager.post("/api/v1/exports/", {})
    invoice("b.pdf", invoice_number="2")

    assert "manager has already exported 1 of" in client_as("manager", "mia").get("/exports/").text
    assert "already exported" not in manager.get("/exports/").text


@pytest.mark.parametrize(("table", "number"), [("items", "invoice_number"), ("lines", "number")])
def test_a_layout_follows_a_renamed_field(invoice, add_layout, manager, export_new, table, number):
    def rename():
        kind = manager.get("/api/v1/document-types/invoice/").json()
        for field in kind["fields"]:
            if new := {"items": "lines", "invoice_number": "number"}.get(field["name"]):
                field |= {"name": new, "formerly": [field["name"]]}
        assert manager.put("/api/v1/document-types/invoice/", kind).status_code == 200

    columns = [{"name": "A", "value": f"{{{number}}}:{{{table}.amount}}"}]
    spec = {"rows": table, "header": False, "encoding": "utf-8", "columns": columns}
    invoice("a.pdf", invoice_number="A")
    # Saved before the renaming or after it, whichever has the names.
    add_layout(spec), rename(), add_layout(spec)
    invoice("b.pdf", {"number": "B", "lines": INVOICE["items"]})

    rows = export_new("csv", layout="Books").decode().split()
    assert rows == ["A:80.00", "A:20.00", "B:80.00", "B:20.00"]
