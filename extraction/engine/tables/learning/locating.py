"""Finds confirmed rows on the page, from their values alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from rapidfuzz import fuzz

from extraction.engine.table_layout import Meaning
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine
from extraction.engine.tables.vocabulary import column_meanings
from extraction.engine.text import fold
from scoring.records import Row, Value
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC, parse_date

# Locales that between them read a date with the day first and with the month first.
DATE_ORDERS = ("en_GB", "en_US")
_ALIKE = 78
_MOST_TRIES = 12


@dataclass
class Located:
    """`index` is the line of the row's figures. A cell is its first line and its tokens."""

    index: int
    cells: dict[str, tuple[int, list[TableToken]]]


def locate_rows(table: Field, lines: Sequence[TokenLine], rows: Sequence[Row]) -> list[Located]:
    """The rows that are found, in the order of the page."""
    places: dict[Decimal | str, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        for key in {fold(t.text) if t.number is None else abs(t.number) for t in line.tokens}:
            places[key].append(index)
    # Text goes first, as it may hold numbers, and a count last, as "1" may stand anywhere.
    columns = sorted(table.columns, key=lambda c: (c.type in NUMERIC, c.type is FieldType.NUMBER))
    price = column_meanings(table).get(Meaning.PRICE)
    found: dict[int, Located] = {}
    previous = -1
    for row in rows:
        values = [(c, row.cells[c.name]) for c in columns if c.name in row.cells]
        keys = [key for column, value in values for key in _keys(column, value) if key in places]
        tries: list[int] = []
        for key in sorted(keys, key=lambda key: len(places[key]))[:4]:
            free = [index for index in places[key] if index not in found]
            tries += sorted(free, key=lambda index: index <= previous)[:_MOST_TRIES]
        options = [_around(lines, index, values, price) for index in dict.fromkeys(tries)]
        best = max(
            options, key=lambda option: _worth(lines, option, values, previous), default=None
        )
        if best and len(best.cells) >= min(2, len(values)):
            found[best.index], previous = best, best.index
    return [found[index] for index in sorted(found)]


def _number(value: Value) -> Decimal | None:
    try:
        number = Decimal(value.value)
    except InvalidOperation:
        return None
    return abs(number) if number.is_finite() else None


def _keys(column: Field, value: Value) -> list[Decimal | str]:
    if column.type in NUMERIC:
        return [number] if (number := _number(value)) is not None else []
    return [key for key in map(fold, value.value.split()[:3]) if key]


def _worth(
    lines: Sequence[TokenLine], option: Located, values: list[tuple[Field, Value]], previous: int
) -> float:
    used = {token for _, tokens in option.cells.values() for token in tokens}
    words = [token for token in lines[option.index].tokens if token.kind is TokenKind.WORD]
    says_something_else = len(lines[option.index].label) > 3 and used.isdisjoint(words)
    worth = 0.1 * (option.index > previous) - 0.8 * says_something_else
    for column, value in values:
        if column.name in option.cells:
            index, tokens = option.cells[column.name]
            away = abs(index - option.index)
            worth += 1 - away * (0.3 if column.type in NUMERIC else 0.1) + _in_box(tokens[0], value)
    return worth


def _in_box(token: TableToken, value: Value) -> bool:
    if value.box is None or value.page != token.page:
        return False
    left, top, right, bottom = value.box
    across, down = (token.left + token.right) / 2, (token.box[1] + token.box[3]) / 2
    return left <= across <= right and top <= down <= bottom


def _around(
    lines: Sequence[TokenLine], index: int, values: list[tuple[Field, Value]], price: Field | None
) -> Located:
    """The row's cells on this line or near it."""
    located = Located(index, {})
    used: set[TableToken] = set()
    near = [index + step for step in (0, -1, 1, -2, 2, -3) if 0 <= index + step < len(lines)]
    for column, value in values:
        for at in near:
            free = [token for token in lines[at].tokens if token not in used]
            if column.type in NUMERIC:
                is_another_row = len(lines[at].label) > 3 and used.isdisjoint(lines[at].tokens)
                in_reach = at == index or (abs(at - index) == 1 and not is_another_row)
                tokens = _find_number(free, value, column, column is price) if in_reach else []
            elif column.type is FieldType.DATE:
                tokens = _find_date(free, value)
            else:
                tokens = _find_text(free, lines[at + 1 : at + 8], fold(value.value))
            if tokens:
                located.cells[column.name] = (at, tokens)
                used.update(tokens)
                break
    return located


def _find_number(
    tokens: list[TableToken], value: Value, column: Field, is_price: bool
) -> list[TableToken]:
    """Of equal numbers the price is the first; an amount, or a quantity, is the last."""
    number = _number(value)
    equal = [t for t in tokens if t.number is not None and abs(t.number) == number]
    if column.type is FieldType.AMOUNT:
        equal = [token for token in equal if token.kind is not TokenKind.PERCENT]
    return [token for token in equal if _in_box(token, value)][:1] or (
        equal[:1] if is_price else equal[-1:]
    )


def _find_date(tokens: list[TableToken], value: Value) -> list[TableToken]:
    for size in (1, 2, 3):
        for start in range(len(tokens) - size + 1):
            text = " ".join(token.text for token in tokens[start : start + size])
            if any(parse_date(text, locale) == value.value for locale in DATE_ORDERS):
                return tokens[start : start + size]
    return []


def _find_text(
    tokens: list[TableToken], below: Sequence[TokenLine], wanted: str
) -> list[TableToken]:
    """The run of tokens that spells the text, going on into the lines below if it wraps."""
    run = _opening(tokens, wanted)
    spelled = "".join(fold(token.text) for token in run)
    for line in below:
        if not run or len(spelled) >= len(wanted) - 1:
            break
        more = _opening(line.tokens, wanted[len(spelled) :])
        run += more
        spelled += "".join(fold(token.text) for token in more)
    return run if run and fuzz.ratio(spelled, wanted) >= _ALIKE else []


def _opening(tokens: list[TableToken], wanted: str) -> list[TableToken]:
    """The run of tokens that best spells the start of the text."""
    best, best_run = 0.0, []
    for start, first in enumerate(tokens):
        word = fold(first.text)
        if not word or fuzz.ratio(word[: len(wanted)], wanted[: len(word)]) < 50:
            continue
        spelled = ""
        for end in range(start, len(tokens)):
            spelled += fold(tokens[end].text)
            likeness = fuzz.ratio(spelled, wanted[: len(spelled)])
            worth = min(len(spelled), len(wanted)) * (likeness - 60)
            if likeness >= _ALIKE - 8 and worth > best:
                best, best_run = worth, tokens[start : end + 1]
            if len(spelled) >= len(wanted):
                break
    return best_run
