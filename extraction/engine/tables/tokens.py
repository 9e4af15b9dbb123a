"""The layout's lines as tables need them: each printed number in one piece, and parsed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from itertools import count, groupby, pairwise
from statistics import median

from extraction.engine.candidates.amounts import decimal_marks, locale_reading
from extraction.engine.candidates.currencies import CURRENCY
from extraction.engine.candidates.dates import dates_in
from extraction.engine.layout import Layout, TextLine, TextRun, layout_of
from extraction.engine.text import is_unspaced, terms, union
from reading.pages import Page
from scoring.records import Box
from scoring.values import parse_amount, parse_number

_CURRENCY = re.compile(rf"{CURRENCY}\.?")
_LEADING_GROUPS = re.compile(r"\D{0,4}[1-9]\d{0,2}(?: \d{3})*")
_NEXT_GROUP = re.compile(r"\d{3}(?:[.,]\d{1,4})?[^\d.,]{0,4}")
_SPECKS = re.compile(r"^[.,:·'](?=\d+[.,]\d)|(?<=\d[.,])[.,]+(?=\d)|(?<=\d)[,:;]$")
# What OCR makes of a currency in front of an amount.
_STRAY_LETTERS = re.compile(r"^[A-Z][a-z](?=\d+[.,]\d{2,3}$)")
_RUN_TOGETHER = re.compile(
    r"(\d{1,3}[xX×@])(@?\d+[.,]\d[\d.,]*)"  # 2x4.50
    r"|(.*[^\W\d]{4})(\d+[.,]\d{2,3})"  # Bread4.50
    r"|(.*[^\W\d][.:@-]?)(\(?\d[\d.,]*%\W*)"  # VAT(20%)
    r"|(\(?\d[\d.,]*%)([^\W\d].*)"  # 20%VAT
    r"|([A-Z]=)(\d[\d.,]*%?)"  # A=20%
)
# A reference to a note, and no negative amount.
_NOTE = re.compile(r"\(\d\d?(?:,\d)?\)")
_TIMES = frozenset({"x", "X", "×", "@", "*", "à"})
# Print this many times as tall as the page's usual is a watermark or a title, and in no table.
_OUTSIZE = 3
_WIDE_RULE = 45  # Per cent of the page's width.


@lru_cache(maxsize=1 << 15)
def letters(text: str) -> str:
    """Letters alone, without case or accents, so that "Qté." and "QTE" are one label."""
    return "".join(terms(text))


class TokenKind(IntEnum):
    WORD = auto()
    NUMBER = auto()
    COUNT = auto()  # "2x"
    MEASURE = auto()  # "2kg"
    PERCENT = auto()
    TIMES = auto()
    CURRENCY = auto()


@dataclass(slots=True, eq=False)
class TableToken:
    """`figures` is the text as it reads if it is a number. `order` is its place in reading."""

    text: str
    figures: str
    box: Box
    run: TextRun
    confidence: float
    kind: TokenKind = TokenKind.WORD
    number: Decimal | None = None
    order: int = 0
    left: float = field(init=False)
    right: float = field(init=False)
    letters: str = field(init=False)

    def __post_init__(self) -> None:
        self.left, _, self.right, _ = self.box
        self.letters = letters(self.text)

    @property
    def page(self) -> int:
        return self.run.line.page.number

    @property
    def size(self) -> Decimal:
        """The number without its sign, or nought."""
        return abs(self.number or Decimal(0))

    @property
    def has_cents(self) -> bool:
        return self.kind in (TokenKind.NUMBER, TokenKind.MEASURE) and str(self.number)[-3:-2] == "."

    @property
    def has_currency(self) -> bool:
        signs = self.figures.strip("-−+(). ")
        return self.kind is TokenKind.NUMBER and not (signs[0].isdigit() and signs[-1].isdigit())


class TokenLine:
    """A line's tokens, from left to right.

    `em` is the height of the print as a share of the page's width: the unit for gaps.
    """

    def __init__(self, line: TextLine, tokens: list[TableToken]) -> None:
        self.source, self.tokens, self.page = line, tokens, line.page.number
        usual = sorted(tokens, key=lambda token: token.box[3] - token.box[1])[len(tokens) // 2]
        _, self.top, _, self.bottom = usual.box
        self.em = max((self.bottom - self.top) * line.aspect, 1e-4)
        self.has_rule_above = False

    @cached_property
    def label(self) -> str:
        return "".join(token.letters for token in self.tokens if token.kind is TokenKind.WORD)

    @cached_property
    def numbers(self) -> list[Decimal]:
        numbers = (token.number for token in self.tokens if token.kind is TokenKind.NUMBER)
        return [number for number in numbers if number is not None]

    @cached_property
    def phrases(self) -> list[list[TableToken]]:
        return [list(tokens) for _, tokens in groupby(self.tokens, lambda token: token.run)]

    def gap(self, before: TableToken, after: TableToken) -> float:
        return (after.left - before.right) / self.em

    def below(self, above: "TokenLine") -> float:
        """The white space under the line above, in heights of print. A rule counts as one."""
        if above.page != self.page:
            return float("inf")
        space = (self.top - above.bottom) / max(self.bottom - self.top, 1e-4)
        return max(space, 0) + 1 if self.has_rule_above else space


def in_reading_order(tokens: Iterable[TableToken]) -> str:
    return " ".join(token.text for token in sorted(tokens, key=lambda token: token.order))


def read_lines(pages: Sequence[Page], locale: str) -> list[TokenLine]:
    return _lines(layout_of(pages), locale)


@lru_cache(maxsize=4)
def _lines(layout: Layout, locale: str) -> list[TokenLine]:
    # The day and the year of "15 March 2026" are no figures.
    dates: defaultdict[TextRun, list[Box]] = defaultdict(list)
    for date in dates_in(layout, locale):
        if terms(date.text) and date.text[-4:].isdigit():
            dates[date.cell].append(date.box)
    locale, order = _number_locale(layout, locale), count()
    lines: list[TokenLine] = []
    for _, group in groupby(layout.lines, lambda line: line.page.number):
        own = list(group)
        page, start = own[0].page, len(lines)
        tallest = _OUTSIZE * median(word.box[3] - word.box[1] for word in page.words)
        for source in own:
            tokens = list(_words(source, tallest))
            for token in tokens:
                middle = (token.left + token.right) / 2
                if not any(left < middle < right for left, _, right, _ in dates[token.run]):
                    _parsed(token, locale)
            if tokens:
                lines.append(line := TokenLine(source, tokens))
                line.tokens = _unspaced(line)
                _drop_stray_sign(line.tokens, locale)
                line.tokens = _parted(_joined(line, locale), locale)
                for token in line.tokens:
                    token.order = next(order)
                line.tokens.sort(key=lambda token: token.left)
        rules = _wide_rules(page)
        for above, line in pairwise(lines[start:]):
            upper, lower = ((each.top + each.bottom) / 2 for each in (above, line))
            line.has_rule_above = any(upper < rule < lower for rule in rules)
    return lines


def _number_locale(layout: Layout, locale: str) -> str:
    """A locale with the document's own decimal mark, unless the type's money has no cents."""
    grouping = [mark for mark, is_decimal in decimal_marks(layout).items() if not is_decimal]
    has_cents = any(parse_amount(f"1{mark}000", locale) != "1000" for mark in ".,")
    return (
        locale_reading(grouping[0], decimal=False) if has_cents and len(grouping) == 1 else locale
    )


def _wide_rules(page: Page) -> list[float]:
    """The heights at which a rule runs across much of the page, in one piece or in several."""
    widths: Counter[float] = Counter()
    for left, top, right, _ in page.rules:
        widths[round(top, 3)] += round(100 * (right - left))
    return [height for height, width in widths.items() if width > _WIDE_RULE]


def _words(line: TextLine, tallest: float) -> Iterator[TableToken]:
    for run in line.cells:
        for word, figures in zip(run.words, run.figures.split(" "), strict=False):
            if word.box[3] - word.box[1] <= tallest:
                token = TableToken(word.text, figures, word.box, run, run.confidence_of(word))
                match = _RUN_TOGETHER.fullmatch(figures) if len(figures) < 64 else None
                yield from _cut(token, match.start(match.lastindex or 0)) if match else (token,)


def _cut(token: TableToken, at: int) -> tuple[TableToken, TableToken]:
    left, top, right, bottom = token.box
    cut = left + (right - left) * at / len(token.text)

    def part(span: slice, box: Box) -> TableToken:
        text, figures = token.text[span].strip(), token.figures[span].strip()
        return TableToken(text, figures, box, token.run, token.confidence)

    return part(slice(at), (left, top, cut, bottom)), part(
        slice(at, None), (cut, top, right, bottom)
    )


def _together(first: TableToken, second: TableToken, space: str) -> TableToken:
    text, figures = first.text + space + second.text, first.figures + space + second.figures
    confidence = min(first.confidence, second.confidence)
    return TableToken(text, figures, union((first.box, second.box)), first.run, confidence)


def _parsed(token: TableToken, locale: str) -> TableToken:
    text = token.figures
    if text in _TIMES:
        token.kind = TokenKind.TIMES
    elif not any(map(str.isdigit, text)):
        if len(token.letters) != 1 and _CURRENCY.fullmatch(text):
            token.kind = TokenKind.CURRENCY
    elif not _NOTE.fullmatch(text):
        text = _SPECKS.sub("", text).lstrip("@")
        text = text.strip("()[]:,*") if "%" in text else text
        text = _STRAY_LETTERS.sub("", text) if token.confidence < 1 else text
        if value := parse_amount(text, locale):
            token.kind, token.number = TokenKind.NUMBER, Decimal(value)
        elif value := parse_number(text, locale):
            times = text[0] in _TIMES or (text[-1] in _TIMES and not text[-2].isalpha())
            kind = TokenKind.COUNT if times else TokenKind.MEASURE
            token.kind, token.number = TokenKind.PERCENT if "%" in text else kind, Decimal(value)
    return token


def _unspaced(line: TokenLine) -> list[TableToken]:
    """Chinese and Japanese headings are often spaced out, a character at a time."""
    tokens = line.tokens[:1]
    for before, token in pairwise(line.tokens):
        are_single = all(len(t.text) == 1 and is_unspaced(t.text) for t in (before, token))
        is_spaced_out = are_single and line.gap(before, token) < 2
        tokens.append(_together(tokens.pop(), token, "") if is_spaced_out else token)
    return tokens


def _drop_stray_sign(tokens: list[TableToken], locale: str) -> None:
    """OCR may take a sign in front of a price for a digit. The row's arithmetic gives that away."""
    for at, token in enumerate(tokens[1:-1], 1):
        if token.confidence == 1 or len(token.text) < 5 or not token.figures[-1].isdigit():
            continue
        counts = [other.number for other in tokens[:at] if other.number]
        amounts = {other.number for other in tokens[at + 1 :]} - {None}
        rest = _parsed(_cut(token, 1)[1], locale) if counts and amounts else token
        fits = [any(n and n * c in amounts for c in counts) for n in (token.number, rest.number)]
        if fits == [False, True]:
            tokens[at] = rest


def _joined(line: TokenLine, locale: str) -> list[TableToken]:
    tokens = line.tokens[:1]
    for token in line.tokens[1:]:
        tokens.append(token)
        while len(tokens) > 1 and _one_number(line, tokens):
            whole = _parsed(_together(tokens[-2], tokens[-1], " "), locale)
            if whole.number is None:
                break
            tokens[-2:] = [whole]
    return tokens


def _parted(tokens: list[TableToken], locale: str) -> list[TableToken]:
    """Read "2 500,00" as a quantity and a price after all, if their product follows."""
    for at, token in enumerate(tokens[:-1]):
        first, space, _ = token.text.partition(" ")
        if space and first.isdecimal() and int(first) > 1 and token.kind is TokenKind.NUMBER:
            quantity, price = (_parsed(part, locale) for part in _cut(token, len(first)))
            later = [other.number for other in tokens[at + 1 :]]
            if price.number and price.number * int(first) in later:
                return [*tokens[:at], quantity, price, *tokens[at + 1 :]]
    return tokens


def _one_number(line: TokenLine, tokens: list[TableToken]) -> bool:
    first, second = tokens[-2:]
    gap = line.gap(first, second)
    if gap > 0.8 or second.left < first.left:
        return False
    if second.text.rstrip("):,") == "%":
        return first.text[-1].isdigit()
    if first.kind is TokenKind.NUMBER:
        if first.text[-1] in ".," and len(second.text) == 2 and second.text.isdigit():
            return second is line.tokens[-1] or gap < 0.3  # OCR read "38.00" as "38. 00".
        if second.kind is TokenKind.CURRENCY:
            return not second.letters and first.text[0] != second.text[0]
        if second.text in ("-", "CR"):
            return second.text != "-" or (second is line.tokens[-1] and gap < 0.6)
        grouped = _LEADING_GROUPS.fullmatch(first.text) and _NEXT_GROUP.fullmatch(second.text)
        return bool(grouped and gap < 0.62)
    if second.kind is not TokenKind.NUMBER:
        return False
    if first.text in ("-", "−", "–"):
        # A dash that follows a word closely is punctuation, not a sign.
        return len(tokens) > 2 and line.gap(tokens[-3], first) > 0.8
    return first.kind is TokenKind.CURRENCY
