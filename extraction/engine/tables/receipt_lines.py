"""What each line of a till receipt holds: a name, a quantity, a price, an amount."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from extraction.engine.candidates.spelling import UNSURE
from extraction.engine.table_layout import Meaning
from extraction.engine.tables.arithmetic import is_product
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine
from extraction.engine.tables.vocabulary import FIGURES, LineLabel, is_unit, label_of

_TAX_CLASS = re.compile(r"[1-9]\d?|\D{1,3}|\D{1,2}\d")
_OVERLONG = re.compile(r"[.,]\d{4}$")
_GUESSED = 0.3
_CLASSED = re.compile(r"-?\d[\d,.]*[.,]\d\d[A-Z]{1,2}")


@dataclass(eq=False)
class ReceiptLine:
    """What one line holds, and later what a whole item does."""

    index: int
    line: TokenLine
    label: LineLabel
    text: list[TableToken] = field(default_factory=list)
    meanings: dict[Meaning, TableToken] = field(default_factory=dict)
    wrapped: bool = False
    is_own_row: bool = False

    def figure(self, meaning: Meaning) -> Decimal | None:
        return self.meanings[meaning].number if meaning in self.meanings else None

    @property
    def priced(self) -> bool:
        return Meaning.AMOUNT in self.meanings

    @property
    def named(self) -> bool:
        words = "".join(t.letters for t in self.text if not _is_mostly_digits(t))
        # Beside figures, two letters are a unit or a tax class.
        return len(words) > (2 if Meaning.PRICE in self.meanings else 1) or not words.isascii()


def parse_receipt_lines(lines: Sequence[TokenLine], left_out: tuple[str, ...]) -> list[ReceiptLine]:
    money = _Money(lines)
    parsed = [_parse(index, line, money, left_out) for index, line in enumerate(lines)]
    for parts in parsed:
        _take_count_in_column(parts, parsed[max(parts.index - 4, 0) : parts.index + 5])
    return parsed


def _take_count_in_column(parts: ReceiptLine, near: list[ReceiptLine]) -> None:
    """A long name runs right up to its quantity, which still stands under the others."""
    if (
        Meaning.QUANTITY in parts.meanings
        or len(parts.text) < 2
        or not is_count(last := parts.text[-1])
    ):
        return
    counts = (other.meanings.get(Meaning.QUANTITY) for other in near if other.named)
    if any(count and count.left < last.right and last.left < count.right for count in counts):
        parts.meanings[Meaning.QUANTITY] = parts.text.pop()


def _is_mostly_digits(token: TableToken) -> bool:
    return sum(map(str.isdigit, token.text)) > len(token.letters)


class _Money:
    """What amounts look like on this document, and where they stand."""

    def __init__(self, lines: Sequence[TokenLine]) -> None:
        ends = [
            [t for t in line.tokens[-2:] if t.kind in (TokenKind.NUMBER, TokenKind.MEASURE)]
            for line in lines
        ]
        last = [tokens[-1] for tokens in ends if tokens]
        with_cents = sum(str(token.number)[-3:-2] == "." for token in last)
        self.cents = with_cents >= max(1, sum(abs(t.number) >= 1000 for t in last if t.number) / 2)
        rights = sorted(token.right for token in last if token.number and self.looks_like(token))
        self.edge = rights[len(rights) * 2 // 3] if rights else 1.0
        lefts = sorted(line.tokens[0].left for line in lines)
        self.slack = 0.2 * (self.edge - lefts[len(lefts) // 4]) if lefts else 0.0

    def looks_like(self, token: TableToken) -> bool:
        if token.kind is TokenKind.MEASURE:  # With its tax class run on: "14.85SR".
            return self.cents and _CLASSED.fullmatch(token.text) is not None
        if token.kind is not TokenKind.NUMBER or token.number is None or _is_overlong(token):
            return False
        if not token.text.isdigit():
            return not self.cents or _has_fraction(token) or not token.text[0].isdigit()
        if token.text[0] == "0":
            return len(token.text) == 1
        return not self.cents and 3 <= len(token.text) <= 7

    def is_misread(self, token: TableToken) -> bool:
        """An amount that does not parse, such as "34.0U": its line is an item all the same."""
        near_edge = abs(token.right - self.edge) < self.slack / 4
        unparsed = token.kind in (TokenKind.WORD, TokenKind.MEASURE) and token.confidence < 1
        is_garbled = unparsed and len(token.text) > 3 and _is_mostly_digits(token)
        is_guess = token.number is not None and token.confidence < _GUESSED
        return near_edge and (is_garbled or is_guess or _is_overlong(token))

    def is_amount(self, token: TableToken) -> bool:
        return self.looks_like(token) and token.right > self.edge - self.slack


def _is_overlong(token: TableToken) -> bool:
    """OCR has made one more digit of a per cent sign or a speck: "18,0001"."""
    return token.confidence < UNSURE and _OVERLONG.search(token.text) is not None


def _has_fraction(token: TableToken) -> bool:
    return len(str(token.number).partition(".")[2]) > 1


def is_count(token: TableToken) -> bool:
    if token.number is None or token.kind is TokenKind.PERCENT:
        return False
    plain = token.kind is TokenKind.NUMBER and token.text.lstrip("-")[0] in "123456789"
    whole = token.number == token.number.to_integral_value() and abs(token.number) < 100
    return token.kind is TokenKind.COUNT or (plain and whole)


def _parse(index: int, line: TokenLine, money: _Money, left_out: tuple[str, ...]) -> ReceiptLine:
    parts = ReceiptLine(index, line, label_of(line, left_out))
    tokens = list(line.tokens)
    if len(tokens) > 1 and money.is_amount(tokens[-2]) and _TAX_CLASS.fullmatch(tokens[-1].text):
        tokens.pop()
    if money.is_amount(tokens[-1]):
        parts.meanings[Meaning.AMOUNT] = tokens.pop()
    elif money.is_misread(tokens[-1]) and len(line.phrases) > 1:
        parts.is_own_row = True
        if tokens.pop().text[0] == "-" and parts.label is LineLabel.NONE:
            # A deduction is a row only for the sake of its amount.
            parts.label = LineLabel.LEFT_OUT
    start = len(tokens)
    while start and _is_figure(tokens, start - 1):
        start -= 1
    parts.text = tokens[:start]
    _read_figures(parts, tokens[start:], money)
    _read_opening(parts)
    _drop_tax_class(parts)
    if (
        parts.label is LineLabel.OPENS_LIKE_TOTAL
        and Meaning.PRICE in parts.meanings
        and _adds_up(parts)
    ):
        parts.label = LineLabel.NONE
    return parts


def _drop_tax_class(parts: ReceiptLine) -> None:
    """A single capital that stands apart from the name."""
    for before, last in list(pairwise(parts.text))[-1:]:
        if len(last.text) == 1 and last.text.isupper() and parts.line.gap(before, last) > 0.8:
            parts.text.pop()


def _is_figure(tokens: list[TableToken], at: int) -> bool:
    token = tokens[at]
    if token.kind is not TokenKind.WORD:
        return True
    return at > 0 and is_unit(token) and tokens[at - 1].kind is TokenKind.NUMBER


def _adds_up(parts: ReceiptLine) -> bool:
    return is_product(*(parts.figure(meaning) for meaning in FIGURES))


def _read_figures(parts: ReceiptLine, figures: list[TableToken], money: _Money) -> None:
    """Find a quantity and a price among the numbers between the name and the amount."""
    numbers = [t for t in figures if t.number is not None and t.kind is not TokenKind.PERCENT]
    amount = parts.figure(Meaning.AMOUNT)
    pairs = [
        (count, price) for count in numbers[-5:] for price in numbers[-5:] if count is not price
    ]
    products = [
        (count, price)
        for count, price in pairs
        if amount
        and price.kind is TokenKind.NUMBER
        and is_product(count.number, price.number, amount)
    ]
    if products:
        count, price = max(products, key=lambda p: (money.looks_like(p[1]), is_count(p[0])))
        parts.meanings |= {Meaning.QUANTITY: count, Meaning.PRICE: price}
    else:
        times = any(token.kind in (TokenKind.TIMES, TokenKind.COUNT) for token in figures)
        apart = {phrase[0] for phrase in parts.line.phrases}
        counts = [
            token
            for token in numbers
            if (is_count(token) and (times or token in apart) and not money.looks_like(token))
            or (times and not parts.text and not money.looks_like(token) and len(token.text) < 7)
        ]
        if counts:
            parts.meanings[Meaning.QUANTITY] = max(
                counts, key=lambda token: token.kind is TokenKind.COUNT
            )
        prices = [t for t in numbers if money.looks_like(t) and t not in parts.meanings.values()]
        prices = [t for t in prices if times or counts or t in apart or not t.text.isdigit()]
        if prices:
            parts.meanings[Meaning.PRICE] = prices[0]
    # Numbers that play no part and follow the name closely belong to it: "Cola 0.5 L".
    for token in figures:
        if token in parts.meanings.values() or token.kind in (TokenKind.TIMES, TokenKind.CURRENCY):
            break
        if not parts.text or parts.line.gap(parts.text[-1], token) > 1.2:
            break
        parts.text.append(token)


def _read_opening(parts: ReceiptLine) -> None:
    """A code or a quantity in front of the name."""
    text = parts.text
    while len(text) > 1 and text[0].text in ("»", ">", ">>", "*", "•", "·", ".", ":", "#"):
        del text[0]
    if len(text) > 1 and text[0].text.isdigit() and len(text[0].text) >= 5:
        parts.meanings[Meaning.CODE] = text.pop(0)
    if len(text) > 1 and is_count(text[0]):
        if Meaning.QUANTITY not in parts.meanings:
            parts.meanings[Meaning.QUANTITY] = text.pop(0)
        elif text[0].kind is TokenKind.NUMBER:
            parts.meanings[Meaning.POSITION] = text.pop(0)
        if len(text) > 1 and (text[0].kind is TokenKind.TIMES or text[0].text in ("»", ">")):
            del text[0]
