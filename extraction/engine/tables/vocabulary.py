"""What a heading says of its column, and what a label says of its line."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache, lru_cache
from weakref import WeakKeyDictionary
from zlib import crc32

from extraction.engine.phrasebook import Phrasebook, phrasebook
from extraction.engine.table_layout import Meaning
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine, letters
from extraction.engine.text import is_unspaced
from scoring.languages import LANGUAGES, phrases
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC


class LineLabel(Enum):
    NONE = auto()
    TOTAL = auto()
    OPENS_LIKE_TOTAL = auto()  # "Total before tax", but also "Total Care shampoo".
    CARRIED = auto()
    TAX = auto()
    PAYMENT = auto()
    LEFT_OUT = auto()  # People left such lines out of earlier tables.


FIGURES = (Meaning.QUANTITY, Meaning.PRICE, Meaning.AMOUNT)
TOTALS = (LineLabel.TOTAL, LineLabel.OPENS_LIKE_TOTAL)
# Among the labels that people left out, this one stands for any line with a negative amount.
DEDUCTIONS = "-"

_HEADING_KEYS = {
    "description": Meaning.DESCRIPTION,
    "quantity": Meaning.QUANTITY,
    "unit_price": Meaning.PRICE,
    "line_amount": Meaning.AMOUNT,
    "item_code": Meaning.CODE,
    "position": Meaning.POSITION,
    "unit": Meaning.UNIT,
    "tax": Meaning.TAX,
    "tax_rate": Meaning.TAX,
    "tax_amount": Meaning.TAX,
    "discount": Meaning.DISCOUNT,
    "date": Meaning.DATE,
    "credit": Meaning.CREDIT,
    "balance": Meaning.BALANCE,
}
_OF_ROLE = {
    FieldRole.DESCRIPTION: Meaning.DESCRIPTION,
    FieldRole.QUANTITY: Meaning.QUANTITY,
    FieldRole.UNIT_PRICE: Meaning.PRICE,
    FieldRole.LINE_AMOUNT: Meaning.AMOUNT,
    FieldRole.ITEM_CODE: Meaning.CODE,
}
# Where two meanings share a heading, as "Price per unit" does, the later one yields.
_LATER_WORD = 0.5
_LABELS: WeakKeyDictionary[TokenLine, dict[tuple[str, ...], LineLabel]] = WeakKeyDictionary()
_LONGEST_PHRASE = 4
_SHORTEST_STEM = 5


@cache
def known(*keys: str) -> frozenset[str]:
    """The folded phrases under keys of the languages' "words", or of a section that is named."""
    found = (phrases(key if "." in key else f"words.{key}") for key in keys)
    return frozenset(letters(phrase) for each in found for phrase in each) - {""}


@cache
def _lookup(key: str) -> Phrasebook:
    return Phrasebook(sorted(known(key)))


@cache
def _headings() -> dict[str, dict[Meaning, float]]:
    """For each heading, how well it names each meaning: at most 1, for a language's first."""
    headings: dict[str, dict[Meaning, float]] = {}
    for key, meaning in _HEADING_KEYS.items():
        for own in (phrases(f"columns.{key}", language) for language in LANGUAGES):
            for rank, label in enumerate(map(letters, own)):
                fits = headings.setdefault(label, {})
                fits[meaning] = max(fits.get(meaning, 0), 1 - 0.2 * rank / len(own))
    return headings


@cache
def _heading_lookup() -> Phrasebook:
    return Phrasebook(_headings(), least=85)


def heading_at(words: Sequence[str], at: int) -> tuple[int, dict[Meaning, float]]:
    """The longest known heading that starts at a word: its number of words, and its meanings."""
    sizes = [n for n in range(_LONGEST_PHRASE, 0, -1) if all(words[at : at + n][-1:])]
    sizes = [n for n in sizes if at + n <= len(words) and words[at]]
    for size in sizes:
        if (label := "".join(words[at : at + size])) in _headings():
            return size, _headings()[label]
    # A long heading would make any word before it look like a misread part of a longer one.
    is_followed = any(len(word) > 8 and word in _headings() for word in words[at + 1 : at + 2])
    for size in sizes[-1:] if is_followed else sizes[-2:]:
        if near := _heading_lookup().closest("".join(words[at : at + size])):
            return size, {meaning: 0.9 * fit for meaning, fit in _headings()[near].items()}
    return 1, _compound(words[at])


@lru_cache(maxsize=1 << 12)
def _compound(word: str) -> dict[Meaning, float]:
    """A compound means what its end does ("Positionsbetrag"), or else its start ("Preis/Einh")."""
    least = 2 if is_unspaced(word) else _SHORTEST_STEM
    sizes = range(len(word) - 1, least - 1, -1)
    parts = (*(word[-size:] for size in sizes), *(word[:size] for size in sizes))
    found = next((_headings()[part] for part in parts if part in _headings()), {})
    return {meaning: 0.8 * fit for meaning, fit in found.items()}


@lru_cache(maxsize=1 << 12)
def heading_meanings(words: tuple[str, ...]) -> dict[Meaning, float]:
    """How well a whole heading, as folded words, names each meaning."""
    qualifiers = known("including", "excluding")
    found: list[dict[Meaning, float]] = []
    at = 0
    while at < len(words):
        size, fits = heading_at(words, at)
        # "Price incl. VAT" is no tax column, and "Net price" no amount.
        is_qualified = Meaning.TAX in fits and not qualifiers.isdisjoint(words)
        is_qualifier = size == 1 and words[at] in qualifiers and sum(map(bool, words)) > 1
        if fits and not (is_qualified or is_qualifier):
            found.append(fits)
        at += size
    if not found and (word := next((word for word in words if word in qualifiers), None)):
        return {Meaning.AMOUNT: 0.7 if word in _headings() else 0.5}
    for narrow in (Meaning.TAX, Meaning.DISCOUNT, Meaning.DATE):
        if any(set(fits) == {narrow} for fits in found):
            return {narrow: 1.0}
    meanings: dict[Meaning, float] = {}
    for at, fits in enumerate(found):
        for meaning, fit in fits.items():
            meanings.setdefault(meaning, fit * (_LATER_WORD if at else 1))
    if Meaning.UNIT in meanings and {Meaning.PRICE, Meaning.AMOUNT} & meanings.keys():
        return {Meaning.PRICE: 0.9}
    return meanings


@lru_cache(maxsize=256)
def column_meanings(table: Field) -> dict[Meaning, Field]:
    """The columns whose role says what they hold."""
    meanings = {_OF_ROLE[c.role]: c for c in table.columns if c.role in _OF_ROLE}
    # A table of the user's own may be a plain list of names, each with a figure.
    texts = [c for c in table.columns if c.type is FieldType.TEXT and c not in meanings.values()]
    figures = [c for c in table.columns if c.type in NUMERIC and c.role not in _OF_ROLE]
    if len(texts) == 1 and table.role is not FieldRole.LINE_ITEMS:
        meanings.setdefault(Meaning.DESCRIPTION, texts[0])
    if len(figures) == 1 and figures[0].type is FieldType.AMOUNT and len(table.columns) == 2:
        meanings.setdefault(Meaning.AMOUNT, figures[0])
    return meanings


def is_priced(table: Field) -> bool:
    """Line items with a price or an amount. Any other table is read as a user's own."""
    roles = {column.role for column in table.columns}
    has_money = not roles.isdisjoint((FieldRole.UNIT_PRICE, FieldRole.LINE_AMOUNT))
    return table.role is FieldRole.LINE_ITEMS and has_money


def is_unit(token: TableToken) -> bool:
    return token.letters in known("units")


def hashed(label: str) -> str:
    """How a model holds a label, since it may hold no document's text."""
    return f"#{crc32(label.encode()):08x}"


def label_of(line: TokenLine, left_out: tuple[str, ...] = ()) -> LineLabel:
    """Every way of reading asks about the same lines, so the answers are kept with the line."""
    known_labels = _LABELS.setdefault(line, {})
    if left_out not in known_labels:
        known_labels[left_out] = _label(line, left_out)
    return known_labels[left_out]


def _label(line: TokenLine, left_out: tuple[str, ...]) -> LineLabel:
    if not line.label:
        return LineLabel.NONE
    if line.label in _lookup("totals"):
        return LineLabel.TOTAL
    openings = list(_openings(line))
    if not known("carried").isdisjoint(openings[-2:]) and len(openings) < 4:
        return LineLabel.CARRIED
    is_of_a_sum = line.label in known("labels.subtotal", "labels.total", "labels.amount_due")
    if is_of_a_sum or any(opening in _lookup("totals") for opening in openings):
        return LineLabel.OPENS_LIKE_TOTAL
    if left_out:
        is_deduction = DEDUCTIONS in left_out and any(number < 0 for number in line.numbers[-1:])
        readable = phrasebook(tuple(label for label in left_out if label[0] != "#"))
        if is_deduction or line.label in readable or hashed(line.label) in left_out:
            return LineLabel.LEFT_OUT
    words = {token.letters for token in line.tokens if len(token.letters) > 2}
    words -= known("including", "excluding")
    is_tax = line.label in _lookup("tax") or line.label in known("labels.tax")
    if is_tax or (words and words <= known("tax")):
        return LineLabel.TAX
    paying = known("not_items", "other_labels.tendered", "other_labels.card")
    is_payment = line.label in _lookup("not_items") or (len(words) > 1 and words <= paying)
    return LineLabel.PAYMENT if is_payment else LineLabel.NONE


def opens_with(line: TokenLine, *keys: str) -> bool:
    return not known(*keys).isdisjoint(_openings(line))


def _openings(line: TokenLine) -> Iterator[str]:
    """The first one, two and three words, and the same of the words beside the last number."""
    worded = [phrase for phrase in line.phrases if any(t.kind is TokenKind.WORD for t in phrase)]
    for phrase in worded[:1] + worded[1:][-1:]:
        words = [token.letters for token in phrase if token.kind is TokenKind.WORD]
        words = [word for word in words if word]
        for count in range(1, min(len(words), 3) + 1):
            yield "".join(words[:count])
