"""An invented invoice as it arrives when it is no text PDF: on paper, or as an e-invoice."""

import io
from xml.sax.saxutils import escape

import msgspec
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from scoring.records import Record, Row, Value
from touchpoint.demo.invoices import DemoInvoice

SCAN_DPI = 130
_UBL = "urn:oasis:names:specification:ubl:schema:xsd"


def scanned(invoice: DemoInvoice) -> DemoInvoice:
    with pdfium.PdfDocument(invoice.content) as pdf:
        picture = pdf[0].render(scale=SCAN_DPI / 72).to_pil().convert("L")
    file = io.BytesIO()
    worn = picture.rotate(0.3, Image.Resampling.BILINEAR, fillcolor=255)
    worn.filter(ImageFilter.GaussianBlur(0.5)).save(file, "JPEG", quality=55)
    name = invoice.truth.file.removesuffix(".pdf") + ".jpg"
    return DemoInvoice(file.getvalue(), msgspec.structs.replace(invoice.truth, file=name))


def as_ubl(invoice: DemoInvoice) -> DemoInvoice:
    """The values as data. Their places on the printed page no longer apply."""
    fields = {name: value.value for name, value in invoice.truth.fields.items() if value}
    fields |= {"iban": fields["iban"].replace(" ", ""), "amount_due": fields["total"]}
    tables = {
        name: [{column: cell.value for column, cell in row.cells.items()} for row in rows]
        for name, rows in invoice.truth.tables.items()
    }
    truth = Record(
        file=invoice.truth.file.removesuffix(".pdf") + ".xml",
        type=invoice.truth.type,
        fields=dict.fromkeys(invoice.truth.fields) | {n: Value(v) for n, v in fields.items()},
        tables={
            name: [Row({column: Value(text) for column, text in row.items()}) for row in rows]
            for name, rows in tables.items()
        },
    )
    return DemoInvoice(_ubl(fields, tables["items"], tables["taxes"][0]["rate"]).encode(), truth)


def _element(path: str, *content: str) -> str:
    """Nested elements. UBL has one namespace for those that hold text, and one for the rest."""
    text = "".join(content)
    for name in reversed(path.split("/")):
        tag = f"{'cac' if text.startswith('<') else 'cbc'}:{name}"
        text = f"<{tag}>{text}</{tag}>"
    return text


def _ubl(fields: dict[str, str], items: list[dict[str, str]], rate: str) -> str:
    def field(path: str, name: str) -> str:
        return _element(path, escape(fields[name])) if name in fields else ""

    parts = [
        field("ID", "invoice_number"),
        field("IssueDate", "issue_date"),
        field("DueDate", "due_date"),
        _element("InvoiceTypeCode", "380"),
        field("DocumentCurrencyCode", "currency"),
        field("OrderReference/ID", "order_number"),
        _element(
            "AccountingSupplierParty/Party",
            _element(
                "PartyTaxScheme",
                field("CompanyID", "supplier_tax_id"),
                _element("TaxScheme/ID", "VAT"),
            ),
            field("PartyLegalEntity/RegistrationName", "supplier"),
        ),
        field("AccountingCustomerParty/Party/PartyLegalEntity/RegistrationName", "buyer"),
        field("PaymentMeans/PayeeFinancialAccount/ID", "iban"),
        _element(
            "TaxTotal",
            field("TaxAmount", "tax"),
            _element(
                "TaxSubtotal",
                field("TaxableAmount", "subtotal"),
                field("TaxAmount", "tax"),
                _element("TaxCategory/Percent", rate),
            ),
        ),
        _element(
            "LegalMonetaryTotal",
            field("TaxExclusiveAmount", "subtotal"),
            field("TaxInclusiveAmount", "total"),
            field("PayableAmount", "amount_due"),
        ),
    ]
    parts += (
        _element(
            "InvoiceLine",
            _element("InvoicedQuantity", item["quantity"]),
            _element("LineExtensionAmount", item["amount"]),
            _element("Item/Name", escape(item["description"])),
            _element("Price/PriceAmount", item["unit_price"]),
        )
        for item in items
    )
    return (
        f'<Invoice xmlns="{_UBL}:Invoice-2" xmlns:cac="{_UBL}:CommonAggregateComponents-2" '
        f'xmlns:cbc="{_UBL}:CommonBasicComponents-2">{"".join(parts)}</Invoice>'
    )
