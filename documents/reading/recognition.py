"""Reads one strip of text into words, each with its place along the strip."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from documents.reading import networks
from documents.reading.detection import Strip, resize

HEIGHT = 48
LEAST_WIDTH = 64
MOST_WIDTH = 4000
# The recogniser gives one guess for every so many pixels of width.
STEP = 8
SPACE_CHANCE = 0.25


class Span(NamedTuple):
    """A word, and its extent in pixels from the strip's top left corner."""

    text: str
    start: float
    stop: float
    confidence: float


def cut(picture: np.ndarray, strip: Strip, width: int) -> np.ndarray:
    """The strip, level and at the recogniser's height."""
    # Warping samples points, so large print is cut at its own size and then averaged down.
    zoom = max(1, round(strip.height / HEIGHT))
    along, down = strip.length / (width * zoom), strip.height / (HEIGHT * zoom)
    cos, sin = math.cos(strip.angle), math.sin(strip.angle)
    x, y = strip.point(along / 2, down / 2)
    source = np.array([[along * cos, -down * sin, x - 0.5], [along * sin, down * cos, y - 0.5]])
    level = cv2.warpAffine(
        picture,
        source,
        (width * zoom, HEIGHT * zoom),
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return resize(level, width, HEIGHT) if zoom > 1 else level


def recognise(picture: np.ndarray, strip: Strip) -> list[Span]:
    width = min(MOST_WIDTH, max(STEP, round(strip.length * HEIGHT / strip.height)))
    level = cut(picture, strip, width)
    padding = max(LEAST_WIDTH - width, -width % STEP)
    padded = cv2.copyMakeBorder(level, 0, 0, 0, padding, cv2.BORDER_CONSTANT, value=(128,) * 3)
    chances = networks.run(networks.RECOGNISER, padded)
    unit = strip.length / width
    return [
        span._replace(start=max(0, span.start) * unit, stop=min(width, span.stop) * unit)
        for span in _decode(chances)
    ]


def _decode(chances: np.ndarray) -> list[Span]:
    """Greedy CTC decoding, keeping the step at which each character was seen."""
    alphabet = networks.alphabet()
    best = chances.argmax(axis=1)
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0)).tolist()
    steps = [step for step in steps if not alphabet[best[step]].isspace()]
    if not steps:
        return []
    pitch = float(np.median(np.diff(steps))) if len(steps) > 2 else 2.5
    words = [[steps[0]]]
    for step in steps[1:]:
        before = words[-1][-1]
        spaced = chances[before:step, -1].max() > SPACE_CHANCE
        if spaced or step - before > max(2.5 * pitch, HEIGHT / STEP):
            words.append([])
        words[-1].append(step)
    reach = min(pitch, HEIGHT / STEP) * 0.55
    return [
        Span(
            "".join(alphabet[index] for index in best[word]),
            (word[0] + 0.5 - reach) * STEP,
            (word[-1] + 0.5 + reach) * STEP,
            float(chances[word, best[word]].min()),
        )
        for word in words
    ]
