"""Small helpers for comparing print and joining boxes."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_letters, digits

from scoring.records import Box

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_DIGIT = re.compile(r"\d")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_SHAPES = bytes.maketrans((ascii_letters + digits).encode(), b"a" * 52 + b"9" * 10)
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.replace("°", "o"))).casefold()


@lru_cache(maxsize=1 << 15)
def fold(text: str) -> str:
    """The letters and digits alone, in lower case and without accents."""
    if text.isascii():
        return text.lower().encode().translate(None, _ASCII_SIGNS).decode()
    return _NOT_ALPHANUMERIC.sub("", _plain(text))


@lru_cache(maxsize=1 << 15)
def terms(text: str) -> tuple[str, ...]:
    """The folded runs of letters. "#" says the same as "no"."""
    return tuple(_LETTERS.findall(_plain(text).replace("#", " no ")))


@lru_cache(maxsize=1 << 15)
def shape(text: str) -> str:
    """The text with every letter as "a" and every digit as "9"."""
    if text.isascii():
        return text.encode().translate(_SHAPES).decode()
    return _LETTERS.sub(lambda run: "a" * len(run[0]), _DIGIT.sub("9", text))


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def is_unspaced(text: str) -> bool:
    """Whether the text is in a script that puts no spaces between words."""
    return not text.isascii() and _UNSPACED.search(text) is not None
