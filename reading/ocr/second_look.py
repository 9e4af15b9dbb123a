"""Reads chosen words of a scan again, at full precision, and keeps the best of the readings."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PIL.Image import Image
from rapidfuzz.distance import Levenshtein
from stdnum import iban

from reading.lines import fractions
from reading.ocr.detection import Strip
from reading.ocr.recognition import careful_look
from reading.ocr.spelling import spell
from reading.pages import Page, Word
from reading.scripts import script_of

# In heights of the print: a close cut, and a roomy one that settles a disagreement.
CUTS = (1.05, 1.45)
END_ROOM = 0.4
_ACCOUNT = re.compile(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}$")


class _PhraseReading(NamedTuple):
    words: Sequence[Word]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)

    @property
    def confidence(self) -> float:
        return min(word.confidence for word in self.words)

    @property
    def has_check_digits(self) -> bool:
        account = _ACCOUNT.search(self.text)
        return bool(account and iban.is_valid(account[0], check_country=False))


def reread(page: Page, picture: Image, chosen: Sequence[range]) -> Page:
    """`picture` is the page as shown, and each range is a phrase among the page's words."""
    pixels = np.asarray(picture.convert("RGB"))
    used = Counter(script_of(character) for word in page.words for character in word.text)
    scripts = frozenset(script for script, count in used.items() if count > 1) | {""}
    words = list(page.words)
    for phrase in sorted(chosen, key=lambda phrase: -phrase.start):
        readings = [_PhraseReading(page.words[phrase.start : phrase.stop])]
        for cut in CUTS:
            if again := list(_read(pixels, readings[0].words, cut, scripts)):
                readings.append(_PhraseReading(again))
                if readings[-1].text == readings[0].text:
                    break
        words[phrase.start : phrase.stop] = _best(readings).words
    return replace(page, words=tuple(words))


def _best(readings: Sequence[_PhraseReading]) -> _PhraseReading:
    """One whose check digits hold, or else the one nearest to the others, if it is also surer."""

    def rank(reading: _PhraseReading) -> tuple[bool, int, float]:
        distance = sum(Levenshtein.distance(reading.text, other.text) for other in readings)
        return reading.has_check_digits, -distance, reading.confidence

    first, best = readings[0], max(readings, key=rank)
    is_better = (best.has_check_digits, best.confidence) > (
        first.has_check_digits,
        first.confidence,
    )
    return best if is_better and best.text != first.text else first


def _read(
    pixels: np.ndarray, words: Sequence[Word], cut: float, scripts: frozenset[str]
) -> Iterator[Word]:
    size = pixels.shape[1], pixels.shape[0]
    left, top, right, bottom = (np.array([word.box for word in words]) * np.tile(size, 2)).T
    xs, ys = (left + right) / 2, (top + bottom) / 2
    slope = float(np.polyfit(xs, ys, 1)[0]) if np.ptp(xs) > 1 else 0.0
    height = max(4.0, float(np.median(bottom - top - abs(slope) * (right - left))))
    x = float(left.min() + right.max()) / 2
    y = float(ys.mean() + slope * (x - xs.mean()))
    length = float(right.max() - left.min()) + 2 * END_ROOM * height
    strip = Strip(x, y, length, cut * height, math.atan(slope))
    for found in careful_look(pixels, strip):
        (start, y1), (stop, y2) = (strip.point(end, strip.height / 2) for end in found[1:])
        box = start, min(y1, y2) - height / 2, stop, max(y1, y2) + height / 2
        text, confidence = spell(found, scripts)
        yield Word(text, fractions(box, *size), words[0].line, confidence)
