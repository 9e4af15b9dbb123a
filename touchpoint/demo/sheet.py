"""One A4 page of a text PDF. Positions are in points from the top left."""

import ctypes
import io
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from scoring.records import Box

WIDTH, HEIGHT = 595, 842
INK, GREY, WHITE = 0x1C1C1C, 0x666666, 0xFFFFFF
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_FONTS = {
    "sans": (b"Helvetica", b"Helvetica-Bold"),
    "serif": (b"Times-Roman", b"Times-Bold"),
    "typewriter": (b"Courier", b"Courier-Bold"),
}


class DemoSheet:
    def __init__(self, font: str) -> None:
        self._pdf = pdfium.PdfDocument.new()
        self._fonts = [raw.FPDFText_LoadStandardFont(self._pdf, name) for name in _FONTS[font]]
        self._page = self._pdf.new_page(WIDTH, HEIGHT)

    def text(
        self,
        x: float,
        baseline: float,
        text: str,
        *,
        size: float = 10,
        bold: bool = False,
        colour: int = INK,
        align: float = LEFT,
    ) -> Box:
        """Print one line, and say where it stands."""
        if not text:
            return x / WIDTH, baseline / HEIGHT, x / WIDTH, baseline / HEIGHT
        item = raw.FPDFPageObj_CreateTextObj(self._pdf, self._fonts[bold], size)
        wide = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
        raw.FPDFText_SetText(item, ctypes.cast(wide, raw.FPDF_WIDESTRING))
        bounds = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(item, *bounds)
        width = bounds[2].value
        left = x - align * width
        raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, left, HEIGHT - baseline)
        self._add(item, colour)
        top, bottom = baseline - 0.85 * size, baseline + 0.25 * size
        return left / WIDTH, top / HEIGHT, (left + width) / WIDTH, bottom / HEIGHT

    def fill(self, x: float, top: float, width: float, height: float, colour: int) -> None:
        item = raw.FPDFPageObj_CreateNewRect(x, HEIGHT - top - height, width, height)
        raw.FPDFPath_SetDrawMode(item, raw.FPDF_FILLMODE_WINDING, False)
        self._add(item, colour)

    def finish(self) -> bytes:
        self._page.gen_content()
        saved = io.BytesIO()
        self._pdf.save(saved)
        for font in self._fonts:
            raw.FPDFFont_Close(font)
        self._pdf.close()
        return saved.getvalue()

    def _add(self, item: Any, colour: int) -> None:
        raw.FPDFPageObj_SetFillColor(item, *colour.to_bytes(3), 255)
        raw.FPDFPage_InsertObject(self._page, item)


def tint(colour: int) -> int:
    """A pale shade to print on."""
    return int.from_bytes(bytes(255 - (255 - part) // 11 for part in colour.to_bytes(3)))
