"""A document as lines of tokens, with each printed number in one piece and parsed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from itertools import count, groupby, pairwise
from statistics import median

from extraction.engine.text import terms, union
from reading.pages import Page, Word
from scoring.records import Box
from scoring.values import parse_amount, parse_number

_CENTS = re.compile(r"\D{0,4}(?:\d{1,3}(?:[.,']\d{3})+|\d+)([.,])\d\d\D{0,4}")
_THOUSANDS = re.compile(r"\D{0,4}\d{1,3}([.,])\d{3}\D{0,4}")
_LEADING_GROUPS = re.compile(r"\D{0,4}[1-9]\d{0,2}(?: \d{3})*")
_NEXT_GROUP = re.compile(r"\d{3}(?:[.,]\d{1,4})?[^\d.,]{0,4}")
_SPECKS = re.compile(r"^[.,:·'](?=\d+[.,]\d)|(?<=\d[.,])[.,]+(?=\d)|(?<=\d)[,:;]$")
# What OCR makes of a currency in front of an amount.
_STRAY_LETTERS = re.compile(r"^[A-Z][a-z](?=\d+[.,]\d{2,3}$)")
_RUN_TOGETHER = re.compile(
    r"(\d{1,3}[xX×@])(@?\d+[.,]\d[\d.,]*)"
    r"|(.*[^\W\d]{4})(\d+[.,]\d{2,3})"
    r"|(.*[^\W\d][.:@-]?)(\(?\d[\d.,]*%\W*)"
    r"|([A-Z]=)(\d[\d.,]*%?)"
    r"|(\(?\d[\d.,]*%)([^\W\d].*)"
)
# A reference to a note, and no negative amount.
_NOTE = re.compile(r"\(\d\d?(?:,\d)?\)")
_WIDE_RULE = 45  # Per cent of the page's width.
IDEOGRAPHS = "\u2e80"
_TIMES = frozenset({"x", "X", "×", "@", "*", "à"})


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
    """A line's tokens stand from left to right, and `order` is that in which they are read."""

    text: str
    box: Box
    page: int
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
    def size(self) -> Decimal:
        """The number without its sign, or nought."""
        return abs(self.number or Decimal(0))

    @property
    def has_cents(self) -> bool:
        return self.kind in (TokenKind.NUMBER, TokenKind.MEASURE) and str(self.number)[-3:-2] == "."

    @property
    def has_currency(self) -> bool:
        signs = self.text.strip("-−+(). ")
        return self.kind is TokenKind.NUMBER and not (signs[0].isdigit() and signs[-1].isdigit())


@dataclass(eq=False)
class TokenLine:
    """`em` is the height of the print as a share of the page's width: the unit for gaps."""

    tokens: list[TableToken]
    page: int
    top: float
    bottom: float
    em: float
    has_rule_above: bool = False

    @cached_property
    def label(self) -> str:
        return "".join(token.letters for token in self.tokens if token.kind is TokenKind.WORD)

    @cached_property
    def numbers(self) -> list[Decimal]:
        return [
            t.number for t in self.tokens if t.kind is TokenKind.NUMBER and t.number is not None
        ]

    def gap(self, before: TableToken, after: TableToken) -> float:
        return (after.left - before.right) / self.em

    @cached_property
    def phrases(self) -> list[list[TableToken]]:
        """The runs of tokens that no wide gap parts."""
        phrases = [[self.tokens[0]]]
        for before, token in pairwise(self.tokens):
            if self.gap(before, token) > 0.8:
                phrases.append([])
            phrases[-1].append(token)
        return phrases

    def below(self, above: "TokenLine") -> float:
        """The white space under the line above, in heights of print. A rule counts as one."""
        if above.page != self.page:
            return float("inf")
        space = (self.top - above.bottom) / max(self.bottom - self.top, 1e-4)
        return max(space, 0) + 1 if self.has_rule_above else space


def read_lines(pages: Sequence[Page], locale: str) -> list[TokenLine]:
    locale = _printed_locale(pages, locale)
    lines: list[TokenLine] = []
    order = count()
    for page in pages:
        rules = _wide_rules(page)
        usual = median([word.box[3] - word.box[1] for word in page.words] or [0])
        words_ = [w for w in page.words if w.box[3] - w.box[1] < 3 * usual]
        for _, group in groupby(words_, key=lambda word: word.line):
            words = list(group)
            middle = sorted(words, key=lambda word: word.box[3] - word.box[1])[len(words) // 2]
            _, top, _, bottom = middle.box
            em = max((bottom - top) * page.height / page.width, 1e-4)
            tokens = [_parsed(token, locale) for word in words for token in _split(word, page)]
            line = TokenLine(tokens, page.number, top, bottom, em)
            line.tokens = _unspaced(line)
            line.tokens = _parted(_joined(line, locale), locale)
            for token in line.tokens:
                token.order = next(order)
            line.tokens.sort(key=lambda token: token.left)
            over = lines[-1] if lines and lines[-1].page == page.number else line
            start, end = (over.top + over.bottom) / 2, (top + bottom) / 2
            line.has_rule_above = any(start < rule < end for rule in rules)
            lines.append(line)
    return lines


def in_reading_order(tokens: Iterable[TableToken]) -> str:
    return " ".join(token.text for token in sorted(tokens, key=lambda token: token.order))


def _wide_rules(page: Page) -> list[float]:
    """The heights at which a rule runs across much of the page, in one piece or in several."""
    widths: Counter[float] = Counter()
    for left, top, right, _ in page.rules:
        widths[round(top, 3)] += round(100 * (right - left))
    return [height for height, width in widths.items() if width > _WIDE_RULE]


def _printed_locale(pages: Sequence[Page], locale: str) -> str:
    """A locale with the document's own decimal mark, where its cents give that away."""
    texts = [word.text for page in pages for word in page.words]
    cents = Counter(match[1] for match in map(_CENTS.fullmatch, texts) if match)
    thousands = Counter(match[1] for match in map(_THOUSANDS.fullmatch, texts) if match)
    for mark, times in cents.most_common(1):
        if times >= max(2, thousands[mark]) and parse_amount(f"1{mark}000", locale) == "1000":
            return "en_US" if mark == "." else "de_DE"
    return locale


def _split(word: Word, page: Page) -> tuple[TableToken, ...]:
    """Part what OCR ran together: "2x4.50", or a name and its price."""
    token = TableToken(word.text, word.box, page.number, word.confidence)
    match = _RUN_TOGETHER.fullmatch(word.text) if len(word.text) < 64 else None
    return _cut(token, *filter(None, match.groups())) if match else (token,)


def _cut(token: TableToken, first: str, second: str) -> tuple[TableToken, TableToken]:
    left, top, right, bottom = token.box
    cut = left + (right - left) * len(first) / len(token.text)
    return (
        TableToken(first, (left, top, cut, bottom), token.page, token.confidence),
        TableToken(second, (cut, top, right, bottom), token.page, token.confidence),
    )


def _parsed(token: TableToken, locale: str) -> TableToken:
    text = token.text
    if text in _TIMES:
        token.kind = TokenKind.TIMES
    elif _NOTE.fullmatch(text):
        pass
    elif not any(map(str.isdigit, text)):
        # Short words such as "TL" or "ALL" are currencies too, but more often part of a name.
        if len(text) <= 4 and len(letters(text)) != 1 and parse_amount(f"1 {text}", locale):
            is_sign = text.strip("-+*=.:/") != "" and not letters(text)
            if is_sign or letters(text) in ("rp", "rs", "rm", "kr", "eur", "usd", "gbp", "chf"):
                token.kind = TokenKind.CURRENCY
    else:
        text = _SPECKS.sub("", text).lstrip("@")
        text = text.strip("()[]:,*") if "%" in text else text
        text = _STRAY_LETTERS.sub("", text) if token.confidence < 1 else text
        if value := parse_amount(text, locale):
            token.kind, token.number = TokenKind.NUMBER, Decimal(value)
        elif value := parse_number(text, locale):
            times = text[0] in _TIMES or (text[-1] in _TIMES and not text[-2].isalpha())
            token.kind = (
                TokenKind.PERCENT
                if "%" in text
                else TokenKind.COUNT
                if times
                else TokenKind.MEASURE
            )
            token.number = Decimal(value)
    return token


def _unspaced(line: TokenLine) -> list[TableToken]:
    """Chinese and Japanese headings are often spaced out, a character at a time."""
    tokens = line.tokens[:1]
    for before, token in pairwise(line.tokens):
        are_single = all(len(t.text) == 1 and t.letters >= IDEOGRAPHS for t in (before, token))
        if are_single and line.gap(before, token) < 2:
            last = tokens.pop()
            box = union((last.box, token.box))
            tokens.append(TableToken(last.text + token.text, box, token.page, token.confidence))
        else:
            tokens.append(token)
    return tokens


def _joined(line: TokenLine, locale: str) -> list[TableToken]:
    tokens = [line.tokens[0]]
    for token in line.tokens[1:]:
        tokens.append(token)
        while len(tokens) > 1 and _one_number(line, tokens):
            first, second = tokens[-2:]
            box = union((first.box, second.box))
            confidence = min(first.confidence, second.confidence)
            whole = _parsed(
                TableToken(f"{first.text} {second.text}", box, line.page, confidence), locale
            )
            if whole.number is None:
                break
            tokens[-2:] = [whole]
    return tokens


def _parted(tokens: list[TableToken], locale: str) -> list[TableToken]:
    """Read "2 500,00" as a quantity and a price after all, if their product follows."""
    for at, token in enumerate(tokens[:-1]):
        first, _, rest = token.text.partition(" ")
        if first.isdecimal() and int(first) > 1 and token.kind is TokenKind.NUMBER:
            quantity, price = (_parsed(part, locale) for part in _cut(token, first, rest))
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
            return not any(map(str.isalpha, second.text)) and first.text[0] != second.text[0]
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
