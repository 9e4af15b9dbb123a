"""The words of a field's confirmed texts, whoever sent them, which mend a misread letter."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from zlib import crc32

import msgspec
import numpy as np

from extraction.engine.candidates.shortlist import Shortlist
from extraction.engine.candidates.spelling import SURE, UNSURE, blurred, is_scanned, read_words
from extraction.engine.text import is_unspaced
from scoring.schema import FieldType

# Any other sign inside a word may be a misread letter.
_WORD = re.compile(r"[^\s,.:;()/&'’\"+-]+")
# A word that one document alone has may be a slip of the keyboard, and is that document's own.
_LEAST_DOCUMENTS = 2
_SURE_IN_CONTEXT = 0.9
_SHORTEST, _SHORTEST_ALONE, _LONGEST = 3, 5, 24
# Every letter is tried at every place of a doubted word.
_MOST_LETTERS = 64


class Lexicon(msgspec.Struct, frozen=True):
    """Hashes of words and of pairs of words, and the alphabet that they are written in."""

    entries: frozenset[int] = frozenset()
    alphabet: str = ""

    def apply(self, shortlist: Shortlist) -> None:
        """Mend a text field's candidates, and add how many strange words each is thereby rid of."""
        if self.entries and shortlist.kind is FieldType.TEXT:
            self._mend(shortlist)
            gains = [
                self._strange(c.text) - self._strange(c.value) if c.value and c.source else 0
                for c in shortlist.candidates[: len(shortlist.places)]
            ]
            shortlist.add({"spelled_familiarly": np.array(gains)})

    def _strange(self, text: str) -> int:
        return sum(not self._has(word) for word in _WORD.findall(text) if word[1:].isalpha())

    def _mend(self, shortlist: Shortlist) -> None:
        """Respell the doubted words of scanned texts that nobody has confirmed as a whole."""
        mended = cache(self._mended)
        for candidate, is_known in zip(
            shortlist.candidates, shortlist.feature("known"), strict=True
        ):
            span, value = candidate.span, candidate.value
            if is_known or not value or not is_scanned(span):
                continue
            if candidate.source not in (None, "memory"):
                continue
            read = zip(value.split(" "), read_words(span), strict=False)
            confidences = [confidence for word, (_, confidence) in read for _ in f"{word} "]
            matches = list(_WORD.finditer(value, 0, len(confidences)))
            words = ["", *(match[0] for match in matches), ""]
            for at, match in enumerate(matches):
                if (confidence := confidences[match.start()]) < SURE:
                    word = mended(*words[at : at + 3], confidence)
                    value = value[: match.start()] + word + value[match.end() :]
            if value != candidate.value:
                candidate.value, candidate.source = value, "memory"

    def _mended(self, before: str, word: str, after: str, confidence: float) -> str:
        """The word with one letter changed, where its looks or its neighbours speak for that."""
        if not _SHORTEST <= len(word) <= _LONGEST or sum(map(str.isalpha, word)) < len(word) - 1:
            return word
        if self._has(word):
            return word
        merits = {}
        for other in filter(self._has, self._variants(word)):
            looks_alike = blurred(other.lower()) == blurred(word.lower())
            # A short word with a digit is as likely the name of a block or a road.
            is_garbled = not word.isalpha() and len(word) >= _SHORTEST_ALONE
            pairs = self._has(before, other) + self._has(other, after)
            if (
                looks_alike
                or is_garbled
                or (pairs and confidence < _SURE_IN_CONTEXT)
                or (confidence < UNSURE and len(word) >= _SHORTEST_ALONE)
            ):
                merits[other] = looks_alike, pairs
        best = [other for other in merits if merits[other] == max(merits.values())]
        return best[0] if len(best) == 1 else word

    def _variants(self, word: str) -> Iterator[str]:
        for at, old in enumerate(word):
            rest = word[:at] + word[at + 1 :]
            is_capital = rest.isupper() or (at == 0 and not old.islower())
            # A digit that ends a word numbers it.
            if not (old.isdigit() and at == len(word) - 1):
                for letter in self.alphabet:
                    new = letter.upper() if is_capital else letter
                    if len(new) == 1:
                        yield word[:at] + new + word[at + 1 :]

    def _has(self, *words: str) -> bool:
        return _hash(*words) in self.entries


class WordCounts:
    """In how many documents each word, and each pair, was confirmed."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()
        self._letters: Counter[str] = Counter()

    def add(self, text: str) -> None:
        self._counts.update(_entries(text))
        self._letters.update({c for c in text.lower() if c.isalpha() and not is_unspaced(c)})

    def lexicon(self) -> Lexicon:
        entries = (entry for entry, count in self._counts.items() if count >= _LEAST_DOCUMENTS)
        letters = sorted(sorted(self._letters), key=lambda letter: -self._letters[letter])
        repeated = (c for c in letters[:_MOST_LETTERS] if self._letters[c] >= _LEAST_DOCUMENTS)
        return Lexicon(frozenset(sorted(entries)), "".join(sorted(repeated)))

    def without(self, lexicon: Lexicon, text: str) -> Lexicon:
        """The lexicon as it would be had the document with that text not been confirmed."""
        own = {entry for entry in _entries(text) if self._counts[entry] <= _LEAST_DOCUMENTS}
        return Lexicon(lexicon.entries - own, lexicon.alphabet) if own else lexicon


def _entries(text: str) -> set[int]:
    words = _WORD.findall(text)
    # Numbers are left out: they are never respelled, and a model holds no trace of them.
    pairs = (pair for pair in pairwise(words) if all(map(str.isalpha, pair)))
    return {_hash(word) for word in words if word.isalpha()} | {_hash(*pair) for pair in pairs}


def _hash(*words: str) -> int:
    return crc32(" ".join(words).lower().encode())
