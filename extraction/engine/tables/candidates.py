"""A table as one way of reading finds it, before it is chosen and given confidences."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from extraction.engine.table_layout import Meaning, PrintedColumn
from extraction.engine.tables.grids.columns import TableHeader
from extraction.engine.tables.tokens import TableToken, TokenLine, in_reading_order
from extraction.engine.text import union
from scoring.records import Value
from scoring.schema import Field
from scoring.values import NUMERIC, parse_value

Method = Literal["memory", "place", "header", "alignment", "till", "list"]
"""By a remembered header or places, by headings or alignment, or as a receipt or a list."""


@dataclass(slots=True)
class FoundCell:
    """`source` is set where the value is not simply what the tokens say."""

    value: str
    tokens: Sequence[TableToken] = ()
    source: Literal["memory", "computed"] | None = None

    @property
    def text(self) -> str:
        return in_reading_order(self.tokens)

    def as_value(self, confidence: float | None) -> Value:
        if not self.tokens:
            return Value(self.value, confidence=confidence, source=self.source)
        page = self.tokens[0].page
        box = union(token.box for token in self.tokens if token.page == page)
        return Value(self.value, self.text, confidence, page, box, self.source)


@dataclass(eq=False)
class FoundRow:
    """`figures` holds the row's numbers, even those that the type has no column for.

    A doubtful row stays only if the table needs it to add up.
    """

    line: TokenLine
    cells: dict[str, FoundCell] = field(default_factory=dict)
    figures: dict[Meaning, Decimal] = field(default_factory=dict)
    wrapped: bool = False
    is_doubtful: bool = False


@dataclass
class TableCandidate:
    """`later` holds the amounts printed after the last row.

    `adjustments` is the sum of the discounts among the rows that are no rows themselves.
    `fits` says how well each column of a user's own table is named in print, from 0 to 4, and
    `title_fit` how well the table is, by its first heading or the title of its section.
    """

    method: Method
    rows: list[FoundRow]
    header: TableHeader | None = None
    later: set[Decimal] = field(default_factory=set)
    adjustments: Decimal = Decimal(0)
    indented: bool = False
    fits: dict[str, float] = field(default_factory=dict)
    title_fit: float = 0.0

    @property
    def columns(self) -> tuple[PrintedColumn, ...]:
        return self.header.columns if self.header else ()

    def has_room_for(self, column: str) -> bool:
        """Whether the column seems to be printed, even in rows where nothing was read."""
        return self.indented or any(column in row.cells for row in self.rows)


def read_cell(column: Field, tokens: Sequence[TableToken], locale: str) -> FoundCell | None:
    if column.type in NUMERIC:
        token = next((token for token in tokens if token.number is not None), None)
        return FoundCell(f"{token.number:f}", (token,)) if token else None
    value = parse_value(column, in_reading_order(tokens), locale)
    return FoundCell(value, tokens) if value else None


def amounts_after(lines: Sequence[TokenLine], index: int) -> set[Decimal]:
    return {number for line in lines[index + 1 : index + 25] for number in line.numbers if number}
