"""A small summary of a document's print, by which its sender and layout are recognised.

It is two sets of hashed words, as bits: the head of the first page, where the sender's name and
numbers stand, and the labels of the whole page.
"""

from collections.abc import Iterable, Sequence
from zlib import crc32

from extraction.engine.text import fold, terms
from reading.pages import Page

SIZE = 256
_HALF_BITS = SIZE * 4
_HEAD_WORDS = 36
_BODY_TERMS = 160


def fingerprint(pages: Sequence[Page]) -> bytes:
    words = next((page.words for page in pages if page.words), ())
    head = (fold(word.text) for word in words[:_HEAD_WORDS])
    body = list(dict.fromkeys(t for word in words for t in terms(word.text) if len(t) > 2))
    if len(body) > _BODY_TERMS:
        # What lies between the head and the foot is mostly line items, which change.
        body = body[: _BODY_TERMS * 2 // 3] + body[-_BODY_TERMS // 3 :]
    return _bits(word for word in head if len(word) > 1) + _bits(body)


def similarity(first: bytes, second: bytes) -> float:
    """The mean, over the two sets, of the share of words in common."""
    total = 0.0
    for half in (slice(SIZE // 2), slice(SIZE // 2, SIZE)):
        one, other = int.from_bytes(first[half]), int.from_bytes(second[half])
        total += (one & other).bit_count() / max((one | other).bit_count(), 1)
    return total / 2


def _bits(words: Iterable[str]) -> bytes:
    bits = 0
    for word in words:
        bits |= 1 << crc32(word.encode()) % _HALF_BITS
    return bits.to_bytes(SIZE // 2)
