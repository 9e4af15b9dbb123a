"""Made-up business documents of wide variety, with their true values.

The base model is fitted on them, tests measure accuracy with them, and the demo shows them. The
same seed always gives the same document.
"""

from dataclasses import dataclass
from typing import Literal

from extraction.generator.canvas import Printout, read
from extraction.generator.chance import Dice
from extraction.generator.forms import Form
from extraction.generator.invoices import Invoice
from extraction.generator.receipts import Receipt
from extraction.generator.style import Style
from reading.pages import Page
from scoring.builtin_types import BUILTIN_TYPES
from scoring.records import Record, Row, Value
from scoring.schema import Schema

Kind = Literal["invoice", "receipt", "form"]
_MAKERS: dict[Kind, type[Invoice | Receipt | Form]] = {
    "invoice": Invoice,
    "receipt": Receipt,
    "form": Form,
}


@dataclass(frozen=True)
class Generated:
    """`record` is in the terms of `schema`: the built-in `invoice`, except for a form.

    A receipt's record also has an `address`. `locale` is the sender's, not the schema's.
    """

    pages: list[Page]
    record: Record
    schema: Schema
    locale: str
    printout: Printout


def generate(
    seed: int,
    sender: int | None = None,
    *,
    kind: Kind = "invoice",
    scanned: bool | None = None,
    odd_labels: bool = True,
) -> Generated:
    """Documents of one `sender` share their layout, wording and parties. By default none do.

    About one in three is `scanned` unless that is given, and then has the slips of OCR. Without
    `odd_labels`, the label of every field is a real phrase of its language.
    """
    style, dice = Style(seed if sender is None else sender, float(odd_labels)), Dice(seed)
    made = _MAKERS[kind](style, dice)
    if scanned is None:
        scanned = style.has("scanned", 0.8 if kind == "receipt" else 0.3)
    record = Record(
        fields={name: Value(value) if value else None for name, value in made.truth.items()},
        tables={
            name: [
                Row({column: Value(cell) for column, cell in row.items() if cell}) for row in rows
            ]
            for name, rows in made.tables.items()
        },
    )
    pages = read(made.printout, dice, dice.random() if scanned else None)
    schema = made.schema if isinstance(made, Form) else BUILTIN_TYPES["invoice"]
    return Generated(pages, record, schema, style.market.locale, made.printout)
