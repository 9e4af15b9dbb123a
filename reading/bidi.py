"""Hebrew and Arabic, from the order in which they are read to that in which they are printed."""

import re
import unicodedata
from collections.abc import Sequence

from arabic_reshaper import reshape

_RIGHT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
LETTER = re.compile(f"[{_RIGHT}]")
_LEFT = rf"[^\W{_RIGHT}]"
# Figures and Latin letters, with the signs inside them, run left to right in any language.
_LEFT_RUN = re.compile(rf"%?{_LEFT}(?:[^{_RIGHT}]*{_LEFT})?")
MIRRORED = str.maketrans("()[]{}", ")(][}{")


def direction(word: str) -> str:
    """Right to left, left to right, or neither."""
    return "R" if LETTER.search(word) else "L" if any(map(str.isalpha, word)) else "N"


def turned(word: str) -> str:
    return _LEFT_RUN.sub(lambda run: run[0][::-1], word[::-1])


def glyphs_of(word: str) -> str:
    """Its characters from left to right, with Arabic letters joined and no vowel points."""
    if word.isascii() or not LETTER.search(word):
        return word
    letters = "".join(each for each in word if unicodedata.category(each) != "Mn")
    return turned(reshape(letters)).translate(MIRRORED) if letters else word


def spans_to_mirror(words: Sequence[str]) -> list[tuple[int, int]]:
    """Mirroring the places of these words, span after span, sets a phrase as it is printed."""
    pattern = "".join(map(direction, words))
    if re.match("N*R", pattern):
        return [(0, len(words)), *(run.span() for run in re.finditer("L[LN]*", pattern))]
    return [run.span() for run in re.finditer("R[RN]*", pattern)]
