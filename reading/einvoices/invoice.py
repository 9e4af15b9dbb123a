"""What an e-invoice says, whichever syntax it came in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from reading.einvoices.elements import total_of
from scoring.schema import FieldRole

Datum = str | Decimal | date | None
Values = dict[FieldRole, Datum]

# The credit notes among the document types of UNTDID 1001, as EN 16931 lists them.
CREDIT_NOTE_CODES = frozenset(
    {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532"}
)
PRO_FORMA_CODE = "325"


class EmbeddedFile(NamedTuple):
    name: str
    content: bytes


@dataclass
class EInvoice:
    syntax: str
    is_credit_note: bool
    values: Values
    lines: list[Values]
    taxes: list[Values]
    supplier_address: list[str]
    buyer_address: list[str]
    adjustments: list[tuple[str, Decimal | None]] = field(default_factory=list)
    """Charges, and discounts as negative amounts, between the lines and the net amount."""
    paid: Decimal | None = None
    extras: list[Decimal | None] = field(default_factory=list)
    """Such as rounding and stamp duty, which some count in the total and others after it."""
    type_code: str = ""
    """From UNTDID 1001, which FatturaPA does not use."""
    details: dict[str, Datum] = field(default_factory=dict)
    """Values that have no role, by the label to print beside them."""
    notes: list[str] = field(default_factory=list)
    attachments: list[EmbeddedFile] = field(default_factory=list)


def canonical(datum: Datum) -> str:
    if isinstance(datum, Decimal):
        return format(datum if datum else abs(datum), "f")
    return str(datum or "")


def column_total(rows: list[Values], role: FieldRole) -> Decimal | None:
    return total_of(cell for row in rows if isinstance(cell := row.get(role), Decimal))


def unit_price(price: Decimal | None, for_quantity: Decimal | None) -> Decimal | None:
    """A price may be given for a hundred or a thousand units."""
    if price is None or not for_quantity or for_quantity == 1:
        return price
    return (price / for_quantity).normalize()


def adjustment(reason: str, amount: Decimal | None, indicator: str) -> tuple[str, Decimal | None]:
    if indicator.lower() in ("true", "1"):
        return reason or "Charge", amount
    return reason or "Discount", amount and -amount


def tax_id(texts: Iterable[str]) -> str:
    """Sweden and Norway have a remark such as "Foretaksregisteret" stand in a number's place."""
    return next((text for text in texts if any(map(str.isdigit, text))), "")


def address(*lines: str) -> list[str]:
    return [line.strip() for line in lines if line.strip()]
