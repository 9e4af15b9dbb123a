"""Folding the many ways in which Unicode spells one digit, sign or letter."""

import re
import unicodedata

_SIGNS = str.maketrans(
    dict.fromkeys("−‐‑‒–—―", "-")
    | dict.fromkeys("’‘`ʼ", "'")
    | {"٫": ".", "٬": ","}
    | dict.fromkeys("\u200b\u200e\u200f\u061c\ufeff\u00ad")
)
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")


def plain(text: str) -> str:
    """The text with ASCII digits, dashes and apostrophes, and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
        text = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return " ".join(text.split())


def fold_case(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def letters_and_digits(text: str) -> str:
    """What is left of a name or a code without case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, fold_accents(plain(text))))


def fold_accents(text: str) -> str:
    """Lower case with no accents, since printers and OCR drop them freely."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", text.casefold().replace("ı", "i"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
