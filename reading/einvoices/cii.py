"""UN/CEFACT Cross Industry Invoice: ZUGFeRD 2, Factur-X and XRechnung, and the older ZUGFeRD 1.

Where two paths are given, the second is usually ZUGFeRD 1's name for the same thing.
"""

from datetime import date
from decimal import Decimal

from reading.einvoices.elements import Element
from reading.einvoices.invoice import (
    CREDIT_NOTE_CODES,
    EInvoice,
    EmbeddedFile,
    Values,
    address,
    adjustment,
    column_total,
    tax_id,
    unit_price,
)
from scoring.schema import FieldRole

ROOTS = ("CrossIndustryInvoice", "CrossIndustryDocument")


def read_cii(root: Element) -> EInvoice:
    head = root.first("ExchangedDocument", "HeaderExchangedDocument")
    trade = root.first("SupplyChainTradeTransaction", "SpecifiedSupplyChainTradeTransaction")
    agreement, delivery, settlement = (
        trade.first(f"ApplicableHeaderTrade{part}", f"ApplicableSupplyChainTrade{part}")
        for part in ("Agreement", "Delivery", "Settlement")
    )
    seller, buyer = agreement.first("SellerTradeParty"), agreement.first("BuyerTradeParty")
    sums = settlement.first(
        "SpecifiedTradeSettlementHeaderMonetarySummation",
        "SpecifiedTradeSettlementMonetarySummation",
    )
    currency = settlement.text("InvoiceCurrencyCode")
    account = "SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount"
    accounts = settlement.texts(f"{account}/IBANID") or settlement.texts(f"{account}/ProprietaryID")
    taxes = [_tax(each) for each in settlement.all("ApplicableTradeTax")]

    def amount(name: str) -> Decimal | None:
        """It may be given again in the currency of the seller's accounts."""
        own = (each for each in sums.all(name) if each.attribute("currencyID") in (currency, ""))
        return next(own, sums.first(name)).number()

    tax = amount("TaxTotalAmount")
    if tax is None:
        tax = column_total(taxes, FieldRole.TAX_AMOUNT)
    return EInvoice(
        "CII" if root.name == ROOTS[0] else "ZUGFeRD 1",
        head.text("TypeCode") in CREDIT_NOTE_CODES,
        {
            FieldRole.SUPPLIER: seller.text("Name"),
            FieldRole.SUPPLIER_TAX_ID: _tax_id(seller),
            FieldRole.BUYER: buyer.text("Name"),
            FieldRole.DOCUMENT_NUMBER: head.text("ID"),
            FieldRole.ISSUE_DATE: head.day("IssueDateTime/*", "IssueDateTime"),
            FieldRole.DUE_DATE: _due_date(settlement),
            FieldRole.ORDER_NUMBER: _reference(agreement, "BuyerOrder"),
            FieldRole.BANK_ACCOUNT: next(iter(accounts), None),
            FieldRole.PAYMENT_REFERENCE: settlement.text("PaymentReference"),
            FieldRole.CURRENCY: currency,
            FieldRole.SUBTOTAL: amount("TaxBasisTotalAmount"),
            FieldRole.TAX: tax,
            FieldRole.TOTAL: amount("GrandTotalAmount"),
            FieldRole.AMOUNT_DUE: amount("DuePayableAmount"),
        },
        [_line(line) for line in trade.all("IncludedSupplyChainTradeLineItem") if _is_billed(line)],
        taxes,
        _address(seller),
        _address(buyer),
        adjustments=_adjustments(settlement),
        paid=amount("TotalPrepaidAmount"),
        extras=[amount("RoundingAmount")],
        type_code=head.text("TypeCode"),
        details={
            "Trading name": seller.text("SpecifiedLegalOrganization/TradingBusinessName"),
            "Buyer tax ID": _tax_id(buyer),
            "Buyer reference": agreement.text("BuyerReference"),
            "Contract": _reference(agreement, "Contract"),
            "Project": agreement.text("SpecifiedProcuringProject/ID"),
            "Delivery note": _reference(delivery, "DespatchAdvice")
            or _reference(delivery, "DeliveryNote"),
            "Delivery date": delivery.day("ActualDeliverySupplyChainEvent/OccurrenceDateTime/*"),
            "Period start": settlement.day("BillingSpecifiedPeriod/StartDateTime/*"),
            "Period end": settlement.day("BillingSpecifiedPeriod/EndDateTime/*"),
            "Earlier invoice": _reference(settlement, "Invoice"),
            "Payee": settlement.text("PayeeTradeParty/Name"),
            "Further accounts": ", ".join(each for each in accounts if each != accounts[0]),
            "Payment terms": settlement.text("SpecifiedTradePaymentTerms/Description"),
        },
        notes=head.texts("IncludedNote/Content"),
        attachments=[
            EmbeddedFile(each.attribute("filename"), each.decoded())
            for each in agreement.all("AdditionalReferencedDocument/AttachmentBinaryObject")
        ],
    )


def _reference(part: Element, kind: str) -> str:
    return part.first(f"{kind}ReferencedDocument").text("IssuerAssignedID", "ID")


def _due_date(settlement: Element) -> date | None:
    """Terms with a discount give the last day for that, and not the day on which it is due."""
    terms = settlement.all("SpecifiedTradePaymentTerms")
    terms.sort(key=lambda each: bool(each.all("ApplicableTradePaymentDiscountTerms")))
    return next(filter(None, (each.day("DueDateDateTime/*") for each in terms)), None)


def _tax_id(party: Element) -> str:
    numbers = party.all("SpecifiedTaxRegistration/ID")
    numbers.sort(key=lambda number: number.attribute("schemeID") != "VA")
    return tax_id(number.text() for number in numbers)


def _address(party: Element) -> list[str]:
    place = party.first("PostalTradeAddress")
    return address(
        *place.texts("LineOne", "LineTwo", "LineThree"),
        " ".join(place.texts("PostcodeCode", "CityName")),
        place.text("CountryID"),
    )


def _is_billed(line: Element) -> bool:
    """The extended profiles also have lines that sum others up, or only remark."""
    purpose = line.text("AssociatedDocumentLineDocument/LineStatusReasonCode")
    has_content = line.text("SpecifiedTradeProduct/Name", "*/*/LineTotalAmount")
    return purpose not in ("GROUP", "INFORMATION") and bool(has_content)


def _line(line: Element) -> Values:
    agreement, delivery, settlement = (
        line.first(f"SpecifiedLineTrade{part}", f"SpecifiedSupplyChainTrade{part}")
        for part in ("Agreement", "Delivery", "Settlement")
    )
    product = line.first("SpecifiedTradeProduct")
    price = agreement.first("NetPriceProductTradePrice", "GrossPriceProductTradePrice")
    return {
        FieldRole.ITEM_CODE: product.text("SellerAssignedID", "GlobalID"),
        FieldRole.DESCRIPTION: product.text("Name", "Description"),
        FieldRole.QUANTITY: delivery.number("BilledQuantity"),
        FieldRole.UNIT_PRICE: unit_price(
            price.number("ChargeAmount"), price.number("BasisQuantity")
        ),
        FieldRole.TAX_RATE: _rate(settlement.first("ApplicableTradeTax")),
        FieldRole.LINE_AMOUNT: settlement.number("*/LineTotalAmount"),
    }


def _rate(tax: Element) -> Decimal | None:
    return tax.number("RateApplicablePercent", "ApplicablePercent")


def _tax(tax: Element) -> Values:
    return {
        FieldRole.TAX_RATE: _rate(tax),
        FieldRole.TAX_BASE: tax.number("BasisAmount"),
        FieldRole.TAX_AMOUNT: tax.number("CalculatedAmount"),
    }


def _adjustments(settlement: Element) -> list[tuple[str, Decimal | None]]:
    return [
        adjustment(
            each.text("Reason"),
            each.number("ActualAmount"),
            each.text("ChargeIndicator/*", "ChargeIndicator"),
        )
        for each in settlement.all("SpecifiedTradeAllowanceCharge")
    ] + [
        adjustment(each.text("Description"), each.number("AppliedAmount"), "true")
        for each in settlement.all("SpecifiedLogisticsServiceCharge")
    ]
