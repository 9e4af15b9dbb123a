"""Finds a table's header, and turns its headings into bands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from extraction.engine.phrasebook import phrasebook
from extraction.engine.tables.bands import Band, overlap
from extraction.engine.tables.lines import Kind, Line, Token
from extraction.engine.tables.vocabulary import (
    HEADINGS,
    WITH_TAX,
    WITHOUT_TAX,
    Role,
    column_roles,
    letters,
    own_labels,
)
from scoring.schema import Field
from scoring.values import NUMERIC

_QUALIFIERS = WITH_TAX | WITHOUT_TAX
_NUMBER_ROLES = (Role.QUANTITY, Role.PRICE, Role.AMOUNT, Role.TAX, Role.DISCOUNT, Role.POSITION)


@dataclass(frozen=True)
class Header:
    """`first` and `last` are the places of its lines among the document's."""

    first: int
    last: int
    bands: tuple[Band, ...]


@dataclass
class _Heading:
    tokens: list[Token]
    role: Role | None = None
    column: Field | None = None
    rank: float = 0


class HeaderFinder:
    """`taught` maps the headings of confirmed tables to the columns that they filled."""

    def __init__(self, table: Field, taught: Mapping[str, str]) -> None:
        self.roles = column_roles(table)
        role_of = {column.name: role for role, column in self.roles.items()}
        self.meanings: dict[str, tuple[Role | None, Field | None, float]] = {
            label: (role, None, rank) for label, (role, rank) in HEADINGS.items()
        }
        for column in table.columns:
            role = role_of.get(column.name)
            for label in own_labels(column):
                # A column's hint that is a well-known heading keeps its place among its kind.
                if role is None or label not in HEADINGS:
                    self.meanings[label] = (role, column, -1)
                elif HEADINGS[label][0] is not role and HEADINGS[label][0] not in self.roles:
                    self.meanings[label] = (role, column, 50)
        columns = {column.name: column for column in table.columns}
        for label, name in taught.items():
            if name in columns and label not in HEADINGS:
                self.meanings[label] = (role_of.get(name), columns[name], 0)
        self.labels = phrasebook(tuple(self.meanings))

    def find(self, lines: Sequence[Line]) -> list[Header]:
        headers: list[Header] = []
        for index, line in enumerate(lines):
            if headers and index <= headers[-1].last:
                continue
            if not _could_head(line) or not self._knows_a_word(line):
                continue
            last = index
            while last + 1 < len(lines) and last < index + 2 and self._goes_on(lines, last):
                last += 1
            headings = [h for stack in _stacks(lines[index : last + 1]) for h in self._name(stack)]
            named = [heading for heading in headings if heading.role or heading.column]
            is_prose = any(len(heading.tokens) > 7 for heading in headings)
            if not is_prose and len(named) >= 2 and len(named) * 5 >= len(headings) * 2:
                bands = self._bands(headings)
                if any(band.column for band in bands):
                    headers.append(Header(index, last, bands))
        return headers

    def _knows_a_word(self, line: Line) -> bool:
        words = [letters(token.text) for token in line.tokens]
        pairs = map("".join, pairwise(words))
        phrases = ("".join(letters(token.text) for token in phrase) for phrase in line.phrases)
        return any(label in self.meanings for label in (*words, *pairs, *phrases))

    def _goes_on(self, lines: Sequence[Line], index: int) -> bool:
        """Whether the next line holds the rest of this one's headings."""
        line, following = lines[index : index + 2]
        if following.below(line) > 0.6 or not _could_head(following) or len(line.phrases) < 2:
            return False
        if any(char.isdigit() for token in following.tokens for char in token.text):
            return False
        words = [letters(token.text) for token in following.tokens]
        known = sum(word in self.meanings or word in _QUALIFIERS or not word for word in words)
        return known * 2 >= len(words) or following.tokens[0].left > line.phrases[-2][0].left

    def _name(self, stack: list[list[Token]]) -> Iterator[_Heading]:
        """The headings in a phrase: several where narrow columns stand a mere space apart."""
        tokens = [token for phrase in stack for token in phrase]
        words = [letters(token.text) for token in tokens]
        heading = _Heading([])
        at = 0
        while at < len(tokens):
            size, label = self._longest(words, at)
            narrows = at > 0 and words[at - 1] in _QUALIFIERS and (heading.role or heading.column)
            if label and not narrows and (words[at] not in _QUALIFIERS or len(words) == size):
                role, column, rank = self.meanings[label]
                if not (heading.role or heading.column):
                    heading = _Heading(heading.tokens, role, column, rank)
                elif len(stack) == 1 and (role is not heading.role or role is None):
                    yield heading
                    heading = _Heading([], role, column, rank)
            heading.tokens += tokens[at : at + size]
            at += size
        yield heading

    def _longest(self, words: list[str], at: int) -> tuple[int, str | None]:
        sizes = [
            n for n in (4, 3, 2, 1) if at + n <= len(words) and words[at + n - 1] and words[at]
        ]
        for size in sizes:
            if (label := "".join(words[at : at + size])) in self.meanings:
                return size, label
        for size in sizes:
            if near := self.labels.closest("".join(words[at : at + size])):
                return size, near
        return 1, None

    def _bands(self, headings: list[_Heading]) -> tuple[Band, ...]:
        _settle_roles(headings, self.roles)
        best: dict[Role | str, _Heading] = {}
        for heading in sorted(headings, key=_preference):
            if key := heading.role or (heading.column and f"column {heading.column.name}"):
                best.setdefault(key, heading)
        bands = []
        for heading in headings:
            chosen = any(heading is other for other in best.values())
            role = heading.role if chosen else None
            column = (heading.column or self.roles.get(role)) if role else heading.column
            column = column if chosen else None
            holds: Literal["prose", "words", "numbers"] = "words"
            if column.type in NUMERIC if column else heading.role in _NUMBER_ROLES:
                holds = "numbers"
            elif role is Role.DESCRIPTION:
                holds = "prose"
            left = min(token.left for token in heading.tokens)
            right = max(token.right for token in heading.tokens)
            label = "".join(letters(token.text) for token in heading.tokens)
            bands.append(Band(left, right, holds, column.name if column else None, role, label))
        if Role.DESCRIPTION not in best and bands[0].left > 0.25:
            name = self.roles[Role.DESCRIPTION].name if Role.DESCRIPTION in self.roles else None
            bands.insert(0, Band(0, 0.2, "prose", name, Role.DESCRIPTION))
        return tuple(bands)


def _could_head(line: Line) -> bool:
    return len(line.tokens) <= 40 and not any(
        token.kind is Kind.NUMBER and len(token.text) > 2 for token in line.tokens
    )


def _stacks(lines: Sequence[Line]) -> list[list[list[Token]]]:
    """The phrases of a header's lines, with those that stand on one another put together."""
    stacks = [[phrase] for phrase in lines[0].phrases]
    for line in lines[1:]:
        for phrase in line.phrases:
            left, right = phrase[0].left, phrase[-1].right
            shared = [overlap(left, right, top[0].left, top[-1].right) for top, *_ in stacks]
            if max(shared) > 0:
                stacks[shared.index(max(shared))].append(phrase)
            else:
                stacks.append([phrase])
    return sorted(stacks, key=lambda stack: stack[0][0].left)


def _preference(heading: _Heading) -> float:
    words = {letters(token.text) for token in heading.tokens}
    return heading.rank + 100 * bool(words & WITH_TAX) - 20 * bool(words & WITHOUT_TAX)


def _settle_roles(headings: list[_Heading], columns: Mapping[Role, Field]) -> None:
    """Headings that mean one thing alone and another in company."""

    def having(role: Role | None) -> list[_Heading]:
        return [h for h in headings if h.role is role and h.column is None]

    roles = {heading.role for heading in headings}
    prices, amounts = having(Role.PRICE), having(Role.AMOUNT)
    if prices and Role.AMOUNT not in roles:
        per_unit = any("unit" in letters(token.text) for token in prices[-1].tokens)
        counted = Role.QUANTITY in roles and Role.PRICE in columns
        if len(prices) > 1 or not (per_unit or counted):
            prices[-1].role = Role.AMOUNT
    amount_leads = (
        prices and len(amounts) > 1 and amounts[0].tokens[0].left < prices[0].tokens[0].left
    )
    if amount_leads and Role.QUANTITY not in roles:
        amounts[0].role = Role.QUANTITY
    if Role.DESCRIPTION not in roles:
        for heading in (having(None) + having(Role.CODE))[:1]:
            heading.role = Role.DESCRIPTION
