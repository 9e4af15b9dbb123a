"""A line's print in the pieces that may each be a cell."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from extraction.engine.caching import cached_on_first
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine, in_reading_order
from extraction.engine.tables.vocabulary import is_unit
from extraction.engine.text import terms
from scoring.parsing.dates import month_names

YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_DATE = re.compile(r"\d{1,4}([./-])\d\d?\1\d{2,4}\.?|\d\d?/\d\d?|\d\d?\.\d\d?\.|\d\d-\d\d|.*\d月.*")
_LONGEST_HEADING = 7

Tokens = Sequence[TableToken]


class Piece(NamedTuple):
    """On a page that is read from the right, `left` and `right` are mirrored."""

    left: float
    right: float
    tokens: tuple[TableToken, ...]

    def overlap(self, left: float, right: float) -> float:
        return min(self.right, right) - max(self.left, left)


def piece_of(tokens: Iterable[TableToken]) -> Piece:
    own = tuple(tokens)
    left, right = min(token.left for token in own), max(token.right for token in own)
    is_mirrored = own[0].run.line.is_mirrored
    return Piece(1 - right, 1 - left, own) if is_mirrored else Piece(left, right, own)


@cached_on_first
def pieces_of(line: TokenLine) -> list[Piece]:
    """Its phrases, parted between two numbers and after a date. Lone signs are left out."""
    parts: list[list[TableToken]] = []
    for phrase in line.phrases:
        tokens = phrase[::-1] if line.source.is_mirrored else phrase
        parts.append(tokens[:1])
        for before, token in pairwise(tokens):
            is_dated = len(parts[-1]) == 1 and _DATE.fullmatch(before.text) and len(token.text) > 2
            if is_dated or before.kind is token.kind is TokenKind.NUMBER:
                parts.append([])
            parts[-1].append(token)
    return sorted((piece_of(part) for part in parts if any(map(_is_content, part))), key=_left)


def is_figure(tokens: Tokens) -> bool:
    """One number, with at most its currency and its unit."""
    own = [token for token in tokens if token.kind is not TokenKind.CURRENCY]
    numbers = sum(token.number is not None for token in own)
    words = sum(
        bool(token.letters) and token.number is None and not is_unit(token) for token in own
    )
    if numbers != 1 or own[0].number is None or len(own) > 3:
        return False
    is_plain = all(token.letters or token.text == "%" for token in own[1:])
    return words <= 1 + own[0].has_currency and is_plain


def is_date(tokens: Tokens) -> bool:
    """A date, which may lack its year."""
    if not 0 < len(tokens) < 8:
        return False
    text = in_reading_order(tokens)
    if _DATE.fullmatch(text.split()[0]):
        return True
    words = terms(text)
    is_worded = 0 < len(words) < 4 and not month_names("en").keys().isdisjoint(words)
    return is_worded and any(map(str.isdigit, text))


@cached_on_first
def may_head(line: TokenLine) -> bool:
    """Headings are short, and hold no figure but a year."""
    pieces = pieces_of(line)
    figures = (piece for piece in pieces if _is_a_value(piece.tokens))
    if sum(is_date(piece.tokens) for piece in pieces) == 1 and is_date(pieces[0].tokens):
        return False
    short = sum(len(piece.tokens) <= _LONGEST_HEADING and not _is_pair(piece) for piece in pieces)
    return short >= max(min(len(pieces), 2), len(pieces) / 2, 1) and not any(figures)


def is_prose(line: TokenLine) -> bool:
    return len(line.phrases) == 1 and len(line.tokens) > _LONGEST_HEADING + 3


def _is_a_value(tokens: Tokens) -> bool:
    if YEAR.fullmatch(tokens[0].text) or is_date(tokens):
        return False
    return is_figure(tokens) or not any(token.letters or token.text == "%" for token in tokens)


def _is_pair(piece: Piece) -> bool:
    return any(token.text.endswith(":") for token in piece.tokens[:-1])


def _is_content(token: TableToken) -> bool:
    is_worded = token.text == "%" or any(map(str.isalnum, token.text))
    return is_worded and (token.kind is not TokenKind.CURRENCY or len(token.letters) == 3)


def _left(piece: Piece) -> float:
    return piece.left
