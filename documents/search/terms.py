"""The terms under which text is indexed, and those that a query asks for.

Both are made here and not by the database, so that SQLite and PostgreSQL find the same documents.
A term is lower-case letters and digits, without accents.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scoring.parsing.characters import fold_accents, plain
from scoring.records import Record, filled_values
from scoring.schema import FieldType, Schema
from scoring.values import NUMERIC, is_day, is_decimal, parse_amount, parse_date

LONGEST_TERM = 32
# In UTF-8 bytes. A shorter prefix would have most of the index read.
SHORTEST_PREFIX = 4
# PostgreSQL's tsvector holds 1 MB.
MOST_CHARACTERS = 200_000
# An IBAN is printed in up to nine groups.
MOST_WORDS_JOINED = 12
# Between them, these read both decimal marks and both orders of day and month.
QUERY_LOCALES = ("en_US", "de_DE")

# Thai, kana and ideographs have no spaces between words, so each character starts a piece.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"\d+|(?=\w)[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")


class QueryTerm(NamedTuple):
    text: str
    is_prefix: bool


def document_terms(texts: Iterable[str], schema: Schema, record: Record) -> str:
    """The terms of some texts and of a record's values, with spaces between them."""
    terms = [term for text in texts for term in _text_terms(text)]
    for path, value in filled_values(record):
        terms += _value_terms(schema.paths[path].type, value.value)
    return " ".join(dict.fromkeys(terms))[:MOST_CHARACTERS].strip()


def query_terms(query: str) -> list[set[QueryTerm]]:
    """For each word of a query, the terms of which a document must have one.

    A word also counts as found together with its neighbours, as one code, amount or date.
    """
    words = [word for word in plain(query).split() if _pieces(word)]
    wanted = [set(_readings(word)) for word in words]
    for start in range(min(len(words), MOST_WORDS_JOINED)):
        for end in range(start + 2, min(len(words), MOST_WORDS_JOINED) + 1):
            run = " ".join(words[start:end])
            if any(map(str.isdigit, run)):
                readings = set(_readings(run))
                for terms in wanted[start:end]:
                    terms |= readings
    return wanted


def _pieces(text: str) -> list[str]:
    return _PIECE.findall(fold_accents(plain(text)))


def _text_terms(text: str) -> Iterator[str]:
    for word in text.split():
        yield from _word_terms(word)


def _word_terms(word: str) -> Iterator[str]:
    """`INV-0042/B` is found by what follows any break in it: `inv0042b`, `0042`, `42` or `b`."""
    pieces = _pieces(word)
    for at, piece in enumerate(pieces):
        yield "".join(pieces[at : at + LONGEST_TERM])[:LONGEST_TERM]
        if not _is_prefix(piece):
            yield piece
        if piece.startswith("0") and piece.lstrip("0"):
            yield piece.lstrip("0")[:LONGEST_TERM]


def _value_terms(kind: FieldType, value: str) -> Iterable[str]:
    if kind in NUMERIC and is_decimal(value):
        return [_number_term(value)]
    if kind is FieldType.DATE and is_day(value):
        return [value.replace("-", "")]
    return _word_terms(value) if kind is FieldType.CODE else _text_terms(value)


def _number_term(decimal: str) -> str:
    """Marked off from other digits, so that 1939.00 is not found in 193900."""
    whole, _, fraction = decimal.lstrip("-").partition(".")
    return f"x{whole}x{fraction.rstrip('0')}"[:LONGEST_TERM]


def _readings(text: str) -> Iterator[QueryTerm]:
    joined = "".join(_pieces(text))[:LONGEST_TERM]
    yield QueryTerm(joined, _is_prefix(joined))
    for locale in QUERY_LOCALES if any(map(str.isdigit, text)) else ():
        if day := parse_date(text, locale):
            yield QueryTerm(day.replace("-", ""), False)
        # The parser would take a word beside an amount for its currency.
        if joined.isdigit() and (amount := parse_amount(text, locale)):
            yield QueryTerm(_number_term(amount), "." not in amount)


def _is_prefix(term: str) -> bool:
    return len(term.encode()) >= SHORTEST_PREFIX
