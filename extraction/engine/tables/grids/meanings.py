"""Decides what each column of a grid is for: by its heading, its contents and arithmetic."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise, product

from extraction.engine.table_layout import Holds, Meaning, PrintedColumn
from extraction.engine.tables.arithmetic import is_product
from extraction.engine.tables.grids.columns import TableHeader, place
from extraction.engine.tables.grids.finding import Grid, GridColumn
from extraction.engine.tables.grids.own_columns import match_columns, names_column
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine
from extraction.engine.tables.vocabulary import (
    FIGURES,
    TOTALS,
    column_meanings,
    hashed,
    heading_meanings,
    is_unit,
    known,
    label_of,
)
from scoring.schema import Field, FieldRole
from scoring.values import NUMERIC

_SAMPLED_LINES = 60
_MULTIPLIED_ROWS = 6
_RIVALS = 4
# What a known heading is worth, beside the other scores here.
_HEADING = 3.0
_DATE = re.compile(r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|^\d{1,2}[./]\d\d[./]?$|^[^\W\d]{3,9} ?\d\d?\b")
# Senders call a line's amount its price, or its quantity its amount.
_ALSO = {
    (Meaning.PRICE, Meaning.AMOUNT): 0.45,
    (Meaning.AMOUNT, Meaning.PRICE): 0.1,
    (Meaning.AMOUNT, Meaning.QUANTITY): 0.0,
    (Meaning.UNIT, Meaning.PRICE): 0.2,
    (Meaning.UNIT, Meaning.QUANTITY): 0.2,
    (Meaning.POSITION, Meaning.QUANTITY): -0.3,
    (Meaning.BALANCE, Meaning.AMOUNT): -0.1,
}


@dataclass(eq=False)
class _Sample:
    """A column, with what stands in it in each of the first rows."""

    column: GridColumn
    cells: list[list[TableToken]]
    named: Mapping[Meaning, float]
    has_amounts_place: bool = False

    @cached_property
    def figures(self) -> list[TableToken | None]:
        return [
            next((token for token in reversed(cell) if token.number is not None), None)
            if sum(token.kind is TokenKind.WORD for token in cell) <= 2
            else None
            for cell in self.cells
        ]

    @cached_property
    def numbers(self) -> list[Decimal | None]:
        return [token.number if token else None for token in self.figures]

    @cached_property
    def is_numeric(self) -> bool:
        filled = sum(map(bool, self.cells))
        if not filled:
            return self.column.holds == "numbers"
        worded = sum(
            cell[0].number is None and sum(len(token.letters) for token in cell) > 3
            for cell in self.cells
            if cell
        )
        return sum(map(bool, self.figures)) * 2 >= filled and worded * 2 <= filled

    @property
    def texts(self) -> list[str]:
        return [" ".join(token.text for token in cell) for cell in self.cells if cell]

    def share(self, holds: Sequence[object]) -> float:
        return sum(map(bool, holds)) / max(len(holds), 1)

    def heading_fit(self, meaning: Meaning) -> float:
        """Negative where the heading says that the column is something else."""
        if meaning in self.named or not self.named:
            return _HEADING * self.named.get(meaning, 0)
        return _HEADING * max(_ALSO.get((own, meaning), -0.7) for own in self.named)


def interpret(
    table: Field,
    grid: Grid,
    lines: Sequence[TokenLine],
    totals: Collection[Decimal],
    taught: Mapping[str, str],
) -> TableHeader | None:
    """`taught` maps headings to the columns that they filled in confirmed tables."""
    rows = _first_rows(grid, lines)
    if not rows:
        return None
    own = column_meanings(table)
    samples = [
        _Sample(column, [row[at] for row in rows], _named(column, own, taught))
        for at, column in enumerate(grid.columns)
    ]
    later = lines[grid.last + 1 : grid.last + _SAMPLED_LINES]
    printed = {abs(n) for line in later if label_of(line) in TOTALS for n in line.numbers}
    if numeric := [sample for sample in samples if sample.is_numeric]:
        # An invoice ends each row with its amount. A report has the present year first.
        numeric[-1 if table.role is FieldRole.LINE_ITEMS else 0].has_amounts_place = True
    meanings = _figure_columns(samples, {*map(abs, totals), *printed})
    _other_columns(samples, meanings)
    _unnamed_discount(samples, meanings)
    printed_as = [(s.column.words, s.texts, s.is_numeric, meanings.get(s)) for s in samples]
    columns = {samples[at]: own for own, at in match_columns(table, printed_as, taught).items()}
    if not columns:
        return None
    found = (_printed(sample, meanings.get(sample), columns.get(sample)) for sample in samples)
    return TableHeader(grid.first, grid.last, tuple(found))


def _first_rows(grid: Grid, lines: Sequence[TokenLine]) -> list[list[list[TableToken]]]:
    """The fullest lines under the header, with their tokens by column."""
    columns = [PrintedColumn(column.left, column.right, column.holds) for column in grid.columns]
    rows: list[tuple[int, list[list[TableToken]]]] = []
    for line in lines[grid.last + 1 : grid.last + _SAMPLED_LINES]:
        if len(line.phrases) < 2 and not line.numbers:
            continue
        cells = place(line, columns)
        filled = sum(
            any(t.number is not None for t in cell) if column.holds == "numbers" else bool(cell)
            for column, cell in zip(columns, cells, strict=True)
        )
        if (
            rows
            and label_of(line) in TOTALS
            and (not line.numbers or filled < max(n for n, _ in rows))
        ):
            break
        rows.append((filled, cells))
    most = max((filled for filled, _ in rows), default=0)
    return [cells for filled, cells in rows if filled >= max(2, 0.7 * most)]


def _named(
    column: GridColumn, own: Mapping[Meaning, Field], taught: Mapping[str, str]
) -> Mapping[Meaning, float]:
    """A column's own labels, and what people taught, speak for headings that are not known."""
    heading, usual = "".join(column.words), heading_meanings(column.words)
    learned = taught.get(heading) or taught.get(hashed(heading))
    for meaning, field in own.items():
        is_free = usual.keys().isdisjoint(own)
        if is_free and (names_column(column.words, field) or (learned == field.name and not usual)):
            return {meaning: 1.0}
    return usual


def _figure_columns(samples: list[_Sample], totals: set[Decimal]) -> dict[_Sample, Meaning]:
    """The quantity, the price and the amount are chosen together."""
    numeric = [sample for sample in samples if sample.is_numeric]
    options: list[list[tuple[float, _Sample | None]]] = []
    for meaning in FIGURES:
        scored = [(_figure_fit(sample, meaning, numeric, totals), sample) for sample in numeric]
        options.append([*sorted(scored, key=lambda pair: -pair[0])[:_RIVALS], (0.0, None)])
    best, chosen = 0.0, {}
    for option in product(*options):
        count, price, amount = columns = [sample for _, sample in option]
        filled = [sample for sample in columns if sample]
        if len(set(filled)) < len(filled):
            continue
        merit = sum(score for score, _ in option)
        if count and price and amount and any(count.figures):
            others = [sample for sample in numeric if sample not in filled]
            merit += _multiplying(count, price, amount, others)
        elif price and amount:
            merit += 1.5 * _dividing(price, amount)
        elif count and price and any(number != 1 for number in count.numbers):
            pairs = zip(count.numbers, price.numbers, strict=True)
            merit += 3 * (abs(sum(a * b for a, b in pairs if a and b)) in totals - {0})
        merit += 0.2 * sum(a.column.left < b.column.left for a, b in pairwise(filled))
        if merit > best:
            best, chosen = merit, {s: m for s, m in zip(columns, FIGURES, strict=True) if s}
    return chosen


def _figure_fit(
    sample: _Sample, meaning: Meaning, numeric: list[_Sample], totals: set[Decimal]
) -> float:
    tokens = [token for token in sample.figures if token]
    numbers = [number for number in sample.numbers if number is not None]
    words = {token.letters for token in sample.column.heading}
    is_rate = any("%" in token.text for token in sample.column.heading)
    fit = sample.heading_fit(meaning) - 1.5 * (1 - sample.share(sample.figures))
    fit -= 5 * max(is_rate, sample.share([t.kind is TokenKind.PERCENT for t in tokens]))
    fit -= 3 * sample.share([_is_code(token) for token in tokens])
    priced = sample.share([token.has_currency for token in tokens])
    money = max(priced, sample.share([token.has_cents for token in tokens]))
    if meaning is Meaning.QUANTITY:
        is_numbering = sample is numeric[0] and _is_numbering(numbers) and len(numeric) > 1
        units = [any(is_unit(t) for t in cell) for cell in sample.cells]
        small = sample.share([n == n.to_integral_value() and abs(n) < 100 for n in numbers])
        is_constant = len(numbers) > 1 and len(set(numbers)) == 1 and numbers[0] != 1
        fit -= 1.5 * is_numbering + 1.0 * is_constant + 3 * priced
        is_name = len(numbers) == 1 and not 0 < abs(numbers[0]) <= 12
        return fit - 1.2 + 1.15 * small - 0.5 * is_name + sample.share(units)
    fit += 0.3 * bool(words & known("excluding")) - 0.5 * bool(words & known("including"))
    if meaning is Meaning.PRICE:
        return fit - 1.2 + 0.7 * money
    if _is_running_balance(sample, numeric):
        return fit - 3
    is_summed = bool(sum(numbers)) and abs(sum(numbers)) in totals
    return fit - 0.2 + money + 0.4 * sample.has_amounts_place + 1.2 * is_summed - (not any(numbers))


def _is_code(token: TableToken) -> bool:
    return token.text.isdigit() and (len(token.text) > 6 or token.text[:-1].startswith("0"))


def _is_numbering(numbers: Sequence[Decimal]) -> bool:
    return (
        bool(numbers)
        and numbers[0] in (1, 10)
        and all(later - earlier == numbers[0] for earlier, later in pairwise(numbers))
    )


def _is_running_balance(sample: _Sample, numeric: list[_Sample]) -> bool:
    return len(sample.numbers) > 1 and any(
        list(accumulate(number or 0 for number in other.numbers[:3])) == sample.numbers[:3]
        for other in numeric
        if other is not sample and any(other.numbers[1:3])
    )


def _multiplying(count: _Sample, price: _Sample, amount: _Sample, others: list[_Sample]) -> float:
    """Any other figure in the row may be a discount or a tax, as a rate or as an amount."""
    merits = []
    for at in range(min(len(count.numbers), _MULTIPLIED_ROWS)):
        a, b, whole = count.numbers[at], price.numbers[at], amount.numbers[at]
        if a is None or b is None or not whole:
            continue
        extras = [abs(extra) for other in others if (extra := other.numbers[at])]
        nets = (other.numbers[at] for other in others if other.column.left > price.column.left)
        if is_product(a, b, whole):
            merits.append(2.8 if 1 in (abs(a), abs(b)) else 4.0)
        elif abs(whole) > abs(a * b) and any(is_product(a, b, net) for net in nets):
            # This is the amount with tax, and the one that goes with the price is printed too.
            merits.append(-0.7)
        elif any(
            is_product(a, b * (1 + sign * extra / 100), whole)
            or is_product(a, b, abs(whole) + sign * extra)
            for extra in extras
            for sign in (1, -1)
        ):
            merits.append(2.5 if 1 in (abs(a), abs(b)) else 3.5)
        else:
            merits.append(-0.7)
    return sum(merits) / len(merits) if merits else 0.0


def _dividing(price: _Sample, amount: _Sample) -> float:
    """The share of rows whose amount is a whole multiple of a price that is printed like it."""
    return price.share(
        [
            abs(b.number / a.number) < 1000
            and b.number % a.number == 0
            and a.number != 1
            and a.has_cents == b.has_cents
            for a, b in zip(price.figures, amount.figures, strict=True)
            if a and b and a.number and b.number
        ]
    )


def _other_columns(samples: list[_Sample], meanings: dict[_Sample, Meaning]) -> None:
    # A description's column may begin with an article number, and have the name on the next line.
    texts = [
        s
        for s in samples
        if s not in meanings and (not s.is_numeric or Meaning.DESCRIPTION in s.named)
    ]
    if described := max(texts, key=_description_fit, default=None):
        meanings[described] = Meaning.DESCRIPTION
    rest = [(fit, at, m) for at, s in enumerate(samples) for m, fit in s.named.items()]
    for _, at, meaning in sorted(rest, key=lambda each: (-each[0], each[1])):
        is_free = samples[at] not in meanings and meaning not in meanings.values()
        if is_free and meaning not in (*FIGURES, Meaning.DESCRIPTION):
            meanings[samples[at]] = meaning


def _unnamed_discount(samples: list[_Sample], meanings: dict[_Sample, Meaning]) -> None:
    figures = [s.numbers for meaning in FIGURES for s, own in meanings.items() if own is meaning]
    if len(figures) < len(FIGURES) or Meaning.DISCOUNT in meanings.values():
        return
    for sample in (sample for sample in samples if sample not in meanings):
        if any(
            off and price and is_product(count, price * (1 - abs(off) / 100), amount)
            for off, count, price, amount in zip(sample.numbers, *figures, strict=True)
        ):
            meanings[sample] = Meaning.DISCOUNT
            return


def _description_fit(sample: _Sample) -> float:
    texts = sample.texts
    wordy = [sum(len(w) for w in text.split() if w.strip(",.:()").isalpha()) for text in texts]
    length = min(sum(wordy) / max(len(wordy), 1), 24) / 8
    is_dated = sample.share([_DATE.search(text) and len(text) < 13 for text in texts])
    # Over words, "Charge" or "Fee" says what the row is for.
    is_misnamed = not sample.is_numeric and sample.named.keys() <= {Meaning.AMOUNT}
    fit = 0 if is_misnamed else max(sample.heading_fit(Meaning.DESCRIPTION), -1.5)
    return (
        fit + length - 2 * (is_dated + sample.is_numeric) + 0.3 * (sample.column.holds == "prose")
    )


def _printed(sample: _Sample, meaning: Meaning | None, column: Field | None) -> PrintedColumn:
    holds: Holds = (
        "numbers" if (column.type in NUMERIC if column else sample.is_numeric) else "words"
    )
    if meaning is Meaning.DESCRIPTION and holds == "words":
        holds = "prose"
    left, right, heading = sample.column.left, sample.column.right, " ".join(sample.column.words)
    return PrintedColumn(left, right, holds, column.name if column else None, meaning, heading)
