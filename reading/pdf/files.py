"""Opens and draws PDFs. PDFium is not thread-safe, so every use of it lies inside `open_pdf`."""

import ctypes
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from reading.pages import UnreadableFile
from scoring.records import Box

DAMAGED = "The PDF is damaged or incomplete."
_PDFIUM = threading.RLock()
_CAUSES = {
    raw.FPDF_ERR_PASSWORD: "The PDF needs a password. Save a copy without one.",
    raw.FPDF_ERR_SECURITY: "The PDF is locked in a way that is not supported. Save an open copy.",
}


def unchecked(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A PDFium function on plain addresses, which is far quicker to call thousands of times."""
    return ctypes.PYFUNCTYPE(result, ctypes.c_void_p, *arguments)(address(function))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


_page_object = unchecked(raw.FPDFPage_GetObject, ctypes.c_void_p, ctypes.c_int)
_form_object = unchecked(raw.FPDFFormObj_GetObject, ctypes.c_void_p, ctypes.c_ulong)
_count_form_objects = unchecked(raw.FPDFFormObj_CountObjects, ctypes.c_int)
_kind_of = unchecked(raw.FPDFPageObj_GetType, ctypes.c_int)


@contextmanager
def open_pdf(content: bytes) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(content)) as document:
                if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                    document.init_forms()
                yield document
        except pdfium.PdfiumError as error:
            cause = _CAUSES.get(error.err_code, DAMAGED)
            raise UnreadableFile(cause) from error


def flatten(page: pdfium.PdfPage) -> None:
    """Make its annotations part of its print, from the next time that it is loaded."""
    # Flattening overlooks a size that the page inherits.
    box = page.get_bbox()
    page.set_mediabox(*box)
    page.set_cropbox(*box)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


def draw(page: pdfium.PdfPage, scale: float) -> Image.Image:
    with closing(page.render(scale, rev_byteorder=True)) as bitmap:
        return bitmap.to_pil()


def draw_grey(page: pdfium.PdfPage, scale: float) -> np.ndarray:
    return page.render(scale, grayscale=True).to_numpy()


class Contents:
    """What a page is drawn from."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.images: list[tuple[Box, int, int]] = []
        """Each image's left, bottom, right and top on the page, and its size in pixels."""
        self.image_objects: list[int] = []
        """The address of each of those images."""
        self.paths = 0
        self.texts: list[int] = []
        """The address of each text object."""
        self.forms: dict[int, pdfium.PdfMatrix] = {}
        """For each of those that a form moves, the matrix that puts it on the page."""
        count = raw.FPDFPage_CountObjects(page)
        handles = map(_page_object, repeat(address(page.raw)), range(count))
        self._add(list(handles), pdfium.PdfMatrix())

    @property
    def image_boxes(self) -> np.ndarray:
        return np.array([box for box, _, _ in self.images]).reshape(-1, 4)

    def _add(self, handles: list[int], to_page: pdfium.PdfMatrix) -> None:
        kinds = list(map(_kind_of, handles))
        self.paths += kinds.count(raw.FPDF_PAGEOBJ_PATH)
        is_moved = to_page != pdfium.PdfMatrix()
        for handle, kind in zip(handles, kinds, strict=True):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append(handle)
                if is_moved:
                    self.forms[handle] = to_page
            if kind not in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
                continue
            pointer, matrix = ctypes.cast(handle, raw.FPDF_PAGEOBJECT), raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(pointer, matrix)
            placed = pdfium.PdfMatrix.from_raw(matrix).multiply(to_page)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                inside = map(_form_object, repeat(handle), range(_count_form_objects(handle)))
                self._add(list(inside), placed)
            else:
                width, height = ctypes.c_uint(), ctypes.c_uint()
                raw.FPDFImageObj_GetImagePixelSize(pointer, width, height)
                self.images.append((placed.on_rect(0, 0, 1, 1), width.value, height.value))
                self.image_objects.append(handle)
