"""Arithmetic as evidence: quantity × price in each row, and the sum of the rows."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate

from extraction.engine.table_layout import Meaning
from extraction.engine.tables.candidates import FoundRow, TableCandidate
from extraction.engine.tables.tokens import TokenKind
from extraction.engine.tables.vocabulary import FIGURES

_CENT = Decimal("0.01")


def is_product(count: Decimal | None, price: Decimal | None, amount: Decimal | None) -> bool:
    """Signs are left aside: a credit note may put its minus on any of the three."""
    if count is None or price is None or amount is None:
        return False
    rounding = min(_CENT * (1 + abs(count) / 2), _CENT + abs(amount) / 500)
    return abs(abs(count * price) - abs(amount)) <= rounding


def multiplies(row: FoundRow) -> bool | None:
    """Whether quantity × price gives the amount, with any discount or tax. None if unknown."""
    count, price, amount = (row.figures.get(meaning) for meaning in FIGURES)
    if count is None or price is None or amount is None:
        return None
    discount, tax = (abs(row.figures.get(m, Decimal(0))) for m in (Meaning.DISCOUNT, Meaning.TAX))
    prices = (price, price * (1 - discount / 100))
    amounts = (abs(amount), abs(amount) + discount, abs(amount) - tax, amount / (1 + tax / 100))
    return any(is_product(count, each, whole) for each in prices for whole in amounts)


def sum_of(rows: Sequence[FoundRow]) -> Decimal:
    return sum(map(_amount, rows), Decimal(0))


def adds_up_to(candidate: TableCandidate, totals: Collection[Decimal]) -> bool:
    """Amounts that include tax add up to the gross, and the products of their rows to the net."""
    rows = candidate.rows
    sums = [sum_of(rows)]
    if False not in map(multiplies, rows):
        sums.append(sum(map(_product, rows), Decimal(0)))
    slack = _CENT * (len(rows) // 3)
    return any(
        figure and abs(abs(figure) - abs(target)) <= slack
        for total in sums
        for figure in (total, total + candidate.adjustments)
        for target in totals
    )


def adds_up(candidate: TableCandidate, totals: Collection[Decimal]) -> bool:
    """Whether the rows add up to a total that is known, or that is printed below them."""
    return adds_up_to(candidate, {*totals, *candidate.later})


def reconciled(candidate: TableCandidate, totals: Collection[Decimal]) -> TableCandidate:
    """The candidate with the rows that make it add up, or else with those that are not in doubt."""
    if candidate.method != "memory" and _ends_with_its_tax(candidate.rows):
        candidate = replace(candidate, rows=candidate.rows[:-1])
    sure = replace(candidate, rows=[row for row in candidate.rows if not row.is_doubtful])
    if not sure.rows or adds_up(sure, totals):
        return sure
    if candidate.method == "memory":
        options = list(_with_doubtful(candidate))
    else:
        options = [*_with_doubtful(candidate), *_levels(sure), *_cut_short(sure, totals)]
    return next((option for option in options if adds_up(option, totals)), sure)


def _ends_with_its_tax(rows: Sequence[FoundRow]) -> bool:
    """Whatever its label, a last line that adds its percentage of all the others is no row."""
    if len(rows) < 2 or rows[-1].figures.keys() != {Meaning.AMOUNT}:
        return False
    amount, others = rows[-1].figures[Meaning.AMOUNT], sum_of(rows[:-1])
    rates = (token.size for token in rows[-1].line.tokens if token.kind is TokenKind.PERCENT)
    slack = max(_CENT, abs(amount) / 1000)
    return amount * others > 0 and any(abs(others * r / 100 - amount) <= slack for r in rates)


def _with_doubtful(candidate: TableCandidate) -> Iterator[TableCandidate]:
    """Charges, discounts and deposits may stand apart from the rows, and still be among them."""
    rows = candidate.rows
    doubtful = [at for at, row in enumerate(rows) if row.is_doubtful]
    for last in doubtful[:8]:
        kept = [row for at, row in enumerate(rows) if at <= last or not row.is_doubtful]
        yield replace(candidate, rows=kept)


def _levels(candidate: TableCandidate) -> Iterator[TableCandidate]:
    """Rows may have parts with amounts of their own: these are less full, or set further in."""
    rows = candidate.rows
    fullest = max(len(row.figures) for row in rows)
    margin = min(row.line.tokens[0].left for row in rows) + rows[0].line.em / 3
    for kept in (
        [row for row in rows if len(row.figures) == fullest],
        [row for row in rows if row.line.tokens[0].left < margin],
        [row for row in rows if row.line.tokens[0].left >= margin],
    ):
        if 1 < len(kept) < len(rows) and any(len(row.figures) == fullest for row in kept):
            after = map(_amount, rows[rows.index(kept[-1]) + 1 :])
            yield replace(candidate, rows=kept, later=candidate.later | set(after))


def _cut_short(candidate: TableCandidate, totals: Collection[Decimal]) -> Iterator[TableCandidate]:
    """A total under a label that is not known looks like one more row, as do the lines after it."""
    rows = candidate.rows
    amounts = [_amount(row) for row in rows]
    sums = [Decimal(0), *accumulate(amounts)]
    cuts = [
        (first, end)
        for first in range(min(3, len(rows)))
        for end in range(len(rows), max(first, len(rows) - 12), -1)
    ]
    printed = {*totals, *candidate.later}
    for first, end in cuts:
        dropped = rows[:first] + rows[end:]
        if not dropped or any(multiplies(row) or _is_counted(row) for row in dropped):
            continue
        total = sums[end] - sums[first]
        follows = amounts[end : end + 1] == [total]
        if sum(map(bool, amounts[first:end])) > 1:
            is_summed = total in printed or (follows and not first)
        else:
            # One amount equal to the next proves little: two things may cost the same.
            is_fuller = len(rows[first].figures) > max(len(row.figures) for row in dropped)
            is_summed = total in totals or (
                follows and (is_fuller or total in printed or not printed)
            )
        if is_summed:
            yield replace(candidate, rows=rows[first:end], later=candidate.later | {total})


def _is_counted(row: FoundRow) -> bool:
    return Meaning.QUANTITY in row.figures and Meaning.AMOUNT in row.figures


def _amount(row: FoundRow) -> Decimal:
    return row.figures.get(Meaning.AMOUNT, _product(row))


def _product(row: FoundRow) -> Decimal:
    figures = row.figures
    if Meaning.PRICE not in figures:
        return figures.get(Meaning.AMOUNT, Decimal(0))
    return round(figures[Meaning.PRICE] * figures.get(Meaning.QUANTITY, 1), 2)
