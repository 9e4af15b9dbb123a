"""Fills the cells of a reading in which nothing was read."""

from decimal import Decimal

from extraction.engine.tables.items import Cell, Item, Reading
from extraction.engine.tables.lines import Token
from extraction.engine.tables.model import TableModel
from extraction.engine.tables.till_lines import is_count
from extraction.engine.tables.vocabulary import Role, column_roles
from scoring.schema import Field


def fill_gaps(table: Field, reading: Reading, model: TableModel) -> None:
    """A quantity that was not read follows from price and amount. Other gaps get what is usual."""
    usual = [i for i in model.implied if i.printed == reading.has_room_for(i.column)]
    if column := column_roles(table).get(Role.QUANTITY):
        _part_glued_counts(table, reading, column)
        if reading.has_room_for(column.name) or any(i.column == column.name for i in model.implied):
            for item in reading.items:
                if column.name not in item.cells and (count := _implied_count(item)):
                    item.cells[column.name] = Cell(str(count), source="computed")
    for implied in usual:
        for item in reading.items:
            if len(item.cells) > 1:
                item.cells.setdefault(implied.column, Cell(implied.value, source="memory"))


def count_in_name(table: Field, item: Item) -> Token | None:
    """A number at either end of a description, in a row whose quantity was not read."""
    roles = column_roles(table)
    if Role.QUANTITY not in roles or Role.DESCRIPTION not in roles or Role.QUANTITY in item.figures:
        return None
    name = item.cells.get(roles[Role.DESCRIPTION].name)
    ends = (name.tokens[-1], name.tokens[0]) if name and len(name.tokens) > 1 else ()
    return next(filter(is_count, ends), None)


def _part_glued_counts(table: Field, reading: Reading, quantity: Field) -> None:
    """Where a description runs right up to its quantity, the arithmetic tells the two apart."""
    glued = [
        (item, token)
        for item in reading.items
        if (token := count_in_name(table, item)) and token.number == _implied_count(item)
    ]
    if len(glued) < len(reading.items) and not reading.has_room_for(quantity.name):
        return
    for item, token in glued:
        name = item.cells[column_roles(table)[Role.DESCRIPTION].name]
        name.tokens = [other for other in name.tokens if other is not token]
        name.value = name.text
        item.figures[Role.QUANTITY] = count = token.number or Decimal(0)
        item.cells[quantity.name] = Cell(f"{count:f}", (token,))


def _implied_count(item: Item) -> int | None:
    price, amount = item.figures.get(Role.PRICE), item.figures.get(Role.AMOUNT)
    if not price or not amount:
        return None
    count = amount / price
    return int(count) if count == count.to_integral_value() and abs(count) < 1000 else None
