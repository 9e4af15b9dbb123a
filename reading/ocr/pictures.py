"""Reads a picture of a page: which way is up, and the words on it."""

import math
import re
from collections.abc import Sequence
from statistics import fmean

import cv2
import numpy as np
from PIL import Image
from rapidfuzz.fuzz import ratio

from reading.lines import LooseWord, Phrase, arrange, fractions
from reading.ocr import networks
from reading.ocr.detection import Strip, find_strips
from reading.ocr.missed_characters import find_missed_characters, is_column
from reading.ocr.orientation import aim, correction, orient
from reading.ocr.recognition import quick_look, recognise, recognise_all
from reading.ocr.spelling import scripts_in_use, spell
from reading.pages import Page, Word
from reading.scripts import has_greek
from reading.upright import Uprighting
from scoring.records import Box

# Below these a strip, or a lone digit that the detector passed over, is taken to be no text.
LEAST_CONFIDENCE = 0.5
MISSED_CHANCE = 0.7
CHECK_SAMPLE = 10
BORDER = 32
WATERMARK_SLANT, WATERMARK_SIZE = math.radians(15), 2
# The share of a strip's height that is margin, above the print and again below it.
MARGIN = 0.1


def read_picture(image: Image.Image, number: int, known: Sequence[Word] = ()) -> Page:
    """The page in a picture. `known` words are taken as they are, and the rest is read."""
    picture = _pixels(image)
    strips, direction = orient(picture)
    turn, skew = correction(direction)
    upright = Uprighting(image.width, image.height, turn + skew)
    given = [(_strip_over(word.box, image), word.text) for word in known]
    phrases = _read_strips(picture, strips, direction, upright, [strip for strip, _ in given])
    phrases += [_phrase(s, [(text, 1.0, 0, s.length)], upright) for s, text in given]
    width, height = upright.size
    words = arrange(phrases, width, height)
    return Page(number, round(width, 1), round(height, 1), words, "ocr", turn, skew)


def read_box(image: Image.Image, box: Box) -> list[Word]:
    """The words in one part of an upright picture."""
    whole = _strip_over(box, image, margin=0)
    left, top = (max(0, round(edge)) for edge in whole.point(0, 0))
    part = _pixels(image)[top : top + round(whole.height), left : left + round(whole.length)]
    if min(part.shape[:2]) < 3:
        return []
    # Blank paper all round keeps out the neighbours, and the detector needs room to see a line.
    paper = np.median(part, axis=(0, 1)).tolist()
    alone = cv2.copyMakeBorder(
        part, BORDER, BORDER, BORDER, BORDER, cv2.BORDER_CONSTANT, value=paper
    )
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


def agreement(image: Image.Image, words: Sequence[Word]) -> float:
    """From 0 to 1, how like a sample of the words is to what an upright picture shows there."""
    # Words in a script that the recogniser lacks cannot be checked, and are trusted.
    letters = frozenset(networks.recogniser().alphabet)
    checkable = [w for w in words if len(w.text) > 1 and letters.issuperset(w.text)]
    if len(checkable) <= len(words) / 5:
        return 1.0
    # Rules and dots are misread too easily to tell anything, unless they are all that there is.
    checkable = [w for w in checkable if re.search(r"\w{2}", w.text)] or checkable
    sample = checkable[:: math.ceil(len(checkable) / CHECK_SAMPLE)]
    picture = _pixels(image)
    looks = (quick_look(picture, aim(_strip_over(word.box, image), 0))[0] for word in sample)
    readings = ["".join(span.text for span in spans) for spans in looks]
    # The recogniser tells Greek from other print, but reads it too poorly to judge a word.
    shows_greek = any(map(has_greek, readings))
    likeness = (
        100
        if shows_greek and has_greek(word.text)
        else ratio(word.text.casefold(), read.casefold())
        for word, read in zip(sample, readings, strict=True)
    )
    return fmean(likeness) / 100


def _pixels(image: Image.Image) -> np.ndarray:
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _strip_over(box: Box, image: Image.Image, margin: float = MARGIN) -> Strip:
    left, top, right, bottom = np.multiply(box, np.tile(image.size, 2)).tolist()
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

    def is_known(strip: Strip) -> bool:
        places = np.arange(min(strip.height, strip.length) / 2, strip.length, strip.height)
        return bool(taken) and all(is_taken(strip, along) for along in places)

    strips = [aim(strip, direction) for strip in found]
    usual = float(np.median([strip.height for strip in strips])) if strips else 0.0
    slanted = {
        s
        for s, raw in zip(strips, found, strict=True)
        if _is_slanted_and_large(raw, direction, usual)
    }
    strips = [strip for strip in strips if not (is_column(strip, usual) or is_known(strip))]
    read = []
    for strip, spans in zip(strips, recognise_all(picture, strips), strict=True):
        if taken:
            spans = [span for span in spans if not is_taken(strip, (span.start + span.stop) / 2)]
        # That is a watermark, unless it has figures, as what is written by hand does.
        if strip in slanted and not any(re.search(r"\d", span.text) for span in spans):
            continue
        if spans and fmean(c for span in spans for c in span.chances) >= LEAST_CONFIDENCE:
            read.append((strip, spans))
    for blot in find_missed_characters(picture, [*(strip for strip, _ in read), *taken], direction):
        spans = recognise(picture, blot)
        if len(spans) == 1 and spans[0].text.isdecimal() and min(spans[0].chances) > MISSED_CHANCE:
            read.append((blot, spans))
    scripts = scripts_in_use(span for _, spans in read for span in spans)
    return [
        _phrase(
            strip,
            [(*spell(span, scripts), span.start, span.stop) for span in spans],
            upright,
        )
        for strip, spans in read
    ]


def _is_slanted_and_large(strip: Strip, direction: float, usual_height: float) -> bool:
    slant = abs(math.remainder(strip.angle - direction, math.pi / 2))
    is_large = strip.length / 1.5 > strip.height > WATERMARK_SIZE * usual_height
    return is_large and slant > WATERMARK_SLANT


def _phrase(
    strip: Strip, words: Sequence[tuple[str, float, float, float]], upright: Uprighting
) -> Phrase:
    """Each word is its text, its confidence, and where it starts and stops along the strip."""
    top, bottom = MARGIN * strip.height, (1 - MARGIN) * strip.height
    tokens = []
    for text, confidence, *ends in words:
        corners = [strip.point(x, y) for x in ends for y in (top, bottom)]
        xs, ys = zip(*(upright.move(*corner) for corner in corners), strict=True)
        tokens.append(LooseWord(text, (min(xs), min(ys), max(xs), max(ys)), confidence))
    left, start = upright.move(*strip.point(words[0][2], strip.height / 2))
    right, end = upright.move(*strip.point(words[-1][3], strip.height / 2))
    return Phrase(left, right, start, end, bottom - top, tokens)
