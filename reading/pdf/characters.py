"""The characters of a PDF page's own text layer, seen or not."""

import ctypes
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from reading.pdf.files import address, unchecked

# PDFium's stand-in for a hyphen at the end of a line.
LINE_END_HYPHEN = 2
SPACES = np.array(
    [code for code in range(0x3001) if chr(code).isspace()] + [0x200B, 0x200E, 0x200F, 0xFEFF]
)

_code_of = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint, ctypes.c_int)
_angle_of = unchecked(raw.FPDFText_GetCharAngle, ctypes.c_float, ctypes.c_int)
_size_of = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double, ctypes.c_int)
_object_of = unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t, ctypes.c_int)
_store_box = unchecked(raw.FPDFText_GetLooseCharBox, ctypes.c_int, ctypes.c_int, ctypes.c_void_p)


@dataclass(frozen=True)
class Characters:
    """An entry in each array for every character but the spaces, in the order of drawing."""

    codes: np.ndarray
    boxes: np.ndarray
    """In the PDF's own space."""
    spaces_before: np.ndarray
    """How many spaces the page has had so far."""
    objects: np.ndarray
    """The address of the text object that draws it."""
    quarters: np.ndarray
    """Clockwise quarter turns from level on the page as shown, with their fraction."""

    def __getitem__(self, chosen: np.ndarray) -> "Characters":
        return Characters(*(array[chosen] for array in vars(self).values()))

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def text(self) -> str:
        return self.codes.tobytes().decode("utf-32-le", "surrogatepass")


def read_characters(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> Characters:
    handle = address(layer.raw)

    def each(function: Callable[..., Any], indexes: Any, kind: type) -> np.ndarray:
        return np.fromiter(map(function, repeat(handle), indexes), kind, len(indexes))

    codes = each(_code_of, range(layer.count_chars()), np.uint32)
    codes[codes == LINE_END_HYPHEN] = ord("-")
    codes[codes > sys.maxunicode] = 0
    printed = np.flatnonzero(~np.isin(codes, SPACES, kind="table"))
    indexes = printed.tolist()
    boxes = np.zeros((len(indexes), 4), np.float32)
    addresses = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, 4 * boxes.itemsize)
    sum(map(_store_box, repeat(handle), indexes, addresses))
    objects = each(_object_of, indexes, np.int64)
    is_first = np.diff(objects, prepend=-1) != 0
    firsts = printed[is_first].tolist()
    # A negative font size turns the text round, and some programs turn it back by the matrix.
    angles = each(_angle_of, firsts, float) + math.pi * (each(_size_of, firsts, float) < 0)
    angles = np.nan_to_num(angles)[np.cumsum(is_first) - 1]
    quarters = angles / (math.pi / 2) + page.get_rotation() // 90
    return Characters(codes[printed], boxes, printed - np.arange(len(printed)), objects, quarters)
