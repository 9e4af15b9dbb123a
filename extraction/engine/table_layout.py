"""What is kept of a confirmed table, as plain data."""

from enum import StrEnum
from typing import Literal

import msgspec

Holds = Literal["prose", "words", "numbers"]
Landmark = tuple[str, float, float]
"""A word's letters, and its left and right edges."""
Codes = dict[str, dict[str, str]]
"""By column and then by description, the value that was confirmed. It is "" for none."""


class Meaning(StrEnum):
    """What a printed column is for, whether or not the type has a column for it."""

    DESCRIPTION = "description"
    QUANTITY = "quantity"
    PRICE = "price"
    AMOUNT = "amount"
    CODE = "code"
    POSITION = "position"
    UNIT = "unit"
    TAX = "tax"
    DISCOUNT = "discount"
    DATE = "date"
    CREDIT = "credit"
    BALANCE = "balance"


class PrintedColumn(msgspec.Struct, frozen=True, array_like=True):
    """A printed column. `column` names the type's column that it fills, if any.

    A `prose` band takes the free space on either side of it. `offset` is for a value that stands
    so many lines under the figures of its row.
    """

    left: float
    right: float
    holds: Holds
    column: str | None = None
    meaning: Meaning | None = None
    heading: str = ""
    offset: int = 0

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(self.heading.split())

    def moved(self, distance: float) -> "PrintedColumn":
        return msgspec.structs.replace(self, left=self.left + distance, right=self.right + distance)


class TableLayout(msgspec.Struct, frozen=True, omit_defaults=True):
    """`landmarks` are the words of the header, or of whichever line stands over the first row.

    `bands` is empty where the table reads best as a till receipt. `texts` holds the confirmed
    spellings by column, and `no_rows_under` the letterhead of a document that was confirmed to
    have no rows. `codes` holds the values that were not in print, and `tax_labels` the labels
    of confirmed tax lines. The rest is as in
    `ReadingHabits`.
    """

    bands: tuple[PrintedColumn, ...] = ()
    landmarks: tuple[Landmark, ...] = ()
    header_lines: int = 1
    date_locale: str = ""
    text_lines: int = 0
    dropped_words: int = 0
    left_out: tuple[str, ...] = ()
    texts: dict[str, tuple[str, ...]] = {}
    no_rows_under: str = ""
    codes: Codes = {}
    tax_labels: tuple[str, ...] = ()

    @property
    def is_headed(self) -> bool:
        return sum(bool(band.heading) for band in self.bands) >= 2
