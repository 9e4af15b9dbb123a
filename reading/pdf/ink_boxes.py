"""Mends the boxes of characters to which PDFium gives only the extent of their ink.

It does so in a font that states no height, as some versions of LibreOffice write them, and for the
"actual text" by which browsers name ligatures and joined letters. For the latter it also leaves out
the matrix of a form that the text is drawn in.
"""

import ctypes
import re
from collections.abc import Mapping

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from reading.pdf.characters import Characters
from reading.pdf.files import unchecked

# The white beside a letter, as a share of the height of the print.
SIDE_BEARING = 0.04
# Those of a usual font, as shares of its size.
ASCENT, DESCENT = 0.9, 0.22
# Courier, the lowest of the standard fonts, has 0.79.
LEAST_HEIGHT = 0.78
# Those of Arabic and the scripts of India and South-East Asia.
_JOINED_LETTER = re.compile("[\u0620-\u0eff\ufb50-\ufdff\ufe70-\ufefc]")

_count_marks = unchecked(raw.FPDFPageObj_CountMarks, ctypes.c_int)
_font_of = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_size_t)


def mend_boxes(
    characters: Characters, layer: pdfium.PdfTextPage, forms: Mapping[int, pdfium.PdfMatrix]
) -> None:
    """`forms` gives the matrix of each text object that is in one."""
    marked = [handle for handle in forms if _count_marks(handle) > 0]
    chosen = np.flatnonzero(np.isin(characters.objects, marked)) if marked else np.array([], int)
    for run in _parted(chosen, np.diff(characters.objects[chosen]) != 0):
        handle = int(characters.objects[run[0]])
        if _spans_its_object(characters.boxes[run[0]], handle):
            for at in run:
                left, bottom, right, top = forms[handle].on_rect(*characters.boxes[at].tolist())
                characters.boxes[at] = left, top, right, bottom
    if not (text := characters.text).isascii():
        joined = np.array([letter.start() for letter in _JOINED_LETTER.finditer(text)], int)
        _give_full_size(characters, layer, joined)
    _give_fonts_a_height(characters, layer)


def _parted(chosen: np.ndarray, steps: np.ndarray) -> list[np.ndarray]:
    return np.split(chosen, np.flatnonzero(steps) + 1) if len(chosen) else []


def _spans_its_object(box: np.ndarray, handle: int) -> bool:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(ctypes.cast(handle, raw.FPDF_PAGEOBJECT), left, bottom, right, top)
    return (box[1], box[3]) == (top.value, bottom.value)


def _give_full_size(characters: Characters, layer: pdfium.PdfTextPage, chosen: np.ndarray) -> None:
    """Letters on one baseline get one height, so that they are seen to be of one line."""
    boxes = characters.boxes
    settings = ((at, _setting(characters, layer, at)) for at in chosen.tolist())
    baselines = {at: baseline for at, (baseline, size) in settings if size}
    level = np.array(list(baselines), int)
    heights = boxes[level, 1] - boxes[level, 3]
    steps = np.abs(np.diff(list(baselines.values()))) > 0.75 * np.maximum(heights[1:], heights[:-1])
    for line in _parted(level, steps):
        top, bottom = boxes[line, 1].max(), boxes[line, 3].min()
        ink = line[boxes[line, 1] - boxes[line, 3] < 0.9 * (top - bottom)]
        boxes[ink, 1], boxes[ink, 3] = top, bottom
        boxes[ink, ::2] += np.array([-1, 1]) * SIDE_BEARING * (top - bottom)


def _give_fonts_a_height(characters: Characters, layer: pdfium.PdfTextPage) -> None:
    boxes, objects = characters.boxes, characters.objects
    firsts = np.flatnonzero(np.diff(objects, prepend=-1))
    fonts = np.array(list(map(_font_of, objects[firsts].tolist())), np.int64)
    counts = np.diff(firsts, append=len(objects))
    for font in filter(_has_no_height, set(fonts.tolist()) - {0}):
        own = fonts == font
        chosen = np.flatnonzero(np.repeat(own, counts))
        settings = [_setting(characters, layer, at) for at in firsts[own].tolist()]
        baseline, size = np.repeat(settings, counts[own], axis=0).T
        # A font that draws its own glyphs may have any scale.
        if (boxes[chosen, 1] - boxes[chosen, 3] > 0.4 * size)[size > 0].any():
            chosen, baseline, size = chosen[size > 0], baseline[size > 0], size[size > 0]
            boxes[chosen, 1] = np.maximum(boxes[chosen, 1], baseline + ASCENT * size)
            boxes[chosen, 3] = np.minimum(boxes[chosen, 3], baseline - DESCENT * size)


def _has_no_height(font: int) -> bool:
    """PDFium then measures whichever glyphs have the codes of "A" and "g"."""
    handle, ascent, descent = ctypes.cast(font, raw.FPDF_FONT), ctypes.c_float(), ctypes.c_float()
    raw.FPDFFont_GetAscent(handle, 1, ascent)
    raw.FPDFFont_GetDescent(handle, 1, descent)
    return ascent.value - descent.value < LEAST_HEIGHT


def _setting(characters: Characters, layer: pdfium.PdfTextPage, at: int) -> tuple[float, float]:
    """A character's baseline and size on the page. The size is 0 unless it stands upright."""
    index, matrix = at + int(characters.spaces_before[at]), raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    size = raw.FPDFText_GetFontSize(layer, index) * matrix.d
    return matrix.f, max(size, 0) if abs(matrix.b) < 0.01 * abs(matrix.a) else 0
