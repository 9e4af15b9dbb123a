"""Reads a picture of a page: which way is up, and the words on it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import cv2
import numpy as np
from PIL import Image
from rapidfuzz.fuzz import ratio

from documents.reading import networks
from documents.reading.detection import Strip, find_strips
from documents.reading.lines import Phrase, Token, arrange, fractions
from documents.reading.pages import Page, Word
from documents.reading.recognition import cut, glance, recognise
from documents.reading.spelling import scripts_in_use, spell
from documents.reading.strays import find_strays, is_column
from documents.reading.upright import Uprighting
from scoring.records import Box

# Workers run side by side, one to a core.
cv2.setNumThreads(1)

LEAST_SKEW = 0.4
# Text that slants by more degrees than this was printed so, like the labels of a chart.
MOST_SKEW = 35
LEAST_CONFIDENCE = 0.5
# Only a strip this many times longer than it is high shows which way its text runs.
LONG = 3
FLIP_SAMPLE = 7
CHECK_SAMPLE = 10
LEAST_AGREEMENT = 88
BORDER = 32
STRAY_CHANCE = 0.7
# The share of a strip's height that is margin, above the print and again below it.
MARGIN = 0.1
# The recogniser drops a last letter that touches the end. In heights, for both ends together.
END_ROOM = 0.2


def read_picture(image: Image.Image, number: int, known: Sequence[Word] = ()) -> Page:
    """The page in a picture. `known` words are taken as they are, and the rest is read."""
    picture = _pixels(image)
    strips = find_strips(picture)
    direction = _direction(strips)
    if _is_upside_down(picture, [strip.aimed(direction) for strip in strips]):
        direction += math.pi
    turn = round(-math.degrees(direction) / 90) * 90
    skew = round(-math.degrees(direction) - turn, 2)
    skew = skew if abs(skew) >= LEAST_SKEW else 0.0
    upright = Uprighting(image.width, image.height, turn + skew)
    given = [(_strip_over(word.box, image), word.text) for word in known]
    phrases = _read_strips(picture, strips, direction, upright, [strip for strip, _ in given])
    phrases += [_phrase(s, [(text, 1.0, 0, s.length)], upright) for s, text in given]
    width, height = upright.size
    words = arrange(phrases, width, height)
    return Page(number, round(width, 1), round(height, 1), words, "ocr", turn % 360, skew)


def read_box(image: Image.Image, box: Box) -> list[Word]:
    """The words in one part of an upright picture."""
    whole = _strip_over(box, image, margin=0)
    left, top = (max(0, round(edge)) for edge in whole.point(0, 0))
    part = _pixels(image)[top : top + round(whole.height), left : left + round(whole.length)]
    if min(part.shape[:2]) < 3:
        return []
    # Blank paper all round keeps out the neighbours, and the detector needs room to see a line.
    paper = np.median(part, axis=(0, 1)).tolist()
    alone = cv2.copyMakeBorder(part, *[BORDER] * 4, cv2.BORDER_CONSTANT, value=paper)
    size = alone.shape[1], alone.shape[0]
    words = arrange(_read_strips(alone, find_strips(alone), 0, Uprighting(*size, 0)), *size)
    corner = np.tile([left - BORDER, top - BORDER], 2)
    return [
        Word(
            w.text,
            fractions(tuple((w.box * np.tile(size, 2) + corner).tolist()), *image.size),
            w.line,
            w.confidence,
        )
        for w in words
    ]


def shows(image: Image.Image, words: Sequence[Word]) -> bool:
    """Whether an upright picture has these words where they claim to be, going by a sample."""
    # Words in a script that the recogniser lacks cannot be checked, and are trusted.
    letters = frozenset(networks.alphabet())
    checkable = [w for w in words if re.search(r"\w{2}", w.text) and letters.issuperset(w.text)]
    if len(checkable) <= len(words) / 5:
        return True
    sample = checkable[:: math.ceil(len(checkable) / CHECK_SAMPLE)]
    picture = _pixels(image)
    agreement = []
    for word in sample:
        read = "".join(
            span.text for span in glance(picture, _aim(_strip_over(word.box, image), 0))[0]
        )
        agreement.append(ratio(word.text.casefold(), read.casefold()))
    return float(np.mean(agreement)) >= LEAST_AGREEMENT


def _pixels(image: Image.Image) -> np.ndarray:
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _strip_over(box: Box, image: Image.Image, margin: float = MARGIN) -> Strip:
    left, top, right, bottom = (box * np.tile(image.size, 2)).tolist()
    height = max(1, bottom - top) / (1 - 2 * margin)
    return Strip((left + right) / 2, (top + bottom) / 2, max(1, right - left), height, 0)


def _read_strips(
    picture: np.ndarray,
    found: Sequence[Strip],
    direction: float,
    upright: Uprighting,
    taken: Sequence[Strip] = (),
) -> list[Phrase]:
    """Read every strip, leaving out the places that are `taken` by known words."""
    areas = np.array([(s.x, s.y, s.length + s.height / 2, s.height) for s in taken]).reshape(-1, 4)

    def is_taken(strip: Strip, along: float) -> bool:
        distances = np.abs(areas[:, :2] - strip.point(along, strip.height / 2))
        return bool((distances <= areas[:, 2:] / 2).all(axis=1).any())

    strips = [_aim(strip, direction) for strip in found]
    usual = float(np.median([strip.height for strip in strips])) if strips else 0.0
    read = []
    for strip in strips:
        if is_column(strip, usual):
            continue
        places = np.arange(min(strip.height, strip.length) / 2, strip.length, strip.height)
        if taken and all(is_taken(strip, along) for along in places):
            continue
        spans = recognise(picture, strip)
        if taken:
            spans = [span for span in spans if not is_taken(strip, (span.start + span.stop) / 2)]
        if spans and fmean(c for span in spans for c in span.chances) >= LEAST_CONFIDENCE:
            read.append((strip, spans))
    for stray in find_strays(picture, [*(strip for strip, _ in read), *taken], direction):
        spans = recognise(picture, stray)
        if len(spans) == 1 and spans[0].text.isdecimal() and min(spans[0].chances) > STRAY_CHANCE:
            read.append((stray, spans))
    scripts = scripts_in_use(span for _, spans in read for span in spans)
    return [
        _phrase(
            strip,
            [(*spell(span, scripts), span.start, span.stop) for span in spans],
            upright,
        )
        for strip, spans in read
    ]


def _direction(strips: Sequence[Strip]) -> float:
    """The angle along which most of the text runs, one way or the other."""
    long = [strip for strip in strips if strip.length > LONG * strip.height]
    if not long:
        return 0.0
    angles = np.array([strip.angle for strip in long])
    weights = np.array([strip.length for strip in long])
    rough = float(np.angle(np.sum(weights * np.exp(2j * angles)))) / 2
    offsets = (angles - rough + math.pi / 2) % math.pi - math.pi / 2
    angle = rough + float(np.quantile(offsets, 0.5, weights=weights, method="inverted_cdf"))
    return angle if abs(math.remainder(math.degrees(angle), 90)) <= MOST_SKEW else 0.0


def _is_upside_down(picture: np.ndarray, strips: Sequence[Strip]) -> bool:
    """A small classifier raises the doubt, and reading the page both ways settles it."""
    sample = sorted(strips, key=lambda strip: -strip.length / strip.height)[:FLIP_SAMPLE]
    sample = [replace(strip, length=min(strip.length, 8 * strip.height)) for strip in sample]
    doubts = [
        networks.run(networks.Network.FLIP_CLASSIFIER, cut(picture, s, 192, 48))[1] for s in sample
    ]
    if not sample or np.mean(doubts) < 0.25:
        return False
    flipped = [replace(strip, angle=strip.angle + math.pi) for strip in sample]
    return _legibility(picture, flipped) > _legibility(picture, sample)


def _legibility(picture: np.ndarray, strips: Sequence[Strip]) -> float:
    spans = [span for strip in strips for span in glance(picture, strip)[0]]
    return sum(chance**4 for span in spans for chance in span.chances)


def _aim(strip: Strip, direction: float) -> Strip:
    """A short strip's own angle is mostly the shape of its letters, so it takes the page's."""
    slant = math.remainder(strip.angle - direction, math.pi)
    along = strip.length > LONG * strip.height and abs(slant) < math.pi / 3
    strip = strip.aimed(direction + slant if along else direction)
    angle = strip.angle if strip.length > 2 * strip.height else direction
    return replace(strip, length=strip.length + END_ROOM * strip.height, angle=angle)


def _phrase(
    strip: Strip, words: Sequence[tuple[str, float, float, float]], upright: Uprighting
) -> Phrase:
    """Each word is its text, its confidence, and where it starts and stops along the strip."""
    top, bottom = MARGIN * strip.height, (1 - MARGIN) * strip.height
    tokens = []
    for text, confidence, *ends in words:
        corners = [strip.point(x, y) for x in ends for y in (top, bottom)]
        xs, ys = zip(*(upright.move(*corner) for corner in corners), strict=True)
        tokens.append(Token(text, (min(xs), min(ys), max(xs), max(ys)), confidence))
    left, start = upright.move(*strip.point(words[0][2], strip.height / 2))
    right, end = upright.move(*strip.point(words[-1][3], strip.height / 2))
    return Phrase(left, right, start, end, bottom - top, tokens)
