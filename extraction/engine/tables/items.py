"""Rows as a reader finds them, before they are checked and given a confidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from extraction.engine.tables.lines import Line, Token
from extraction.engine.tables.vocabulary import Role
from scoring.schema import Field
from scoring.values import NUMERIC, parse_value

Method = Literal["memory", "place", "header", "till"]
"""By a remembered header, by remembered places alone, by a header's words, or as a receipt."""


@dataclass(slots=True)
class Cell:
    """`source` is set where the value is not simply what the tokens say."""

    value: str
    tokens: Sequence[Token] = ()
    source: Literal["memory", "computed"] | None = None

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens)


@dataclass(eq=False)
class Item:
    """`figures` holds the row's numbers by role, even those that the type has no column for."""

    line: Line
    cells: dict[str, Cell] = field(default_factory=dict)
    figures: dict[Role, Decimal] = field(default_factory=dict)
    wrapped: bool = False


@dataclass
class Reading:
    """One way to read the table.

    `later` holds the amounts printed after its last row, and `adjustments` the discounts among
    its rows that are no rows themselves.
    """

    method: Method
    items: list[Item]
    later: set[Decimal] = field(default_factory=set)
    adjustments: Decimal = Decimal(0)
    indented: bool = False

    def has_room_for(self, column: str) -> bool:
        """Whether the column seems to be printed, even in rows where nothing was read."""
        return self.indented or any(column in item.cells for item in self.items)


def read_cell(column: Field, tokens: Sequence[Token], locale: str) -> Cell | None:
    if column.type in NUMERIC:
        token = next((token for token in tokens if token.number is not None), None)
        return Cell(f"{token.number:f}", (token,)) if token else None
    value = parse_value(column, " ".join(token.text for token in tokens), locale)
    return Cell(value, tokens) if value else None


def amounts_after(lines: Sequence[Line], index: int) -> set[Decimal]:
    return {number for line in lines[index + 1 : index + 25] for number in line.numbers if number}
