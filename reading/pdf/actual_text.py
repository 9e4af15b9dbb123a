"""Mends the boxes of "actual text", by which browsers name ligatures and joined letters.

PDFium gives such a character the box of its ink alone, and leaves out the matrix of a form that it
is drawn in.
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
# Those of Arabic and the scripts of India and South-East Asia.
_JOINED_LETTER = re.compile("[\u0620-\u0eff\ufb50-\ufdff\ufe70-\ufefc]")

_count_marks = unchecked(raw.FPDFPageObj_CountMarks, ctypes.c_int)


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


def _parted(chosen: np.ndarray, steps: np.ndarray) -> list[np.ndarray]:
    return np.split(chosen, np.flatnonzero(steps) + 1) if len(chosen) else []


def _spans_its_object(box: np.ndarray, handle: int) -> bool:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(ctypes.cast(handle, raw.FPDF_PAGEOBJECT), left, bottom, right, top)
    return (box[1], box[3]) == (top.value, bottom.value)


def _give_full_size(characters: Characters, layer: pdfium.PdfTextPage, chosen: np.ndarray) -> None:
    """Letters on one baseline get one height, so that they are seen to be of one line."""
    boxes, matrix, baselines = characters.boxes, raw.FS_MATRIX(), {}
    for at in chosen.tolist():
        raw.FPDFText_GetMatrix(layer, at + int(characters.spaces_before[at]), matrix)
        if abs(matrix.b) < 0.01 * abs(matrix.a):
            baselines[at] = matrix.f
    level = np.array(list(baselines), int)
    heights = boxes[level, 1] - boxes[level, 3]
    steps = np.abs(np.diff(list(baselines.values()))) > 0.75 * np.maximum(heights[1:], heights[:-1])
    for line in _parted(level, steps):
        top, bottom = boxes[line, 1].max(), boxes[line, 3].min()
        ink = line[boxes[line, 1] - boxes[line, 3] < 0.9 * (top - bottom)]
        boxes[ink, 1], boxes[ink, 3] = top, bottom
        boxes[ink, ::2] += np.array([-1, 1]) * SIDE_BEARING * (top - bottom)
