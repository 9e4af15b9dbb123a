"""Matches the columns of a user's own table with printed ones, by the words that describe them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from statistics import mean

from rapidfuzz import fuzz

from extraction.engine.evidence.paraphrases import KIND_WORDS, Topic, topic_of
from extraction.engine.evidence.vocabulary import JOINERS
from extraction.engine.table_layout import Meaning
from extraction.engine.tables.tokens import TokenLine, letters
from extraction.engine.tables.vocabulary import column_meanings, hashed, heading_meanings
from extraction.engine.text import fold, terms
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC

PrintedAs = tuple[tuple[str, ...], Sequence[str], bool, Meaning | None]
"""A printed column: its heading's words, its texts, whether they are numbers, and its meaning."""

_LEAST_FIT, _CLEAR_FIT = 1.0, 3.0
_BY_ARITHMETIC = (FieldRole.QUANTITY, FieldRole.UNIT_PRICE, FieldRole.LINE_AMOUNT)
_TITLE_LINES, _LONGEST_GIST = 4, 120
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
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
    return "".join(heading) in own_labels(column)


def _is_among(word: str, words: frozenset[str]) -> bool:
    """Allows for a plural, an abbreviation and a misread letter."""
    return word in words or any(
        (min(len(word), len(other)) > 3 and (other.startswith(word) or word.startswith(other)))
        or fuzz.ratio(word, other, score_cutoff=84)
        for other in words
    )


@lru_cache(maxsize=1 << 14)
def heading_fit(heading: tuple[str, ...], column: Field) -> float:
    """From 0 to 4, for a heading that is one of the column's own labels."""
    if names_column(heading, column):
        return 4.0
    names, described = _topics(column)
    naming = [(topic.words_in(heading), weight) for topic, weight in names]
    told = set(chain(*(own for own, _ in naming), *(t.words_in(heading) for t in described)))
    told.update(word for word in heading if len(word) > 3 and _is_among(word, _name_words(column)))
    words = [word for word in heading if word in told or (len(word) > 2 and word not in JOINERS)]
    if not told:
        return 0.0
    named = sum(weight for own, weight in naming if own) / sum(weight for _, weight in naming)
    explained = sum(word in told for word in words) / len(words)
    return min(named * (1.6 + 0.8 * explained) + 1.4 * explained, 3.8)


@lru_cache(maxsize=1024)
def _topics(field: Field) -> tuple[list[tuple[Topic, float]], list[Topic]]:
    """Those of its name, where a word such as "amount" says less, and of its description."""
    words = [word for word in terms(_CAMEL.sub(" ", field.name)) if word not in JOINERS]
    names = [(topic_of(word), 0.4 if word in KIND_WORDS else 1.0) for word in words or ("?",)]
    gist = terms(" ".join((field.label, *field.hints, field.description[:_LONGEST_GIST])))
    return names, [topic_of(w) for w in gist if w not in JOINERS and (len(w) > 2 or w > "\u024f")]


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
        fit += 1.2
    if column.name in (taught.get("".join(heading)), taught.get(hashed("".join(heading)))):
        fit += 3
    content = fold(" ".join(texts))
    fit += 1.5 * any(fold(example) in content for example in _SPECIFIC.findall(column.description))
    fit += _LEAST_FIT * (column.type is FieldType.DATE) + 1.5 * any(
        fold(c) in content for c in column.options
    )
    return fit - 0.8 * (is_numeric and column.type is FieldType.TEXT)


def match_columns(
    table: Field, printed: Sequence[PrintedAs], taught: Mapping[str, str]
) -> dict[Field, int]:
    """The place of each column among the printed ones: by role, by fit, and last by order.

    Line items go by their roles first, and never by order: a column that no heading names is more
    likely an account, which is not in print at all.
    """
    fits = [(_fit(c, p, taught), c, at) for c in table.columns for at, p in enumerate(printed)]
    fitting = [(fit, column, at) for fit, column, at in fits if fit >= _LEAST_FIT]
    fitting.sort(key=lambda each: -each[0])
    roles = column_meanings(table)
    by_role = [(roles[each[3]], at) for at, each in enumerate(printed) if each[3] in roles]
    if table.role is FieldRole.LINE_ITEMS:
        pairs = by_role + [(c, at) for _, c, at in fitting if c.role not in _BY_ARITHMETIC]
    else:
        is_headed = any(heading for heading, *_ in printed)
        alike = [
            (column, at)
            for fit, column, at in fits
            if fit > -1 and printed[at][1] and printed[at][2] == (column.type in NUMERIC)
            if printed[at][0] or printed[at][2] or not is_headed
        ]
        named = [(column, at) for fit, column, at in fitting if fit >= _CLEAR_FIT]
        pairs = named + by_role + [(column, at) for _, column, at in fitting] + alike
    matches: dict[Field, int] = {}
    for column, at in pairs:
        if column not in matches and at not in matches.values():
            matches[column] = at
    return matches


def relevance(
    table: Field, counts: Counter[str], title: Sequence[TokenLine], texts: Sequence[str]
) -> dict[str, float]:
    """How far the lines over a table, and its contents, are what the type describes.

    `counts` says how often the document prints each word.
    """
    over = frozenset(
        word for line in title[-_TITLE_LINES:] for t in line.tokens for word in terms(t.text)
    )
    short = (p for line in title if line.page == title[-1].page for p in line.phrases if len(p) < 7)
    titles = frozenset(word for phrase in short for token in phrase for word in terms(token.text))
    inside = frozenset(word for text in texts for word in terms(text))
    described = " ".join(field.description for field in (table, *table.columns))
    specific = {fold(text) for text in _SPECIFIC.findall(described)}
    content = "".join([*map(fold, texts), *(line.label for line in title[-_TITLE_LINES:])])

    def share(words: frozenset[str], among: frozenset[str]) -> float:
        found = (any(map(topic_of(word).is_named_by, among)) for word in words)
        return sum(found) / max(len(words), 1)

    return {
        "named in title": share(_name_words(table), over),
        "titled on its page": max(
            share(words, titles) for words in (_name_words(table), _described_words(table))
        ),
        "sentences": sum(len(text.split()) > 10 for text in texts)
        / max(len(texts), 1)
        * len(table.columns),
        "rare words near": _nearness(table, counts, titles | inside),
        "named inside": min(
            4 * mean(share(_name_words(table), frozenset(terms(t))) for t in texts[:60]), 1
        ),
        "described in title": share(_described_words(table), over),
        "examples found": min(sum(text in content for text in specific) / 3, 1),
    }


def _nearness(table: Field, counts: Counter[str], near: frozenset[str]) -> float:
    """Of the type's words in print, the share at this table. Rare ones count most."""
    words = {w for f in (table, *table.columns) for w in _name_words(f) | _described_words(f)}
    weights = {word: 1 / counts[word] for word in words if counts[word]}
    return sum(weight for word, weight in weights.items() if word in near) / (
        sum(weights.values()) + 0.5
    )
