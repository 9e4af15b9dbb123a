"""Finds an invoice's tax lines, in a grid or in a sentence, by rate × base = amount."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, pairwise, permutations, product

from extraction.engine.table_layout import Meaning, TableLayout
from extraction.engine.tables.arithmetic import is_product
from extraction.engine.tables.candidates import FoundCell
from extraction.engine.tables.grids.columns import overlap
from extraction.engine.tables.model import chance
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine
from extraction.engine.tables.vocabulary import TOTALS, heading_meanings, known, label_of
from extraction.engine.text import is_unspaced, terms
from scoring.records import Row
from scoring.schema import Field, FieldRole

_HIGHEST_RATE = 30
_NEAR_LINES = 12
_MOST_LINES = 8
_LEAST_MERIT = 2.0
# Lines whose tax is the difference of two totals need little else to speak for them.
_FORGIVEN = 3.0
_CENT = Decimal("0.01")
_LONGEST_LABEL = 25
_TAX_WORDS = ("tax", "columns.tax", "columns.tax_rate", "columns.tax_amount")
# What speaks for a tax line. The confidence of its cells is the logistic of the sum, less a bias.
_WEIGHTS = {
    "multiplies on its line": 3.0,
    "multiplies with a figure nearby": 2.0,
    "tax word": 2.0,
    "tax heading": 1.5,
    "amount follows rate": 0.7,
    "amount is a total": 0.5,
    "is another line's base": -3.0,
    "plain number as rate": -1.5,
    "odd plain rate": -0.7,
    "among items": -5.0,
    "other percentage": -5.0,
    "sentence": -1.5,
    "too large": -2.5,
    "nothing says tax": -1.5,
    "rate is elsewhere": -2.3,
    "nothing taxed": -4.0,
}


@dataclass(eq=False)
class TaxLine:
    rate: TableToken
    base: TableToken | None
    amount: TableToken | None
    features: dict[str, float]

    @property
    def merit(self) -> float:
        return sum(_WEIGHTS[name] * value for name, value in self.features.items())


@dataclass(frozen=True)
class TaxBreakdown:
    """`tax` is the sum over the rates, where every line has one."""

    lines: tuple[TaxLine, ...]
    tax: Decimal | None
    adds_up: bool


def read_taxes(
    table: Field,
    lines: Sequence[TokenLine],
    totals: Collection[Decimal],
    own: Sequence[TableLayout],
) -> tuple[list[Row], float]:
    """The rows, and the chance that they are all and no more."""
    emptied = sum(bool(layout.no_rows_under) for layout in own[:2])
    if emptied == 2:
        return [], 0.96
    taught = {label for layout in own for label in layout.tax_labels if label}
    found = _breakdown(lines, {abs(total) for total in totals}, taught)
    rows = []
    for line in found.lines:
        odds = {"merit": line.merit - 3 + 1.5 * found.adds_up}
        cells = {}
        roles = (FieldRole.TAX_RATE, FieldRole.TAX_BASE, FieldRole.TAX_AMOUNT)
        for role, token in zip(roles, (line.rate, line.base, line.amount), strict=True):
            if (column := table.column_with(role)) and token and token.number is not None:
                number = abs(token.number) if role is FieldRole.TAX_RATE else token.number
                cell = FoundCell(f"{number:f}", (token,))
                cells[column.name] = cell.as_value(min(chance(odds, {"merit": 1}), 0.99))
        rows += [Row(cells)] if cells else []
    if not rows:
        says_tax = any(_has_word(line.tokens, "tax") and line.numbers for line in lines)
        return [], 0.6 if (says_tax or own) and not emptied else 0.95
    return rows, 0.96 if found.adds_up else 0.65


def _breakdown(
    lines: Sequence[TokenLine], totals: Collection[Decimal], taught: Collection[str]
) -> TaxBreakdown:
    """Of the likely lines, those whose tax, or whose tax and base, add up to a printed figure."""
    likely = [
        line for line in _tax_lines(lines, totals, taught) if line.merit >= _LEAST_MERIT - _FORGIVEN
    ]
    bases = {line.base.size for line in likely if line.base}
    for line in likely:
        is_base = line.amount and not line.base and line.amount.size in bases
        line.features["is another line's base"] = bool(is_base)
    best = sorted(likely, key=lambda line: -line.merit)[:_MOST_LINES]
    printed = {abs(number) for line in lines for number in line.numbers}
    options = [
        _summed([line for line in likely if line in chosen], printed, totals)
        for size in range(len(best) + 1)
        for chosen in combinations(best, size)
    ]
    return max(options, key=lambda option: _merit(option, totals))


def _summed(
    lines: list[TaxLine], printed: set[Decimal], totals: Collection[Decimal]
) -> TaxBreakdown:
    def total(tokens: list[TableToken | None]) -> Decimal | None:
        numbers = [token.number for token in tokens if token and token.number is not None]
        return sum(numbers, Decimal(0)) if tokens and len(numbers) == len(tokens) else None

    # Two taxes may be charged on one base.
    bases = list({line.base and line.base.number: line.base for line in lines}.values())
    base, tax = total(bases), total([line.amount for line in lines])
    is_gross = base is not None and tax is not None and abs(base + tax) in (totals or printed)
    is_summed = len(lines) > 1 and bool(tax) and abs(tax or 0) in printed
    is_summed = is_summed and sum(bool(line.amount and line.amount.number) for line in lines) > 1
    return TaxBreakdown(tuple(lines), tax, is_gross or is_summed)


def _merit(found: TaxBreakdown, totals: Collection[Decimal]) -> float:
    """A rate that is printed twice counts twice only if the sums need it."""
    tax = abs(found.tax or Decimal(0))
    is_difference = bool(tax) and any(net + tax in totals for net in totals)
    merits: dict[Decimal | None, list[float]] = {}
    for line in found.lines:
        merit = line.merit - _LEAST_MERIT + 0.1
        is_forgiven = is_difference and line.amount and not line.features.get("rate is elsewhere")
        merits.setdefault(line.rate.number, []).append(max(merit, 0) if is_forgiven else merit)
    distinct = len({(line.rate.number, line.amount and line.amount.number) for line in found.lines})
    is_total = found.tax is not None and abs(found.tax) in totals
    return (
        sum(
            max(each) + sum(min(merit, 0) for merit in sorted(each)[:-1])
            for each in merits.values()
        )
        + 2.5 * (found.adds_up or is_difference)
        + (0.4 + (len(found.lines) > 1)) * is_total
        - 0.5 * (len(found.lines) - len(merits))
        - 0.5 * (len(found.lines) - distinct)
    )


def _has_word(tokens: Sequence[TableToken], *keys: str) -> bool:
    words = [word for token in tokens for word in terms(token.text)]
    runs = {"".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words))}
    runs.update(token.letters for token in tokens)
    # Scripts without spaces run the word into its neighbours.
    unspaced = (word for word in words if is_unspaced(word))
    runs.update(word[at : at + n] for word in unspaced for n in (2, 3) for at in range(len(word)))
    return not known(*keys).isdisjoint(runs)


def _tax_lines(
    lines: Sequence[TokenLine], totals: Collection[Decimal], taught: Collection[str]
) -> Iterator[TaxLine]:
    """For each rate in print, its likeliest base and amount."""
    percentages = {
        t.number: t for line in lines for t in line.tokens if t.kind is TokenKind.PERCENT
    }
    for index, context in enumerate(_contexts(lines, taught)):
        line = lines[index]
        rates = [token for token in line.tokens if _could_be_a_rate(token)]
        if not (context["tax word"] or context["tax heading"]):
            rates = [rate for rate in rates if rate.kind is TokenKind.PERCENT]
        elif context["tax word"] and len(line.numbers) == 1 and not _has_rate(line):
            # The rate may be printed only in the rows above.
            rates = list(filter(_could_be_a_rate, percentages.values()))[:_MOST_LINES]
            context["rate is elsewhere"] = True
        for rate in rates:
            options = list(_options(lines, index, rate, totals))
            for option in options:
                option.features |= context | {
                    "plain number as rate": rate.kind is not TokenKind.PERCENT,
                    "odd plain rate": rate.kind is not TokenKind.PERCENT and bool(rate.size % 1),
                    "other percentage": _is_no_tax(line, rate),
                }
            if options:
                yield max(options, key=lambda option: option.merit)


def _contexts(lines: Sequence[TokenLine], taught: Collection[str]) -> Iterator[dict[str, float]]:
    """What each line's own words, and the last header over it, say of it."""
    tax_heading, is_under_items = -_NEAR_LINES, False
    first_item: TokenLine | None = None
    for index, line in enumerate(lines):
        has_tax_word = line.label in taught or _has_word(line.tokens, *_TAX_WORDS)
        headings = [tuple(t.letters for t in p) for p in line.phrases if p[-1].number is None]
        is_header = not line.numbers or (len(headings) > 2 and not _has_rate(line))
        if not line.numbers and _heads_items(headings):
            tax_heading, is_under_items, first_item = -_NEAR_LINES, True, None
        elif is_header and has_tax_word and (len(headings) > 1 or not is_under_items):
            tax_heading, is_under_items = index, False
        elif is_under_items and not first_item and len(line.phrases) > 1 and line.numbers:
            first_item = line
        is_near = index - tax_heading < _NEAR_LINES and len(line.label) <= _LONGEST_LABEL
        is_item = is_under_items and first_item and _stands_like(line, first_item)
        is_item = is_item and (line is first_item or not (has_tax_word or label_of(line) in TOTALS))
        yield {
            "tax word": has_tax_word,
            "tax heading": is_near and not has_tax_word,
            "nothing says tax": not (has_tax_word or is_near),
            "among items": bool(is_item) or _is_an_item(line),
            "sentence": max(map(len, line.phrases)) > 9,
        }


def _heads_items(headings: list[tuple[str, ...]]) -> bool:
    """A tax summary may have a column of "Goods", but none of quantities or descriptions."""
    named = [meanings for heading in headings if (meanings := heading_meanings(heading))]
    return len(named) > 1 and any(
        Meaning.QUANTITY in meanings or meanings.get(Meaning.DESCRIPTION, 0) > 0.95
        for meanings in named
    )


def _stands_like(line: TokenLine, row: TokenLine) -> bool:
    """Whether the line's figures stand under nearly all of a row's."""
    own, others = ([t for t in each.tokens if t.number is not None] for each in (line, row))
    met = sum(any(overlap(t.left, t.right, o.left, o.right) > 0 for o in others) for t in own)
    return met >= min(3, len(others))


def _has_rate(line: TokenLine) -> bool:
    return any(token.kind is TokenKind.PERCENT for token in line.tokens)


def _is_no_tax(line: TokenLine, rate: TableToken) -> bool:
    """Discounts, tips and interest are percentages of a base too."""
    tokens = [token for phrase in line.phrases if phrase[0].left <= rate.left for token in phrase]
    words = (token.letters for token in tokens if len(token.letters) > 3)
    is_discount = any(Meaning.DISCOUNT in heading_meanings((word,)) for word in words)
    others = ("discount", "tip", "payment_terms", "paid", "shipping")
    return is_discount or (
        _has_word(tokens, *(f"other_labels.{key}" for key in others))
        and not _has_word(tokens, "tax")
    )


def _is_an_item(line: TokenLine) -> bool:
    """A name, with a quantity and a price whose product is the last figure."""
    pairs = (pair for pair in pairwise(line.numbers[:-1]) if 1 not in pair)
    return len(line.label) > 10 and any(is_product(*pair, line.numbers[-1]) for pair in pairs)


def _could_be_a_rate(token: TableToken) -> bool:
    is_number = token.kind is TokenKind.NUMBER and not token.has_currency
    is_rate = token.kind is TokenKind.PERCENT or is_number
    rate = token.number
    return is_rate and rate is not None and (not rate or 1 <= rate <= _HIGHEST_RATE)


def _amounts(line: TokenLine) -> list[TableToken]:
    return [token for token in line.tokens if token.kind is TokenKind.NUMBER]


def _is_tax_on(rate: Decimal, base: TableToken, amount: TableToken) -> bool:
    """Tax is often rounded row by row, so the sum may be a few cents off."""
    net, tax = base.size, amount.size
    slack = (
        _CENT + min(tax / 300, 5 * _CENT)
        if "." in str(amount.number)
        else min(tax / 200, Decimal(1))
    )
    is_alike = base.has_cents or not amount.has_cents or base.has_currency
    return is_alike and bool(net and (tax or not rate)) and abs(net * rate / 100 - tax) <= slack


def _is_included_in(rate: Decimal, gross: TableToken, amount: TableToken) -> bool:
    included = gross.size * rate / (100 + rate)
    return abs(included - amount.size) <= _CENT


def _options(
    lines: Sequence[TokenLine], index: int, rate: TableToken, totals: Collection[Decimal]
) -> Iterator[TaxLine]:
    line, percent = lines[index], rate.size
    is_percent = rate.kind is TokenKind.PERCENT
    beside = [token for token in _amounts(line) if token is not rate]
    for (at, base), (to, amount) in permutations(enumerate(beside[:7]), 2):
        if _is_tax_on(percent, base, amount):
            order = 0.1 * (at < to) - 0.05 * abs(at - to)
            order += 0.2 * (abs(base.size * percent / 100 - amount.size) <= _CENT / 2)
            yield TaxLine(rate, base, amount, {"multiplies on its line": 1 + order})
    if not (is_percent or percent):
        return
    under = _amounts_under(lines, index, rate)
    for base, amount in product(beside or under, under):
        if percent and base is not amount and _is_tax_on(percent, base, amount):
            yield TaxLine(
                rate, base, amount, {"multiplies with a figure nearby": 1, "amount follows rate": 1}
            )
    last = [token for token in beside if token.left > rate.left or rate not in line.tokens][-1:]
    near = range(max(index - _NEAR_LINES, 0), min(index + _NEAR_LINES, len(lines)))
    nearest_first = sorted(near, key=lambda at: abs(at - index + 0.1))
    nearby = [token for at in nearest_first for token in _amounts(lines[at]) if token.number]
    largest = max((token.size for token in nearby), default=Decimal(0))
    for amount in beside or under[:1]:
        size = amount.size
        others = [token for token in nearby if token not in (amount, rate) and size]
        net = next((token for token in others if _is_tax_on(percent, token, amount)), None)
        multiplies = bool(net) or any(_is_included_in(percent, each, amount) for each in others)
        features: dict[str, float] = {
            "multiplies with a figure nearby": multiplies,
            "amount follows rate": amount in last or not beside,
            "amount is a total": size in totals and size < largest,
            "too large": size > largest * percent / 60 + 1,
            "nothing taxed": not size and bool(percent),
        }
        is_proven = multiplies and (is_percent or amount.has_cents)
        if is_proven or (is_percent and rate in line.tokens):
            yield TaxLine(rate, net, amount, features)
    if is_percent and not beside and len(line.tokens) <= 4:
        yield TaxLine(rate, None, None, {})


def _amounts_under(lines: Sequence[TokenLine], index: int, rate: TableToken) -> list[TableToken]:
    """A summary may have its labels above its figures, or a tax line may wrap."""
    line = lines[index]
    own = next((phrase for phrase in line.phrases if rate in phrase), [rate])
    return [
        token
        for other in lines[index + 1 : index + 3]
        if other.page == line.page and not _has_rate(other)
        for token in _amounts(other)
        if line.numbers or overlap(token.left, token.right, own[0].left, own[-1].right) > 0
    ]
