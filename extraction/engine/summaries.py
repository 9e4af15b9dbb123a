"""What is kept of a confirmed document, so that its pages need not be read again."""

import msgspec

from extraction.engine.evidence.places import Place
from extraction.engine.table_layout import TableLayout
from scoring.schema import FieldType


class FieldSummary(msgspec.Struct, frozen=True, omit_defaults=True):
    """One confirmed field. With no places, its value was not found in print."""

    type: FieldType
    value: str | None
    places: tuple[Place, ...] = ()
    # The print that stood for the value, where the two differ. For a supplier that was not found
    # in print, the name that was.
    reading: str = ""
    # Where the hints alone would have found something else.
    refused: tuple[Place, ...] = ()
    # The amount was printed with the opposite sign.
    negated: bool = False
    # The chance that the base model gave to the confirmed value.
    foreseen: float = 0.0


class LayoutSummary(msgspec.Struct, frozen=True, omit_defaults=True):
    fields: dict[str, FieldSummary] = {}
    tables: dict[str, TableLayout] = {}
    date_order: str = ""
    # Whether the mark in an amount like "1,234" turned out to be a decimal mark.
    decimal_marks: dict[str, bool] = {}
    credit_note: bool = False
    # The print that says who sent it. Where that is uncertain, each name that may.
    letterhead: tuple[tuple[str, Place], ...] = ()


_decoder = msgspec.msgpack.Decoder(LayoutSummary)


def load_summary(data: bytes) -> LayoutSummary:
    """A digest that cannot be read teaches nothing, and must not stop extraction."""
    try:
        return _decoder.decode(data)
    except msgspec.DecodeError:
        return LayoutSummary()
