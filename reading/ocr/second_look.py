"""Reads chosen words of a scan again, in other ways, and lets the readings vote."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from PIL.Image import Image
from rapidfuzz.distance import Levenshtein
from stdnum import iban

from reading.lines import fractions
from reading.ocr.detection import Strip
from reading.ocr.recognition import RecognisedWord, careful_look, softened_look
from reading.ocr.spelling import spell
from reading.pages import Page, Word
from reading.scripts import script_of

# Each with its cut, in heights of the print. The second only settles a disagreement.
LOOKS = ((careful_look, 1.05), (softened_look, 1.25))
# The vote of a reading that has no character where another has one.
ABSENCE = 0.7
# The most confidence in a word that was put together from several readings.
OUTVOTED = 0.7
SURE = 0.98
END_ROOM = 0.4
_ACCOUNT = re.compile(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}$")


class _PhraseReading(NamedTuple):
    words: Sequence[Word]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)

    @property
    def weights(self) -> list[float]:
        """Each character's vote. A word's confidence is only that of its weakest character."""
        return [word.confidence**0.5 for word in self.words for _ in word.text]

    @property
    def has_check_digits(self) -> bool:
        account = _ACCOUNT.search(self.text)
        return bool(account and iban.is_valid(account[0], check_country=False))

    def holds(self, text: str) -> bool:
        """Letters may be spaced otherwise, but nothing may run on to a number."""
        is_number = any(map(str.isdigit, text))
        return text in ([word.text for word in self.words] if is_number else self.text)


def reread(page: Page, picture: Image, chosen: Sequence[range]) -> Page:
    """`picture` is the page as shown, and each range is a phrase among the page's words."""
    pixels = np.asarray(picture.convert("RGB"))
    used = Counter(script_of(character) for word in page.words for character in word.text)
    scripts = frozenset(script for script, count in used.items() if count > 1) | {""}
    words = list(page.words)
    for phrase in sorted(chosen, key=lambda phrase: -phrase.start):
        readings = [_PhraseReading(page.words[phrase.start : phrase.stop])]
        for look, cut in LOOKS:
            if again := list(_read(pixels, readings[0].words, look, cut, scripts)):
                readings.append(_PhraseReading(again))
                if readings[-1].text == readings[0].text:
                    break
        words[phrase.start : phrase.stop] = _best(readings)
    return replace(page, words=tuple(words))


def _best(readings: Sequence[_PhraseReading]) -> Sequence[Word]:
    """One whose check digits hold, or else the vote, unless that changes a word not in doubt."""
    if checked := [reading for reading in readings if reading.has_check_digits]:
        return checked[0].words
    first, voted = readings[0], _PhraseReading(_voted(readings))
    # The later readings share one box, so where that is badly cut they make the same slip.
    keeps_the_sure = all(voted.holds(word.text) for word in first.words if word.confidence >= SURE)
    return voted.words if keeps_the_sure and voted.text not in ("", first.text) else first.words


def _voted(readings: Sequence[_PhraseReading]) -> list[Word]:
    """The reading that is nearest to the others, with the characters that have most votes."""
    central = min(
        readings, key=lambda one: sum(Levenshtein.distance(one.text, r.text) for r in readings)
    )
    votes: list[dict[str, float]] = [defaultdict(float) for _ in central.text]
    for reading in readings:
        text, weights = reading.text, reading.weights
        for op in Levenshtein.opcodes(central.text, text):
            for at, vote in enumerate(votes[op.src_start : op.src_end], op.dest_start):
                character, weight = ("", ABSENCE) if op.tag == "delete" else (text[at], weights[at])
                vote[character] += weight
    winners = (max(vote, key=vote.__getitem__) for vote in votes)
    words = []
    for word in central.words:
        if text := "".join(islice(winners, len(word.text))):
            confidence = word.confidence if text == word.text else min(word.confidence, OUTVOTED)
            words.append(replace(word, text=text, confidence=confidence))
    return words


def _read(
    pixels: np.ndarray,
    words: Sequence[Word],
    look: Callable[[np.ndarray, Strip], list[RecognisedWord]],
    cut: float,
    scripts: frozenset[str],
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
    for found in look(pixels, strip):
        (start, y1), (stop, y2) = (strip.point(end, strip.height / 2) for end in found[1:])
        box = start, min(y1, y2) - height / 2, stop, max(y1, y2) + height / 2
        text, confidence = spell(found, scripts)
        yield Word(text, fractions(box, *size), words[0].line, confidence)
