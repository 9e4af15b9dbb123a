"""E-invoices from upload to review, under a type whose fields have names of their own."""

import io

import pypdfium2 as pdfium
import pytest

from documents.models import Document
from tests.language_models.papers import pdf_of
from tests.reading.einvoices.samples import IBAN, cii, fatturapa, ubl
from tests.samples import email
from tests.verification.desk import NEW_IBAN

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


def printed(supplier="Acme & Söhne", total="108.00", iban=IBAN):
    return pdf_of([supplier, "Invoice no.: E-17", f"IBAN: {iban}", f"Total: {total} EUR"])


def hybrid(supplier, total):
    document, file = pdfium.PdfDocument(printed(supplier, total)), io.BytesIO()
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


def differences(manager, name):
    review = manager.post(f"/api/v1/reviews/{Document.objects.get(name=name).pk}/claim/").json()
    return [each["message"] for each in review["concerns"] if each["kind"] == "print-differs"]


@pytest.mark.parametrize("is_embedded", [False, True])
@pytest.mark.parametrize(
    "change", [{}, {"iban": NEW_IBAN}, {"supplier": "Other Traders Ltd"}, {"total": "180.00"}]
)
def test_a_pdf_that_comes_with_the_xml_is_compared_with_it(change, is_embedded, send, manager):
    files = {"a.pdf": printed(**change), "terms.pdf": pdf_of(["Terms and conditions", "Be kind"])}
    if is_embedded:
        send({"e.xml": ubl(attachments=files.items())})
    else:
        send({"m.eml": email(attachments={"e.xml": ubl(), **files})})

    told = differences(manager, "e.xml")

    assert len(told) == len(change)
    assert all(f" shows {each}" in told[0] for each in change.values())


@pytest.mark.parametrize(("iban", "count"), [(IBAN, 0), (NEW_IBAN, 1)])
def test_an_xml_that_comes_with_a_hybrid_is_compared_with_it(iban, count, send, manager):
    xml = ubl().replace(IBAN.encode(), iban.encode())
    send({"m.eml": email(attachments={"e.xml": xml, "a.pdf": hybrid("Acme & Söhne", "108.00")})})

    assert len(differences(manager, "a.pdf")) == count
