"""What a printed label announces, in any language.

A label is folded words with spaces between them. Its classes are the field roles and the keys of
the languages' `other_labels`. It has a class if it holds one of that class's phrases, or if its
words compose one: "Rechnungssumme ohne USt" is in no list, but says sum, excluding and tax.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from extraction.engine.evidence.vocabulary import joined, words
from extraction.engine.phrasebook import Phrasebook
from extraction.engine.text import fold, is_unspaced, terms
from scoring.languages import LANGUAGES, phrases, section

CLASSES = (*section("labels"), *section("other_labels"))
_CONCEPT_WORDS = {
    "invoice": words("invoice", "credit_note", "receipt", "document"),
    "delivery": frozenset(map(joined, phrases("topics.delivery"))),
    "customer": frozenset(map(joined, phrases("topics.customer"))),
    "number": words("number"),
    **{
        concept: words(concept)
        for concept in (
            "date", "sum", "tax", "order", "due", "payment", "bank", "including", "excluding",
            "yours", "referring", "range_ends", "date_leads", "thanks",
        )
    },
}  # fmt: skip
CONCEPTS = tuple(_CONCEPT_WORDS)
# The first whose concepts are all in a label gives its class.
_COMPOSED = (
    ({"referring", "invoice", "number"}, "other_number"),
    ({"referring", "invoice", "date"}, "other_date"),
    ({"due", "date"}, "due_date"),
    ({"invoice", "date"}, "issue_date"),
    ({"order", "date"}, "other_date"),
    ({"delivery", "date"}, "other_date"),
    ({"sum", "excluding"}, "subtotal"),
    ({"sum", "including"}, "total"),
    ({"tax", "number"}, "supplier_tax_id"),
    ({"sum", "tax"}, "tax"),
    ({"sum", "due"}, "amount_due"),
    ({"sum", "invoice"}, "total"),
    ({"order", "number"}, "order_number"),
    ({"delivery", "number"}, "other_number"),
    ({"customer", "number"}, "other_number"),
    ({"invoice", "number"}, "document_number"),
)
# Across all the languages, nearly every two letters would mean something.
_SHORT_WORDS = {
    fold(word) for code in LANGUAGES[:3] for own in section("words", code).values() for word in own
} | words("yours", "date_leads")
_WEAK = words("weak_labels")
# The short ones tell a language too, unless they are spelled like a word.
_NAME_WORDS = {word for word in words("legal_forms", "streets") if not set(word) & set("aeiou")}
_LONE = dict.fromkeys(words("number"), "document_number") | dict.fromkeys(words("to"), "buyer")
# A shorter word is found inside too many others.
_SHORTEST_STEM = 5
_SHORTEST_INNER_PHRASE = 7


def _phrase_classes() -> dict[str, str]:
    classes: dict[str, str] = {}
    for language in LANGUAGES:
        for name, own in (section("labels", language) | section("other_labels", language)).items():
            for phrase in filter(None, map(joined, own)):
                classes.setdefault(phrase, name)
    return classes


PHRASES = _phrase_classes()
_NATIONAL_NUMBERS = frozenset(map(joined, phrases("other_labels.tax_number")))
_MISREAD = Phrasebook(PHRASES, least=87)
# In a short label, one wrong letter takes more of the likeness.
_MISREAD_BY_LENGTH = {
    length: Phrasebook((phrase for phrase in PHRASES if len(phrase) == length), least=80)
    for length in (5, 6, 7)
}


class Announcement(NamedTuple):
    """`length` is the number of the label's letters that say so."""

    name: str
    strength: float
    length: int


@lru_cache(maxsize=1 << 14)
def runs(label: str) -> tuple[tuple[str, bool], ...]:
    """Each run of the label's words, joined, and whether it ends the label."""
    parts = list(label.replace(" ", "")[-16:]) if is_unspaced(label) else label.split()
    return tuple(
        ("".join(parts[start:end]), end == len(parts))
        for start in range(len(parts))
        for end in range(start + 1, len(parts) + 1)
    )


def phrase_strength(length: int, label: str, *, last: bool) -> float:
    """Higher the more of the label a phrase of that length is, and if it ends the label."""
    return min(0.45 + 0.45 * length / len(label.replace(" ", "")) + 0.1 * last, 1.0)


@lru_cache(maxsize=1 << 14)
def announcements(label: str) -> tuple[Announcement, ...]:
    """Every class that the label has, the best first. "Invoice no./date" has two."""
    whole = label.replace(" ", "")
    if whole not in PHRASES and whole in _LONE:
        return (Announcement(_LONE[whole], 0.7, len(whole)),)
    found = [(run, last, 1.0) for run, last in runs(label) if run in PHRASES]
    if whole and whole not in PHRASES:
        book = _MISREAD_BY_LENGTH.get(len(whole), _MISREAD)
        near = book.closest(whole) if label.count(" ") < 3 and len(whole) < 28 else None
        found += [(near, True, 0.9)] if near else []
        found += [(end, False, 0.9) for end in map(_ending_phrase, label.split()) if end]
    # "Dato / Date" says one thing twice, so either half is as good as the whole.
    halves = [run for run, _, worth in found if worth == 1]
    is_twice = any(a + b == whole and PHRASES[a] == PHRASES[b] for a in halves for b in halves)
    listed = [
        Announcement(
            PHRASES[run],
            (1.0 if is_twice else phrase_strength(len(run), label, last=last))
            * worth
            * (0.8 if run in _WEAK else 1),
            len(run) - (worth < 1),
        )
        for run, last, worth in found
        if not any(run in other and run != other for other, _, own in found if own == 1)
    ]
    # A weak phrase gives way to any other: "Total discount" is a discount.
    listed.sort(key=lambda one: (one.strength / _most(one, label) > 0.85, one.length), reverse=True)
    if whole not in PHRASES and (composed := _composed(label)):
        outweighed = listed and listed[0].length > composed.length
        listed.insert(1 if outweighed else 0, composed)
    if any(run in _NATIONAL_NUMBERS for run, _, _ in found):
        listed.append(Announcement("tax_number", 1.0, 0))
    return tuple(listed)


def _most(one: Announcement, label: str) -> float:
    return phrase_strength(one.length, label, last=False)


def announced(label: str) -> Announcement:
    return next(iter(announcements(label)), Announcement("", 0.0, 0))


def class_of(text: str, first: int = 4) -> str:
    """The class of the first few words of some print."""
    return announced(" ".join(terms(text)[:first])).name


def concepts(label: str) -> frozenset[str]:
    return frozenset(concept for word in label.split() for concept in _word_concepts(word))


@lru_cache(maxsize=1 << 14)
def label_vector(label: str) -> np.ndarray:
    """The strength of each of `CLASSES`, then whether the label has each of `CONCEPTS`."""
    vector = np.zeros(len(CLASSES) + len(CONCEPTS), np.float32)
    for rank, (name, strength, _) in reversed(list(enumerate(announcements(label)))):
        vector[CLASSES.index(name)] = strength * (0.5 if rank else 1)
    vector[[len(CLASSES) + CONCEPTS.index(concept) for concept in concepts(label)]] = 1
    return vector


def languages_of(page_terms: Iterable[str]) -> Counter[str]:
    """How many of the words belong to the labels of each language, and of no other."""
    telling = _telling_words()
    return Counter(telling[term] for term in page_terms if term in telling)


def _composed(label: str) -> Announcement | None:
    present = concepts(label)
    for needed, name in _COMPOSED:
        if needed <= present:
            if name == "total" and "tax" in present and _leads_with_including(label):
                name = "tax"
            told = (word for word in label.split() if _word_concepts(word))
            length = sum(map(len, told))
            return Announcement(name, 0.92 * phrase_strength(length, label, last=True), length)
    return None


def _leads_with_including(label: str) -> bool:
    """As "Incl. VAT amount" does, which is the tax, where "Amount incl. VAT" is the total."""
    return "including" in _word_concepts(label.split()[0])


@lru_cache(maxsize=1 << 14)
def _word_concepts(word: str) -> frozenset[str]:
    own = {concept for concept, known in _CONCEPT_WORDS.items() if word in known}
    if len(word) < 3 and word.isascii() and word not in _SHORT_WORDS:
        return frozenset()
    if not own and (len(word) > _SHORTEST_STEM or is_unspaced(word)):
        own = {concept for concept, stems in _stems().items() if stems.search(word)}
    return frozenset(own)


@cache
def _stems() -> dict[str, re.Pattern[str]]:
    """For each concept, its words as they are found inside compounds."""
    found = {}
    for concept, known in _CONCEPT_WORDS.items():
        stems = [w for w in known if len(w) >= _SHORTEST_STEM or (len(w) > 1 and is_unspaced(w))]
        if concept == "number":
            stems += [f"{word}$" for word in known if len(word) == 2 and word.endswith("r")]
        if stems and concept not in ("yours", "range_ends", "date_leads"):
            found[concept] = re.compile("|".join(stems))
    return found


@lru_cache(maxsize=1 << 14)
def _ending_phrase(word: str) -> str:
    """The phrase that ends a compound, as "Belegnummer" ends "Kaufbelegnummer"."""
    starts = range(3, len(word) - _SHORTEST_INNER_PHRASE + 1) if word not in PHRASES else ()
    return next((word[start:] for start in starts if word[start:] in PHRASES), "")


@cache
def _telling_words() -> dict[str, str]:
    owners: dict[str, set[str]] = {}
    for language in LANGUAGES:
        listed = [section(name, language) for name in ("labels", "other_labels", "columns")]
        names = [*phrases("words.legal_forms", language), *phrases("words.streets", language)]
        for word in terms(" ".join(chain(names, *(own for s in listed for own in s.values())))):
            if len(word) > 4 or is_unspaced(word) or (len(word) > 2 and word in _NAME_WORDS):
                owners.setdefault(word, set()).add(language)
    return {word: min(languages) for word, languages in owners.items() if len(languages) == 1}
