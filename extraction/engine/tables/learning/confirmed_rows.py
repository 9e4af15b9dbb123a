"""Decides which of the places that print a confirmed row's values belong together."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.engine.layout import Layout, Span, TextLine
from extraction.engine.locating import locate
from extraction.engine.table_layout import Meaning
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine
from extraction.engine.tables.vocabulary import column_meanings
from scoring.records import Row, Value
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC

_MOST_TRIES = 12

Places = dict[int, list[list[TableToken]]]
"""By the line on which they start, the runs of tokens that print a value."""


@dataclass
class PrintedRow:
    """`index` is the line of the row's figures. A cell is its first line and its tokens."""

    index: int
    cells: dict[str, tuple[int, list[TableToken]]]


def printed_rows(
    table: Field, layout: Layout, lines: Sequence[TokenLine], rows: Sequence[Row], locale: str
) -> list[PrintedRow]:
    """The rows that are found, in the order of the page."""
    numbers = {line.source: at for at, line in enumerate(lines)}
    # Text goes first, as it may hold numbers, and a count last, as "1" may stand anywhere.
    columns = sorted(table.columns, key=lambda c: (c.type in NUMERIC, c.type is FieldType.NUMBER))
    price = column_meanings(table).get(Meaning.PRICE)
    found: dict[int, PrintedRow] = {}
    previous = -1
    for row in rows:
        values = [
            (column, cell, _places(locate(layout, column, cell.value, locale), lines, numbers))
            for column in columns
            if (cell := row.cells.get(column.name))
        ]
        tries: list[int] = []
        for places in sorted((places for _, _, places in values), key=len):
            free = [index for index in places if index not in found]
            tries += sorted(free, key=lambda index: index <= previous)[:_MOST_TRIES]
        options = [_around(lines, index, values, price) for index in dict.fromkeys(tries)]
        best = max(options, key=lambda each: _worth(lines, each, values, previous), default=None)
        if best and len(best.cells) >= min(2, len(values)):
            found[best.index], previous = best, best.index
    return [found[index] for index in sorted(found)]


def _places(spans: list[Span], lines: Sequence[TokenLine], numbers: dict[TextLine, int]) -> Places:
    places: Places = {}
    for span in spans:
        parts = [(numbers[part.cell.line], part.box) for part in span if part.cell.line in numbers]
        tokens = [
            token
            for at, (left, _, right, _) in parts
            for token in lines[at].tokens
            if min(right, token.right) - max(left, token.left) > 0.3 * (token.right - token.left)
            or (token.number is not None and token.left <= (left + right) / 2 <= token.right)
        ]
        if tokens:
            places.setdefault(parts[0][0], []).append(tokens)
    return places


def _worth(
    lines: Sequence[TokenLine],
    option: PrintedRow,
    values: list[tuple[Field, Value, Places]],
    previous: int,
) -> float:
    used = {token for _, tokens in option.cells.values() for token in tokens}
    words = [token for token in lines[option.index].tokens if token.kind is TokenKind.WORD]
    says_something_else = len(lines[option.index].label) > 3 and used.isdisjoint(words)
    worth = 0.1 * (option.index > previous) - 0.8 * says_something_else
    for column, value, _ in values:
        if column.name in option.cells:
            index, tokens = option.cells[column.name]
            away = abs(index - option.index)
            worth += 1 - away * (0.3 if column.type in NUMERIC else 0.1) + _in_box(tokens[0], value)
    return worth


def _in_box(token: TableToken, value: Value) -> bool:
    if value.box is None or value.page != token.page:
        return False
    left, top, right, bottom = value.box
    across, down = (token.left + token.right) / 2, (token.box[1] + token.box[3]) / 2
    return left <= across <= right and top <= down <= bottom


def _around(
    lines: Sequence[TokenLine],
    index: int,
    values: list[tuple[Field, Value, Places]],
    price: Field | None,
) -> PrintedRow:
    """The row's cells on this line or near it."""
    row = PrintedRow(index, {})
    used: set[TableToken] = set()
    for column, value, places in values:
        for at in (index + step for step in (0, -1, 1, -2, 2, -3) if index + step in places):
            free = [tokens for tokens in places[at] if used.isdisjoint(tokens)]
            if column.type in NUMERIC:
                is_another_row = len(lines[at].label) > 3 and used.isdisjoint(lines[at].tokens)
                in_reach = at == index or (abs(at - index) == 1 and not is_another_row)
                free = _figures(free, column, is_price=column is price) if in_reach else []
            if free:
                tokens = next((tokens for tokens in free if _in_box(tokens[0], value)), free[0])
                row.cells[column.name] = (at, tokens)
                used.update(tokens)
                break
    return row


def _figures(
    places: list[list[TableToken]], column: Field, *, is_price: bool
) -> list[list[TableToken]]:
    """Of equal numbers the price is the first. An amount, or a quantity, is the last."""
    figures = [token for tokens in places for token in tokens if token.number is not None]
    if column.type is FieldType.AMOUNT:
        figures = [token for token in figures if token.kind is not TokenKind.PERCENT]
    return [[token] for token in sorted(figures, key=lambda t: t.left, reverse=not is_price)]
