"""Reads items that have no header, as a till prints them: a name, then an amount at the right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.engine.tables.evidence import is_product
from extraction.engine.tables.items import Item, Reading, amounts_after, read_cell
from extraction.engine.tables.labels import Label, label_of
from extraction.engine.tables.lines import Kind, Line, Token
from extraction.engine.tables.vocabulary import UNITS, Role, column_roles, letters
from scoring.schema import Field

_WHEN = re.compile(r"\d\d:\d\d|\d\d?[-/.]\d\d?[-/.]\d{2,4}")
_MOST_TEXT_BETWEEN_ITEMS = 3


@dataclass(eq=False)
class _Parts:
    """What one line holds, and later what a whole item does."""

    index: int
    line: Line
    label: Label
    text: list[Token] = field(default_factory=list)
    roles: dict[Role, Token] = field(default_factory=dict)
    wrapped: bool = False

    def figure(self, role: Role) -> Decimal | None:
        return self.roles[role].number if role in self.roles else None

    @property
    def priced(self) -> bool:
        return Role.AMOUNT in self.roles

    @property
    def named(self) -> bool:
        return sum(len(letters(token.text)) for token in self.text) > 1


def read_till(
    table: Field, lines: Sequence[Line], locale: str, left_out: tuple[str, ...]
) -> list[Reading]:
    """A reading for each run of priced lines, down to the first total."""
    money = _Money(lines)
    parsed = [_parse(index, line, money, left_out) for index, line in enumerate(lines)]
    readings = []
    for block in _blocks(parsed):
        found = _items(block)
        if found:
            items = [_item(table, parts, locale) for parts in found]
            skipped = (p.figure(Role.AMOUNT) or 0 for p in block if p.label is Label.OTHER)
            discounts = sum((amount for amount in skipped if amount < 0), Decimal(0))
            later = amounts_after(lines, max(parts.index for parts in found))
            readings.append(Reading("till", [i for i in items if i.cells], later, discounts))
    return readings


class _Money:
    """What amounts look like on this document, and where they stand."""

    def __init__(self, lines: Sequence[Line]) -> None:
        ends = [[t for t in line.tokens[-2:] if t.kind is Kind.NUMBER] for line in lines]
        last = [tokens[-1] for tokens in ends if tokens]
        with_cents = sum(map(_has_fraction, last))
        self.cents = with_cents >= max(1, sum(abs(t.number or 0) >= 1000 for t in last) / 2)
        rights = sorted(token.right for token in last if token.number and self.looks_like(token))
        self.edge = rights[len(rights) * 2 // 3] if rights else 1.0
        lefts = sorted(line.tokens[0].left for line in lines)
        self.slack = 0.2 * (self.edge - lefts[len(lefts) // 4]) if lefts else 0.0

    def looks_like(self, token: Token) -> bool:
        if token.kind is not Kind.NUMBER or token.number is None:
            return False
        if not token.text.isdigit():
            return not self.cents or _has_fraction(token) or not token.text[0].isdigit()
        if token.text[0] == "0":
            return len(token.text) == 1
        return not self.cents and 3 <= len(token.text) <= 7

    def at_edge(self, token: Token) -> bool:
        return token.right > self.edge - self.slack


def _has_fraction(token: Token) -> bool:
    return "." in str(token.number)


def _is_count(token: Token) -> bool:
    if token.number is None or token.kind is Kind.PERCENT:
        return False
    plain = token.kind is Kind.NUMBER and token.text.lstrip("-")[0] in "123456789"
    whole = token.number == token.number.to_integral_value() and abs(token.number) < 100
    return token.kind is Kind.COUNT or (plain and whole)


def _parse(index: int, line: Line, money: _Money, left_out: tuple[str, ...]) -> _Parts:
    parts = _Parts(index, line, label_of(line, left_out))
    tokens = list(line.tokens)
    if len(tokens) > 1 and money.looks_like(tokens[-2]) and money.at_edge(tokens[-2]):
        # A tax class, or a speck, to the right of the amount.
        if len(tokens[-1].text) <= 3 and (tokens[-1].number is None or len(tokens[-1].text) == 1):
            if tokens[-1].text != "0":
                tokens.pop()
    if money.looks_like(tokens[-1]) and money.at_edge(tokens[-1]):
        parts.roles[Role.AMOUNT] = tokens.pop()
    start = len(tokens)
    while start and _is_figure(tokens, start - 1):
        start -= 1
    parts.text = tokens[:start]
    _read_figures(parts, tokens[start:], money)
    _read_opening(parts)
    if parts.label is Label.OPENS_LIKE_TOTAL and Role.PRICE in parts.roles and _adds_up(parts):
        parts.label = Label.NONE
    return parts


def _is_figure(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    if token.kind is not Kind.WORD:
        return True
    return at > 0 and letters(token.text) in UNITS and tokens[at - 1].kind is Kind.NUMBER


def _adds_up(parts: _Parts) -> bool:
    return is_product(*(parts.figure(role) for role in (Role.QUANTITY, Role.PRICE, Role.AMOUNT)))


def _read_figures(parts: _Parts, figures: list[Token], money: _Money) -> None:
    """Find a quantity and a price among the numbers between the name and the amount."""
    numbers = [t for t in figures if t.number is not None and t.kind is not Kind.PERCENT]
    amount = parts.figure(Role.AMOUNT)
    pairs = [
        (count, price) for count in numbers[-5:] for price in numbers[-5:] if count is not price
    ]
    products = [
        (count, price)
        for count, price in pairs
        if amount and price.kind is Kind.NUMBER and is_product(count.number, price.number, amount)
    ]
    if products:
        count, price = max(products, key=lambda p: (money.looks_like(p[1]), _is_count(p[0])))
        parts.roles |= {Role.QUANTITY: count, Role.PRICE: price}
    else:
        times = any(token.kind in (Kind.TIMES, Kind.COUNT) for token in figures)
        apart = {phrase[0] for phrase in parts.line.phrases()}
        counts = [
            token
            for token in numbers
            if (_is_count(token) and (times or token in apart))
            or (times and token.kind is Kind.MEASURE and not parts.text)
        ]
        if counts:
            parts.roles[Role.QUANTITY] = max(counts, key=lambda token: token.kind is Kind.COUNT)
        prices = [t for t in numbers if money.looks_like(t) and t not in parts.roles.values()]
        prices = [t for t in prices if times or counts or t in apart or not t.text.isdigit()]
        if prices:
            parts.roles[Role.PRICE] = prices[0]
    # Numbers that play no part and follow the name closely belong to it: "Cola 0.5 L".
    for token in figures:
        if token in parts.roles.values() or token.kind in (Kind.TIMES, Kind.CURRENCY):
            break
        if not parts.text or parts.line.gap(parts.text[-1], token) > 1.2:
            break
        parts.text.append(token)


def _read_opening(parts: _Parts) -> None:
    """A code or a quantity in front of the name."""
    text = parts.text
    while len(text) > 1 and text[0].text in ("»", ">", ">>", "*", "•", "·", ".", ":", "#"):
        del text[0]
    if len(text) > 1 and text[0].text.isdigit() and len(text[0].text) >= 5:
        parts.roles[Role.CODE] = text.pop(0)
    if len(text) > 1 and _is_count(text[0]):
        if Role.QUANTITY not in parts.roles:
            parts.roles[Role.QUANTITY] = text.pop(0)
        elif text[0].kind is Kind.NUMBER:
            parts.roles[Role.POSITION] = text.pop(0)
        if len(text) > 1 and (text[0].kind is Kind.TIMES or text[0].text in ("»", ">")):
            del text[0]


def _blocks(parsed: list[_Parts]) -> list[list[_Parts]]:
    """Runs of lines with amounts close together, with the lines just before and after each."""
    runs: list[list[int]] = []
    for parts in parsed:
        if parts.label in (Label.TOTAL, Label.OPENS_LIKE_TOTAL):
            if runs and _has_amount_near(parsed, parts.index):
                break
        elif parts.priced and parts.label is Label.NONE and not _tells_the_time(parts):
            between = parsed[runs[-1][-1] + 1 : parts.index] if runs else []
            text = sum(not other.roles and other.label is Label.NONE for other in between)
            if not runs or text > _MOST_TEXT_BETWEEN_ITEMS:
                runs.append([])
            runs[-1].append(parts.index)
    return [_widened(parsed, run[0], run[-1]) for run in runs[-8:]]


def _has_amount_near(parsed: list[_Parts], index: int) -> bool:
    return any(parts.line.numbers for parts in parsed[index : index + 2])


def _tells_the_time(parts: _Parts) -> bool:
    return any(":" in token.text and _WHEN.search(token.text) for token in parts.line.tokens)


def _widened(parsed: list[_Parts], first: int, last: int) -> list[_Parts]:
    if first and (not parsed[first].named or _is_detail(parsed[first - 1])):
        first -= 1
    end = last + 1
    while end < min(len(parsed), last + 4) and parsed[end].label is Label.NONE:
        if parsed[end].line.below(parsed[end - 1].line) > 0.7 or _tells_the_time(parsed[end]):
            break
        end += 1
    return parsed[first:end]


def _is_detail(parts: _Parts) -> bool:
    """A line such as "2 x 4.50", which belongs to the item above or below it."""
    figures = Role.QUANTITY in parts.roles or Role.PRICE in parts.roles
    return figures and not parts.named and not parts.priced


def _items(block: list[_Parts]) -> list[_Parts]:
    lines = [parts for parts in block if parts.label is Label.NONE]
    details_lead = bool(lines) and _is_detail(lines[0])
    items: list[_Parts] = []
    waiting: _Parts | None = None
    for at, parts in enumerate(lines):
        last = items[-1] if items else None
        following = lines[at + 1] if at + 1 < len(lines) else None
        if _is_detail(parts):
            if last and not _belongs_below(parts, last, following, details_lead):
                last.roles = parts.roles | last.roles
            else:
                waiting = parts
        elif not parts.named:
            if last and parts.priced and not last.priced:
                last.roles |= parts.roles
                last.index = parts.index
        elif last and not waiting and _wraps(parts, last, following):
            last.text += parts.text
            last.wrapped = True
        else:
            if waiting:
                parts.roles, waiting = waiting.roles | parts.roles, None
            items.append(parts)
    return items


def _belongs_below(detail: _Parts, above: _Parts, below: _Parts | None, leads: bool) -> bool:
    count, price = detail.figure(Role.QUANTITY), detail.figure(Role.PRICE)
    fits_above = is_product(count, price, above.figure(Role.AMOUNT))
    fits_below = below is not None and is_product(count, price, below.figure(Role.AMOUNT))
    return fits_below if fits_above != fits_below else leads


def _wraps(parts: _Parts, item: _Parts, following: _Parts | None) -> bool:
    """Whether a line of text is the rest of the name above it, and no item of its own."""
    if parts.priced or Role.QUANTITY in parts.roles or parts.text[0].text[0] in "+-*":
        return False
    names_next = following is not None and following.priced and not following.named
    return not (names_next and item.priced)


def _item(table: Field, parts: _Parts, locale: str) -> Item:
    figures = {
        role: token.number for role, token in parts.roles.items() if token.number is not None
    }
    item = Item(parts.line, figures=figures, wrapped=parts.wrapped)
    printed = {role: [token] for role, token in parts.roles.items()}
    printed[Role.DESCRIPTION] = parts.text
    for role, column in column_roles(table).items():
        if role in printed and (cell := read_cell(column, printed[role], locale)):
            item.cells[column.name] = cell
    return item
