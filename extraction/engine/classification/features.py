"""What the classifier sees of a document: sets of hashes, so that a model holds no text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

import numpy as np

from extraction.engine.text import terms
from reading.pages import Page

# The views of a document, with each one's share of the likeness of two documents.
VIEWS = {"words": 0.05, "pieces": 0.65, "head": 0.2, "shapes": 0.1}
_MOST_WORDS = 1500
_HEAD_WORDS = 30
# Chinese, Japanese and Korean start here. Two of their characters make a word.
_IDEOGRAPHS = "\u2e80"
_RUNS = re.compile(r"(.)\1{3,}")


def opening_words(pages: Sequence[Page]) -> list[str]:
    """A document says what it is in its first pages."""
    return [word.text[:40] for page in pages[:4] for word in page.words[:_MOST_WORDS]][:_MOST_WORDS]


def hashed_views(pages: Sequence[Page]) -> list[np.ndarray]:
    """The sorted hashes of each view. Pieces of words survive OCR slips and compounds."""
    words = opening_words(pages)
    views = {
        "words": _terms(words),
        "pieces": _pieces(_terms(words)),
        "head": _pieces(_terms(words[:_HEAD_WORDS])),
        "shapes": map(_shape, set(words)),
    }
    return [
        np.unique(np.array([crc32(text.encode(), at) for text in set(views[name])], np.uint32))
        for at, name in enumerate(VIEWS)
    ]


def word_hashes(words: Iterable[str]) -> np.ndarray:
    """The hashes of folded words, as the view of whole words has them."""
    return np.array([crc32(word.encode()) for word in words], np.uint32)


def weighted(rarities: Sequence[np.ndarray]) -> np.ndarray:
    """One vector of length 1, given how rare each hash of each view is."""
    return np.concatenate(
        [
            rarity * (share**0.5 / max(float(np.linalg.norm(rarity)), 1e-9))
            for rarity, share in zip(rarities, VIEWS.values(), strict=True)
        ]
    )


def rarity(seen_in: np.ndarray, documents: int) -> np.ndarray:
    return np.log((documents + 1) / (np.maximum(seen_in, 1) + 1.0)) + 1


def _terms(words: Iterable[str]) -> set[str]:
    return {term for word in words for term in terms(word)}


def _pieces(words: Iterable[str]) -> Iterator[str]:
    for word in words:
        padded = f" {word} "
        size = 2 if word >= _IDEOGRAPHS else 4
        yield from (padded[at : at + size] for at in range(len(padded) - size + 1))


def _shape(word: str) -> str:
    kinds = (
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word
    )
    return _RUNS.sub(r"\1\1\1", "".join(kinds))
