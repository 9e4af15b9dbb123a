"""The words of a PDF page's own text layer."""

import ctypes
import math
import sys
import unicodedata
from bisect import bisect, insort
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from reading.lines import LooseWord, Phrase, arrange
from reading.pages import Page
from reading.pdf.files import address, unchecked
from reading.upright import Uprighting

# Gaps, as shares of the height of the print: one that parts words, and one that parts phrases.
WORD_GAP = 0.2
PHRASE_GAP = 0.8
# PDFium's stand-in for a hyphen at the end of a line.
LINE_END_HYPHEN = 2
SPACES = np.array([code for code in range(0x3001) if chr(code).isspace()] + [0x200B, 0xFEFF])

_code_of = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint, ctypes.c_int)
_angle_of = unchecked(raw.FPDFText_GetCharAngle, ctypes.c_float, ctypes.c_int)
_store_box = unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int, ctypes.c_int, ctypes.c_void_p)


def read_text_layer(page: pdfium.PdfPage, layer: pdfium.PdfTextPage, number: int) -> Page:
    handle = address(layer.raw)
    count = layer.count_chars()
    codes = np.fromiter(map(_code_of, repeat(handle), range(count)), np.uint32, count)
    codes[codes == LINE_END_HYPHEN] = ord("-")
    codes[codes > sys.maxunicode] = 0
    printed = np.flatnonzero(~np.isin(codes, SPACES, kind="table"))
    if not len(printed):
        return Page(number, page.get_width(), page.get_height(), ())
    indexes = printed.tolist()
    boxes = np.zeros((len(indexes), 4), np.float32)
    addresses = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, boxes.strides[0])
    sum(map(_store_box, repeat(handle), indexes, addresses))

    spaced = np.diff(printed, prepend=-2) > 1
    angles = np.array(list(map(_angle_of, repeat(handle), printed[spaced].tolist())))
    quarters = (np.rint(angles / (math.pi / 2)).astype(int) + page.get_rotation() // 90) % 4
    quarters = quarters[np.cumsum(spaced) - 1]
    main = int(np.bincount(quarters).argmax())
    turn = -main % 4 * 90
    boxes, width, height = as_shown(boxes, page, turn)
    text = codes[printed].tobytes().decode("utf-32-le", "surrogatepass")
    starts = _word_starts(boxes, spaced, level=quarters == main)
    tokens = _tokens(text, boxes, starts, width, height)
    words = arrange(_phrases(tokens), width, height)
    return Page(number, round(width, 1), round(height, 1), words, "text", turn)


def as_shown(boxes: np.ndarray, page: pdfium.PdfPage, turn: int) -> tuple[Any, float, float]:
    """Boxes in the PDF's own space, as left, top, right and bottom on the page; and its size."""
    left, bottom, right, top = page.get_bbox()
    upright = Uprighting(right - left, top - bottom, page.get_rotation() + turn)
    boxes = np.nan_to_num(boxes.astype(float))
    xs, ys = upright.move(boxes[:, ::2] - left, top - boxes[:, 1::2])
    return np.hstack([np.sort(xs), np.sort(ys)])[:, [0, 2, 1, 3]], *upright.size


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
            word = unicodedata.normalize("NFC", word.replace("\xad", "-"))
        near = min(bottom - top, right - left) * 0.3
        twins = seen.setdefault(word, [])
        level = twins[bisect(twins, (top - near,)) : bisect(twins, (top + near,))]
        if not level or all(abs(x - left) >= near for _, x in level):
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


def _phrase(run: list[LooseWord]) -> Phrase:
    first, last = run[0].box, run[-1].box
    levels = (first[1] + first[3]) / 2, (last[1] + last[3]) / 2
    return Phrase(first[0], last[2], *levels, first[3] - first[1], run)
