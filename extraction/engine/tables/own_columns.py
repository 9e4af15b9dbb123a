"""Matches the columns of a user's own table with printed ones, by the words that describe them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rapidfuzz import fuzz

from extraction.engine.tables.tokens import TokenLine, letters
from extraction.engine.tables.vocabulary import Meaning, hashed, heading_meanings
from extraction.engine.text import fold, terms
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC

PrintedAs = tuple[tuple[str, ...], Sequence[str], bool, Meaning | None]
"""A printed column: its heading's words, its texts, whether they are numbers, and its meaning."""

_LEAST_FIT = 1.0
_TITLE_LINES = 4
# What a description puts in brackets or quotation marks is usually print.
_QUOTED = re.compile(r"\(([^()]+)\)|(?<!\w)['\"“„«]([^'\"”“»]+)['\"”“»]")
# Proper names, numbers and other scripts are print too, and not the description's own prose.
_SPECIFIC = re.compile(r"(?<=[ (])[A-Z]\w{2,}|\d[\d.]{2,}\d|[^\W\x00-\u024f]{2,}")
_DATE = re.compile(r"\d[./ -]\w+[./ ,-]+\d|[^\W\d]{3}\W+\d")


@lru_cache(maxsize=1024)
def own_labels(column: Field) -> frozenset[str]:
    quoted = (text for pair in _QUOTED.findall(column.description) for text in pair)
    return frozenset(map(letters, (*column.hints, column.label, column.name, *quoted))) - {""}


@lru_cache(maxsize=1024)
def _name_words(field: Field) -> frozenset[str]:
    words = terms(" ".join((field.name, field.label, *field.hints)))
    return frozenset(word for word in words if len(word) > 2)


@lru_cache(maxsize=1024)
def _described_words(field: Field) -> frozenset[str]:
    return frozenset(word for word in terms(field.description) if len(word) > 3 or word > "\u024f")


def own_headings(table: Field) -> set[str]:
    """The phrases and words that may head the table's columns."""
    return {text for column in table.columns for text in own_labels(column) | _name_words(column)}


def names_column(heading: Sequence[str], column: Field) -> bool:
    # Right-to-left headings may come in either order.
    return not own_labels(column).isdisjoint(("".join(heading), "".join(reversed(heading))))


def _is_among(word: str, words: frozenset[str]) -> bool:
    """Allows for a plural, an abbreviation and a misread letter."""
    return word in words or any(
        (min(len(word), len(other)) > 3 and (other.startswith(word) or word.startswith(other)))
        or fuzz.ratio(word, other, score_cutoff=84)
        for other in words
    )


def heading_fit(heading: Sequence[str], column: Field) -> float:
    """From 0 to 4, for a heading that is one of the column's own labels."""
    if names_column(heading, column):
        return 4.0
    words = [word for word in heading if len(word) > 2 or word > "\u024f"]
    if not words:
        return 0.0
    named = sum(_is_among(word, _name_words(column)) for word in words)
    described = sum(_is_among(word, _described_words(column)) for word in words)
    by_name = 6 * named / (len(words) + len(_name_words(column)))
    return min(by_name + 1.5 * described / len(words), 3.8)


def _fit(column: Field, printed: PrintedAs, taught: Mapping[str, str]) -> float:
    heading, texts, is_numeric, meaning = printed
    if column.type in NUMERIC and not is_numeric:
        return -9.0
    is_dated = bool(texts) and sum(bool(_DATE.search(text)) for text in texts) * 2 > len(texts)
    if column.type is FieldType.DATE and not is_dated:
        return -9.0
    fit = heading_fit(heading, column)
    # A column called "vat" is found under "MwSt".
    if meaning and any(meaning in heading_meanings(terms(t)) for t in (column.name, *column.hints)):
        fit += 2.5
    if column.name in (taught.get("".join(heading)), taught.get(hashed("".join(heading)))):
        fit += 3
    content = fold(" ".join(texts))
    fit += 1.5 * any(fold(example) in content for example in _SPECIFIC.findall(column.description))
    fit += 0.8 * (column.type is FieldType.DATE) + 1.5 * any(
        fold(c) in content for c in column.options
    )
    return fit - 0.8 * (is_numeric and column.type is FieldType.TEXT)


def match_columns(
    table: Field, wanted: Sequence[Field], printed: Sequence[PrintedAs], taught: Mapping[str, str]
) -> dict[Field, int]:
    """The best fits first. The rest are paired in their order, except among line items.

    There a column that no heading names is more likely an account, which is not in print at all.
    """
    fits = [
        (_fit(column, each, taught), column, at)
        for column in wanted
        for at, each in enumerate(printed)
    ]
    matches: dict[Field, int] = {}
    for fit, column, at in sorted(fits, key=lambda each: -each[0]):
        if fit >= _LEAST_FIT and column not in matches and at not in matches.values():
            matches[column] = at
    if table.role is not FieldRole.LINE_ITEMS:
        for fit, column, at in fits:
            _, texts, is_numeric, _ = printed[at]
            is_alike = is_numeric == (column.type in NUMERIC) and fit > -1 and len(texts) > 0
            if is_alike and column not in matches and at not in matches.values():
                matches[column] = at
    return matches


def relevance(table: Field, title: Sequence[TokenLine], texts: Sequence[str]) -> dict[str, float]:
    """How far the lines over a table, and its contents, are what the type describes."""
    over = frozenset(
        word for line in title[-_TITLE_LINES:] for t in line.tokens for word in terms(t.text)
    )
    inside = frozenset(word for text in texts for word in terms(text))
    described = " ".join(field.description for field in (table, *table.columns))
    specific = {fold(text) for text in _SPECIFIC.findall(described)}
    content = "".join([*map(fold, texts), *(line.label for line in title[-_TITLE_LINES:])])

    def share(words: frozenset[str], among: frozenset[str]) -> float:
        return sum(_is_among(word, among) for word in words) / max(len(words), 1)

    return {
        "named in title": share(_name_words(table), over),
        "named inside": share(_name_words(table), inside),
        "described in title": share(_described_words(table), over),
        "examples found": min(sum(text in content for text in specific) / 3, 1),
    }
