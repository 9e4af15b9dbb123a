"""The document types that exist on the first day.

Their fields need no hints, since `scoring.languages` has the labels of each role. The types' own
hints are a language a line, and match whatever their case, accents and punctuation.
"""

from scoring.schema import Field, FieldRole, FieldType, Schema


def _hints(*languages: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(hint for line in languages for hint in line.split(", ")))


_ITEMS = Field(
    "items",
    FieldType.TABLE,
    "Line items",
    role=FieldRole.LINE_ITEMS,
    columns=(
        Field("description", FieldType.TEXT, "Description", role=FieldRole.DESCRIPTION),
        Field("quantity", FieldType.NUMBER, "Quantity", role=FieldRole.QUANTITY),
        Field("unit_price", FieldType.AMOUNT, "Unit price", role=FieldRole.UNIT_PRICE),
        Field("amount", FieldType.AMOUNT, "Amount", role=FieldRole.LINE_AMOUNT),
    ),
)

_TAXES = Field(
    "taxes",
    FieldType.TABLE,
    "Taxes",
    role=FieldRole.TAX_LINES,
    columns=(
        Field("rate", FieldType.NUMBER, "Rate", role=FieldRole.TAX_RATE),
        Field("base", FieldType.AMOUNT, "Base", role=FieldRole.TAX_BASE),
        Field("amount", FieldType.AMOUNT, "Amount", role=FieldRole.TAX_AMOUNT),
    ),
)

_INVOICE = Schema(
    "invoice",
    "Invoice",
    hints=_hints(
        "Invoice, Invoice number, Invoice date, Credit note, Due date, Bill to, Payment terms",
        "Rechnung, Rechnungsnummer, Rechnungsdatum, Gutschrift, Zahlbar bis, Bankverbindung",
        "Facture, Date de facture, Avoir, Échéance, Conditions de paiement",
        "Factura, Fecha de factura, Vencimiento, Base imponible",
        "Fattura, Nota di credito, Scadenza, Imponibile",
        "Factuur, Factuurnummer, Factuurdatum, Creditnota, Vervaldatum",
        "Fatura, Nota de crédito, Vencimento, IBAN",
    ),
    fields=(
        Field("supplier", FieldType.TEXT, "Supplier", role=FieldRole.SUPPLIER),
        Field("invoice_number", FieldType.CODE, "Invoice number", role=FieldRole.DOCUMENT_NUMBER),
        Field("issue_date", FieldType.DATE, "Issue date", role=FieldRole.ISSUE_DATE),
        Field("due_date", FieldType.DATE, "Due date", role=FieldRole.DUE_DATE),
        Field("order_number", FieldType.CODE, "Order number", role=FieldRole.ORDER_NUMBER),
        Field("supplier_tax_id", FieldType.CODE, "Supplier tax ID", role=FieldRole.SUPPLIER_TAX_ID),
        Field("iban", FieldType.CODE, "IBAN", role=FieldRole.BANK_ACCOUNT),
        Field("currency", FieldType.CODE, "Currency", role=FieldRole.CURRENCY),
        Field("subtotal", FieldType.AMOUNT, "Subtotal", role=FieldRole.SUBTOTAL),
        Field("tax", FieldType.AMOUNT, "Tax", role=FieldRole.TAX),
        Field("total", FieldType.AMOUNT, "Total", role=FieldRole.TOTAL),
        Field("amount_due", FieldType.AMOUNT, "Amount due", role=FieldRole.AMOUNT_DUE),
        Field(
            "kind",
            FieldType.CHOICE,
            "Kind",
            choices=("invoice", "credit_note"),
            role=FieldRole.DOCUMENT_KIND,
        ),
        Field("buyer", FieldType.TEXT, "Buyer", role=FieldRole.BUYER),
        Field(
            "supplier_id",
            FieldType.CODE,
            "Supplier ID",
            role=FieldRole.SUPPLIER_ID,
            list_name="suppliers",
            match_on=("supplier_tax_id", "iban", "supplier"),
        ),
        _ITEMS,
        _TAXES,
    ),
    # No rule ties the amounts together, since charges, discounts and rounding break each such rule
    # on ordinary invoices. `scoring.sums` allows for them.
    rules=("issue_date <= due_date",),
)

_RECEIPT = Schema(
    "receipt",
    "Receipt",
    hints=_hints(
        "Receipt, Cashier, Cash, Change, Till, Card payment, Thank you, Please come again",
        "Kassenbon, Quittung, Kasse, Bar, Gegeben, Rückgeld, Kartenzahlung, Ihren Einkauf",
        "Ticket de caisse, Reçu, Caisse, Espèces, Rendu, Carte bancaire, Merci de votre visite",
        "Recibo, Factura simplificada, Cajero, Efectivo, Cambio, Gracias por su visita",
        "Scontrino, Documento commerciale, Cassa, Contanti, Resto, Arrivederci",
        "Kassabon, Kassa, Contant, Wisselgeld, Pinnen, Tot ziens",
        "Talão, Fatura simplificada, Cupom fiscal, Caixa, Dinheiro, Troco, Volte sempre",
    ),
    fields=(
        Field("merchant", FieldType.TEXT, "Merchant", role=FieldRole.SUPPLIER),
        Field("date", FieldType.DATE, "Date", role=FieldRole.ISSUE_DATE),
        Field("total", FieldType.AMOUNT, "Total", role=FieldRole.TOTAL),
        _ITEMS,
    ),
)

BUILTIN_TYPES: dict[str, Schema] = {schema.name: schema for schema in (_INVOICE, _RECEIPT)}

ADDED_FIELDS = {
    "invoice": tuple(
        _INVOICE.paths[name] for name in ("amount_due", "kind", "buyer", "supplier_id", "taxes")
    )
}
"""What an installation of version 0.1 lacks. A manager is offered these."""
