"""Reads one strip of text into words, each with its place along the strip."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from reading.ocr.detection import Strip, resize
from reading.ocr.networks import BLANK, FIRST_PRINTED, RIVAL, SPACE, recogniser

# A strip is cut so many pixels long for each of its heights: the recogniser's own proportions.
PIXELS = 48
QUICK_HEIGHT = 32
# With fewer rows to spend, the quick look leaves out most of the margin, though not comma tails.
QUICK_SHARE, QUICK_DROP = 0.85, 0.03
LEAST_WIDTH = 48
MOST_WIDTH = 4800
# The recogniser gives one guess for every so many pixels of width.
STEP = 8
# Steps for each character. With fewer than the second, doubled letters and zeros run together.
GOOD_PITCH, LEAST_PITCH = 2.0, 1.75
LEAST_WIDTH_SHARE, SOFTENED_WIDTH = 0.72, 0.9
# In heights. A lone amount is left as it is, since its point and commas are narrow already.
SHORTEST_NARROWED = 4
# A strip with any character less sure than this gets a second look, at its full height.
SURE = 0.7
# This far behind the best score, a character or a space was very nearly seen.
CLOSE_RIVAL = math.log(3)

Letter = dict[str, float]
"""The characters that one mark may be, with their chances, likeliest first."""


class RecognisedWord(NamedTuple):
    """A word, and its extent in pixels along its strip."""

    letters: list[Letter]
    start: float
    stop: float

    @property
    def text(self) -> str:
        return "".join(next(iter(letter)) for letter in self.letters)

    @property
    def chances(self) -> list[float]:
        return [next(iter(letter.values())) for letter in self.letters]


def recognise_all(picture: np.ndarray, strips: Iterable[Strip]) -> Iterator[list[RecognisedWord]]:
    """Wide print, such as a till's, reads better and quicker when it is narrowed.

    How wide a strip's print is shows only on reading it, so the strips before it stand in.
    """
    pitches: deque[float] = deque(maxlen=5)
    for strip in strips:
        narrows = pitches and strip.length > SHORTEST_NARROWED * strip.height
        width = min(1, max(LEAST_WIDTH_SHARE, GOOD_PITCH / median(pitches))) if narrows else 1
        spans = recognise(picture, strip, width)
        if sum(len(span.letters) for span in spans) > 4:
            pitches.append(_pitch(spans, strip))
        yield spans


def recognise(picture: np.ndarray, strip: Strip, width: float = 1) -> list[RecognisedWord]:
    """`width` is the share of its own width at which the strip gets its first look."""
    spans, doubtful = quick_look(picture, strip, width)
    crowded = width < 1 and spans and _pitch(spans, strip) * width < LEAST_PITCH
    if not (doubtful or crowded):
        return spans
    pixels = _pixels_across(strip)
    return _decode(recogniser().scores(_input(picture, strip, pixels, PIXELS)), strip, pixels)[0]


def careful_look(picture: np.ndarray, strip: Strip) -> list[RecognisedWord]:
    """At full height and full precision."""
    pixels = _pixels_across(strip)
    scores = recogniser(quantized=False).scores(_input(picture, strip, pixels, PIXELS))
    return _decode(scores, strip, pixels)[0]


def softened_look(picture: np.ndarray, strip: Strip) -> list[RecognisedWord]:
    """Blurred, so that dots join into strokes and specks fade, and then at full contrast."""
    pixels = _pixels_across(strip, SOFTENED_WIDTH)
    grey = cv2.cvtColor(_input(picture, strip, pixels, PIXELS), cv2.COLOR_RGB2GRAY)
    grey = cv2.GaussianBlur(grey, (0, 0), 1.0)
    cv2.normalize(grey, grey, 0, 255, cv2.NORM_MINMAX)
    return _decode(recogniser().scores(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)), strip, pixels)[0]


def quick_look(
    picture: np.ndarray, strip: Strip, width: float = 1
) -> tuple[list[RecognisedWord], bool]:
    """The quick look alone, and whether it leaves doubt."""
    x, y = strip.point(strip.length / 2, strip.height * (0.5 + QUICK_DROP))
    core = replace(strip, x=x, y=y, height=strip.height * QUICK_SHARE)
    pixels = _pixels_across(strip, width)
    level = _input(picture, core, pixels, QUICK_HEIGHT)
    spans, overlooked = _decode(recogniser().scores(level), strip, pixels)
    unsure = any(min(span.chances) < SURE for span in spans)
    # Nobody can count the dashes of a rule, and nobody needs to.
    is_rule = len(text := "".join(span.text for span in spans)) > 3 and not any(
        map(str.isalnum, text)
    )
    return spans, (unsure or overlooked or not spans) and not is_rule


def cut(picture: np.ndarray, strip: Strip, width: int, height: int) -> np.ndarray:
    """The strip, level and at the given size."""
    # Warping samples points, so large print is cut at its own size and then averaged down.
    zoom = min(8, max(1, round(strip.height / height)))
    along, down = strip.length / (width * zoom), strip.height / (height * zoom)
    cos, sin = math.cos(strip.angle), math.sin(strip.angle)
    x, y = strip.point(along / 2, down / 2)
    source = np.array([[along * cos, -down * sin, x - 0.5], [along * sin, down * cos, y - 0.5]])
    level = cv2.warpAffine(
        picture,
        source,
        (width * zoom, height * zoom),
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return resize(level, width, height) if zoom > 1 else level


def _pitch(spans: list[RecognisedWord], strip: Strip) -> float:
    """The recogniser's steps for each character, with the strip at its own width."""
    printed = sum(span.stop - span.start for span in spans) / strip.height * PIXELS / STEP
    return printed / sum(len(span.letters) for span in spans)


def _pixels_across(strip: Strip, width: float = 1) -> int:
    steps = round(width * strip.length / strip.height * PIXELS / STEP)
    return min(MOST_WIDTH, max(1, steps) * STEP)


def _input(picture: np.ndarray, strip: Strip, width: int, height: int) -> np.ndarray:
    level, padding = cut(picture, strip, width, height), max(LEAST_WIDTH - width, 0)
    return cv2.copyMakeBorder(level, 0, 0, 0, padding, cv2.BORDER_CONSTANT, value=(128,) * 3)


def _decode(scores: np.ndarray, strip: Strip, pixels: int) -> tuple[list[RecognisedWord], bool]:
    """Greedy CTC decoding that keeps each character's step, and whether one was nearly seen."""
    blank, space = scores[:, BLANK], scores[:, SPACE]
    character = scores[:, FIRST_PRINTED:].argmax(axis=1) + FIRST_PRINTED
    printed = scores[np.arange(len(scores)), character]
    lead = printed - np.maximum(blank, space)
    seen = np.where(lead > 0, character, 0)
    beside = np.pad(seen, 1)
    missed = (seen == 0) & (lead > -CLOSE_RIVAL) & (character != beside[2:])
    overlooked = bool((missed & (character != beside[:-2])).any())
    steps = np.flatnonzero((seen != 0) & (seen != beside[:-2])).tolist()
    if not steps:
        return [], overlooked

    spaces = (space > np.maximum(blank, printed) - CLOSE_RIVAL / 2) & (seen == 0)
    pitch = float(np.median(np.diff(steps))) if len(steps) > 2 else 2.5
    words = [[steps[0]]]
    for step in steps[1:]:
        before = words[-1][-1]
        if spaces[before:step].any() or step - before > max(2.5 * pitch, PIXELS / STEP):
            words.append([])
        words[-1].append(step)

    def letter(step: int) -> Letter:
        while beside[step + 2] == seen[step] and lead[step + 1] > lead[step]:
            step += 1
        return _letter(scores[step], printed[step])

    reach = min(pitch, PIXELS / STEP) * 0.55
    unit = STEP * strip.length / pixels
    return [
        RecognisedWord(
            [letter(step) for step in word],
            max(0, (word[0] - reach) * unit),
            min(strip.length, (word[-1] + 0.2 + reach) * unit),
        )
        for word in words
        if word[0] * unit < strip.length
    ], overlooked


def _letter(scores: np.ndarray, best: float) -> Letter:
    rivals = np.flatnonzero(scores > best - RIVAL)
    alphabet = recogniser().alphabet
    if len(rivals) == 1 and alphabet[rivals[0]].strip():
        return {alphabet[rivals[0]]: 1.0}
    odds = np.exp(scores[rivals] - best)
    ranked = sorted(zip((odds / odds.sum()).tolist(), rivals.tolist(), strict=True), reverse=True)
    letter = {alphabet[index]: chance for chance, index in ranked[:8] if alphabet[index].strip()}
    return letter or {"-": 0.0}
