"""What each line of a till receipt holds: a name, a quantity, a price, an amount."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.engine.tables.evidence import is_product
from extraction.engine.tables.labels import Label, label_of
from extraction.engine.tables.lines import Kind, Line, Token
from extraction.engine.tables.vocabulary import FIGURES, UNITS, Role, letters

_TAX_CLASS = re.compile(r"[1-9]|\D{1,3}|\D{1,2}\d")
_CLASSED = re.compile(r"-?\d[\d,.]*[.,]\d\d[A-Z]{1,2}")


@dataclass(eq=False)
class Parts:
    """What one line holds, and later what a whole item does."""

    index: int
    line: Line
    label: Label
    text: list[Token] = field(default_factory=list)
    roles: dict[Role, Token] = field(default_factory=dict)
    wrapped: bool = False
    is_own_row: bool = False

    def figure(self, role: Role) -> Decimal | None:
        return self.roles[role].number if role in self.roles else None

    @property
    def priced(self) -> bool:
        return Role.AMOUNT in self.roles

    @property
    def named(self) -> bool:
        words = "".join(letters(t.text) for t in self.text if not _is_mostly_digits(t))
        # Beside figures, two letters are a unit or a tax class.
        return len(words) > (2 if Role.PRICE in self.roles else 1) or not words.isascii()


def parse_till_lines(lines: Sequence[Line], left_out: tuple[str, ...]) -> list[Parts]:
    money = _Money(lines)
    parsed = [_parse(index, line, money, left_out) for index, line in enumerate(lines)]
    for parts in parsed:
        _take_count_in_column(parts, parsed[max(parts.index - 4, 0) : parts.index + 5])
    return parsed


def _take_count_in_column(parts: Parts, near: list[Parts]) -> None:
    """A long name runs right up to its quantity, which still stands under the others."""
    if Role.QUANTITY in parts.roles or len(parts.text) < 2 or not is_count(last := parts.text[-1]):
        return
    counts = (other.roles.get(Role.QUANTITY) for other in near if other.named)
    if any(count and count.left < last.right and last.left < count.right for count in counts):
        parts.roles[Role.QUANTITY] = parts.text.pop()


def _is_mostly_digits(token: Token) -> bool:
    return sum(map(str.isdigit, token.text)) > len(letters(token.text))


class _Money:
    """What amounts look like on this document, and where they stand."""

    def __init__(self, lines: Sequence[Line]) -> None:
        ends = [
            [t for t in line.tokens[-2:] if t.kind in (Kind.NUMBER, Kind.MEASURE)] for line in lines
        ]
        last = [tokens[-1] for tokens in ends if tokens]
        with_cents = sum(str(token.number)[-3:-2] == "." for token in last)
        self.cents = with_cents >= max(1, sum(abs(t.number) >= 1000 for t in last if t.number) / 2)
        rights = sorted(token.right for token in last if token.number and self.looks_like(token))
        self.edge = rights[len(rights) * 2 // 3] if rights else 1.0
        lefts = sorted(line.tokens[0].left for line in lines)
        self.slack = 0.2 * (self.edge - lefts[len(lefts) // 4]) if lefts else 0.0

    def looks_like(self, token: Token) -> bool:
        if token.kind is Kind.MEASURE:  # With its tax class run on: "14.85SR".
            return self.cents and _CLASSED.fullmatch(token.text) is not None
        if token.kind is not Kind.NUMBER or token.number is None:
            return False
        if not token.text.isdigit():
            return not self.cents or _has_fraction(token) or not token.text[0].isdigit()
        if token.text[0] == "0":
            return len(token.text) == 1
        return not self.cents and 3 <= len(token.text) <= 7

    def is_misread(self, token: Token) -> bool:
        """An amount that does not parse, such as "34.0U": its line is an item all the same."""
        near_edge = abs(token.right - self.edge) < self.slack / 4
        unparsed = token.kind in (Kind.WORD, Kind.MEASURE) and token.confidence < 1
        return near_edge and unparsed and len(token.text) > 3 and _is_mostly_digits(token)

    def is_amount(self, token: Token) -> bool:
        return self.looks_like(token) and token.right > self.edge - self.slack


def _has_fraction(token: Token) -> bool:
    return "." in str(token.number)


def is_count(token: Token) -> bool:
    if token.number is None or token.kind is Kind.PERCENT:
        return False
    plain = token.kind is Kind.NUMBER and token.text.lstrip("-")[0] in "123456789"
    whole = token.number == token.number.to_integral_value() and abs(token.number) < 100
    return token.kind is Kind.COUNT or (plain and whole)


def _parse(index: int, line: Line, money: _Money, left_out: tuple[str, ...]) -> Parts:
    parts = Parts(index, line, label_of(line, left_out))
    tokens = list(line.tokens)
    if len(tokens) > 1 and money.is_amount(tokens[-2]) and _TAX_CLASS.fullmatch(tokens[-1].text):
        tokens.pop()
    if money.is_amount(tokens[-1]):
        parts.roles[Role.AMOUNT] = tokens.pop()
    elif money.is_misread(tokens[-1]) and len(line.phrases) > 1:
        parts.is_own_row = True
        tokens.pop()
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


def _adds_up(parts: Parts) -> bool:
    return is_product(*(parts.figure(role) for role in FIGURES))


def _read_figures(parts: Parts, figures: list[Token], money: _Money) -> None:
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
        count, price = max(products, key=lambda p: (money.looks_like(p[1]), is_count(p[0])))
        parts.roles |= {Role.QUANTITY: count, Role.PRICE: price}
    else:
        times = any(token.kind in (Kind.TIMES, Kind.COUNT) for token in figures)
        apart = {phrase[0] for phrase in parts.line.phrases}
        counts = [
            token
            for token in numbers
            if (is_count(token) and (times or token in apart) and not money.looks_like(token))
            or (times and not parts.text and not money.looks_like(token) and len(token.text) < 7)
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


def _read_opening(parts: Parts) -> None:
    """A code or a quantity in front of the name."""
    text = parts.text
    while len(text) > 1 and text[0].text in ("»", ">", ">>", "*", "•", "·", ".", ":", "#"):
        del text[0]
    if len(text) > 1 and text[0].text.isdigit() and len(text[0].text) >= 5:
        parts.roles[Role.CODE] = text.pop(0)
    if len(text) > 1 and is_count(text[0]):
        if Role.QUANTITY not in parts.roles:
            parts.roles[Role.QUANTITY] = text.pop(0)
        elif text[0].kind is Kind.NUMBER:
            parts.roles[Role.POSITION] = text.pop(0)
        if len(text) > 1 and (text[0].kind is Kind.TIMES or text[0].text in ("»", ">")):
            del text[0]
