"""Arithmetic as evidence: quantity × price in each row, and the sum of the rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate

from extraction.engine.tables.items import Item, Reading
from extraction.engine.tables.vocabulary import FIGURES, Role

_CENT = Decimal("0.01")


def is_product(count: Decimal | None, price: Decimal | None, amount: Decimal | None) -> bool:
    """Signs are left aside: a credit note may put its minus on any of the three."""
    if count is None or price is None or amount is None:
        return False
    rounding = min(_CENT * (1 + abs(count) / 2), _CENT + abs(amount) / 500)
    return abs(abs(count * price) - abs(amount)) <= rounding


def multiplies(item: Item) -> bool | None:
    """Whether quantity × price gives the amount, with any discount or tax. None if unknown."""
    count, price, amount = (item.figures.get(r) for r in FIGURES)
    if count is None or price is None or amount is None:
        return None
    discount, tax = (abs(item.figures.get(role, Decimal(0))) for role in (Role.DISCOUNT, Role.TAX))
    prices = (price, price * (1 - discount / 100))
    amounts = (abs(amount), abs(amount) + discount, abs(amount) - tax, amount / (1 + tax / 100))
    return any(is_product(count, each, whole) for each in prices for whole in amounts)


def adds_up(reading: Reading, totals: Iterable[Decimal]) -> bool:
    """Whether the rows add up to a total that is known, or that is printed below them.

    Amounts that include tax add up to the gross, and the products of their rows to the net.
    """
    sums = [sum(map(_amount, reading.items))]
    if False not in map(multiplies, reading.items):
        sums.append(sum(map(_product, reading.items)))
    targets = {abs(total) for total in (*totals, *reading.later)}
    slack = _CENT * (len(reading.items) // 3)
    for total in sums:
        for figure in (total, total + reading.adjustments):
            if figure and any(abs(abs(figure) - target) <= slack for target in targets):
                return True
    return False


def trimmed(reading: Reading, totals: Sequence[Decimal]) -> Reading:
    """The reading without stray rows, if leaving them out is what makes it add up."""
    if not reading.items or adds_up(reading, totals):
        return reading
    return next((part for part in _parts(reading, totals) if adds_up(part, totals)), reading)


def _parts(reading: Reading, totals: Sequence[Decimal]) -> Iterator[Reading]:
    items = reading.items
    fullest = max(len(item.figures) for item in items)
    full = [item for item in items if len(item.figures) == fullest]
    if len(full) > 1:
        yield replace(reading, items=full)
    # A total under a label that is not known looks like one more row, as do the lines after it.
    amounts = [_amount(item) for item in items]
    sums = [Decimal(0), *accumulate(amounts)]
    cuts = [
        (first, end)
        for first in range(min(3, len(items)))
        for end in range(len(items), max(first, len(items) - 12), -1)
    ]
    printed = {*totals, *reading.later}
    for first, end in cuts:
        dropped = items[:first] + items[end:]
        if not dropped or any(multiplies(item) or _is_counted(item, items) for item in dropped):
            continue
        total = sums[end] - sums[first]
        follows = amounts[end : end + 1] == [total]
        if sum(map(bool, amounts[first:end])) > 1:
            is_summed = total in printed or (follows and not first)
        else:
            # One amount equal to the next proves little: two things may cost the same.
            is_summed = total in totals or (follows and (total in printed or not printed))
        if is_summed:
            yield replace(reading, items=items[first:end], later=reading.later | {total})


def _is_counted(item: Item, items: list[Item]) -> bool:
    return Role.QUANTITY in item.figures and Role.AMOUNT in item.figures and len(items) > 1


def _amount(item: Item) -> Decimal:
    return item.figures.get(Role.AMOUNT, _product(item))


def _product(item: Item) -> Decimal:
    figures = item.figures
    if Role.PRICE not in figures:
        return figures.get(Role.AMOUNT, Decimal(0))
    return round(figures[Role.PRICE] * figures.get(Role.QUANTITY, 1), 2)
