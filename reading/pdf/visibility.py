"""Finds which characters of a PDF page a person can see.

There are too many ways to hide text to list them. So the page is drawn without its text and then
with it, and a character is seen if drawing it changes the picture where it stands.
"""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, compress, repeat
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from reading.pages import Page, Word
from reading.pdf.characters import Characters
from reading.pdf.files import Contents, draw_grey, unchecked
from reading.pdf.text_layer import as_shown

# An A4 page at 72 dots an inch, and the most that a larger sheet gets.
USUAL_PIXELS, MOST_PIXELS = 480_000, 4_000_000
# Changes to a pixel's grey, of 255: enough to read by, and any at all.
LEGIBLE, TRACE = 9, 2
# Ink on a scan stands out by at least this.
SCANNED_INK = 18
# Print lower than this many points is a speck, unless the page is as small as a label.
SMALLEST_PRINT = 2.4
# The shares of a character's box, along and across its line, that are left out at either end: for
# the part where only its own ink can be, and for the part that its ink fills.
CORE, REACH = (0.2, 0.08), (0.05, 0.0)
# Text is drawn in so many turns at most, to tell apart what is printed in one place.
MOST_TURNS = 12
# The pixels that an image may spread past its box, and how many images are worth sorting.
IMAGE_BLEED, MOST_IMAGES = 2, 50
# A watermark is slanted by this share of a quarter turn, or lighter than this, or this much larger.
SLANT, PALE, LARGE, HUGE = 0.12, 150, 2, 4

_set_active = unchecked(raw.FPDFPageObj_SetIsActive, ctypes.c_int, ctypes.c_int)
_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode, ctypes.c_int)


class Sight(NamedTuple):
    """What a page shows. Both pictures are grey, and `picture` has only dark text."""

    seen: np.ndarray
    watermark: np.ndarray
    lacks_fonts: bool
    picture: np.ndarray
    without_text: np.ndarray


def look_at(page: pdfium.PdfPage, contents: Contents, characters: Characters) -> Sight:
    """The page must have some characters."""
    area = math.prod(page.get_size())
    scale = min(max(1, math.sqrt(USUAL_PIXELS / area)), math.sqrt(MOST_PIXELS / area))
    scale = min(scale, 30_000 / max(page.get_size()))
    _switch(contents.texts, on=False)
    bare = draw_grey(page, scale)
    glyphs = _Glyphs(page, characters, bare)
    turns = _turns(glyphs, bare)
    # PDFium gives no characters for text that repeats the text just before it, such as over its
    # own shadow. That copy is drawn each time, and the first one is seen by it.
    copies = set(contents.texts) - set(glyphs.objects.tolist())
    _switch(copies, on=True)
    legible, traced = np.zeros((2, len(characters)), bool)
    picture, last = bare, turns.max()
    # Images are slow to draw, and one that touches no character can neither hide nor show any.
    images, patches = _images_apart(page, contents, glyphs, bare)
    _switch(images, on=False)
    for turn in range(last + 1):
        drawn, here = glyphs.objects[turns == turn].tolist(), turns[glyphs.owners] == turn
        _switch(drawn, on=True)
        # A scanner's text paints nothing, and its scan is slow to draw.
        lettered = draw_grey(page, scale) if _may_paint(chain(drawn, copies)) else bare
        for left, top, right, bottom in patches:
            lettered[top:bottom, left:right] = bare[top:bottom, left:right]
        if turn < last:
            _switch(drawn, on=False)
        change, picture = cv2.absdiff(lettered, bare), np.minimum(picture, lettered)
        legible[here] = _holds(change >= LEGIBLE, glyphs.cores[here])
        if (doubted := here & ~legible).any():
            traced[doubted] = _holds(change >= TRACE, glyphs.cores[doubted])
            # In a box that is no higher than its ink, all of an "L" lies at the edges.
            edged = doubted & glyphs.is_letter & glyphs.with_any(legible)
            legible[edged] = _holds(change >= LEGIBLE, glyphs.inset((CORE[0], 0))[edged])
    _switch(images + glyphs.objects[turns < last].tolist(), on=True)

    # A full stop is faint beside its figures, so it takes its legibility from them.
    seen = legible | (traced & glyphs.with_any(legible))
    same = np.diff(glyphs.owners) == 0
    beside = np.append(False, seen[:-1] & same) | np.append(seen[1:] & same, False)
    seen |= beside & ~glyphs.is_letter
    unseen = np.flatnonzero(~seen & glyphs.is_letter).tolist()
    lacking = [index for index in unseen if _lacks_font(characters, glyphs, index, bare)]
    seen[lacking] = True
    seen &= ~glyphs.too_small()
    watermark = _watermark(characters, glyphs, seen)
    return Sight(seen, watermark, bool(lacking), picture, bare)


class _Glyphs:
    """Where the characters stand in a picture of their page."""

    def __init__(self, page: pdfium.PdfPage, characters: Characters, picture: np.ndarray) -> None:
        self._boxes, *self._size = as_shown(characters.boxes, page, 0)
        self._picture, self._codes = picture, characters.codes
        self._sideways = (np.rint(characters.quarters) % 2 == 1)[:, None]
        self._sides = self._boxes[:, 2:] - self._boxes[:, :2]
        self.widths, self.heights = np.where(self._sideways, self._sides[:, ::-1], self._sides).T
        self.levels = (self._boxes[:, 1] + self._boxes[:, 3]) / (2 * self._size[1])
        self.is_letter = np.char.isalnum(characters.codes.view("U1"))
        self.objects, self.owners = np.unique(characters.objects, return_inverse=True)
        # A sign may stand anywhere in its box, so all of that is searched.
        self.cores = self.inset(CORE, self.is_letter[:, None])

    def inset(self, shares: tuple[float, float], where: np.ndarray | bool = True) -> np.ndarray:
        edges = np.where(self._sideways, shares[::-1], shares) * self._sides * where
        scale = np.tile(np.divide(self._picture.shape[1::-1], self._size), 2)
        return _pixel_boxes((self._boxes + np.hstack([edges, -edges])) * scale, self._picture)

    def with_any(self, chosen: np.ndarray) -> np.ndarray:
        """The characters that share a text object with a chosen one."""
        return (np.bincount(self.owners, chosen) > 0)[self.owners]

    def too_small(self) -> np.ndarray:
        least = min(SMALLEST_PRINT, min(self._size) / 250)
        # A drawing that was shrunk to fit is read by zooming in.
        if np.median(self.heights) < 2 * least:
            least /= 2
        squeezed = (self._codes < 128) & (self.widths < self.heights / 25)
        full_size = self.is_letter & ~squeezed & (self.heights >= least)
        return self.with_any(self.is_letter) & ~self.with_any(full_size)


def words_over_ink(page: Page, picture: np.ndarray) -> tuple[Word, ...]:
    """Those of a scan's hidden words that stand on something. The rest were never on the paper."""
    grey = np.rot90(picture, -page.turn // 90)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > SCANNED_INK
    boxes = np.array([word.box for word in page.words]).reshape(-1, 4)
    inked = _holds(edges, _pixel_boxes(boxes * np.tile(grey.shape[::-1], 2), grey))
    return tuple(compress(page.words, inked))


def _switch(objects: Iterable[int], *, on: bool) -> None:
    sum(map(_set_active, objects, repeat(on)))


def _may_paint(texts: Iterable[int]) -> bool:
    return any(_render_mode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE for text in texts)


def _pixel_boxes(boxes: np.ndarray, picture: np.ndarray) -> np.ndarray:
    """Each at least as large as a glyph can stray, which is drawn on whole pixels."""
    middles = (boxes[:, :2] + boxes[:, 2:]) / 2
    reach = np.maximum((boxes[:, 2:] - boxes[:, :2]) / 2, 1.5)
    whole = np.floor(np.hstack([middles - reach, middles + reach]) + 0.5)
    return np.clip(whole, 0, np.tile(picture.shape[1::-1], 2)).astype(int)


def _holds(marks: np.ndarray, places: np.ndarray) -> np.ndarray:
    sums = cv2.integral(marks.view(np.uint8))
    left, top, right, bottom = places.T
    return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0


def _images_apart(
    page: pdfium.PdfPage, contents: Contents, glyphs: _Glyphs, picture: np.ndarray
) -> tuple[list[int], list[list[int]]]:
    """The images that are clear of every character, and the pixels that each may cover."""
    if not 0 < len(contents.images) <= MOST_IMAGES:
        return [], []
    boxes, *size = as_shown(contents.image_boxes, page, 0)
    boxes *= np.tile(np.divide(picture.shape[1::-1], size), 2)
    patches = _pixel_boxes(boxes + IMAGE_BLEED * np.array([-1, -1, 1, 1]), picture)
    left, top, right, bottom = glyphs.inset((0, 0)).T
    apart = [
        not ((left < x1) & (right > x0) & (top < y1) & (bottom > y0)).any()
        for x0, y0, x1, y1 in patches.tolist()
    ]
    return list(compress(contents.image_objects, apart)), patches[apart].tolist()


def _turns(glyphs: _Glyphs, picture: np.ndarray) -> np.ndarray:
    """For each text object, a turn in which nothing else is drawn in its place."""
    places, owners = glyphs.inset(REACH), glyphs.owners
    order = np.argsort(owners, kind="stable")
    starts = np.flatnonzero(np.diff(owners[order], prepend=-1))
    near = np.minimum.reduceat(places[order, :2], starts)
    far = np.maximum.reduceat(places[order, 2:], starts)
    turns = []
    taken: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(picture.shape[:2], bool))
    for left, top, right, bottom in np.hstack([near, far]).tolist():
        for turn in range(MOST_TURNS):
            # For so few pixels, searching bytes is far quicker than any call into NumPy.
            if 1 not in (place := taken[turn][top:bottom, left:right]).tobytes():
                break
        place.fill(True)
        turns.append(turn)
    return np.array(turns)


def _lacks_font(characters: Characters, glyphs: _Glyphs, index: int, bare: np.ndarray) -> bool:
    """Whether it would show on a computer that had its font, which the file leaves out."""
    if _render_mode(handle := int(characters.objects[index])) != raw.FPDF_TEXTRENDERMODE_FILL:
        return False
    left, top, right, bottom = glyphs.cores[index]
    paper, code = bare[top:bottom, left:right], characters.codes[index]
    text = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
    font = raw.FPDFTextObj_GetFont(text)
    if not paper.size or raw.FPDFFont_GetIsEmbedded(font):
        return False
    *ink, opacity = _fill_colour(text)
    contrast = abs(paper.mean() - np.mean(ink)) * opacity / 255
    return contrast >= LEGIBLE and not raw.FPDFFont_GetGlyphPath(font, int(code), 10)


def _fill_colour(text: object) -> list[int]:
    channels = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(text, *channels)
    return [channel.value for channel in channels]


def _watermark(characters: Characters, glyphs: _Glyphs, seen: np.ndarray) -> np.ndarray:
    """Slanted text that is large or pale, and large pale words under others or in the middle."""
    found = np.zeros_like(seen)
    slanted = np.abs(characters.quarters - np.rint(characters.quarters)) > SLANT
    if not (level := seen & ~slanted).any():
        return found
    sizes = glyphs.heights / max(np.median(glyphs.heights[level]), 1e-6)
    middles = (glyphs.cores[:, :2] + glyphs.cores[:, 2:]) / 2
    for handle in np.unique(characters.objects[seen & (slanted | (sizes > LARGE))]).tolist():
        own = characters.objects == handle
        is_pale, size = _is_pale(handle), sizes[own].max()
        if slanted[own].any():
            found[own] = is_pale or size > LARGE
        elif is_pale and not any(map(str.isdigit, characters[own].text)):
            near, far = glyphs.cores[own, :2].min(axis=0), glyphs.cores[own, 2:].max(axis=0)
            crossing = ((middles > near) & (middles < far)).all(axis=1) & seen & ~own
            is_central = size > HUGE and abs(glyphs.levels[own].mean() - 0.5) < 0.25
            found[own] = is_central or (crossing & (sizes < 0.8 * size)).any()
    return found


def _is_pale(handle: int) -> bool:
    text = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
    *ink, opacity = _fill_colour(text)
    lightness = 255 - (255 - sum(ink) / 3) * opacity / 255
    is_outline = raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_STROKE
    # White print that can be seen stands on a dark band, as a heading.
    return is_outline or PALE <= lightness < 252
