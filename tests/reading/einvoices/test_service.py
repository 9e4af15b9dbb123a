"""E-invoices from upload to review, under a type whose fields have names of their own."""

import io

import pypdfium2 as pdfium
import pytest

from tests.language_models.papers import pdf_of
from tests.reading.einvoices.samples import IBAN, cii, fatturapa, ubl

BILL = {
    "name": "bill",
    "fields": [
        {"name": "vendor_name", "type": "text"},
        {"name": "ref", "type": "code", "role": "document_number"},
        {"name": "gross_amount", "type": "amount"},
        {"name": "vendor_iban", "type": "code"},
        {"name": "buyer_reference", "type": "text"},
    ],
}


@pytest.fixture
def send(manager, upload):
    manager.post("/api/v1/document-types/", BILL)
    return lambda files: upload(files, document_type="bill")


def hybrid(supplier, total):
    lines = [supplier, "Invoice no.: E-17", f"IBAN: {IBAN}", f"Total: {total} EUR"]
    document, file = pdfium.PdfDocument(pdf_of(lines)), io.BytesIO()
    document.new_attachment("factur-x.xml").set_data(cii())
    document.save(file)
    return file.getvalue()


def test_values_reach_a_users_own_fields_with_their_boxes(send, manager):
    send({"a.xml": ubl()})

    fields = manager.post("/api/v1/reviews/next/").json()["fields"]

    values = [each["value"] for each in fields.values()]
    assert values == ["Acme & Söhne", "E-17", "108.00", IBAN, "Desk 4"]
    assert all(each["box"] and each["source"] == "e-invoice" for each in fields.values())


def test_each_invoice_of_a_file_is_a_document_and_broken_xml_is_listed(send):
    batch = send({"two.xml": fatturapa("1", "2"), "broken.xml": ubl()[:900]})

    [problem] = batch["problems"]
    assert batch["counts"]["review"] == 2
    assert (problem["file"], problem["reason"][:17]) == ("broken.xml", "The XML is broken")


@pytest.mark.parametrize(
    ("supplier", "total", "shown"),
    [
        ("Acme & Söhne", "108.00", []),
        ("Acme & Söhne", "180.00", ["108.00", "180.00"]),
        ("Other Traders Ltd", "108.00", ["Acme & Söhne", "Other Traders Ltd"]),
    ],
)
def test_a_hybrid_whose_print_differs_shows_both(supplier, total, shown, send, manager):
    send({"a.pdf": hybrid(supplier, total)})

    review = manager.post("/api/v1/reviews/next/").json()

    told = " ".join(c["message"] for c in review["concerns"] if c["kind"] == "print-differs")
    assert review["fields"]["gross_amount"]["value"] == "108.00"
    assert bool(told) == bool(shown)
    assert all(each in told for each in shown)
