"""OASIS UBL 2 invoices and credit notes: Peppol BIS, XRechnung and other uses of EN 16931."""

from decimal import Decimal

from reading.einvoices.elements import Element, total_of
from reading.einvoices.invoice import (
    CREDIT_NOTE_CODES,
    EInvoice,
    EmbeddedFile,
    Values,
    address,
    adjustment,
    tax_id,
    unit_price,
)
from scoring.schema import FieldRole

ROOTS = ("Invoice", "CreditNote", "SelfBilledInvoice", "SelfBilledCreditNote")


def read_ubl(root: Element) -> EInvoice:
    seller, buyer = (
        root.first(f"Accounting{side}Party/Party") for side in ("Supplier", "Customer")
    )
    sums, currency = root.first("LegalMonetaryTotal"), root.text("DocumentCurrencyCode")
    currency = currency or sums.first("PayableAmount").attribute("currencyID")
    # A second total gives the same tax in the currency of the seller's accounts.
    taxes = [
        each
        for each in root.all("TaxTotal")
        if each.first("TaxAmount").attribute("currencyID") in (currency, "")
    ]
    taxes = [each for each in taxes if each.all("TaxSubtotal")] or taxes[:1]
    accounts = root.texts("PaymentMeans/PayeeFinancialAccount/ID")
    code = root.text("InvoiceTypeCode", "CreditNoteTypeCode")
    tax = total_of(each.number("TaxAmount") for each in taxes)
    total = sums.number("TaxInclusiveAmount", "PayableAmount")
    net = sums.number("TaxExclusiveAmount", "LineExtensionAmount")
    if root.text("CustomizationID").startswith("OIOUBL-2") and net == tax:
        # Denmark's profile gives the tax where the others give the net amount.
        net = total_of((total, tax and -tax))
    return EInvoice(
        "UBL",
        root.name.endswith("CreditNote") or code in CREDIT_NOTE_CODES,
        {
            FieldRole.SUPPLIER: _name(seller),
            FieldRole.SUPPLIER_TAX_ID: _tax_id(seller),
            FieldRole.BUYER: _name(buyer),
            FieldRole.DOCUMENT_NUMBER: root.text("ID"),
            FieldRole.ISSUE_DATE: root.day("IssueDate"),
            FieldRole.DUE_DATE: root.day(
                "DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"
            ),
            FieldRole.ORDER_NUMBER: _order(root),
            FieldRole.BANK_ACCOUNT: next(iter(accounts), None),
            FieldRole.PAYMENT_REFERENCE: root.text("PaymentMeans/PaymentID"),
            FieldRole.CURRENCY: currency,
            FieldRole.SUBTOTAL: net,
            FieldRole.TAX: tax,
            FieldRole.TOTAL: total,
            FieldRole.AMOUNT_DUE: sums.number("PayableAmount"),
        },
        [_line(line) for line in root.all("InvoiceLine", "CreditNoteLine")],
        [_tax(part) for each in taxes for part in each.all("TaxSubtotal")],
        _address(seller),
        _address(buyer),
        adjustments=[_adjustment(each) for each in root.all("AllowanceCharge")],
        paid=sums.number("PrepaidAmount"),
        extras=[sums.number("PayableRoundingAmount")],
        type_code=code,
        details={
            "Trading name": seller.text("PartyName/Name"),
            "Buyer tax ID": _tax_id(buyer),
            "Buyer reference": root.text("BuyerReference"),
            "Contract": root.text("ContractDocumentReference/ID"),
            "Project": root.text("ProjectReference/ID"),
            "Delivery note": root.text("DespatchDocumentReference/ID"),
            "Delivery date": root.day("Delivery/ActualDeliveryDate"),
            "Period start": root.day("InvoicePeriod/StartDate"),
            "Period end": root.day("InvoicePeriod/EndDate"),
            "Earlier invoice": root.text("BillingReference/InvoiceDocumentReference/ID"),
            "Payee": root.text("PayeeParty/PartyName/Name"),
            "Further accounts": ", ".join(each for each in accounts if each != accounts[0]),
            "Payment terms": root.text("PaymentTerms/Note"),
        },
        notes=root.texts("Note"),
        attachments=[
            EmbeddedFile(each.attribute("filename"), each.decoded())
            for each in root.all("*/Attachment/EmbeddedDocumentBinaryObject")
        ],
    )


def _name(party: Element) -> str:
    return party.text("PartyLegalEntity/RegistrationName", "PartyName/Name")


def _tax_id(party: Element) -> str:
    schemes = sorted(
        party.all("PartyTaxScheme"), key=lambda each: each.text("TaxScheme/ID") != "VAT"
    )
    return tax_id(each.text("CompanyID") for each in schemes)


def _order(root: Element) -> str:
    """Peppol has "NA" put here where only the seller's own order number is given."""
    number = root.text("OrderReference/ID")
    return "" if number == "NA" else number


def _address(party: Element) -> list[str]:
    place = party.first("PostalAddress")
    return address(
        " ".join(place.texts("StreetName", "BuildingNumber")),
        *place.texts("AdditionalStreetName", "AddressLine/Line"),
        " ".join(place.texts("PostalZone", "CityName")),
        place.text("Country/IdentificationCode"),
    )


def _line(line: Element) -> Values:
    price = line.number("Price/PriceAmount")
    return {
        FieldRole.ITEM_CODE: line.text(
            "Item/SellersItemIdentification/ID", "Item/StandardItemIdentification/ID"
        ),
        FieldRole.DESCRIPTION: line.text("Item/Name", "Item/Description", "Note"),
        FieldRole.QUANTITY: line.number("InvoicedQuantity", "CreditedQuantity"),
        FieldRole.UNIT_PRICE: unit_price(price, line.number("Price/BaseQuantity")),
        FieldRole.TAX_RATE: line.number("Item/ClassifiedTaxCategory/Percent"),
        FieldRole.LINE_AMOUNT: line.number("LineExtensionAmount"),
    }


def _tax(part: Element) -> Values:
    return {
        FieldRole.TAX_RATE: part.number("TaxCategory/Percent", "Percent"),
        FieldRole.TAX_BASE: part.number("TaxableAmount"),
        FieldRole.TAX_AMOUNT: part.number("TaxAmount"),
    }


def _adjustment(part: Element) -> tuple[str, Decimal | None]:
    reason = part.text("AllowanceChargeReason")
    return adjustment(reason, part.number("Amount"), part.text("ChargeIndicator"))
