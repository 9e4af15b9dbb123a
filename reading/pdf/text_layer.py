"""The words of a PDF page's own text layer."""

import re
import unicodedata
from bisect import bisect, insort
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import Any

import numpy as np
import pypdfium2 as pdfium

from reading import bidi
from reading.lines import LooseWord, Phrase, arrange
from reading.pages import Page
from reading.pdf import right_to_left
from reading.pdf.characters import Characters
from reading.upright import Uprighting

# Gaps, as shares of the height of the print: one that parts words, and one that parts phrases.
WORD_GAP = 0.2
PHRASE_GAP = 0.8
# The gap between letters that are set apart, and how much wider that between their words is.
LEAST_LETTER_SPACING, LEAST_WORD_SPACING = 0.04, 0.1
_WORD = re.compile(r"[^\W\d]{3}")
# Lone characters that make a word, a number or a line of text, and no sum such as "2 x 3 = 6".
_SPACED_OUT = re.compile(r"[^\W\d]{3,}\W?|\W?\d[\d.,/-]{4,}\D?|(?=.*[^\W\d]{3}).{6,}")


def read_text_layer(page: pdfium.PdfPage, characters: Characters, number: int) -> Page:
    if not len(characters):
        return Page(number, page.get_width(), page.get_height(), ())
    characters = _without_doubles(characters)
    quarters = np.rint(characters.quarters).astype(int) % 4
    main = int(np.bincount(quarters).argmax())
    turn = -main % 4 * 90
    boxes, width, height = as_shown(characters.boxes, page, turn)
    text, level = characters.text, quarters == main
    spaced = np.diff(characters.spaces_before, prepend=-1) > 0
    has_right_to_left = bool(bidi.LETTER.search(text))
    if has_right_to_left:
        order, spaced = right_to_left.as_printed(text, boxes, spaced, level)
        text, boxes, level = "".join(map(text.__getitem__, order)), boxes[order], level[order]
        text = right_to_left.with_hebrew_mended(text)
    starts = _word_starts(boxes, spaced, level)
    if not has_right_to_left:
        starts = _without_letter_spacing(text, boxes, starts)
    phrases = _phrases(_tokens(text, boxes, starts, width, height))
    if has_right_to_left:
        phrases = (p._replace(tokens=right_to_left.as_read(p.tokens)) for p in phrases)
    words = arrange(phrases, width, height)
    return Page(number, round(width, 1), round(height, 1), words, "text", turn)


def as_shown(boxes: np.ndarray, page: pdfium.PdfPage, turn: int) -> tuple[Any, float, float]:
    """Boxes in the PDF's own space, as left, top, right and bottom on the page; and its size."""
    left, bottom, right, top = page.get_bbox()
    upright = Uprighting(right - left, top - bottom, page.get_rotation() + turn)
    x0, y0, x1, y1 = np.nan_to_num(boxes.T.astype(float, order="C"), copy=False)
    first, second = upright.move(x0 - left, top - y0), upright.move(x1 - left, top - y1)
    return np.vstack([np.minimum(first, second), np.maximum(first, second)]).T, *upright.size


def _without_doubles(characters: Characters) -> Characters:
    """An outline or a shadow draws each character a second time."""
    codes, objects, boxes = characters.codes, characters.objects, characters.boxes
    again = np.flatnonzero((codes[1:] == codes[:-1]) & (objects[1:] != objects[:-1])) + 1
    sizes = np.abs(boxes[again, 2:] - boxes[again, :2])
    over = again[(np.abs(boxes[again, :2] - boxes[again - 1, :2]) < sizes / 2).all(axis=1)]
    # One alone is where a column runs into the next.
    over = over[np.isin(over - 2, over) | np.isin(over + 2, over)] if len(over) else over
    return characters[np.delete(np.arange(len(codes)), over)] if len(over) else characters


def _without_letter_spacing(text: str, boxes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """In a phrase whose letters are all set apart, only a wider gap starts a word."""
    left, top, right, bottom = boxes.T
    gaps = np.append(np.inf, left[1:] - right[:-1]) / np.maximum(bottom - top, 1e-6)
    firsts = np.flatnonzero((gaps > PHRASE_GAP) | (gaps < -WORD_GAP))
    counts = np.diff(firsts, append=len(text))
    is_apart = np.add.reduceat(gaps > LEAST_LETTER_SPACING, firsts, dtype=int) > 0.75 * counts
    is_plain = np.zeros(len(text), bool)
    for first, count in zip(firsts[is_apart].tolist(), counts[is_apart].tolist(), strict=True):
        if count > 3 and _WORD.search(text, first, first + count):
            own = gaps[first + 1 : first + count]
            is_plain[first + 1 : first + count] = own < np.median(own) + LEAST_WORD_SPACING
    return starts[~is_plain[starts]]


def _word_starts(boxes: np.ndarray, spaced: np.ndarray, level: np.ndarray) -> np.ndarray:
    """A word starts after a space, and wherever the pen jumps, as it does between table cells."""
    left, top, right, bottom = boxes.T
    size = np.maximum((bottom - top)[1:], (bottom - top)[:-1])
    jumps = (
        (left[1:] - right[:-1] > WORD_GAP * size)
        | (left[:-1] - left[1:] > size / 2)
        | (np.abs(np.diff(top + bottom)) > size)
    )
    return np.flatnonzero(spaced | np.append(True, jumps & level[1:]))


def _tokens(
    text: str, boxes: np.ndarray, starts: np.ndarray, width: float, height: float
) -> Iterator[LooseWord]:
    """The words that lie on the page. One printed twice, to look bold, is given once."""
    corners = np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)
    edges = [*starts.tolist(), len(text)]
    seen: dict[str, list[Any]] = {}
    for start, stop, box in zip(edges, edges[1:], np.hstack(corners).tolist(), strict=False):
        left, top, right, bottom = box
        if bottom <= top or right <= 0 or bottom <= 0 or left >= width or top >= height:
            continue
        word = text[start:stop]
        if not word.isascii():
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            word = word.replace("\xad", "-")
            if not bidi.LETTER.search(word):
                word = unicodedata.normalize("NFC", word)
        if twins := seen.setdefault(word, []):
            near = min(bottom - top, right - left) * 0.3
            level = twins[bisect(twins, (top - near,)) : bisect(twins, (top + near,))]
            if level and any(abs(x - left) < near for _, x in level):
                continue
        insort(twins, (top, left))
        yield LooseWord(word, box)


def _phrases(tokens: Iterator[LooseWord]) -> Iterator[Phrase]:
    run: list[LooseWord] = []
    for token in tokens:
        if run:
            _, top, right, bottom = run[-1].box
            size = bottom - top
            beside = -size / 2 < token.box[0] - right < PHRASE_GAP * size
            if not beside or abs(token.box[1] + token.box[3] - top - bottom) > size / 2:
                yield _phrase(run)
                run = []
        run.append(token)
    if run:
        yield _phrase(run)


def _unspaced(run: list[LooseWord]) -> Iterator[LooseWord]:
    """Print that is spaced out, as "T O T A L  D U E" is, in its own words."""
    for is_single, group in groupby(run, key=lambda token: len(token.text) == 1):
        tokens = list(group)
        if not is_single or not _SPACED_OUT.fullmatch("".join(token.text for token in tokens)):
            yield from tokens
            continue
        gaps = [after.box[0] - before.box[2] for before, after in pairwise(tokens)]
        _, top, _, bottom = tokens[0].box
        widest = median_low(gaps) + WORD_GAP * 0.75 * (bottom - top)
        starts = [0, *(at for at, gap in enumerate(gaps, 1) if gap > widest), len(tokens)]
        for start, end in pairwise(starts):
            left, top, _, bottom = tokens[start].box
            text = "".join(token.text for token in tokens[start:end])
            yield LooseWord(text, (left, top, tokens[end - 1].box[2], bottom))


def _phrase(run: list[LooseWord]) -> Phrase:
    if sum(len(token.text) == 1 for token in run) > 2:
        run = list(_unspaced(run))
    first, last = run[0].box, run[-1].box
    levels = (first[1] + first[3]) / 2, (last[1] + last[3]) / 2
    return Phrase(first[0], last[2], *levels, first[3] - first[1], run)
