"""Sets an e-invoice out as a readable page, and says where each of its values stands."""

from collections.abc import Hashable, Iterator
from decimal import Decimal

from msgspec.structs import replace

from reading.einvoices.invoice import Datum, EInvoice, Values, canonical
from reading.limits import Limits
from reading.pages import Fact, Page
from reading.typesetting import Block, Paragraph, TableBlock, typeset
from scoring.records import E_INVOICE
from scoring.schema import FieldRole

_HEADER = {
    FieldRole.DOCUMENT_NUMBER: "Number",
    FieldRole.ISSUE_DATE: "Issue date",
    FieldRole.DUE_DATE: "Due date",
    FieldRole.ORDER_NUMBER: "Order number",
    FieldRole.SUPPLIER_TAX_ID: "Supplier tax ID",
    FieldRole.BANK_ACCOUNT: "Bank account",
    FieldRole.PAYMENT_REFERENCE: "Payment reference",
    FieldRole.CURRENCY: "Currency",
}
_COLUMNS = {
    FieldRole.ITEM_CODE: "Item code",
    FieldRole.DESCRIPTION: "Description",
    FieldRole.QUANTITY: "Quantity",
    FieldRole.UNIT_PRICE: "Unit price",
    FieldRole.TAX_RATE: "Tax %",
    FieldRole.TAX_BASE: "Taxable amount",
    FieldRole.TAX_AMOUNT: "Tax amount",
    FieldRole.LINE_AMOUNT: "Amount",
}
_WORDS = (FieldRole.ITEM_CODE, FieldRole.DESCRIPTION)


def facts_of(invoice: EInvoice) -> Iterator[Fact]:
    """Its values, with no boxes yet."""
    kind = "credit_note" if invoice.is_credit_note else "invoice"
    for role, datum in {FieldRole.DOCUMENT_KIND: kind, **invoice.values}.items():
        if value := canonical(datum):
            yield Fact(E_INVOICE, value, role)
    for table, rows in (
        (FieldRole.LINE_ITEMS, invoice.lines),
        (FieldRole.TAX_LINES, invoice.taxes),
    ):
        for number, row in enumerate(rows):
            cells = ((role, canonical(datum)) for role, datum in row.items())
            yield from (
                Fact(E_INVOICE, value, role, table, number) for role, value in cells if value
            )
    addresses = {
        "Supplier address": invoice.supplier_address,
        "Buyer address": invoice.buyer_address,
    }
    details = invoice.details | {label: ", ".join(lines) for label, lines in addresses.items()}
    for label, datum in details.items():
        if value := canonical(datum):
            yield Fact(E_INVOICE, value, label=label)


def printed_pages(invoice: EInvoice, limits: Limits) -> list[Page]:
    """Each page has the facts that stand on it."""
    pages, places = typeset(_blocks(invoice), limits)
    placed: list[list[Fact]] = [[] for _ in pages]
    for fact in facts_of(invoice):
        key = (fact.table, fact.row, fact.role) if fact.table else fact.role or fact.label
        number, box = places.get(key, (1, None))
        placed[number - 1].append(replace(fact, box=box))
    return [replace(page, facts=tuple(facts)) for page, facts in zip(pages, placed, strict=True)]


def _blocks(invoice: EInvoice) -> list[Block]:
    values = invoice.values
    title = "Credit note" if invoice.is_credit_note else "Invoice"
    header = [(label, values.get(role), role) for role, label in _HEADER.items()]
    details = [(label, datum, label) for label, datum in invoice.details.items()]
    sums: list[tuple[str, Datum, Hashable]] = [
        *((reason, amount, None) for reason, amount in invoice.adjustments),
        ("Total before tax", values[FieldRole.SUBTOTAL], FieldRole.SUBTOTAL),
        ("Total tax", values[FieldRole.TAX], FieldRole.TAX),
        ("Total with tax", values[FieldRole.TOTAL], FieldRole.TOTAL),
        ("Already paid", invoice.paid or None, None),
        ("Amount due", values[FieldRole.AMOUNT_DUE], FieldRole.AMOUNT_DUE),
    ]
    parties = [
        _party("Supplier", values, FieldRole.SUPPLIER, invoice.supplier_address),
        _party("Buyer", values, FieldRole.BUYER, invoice.buyer_address),
    ]
    names = ", ".join(each.name or "unnamed" for each in invoice.attachments)
    sections: list[Block] = [
        [
            Paragraph(title, size=20, key=FieldRole.DOCUMENT_KIND),
            Paragraph(f"Drawn from the data of an e-invoice ({invoice.syntax})", size=8),
        ],
        TableBlock([parties]),
        _pairs([*header, *details], align_right=False),
        _table(FieldRole.LINE_ITEMS, invoice.lines),
        _pairs(sums, align_right=True),
        _table(FieldRole.TAX_LINES, invoice.taxes),
        [Paragraph(note, size=9) for note in invoice.notes],
        Paragraph(f"Attached: {names}" if names else "", size=9),
    ]
    return [block for section in sections for block in (section, "")]


def _party(title: str, values: Values, role: FieldRole, address: list[str]) -> Block:
    name = Paragraph(canonical(values[role]), size=12, key=role)
    return [Paragraph(title, size=8), name, Paragraph("\n".join(address), key=f"{title} address")]


def _pairs(pairs: list[tuple[str, Datum, Hashable]], *, align_right: bool) -> Block:
    texts = ((label, canonical(datum), key) for label, datum, key in pairs)
    return TableBlock(
        [
            [label, Paragraph(text, align_right=align_right, key=key)]
            for label, text, key in texts
            if text
        ]
    )


def _table(table: FieldRole, rows: list[Values]) -> Block:
    columns = [role for role in _COLUMNS if any(canonical(row.get(role)) for row in rows)]

    def cell(text: str, role: FieldRole, key: Hashable = None) -> Paragraph:
        return Paragraph(text, size=9, align_right=role not in _WORDS, key=key)

    body = [
        [cell(_shown(row.get(role)), role, (table, number, role)) for role in columns]
        for number, row in enumerate(rows)
    ]
    return (
        TableBlock([[cell(_COLUMNS[role], role) for role in columns], *body], ruled=True)
        if columns
        else []
    )


def _shown(datum: Datum) -> str:
    """Some senders write every number to eight places."""
    whole, point, fraction = canonical(datum).partition(".")
    if isinstance(datum, Decimal):
        fraction = fraction[:2] + fraction[2:].rstrip("0")
    return whole + point + fraction
