"""Draws a generated document as a PDF."""

import ctypes
import io
from pathlib import Path

import pypdfium2
from pypdfium2 import raw

from extraction.generator.canvas import SQUEEZE, Printout
from reading.fonts import NOTO_SANS

# The share of a line's height that lies above its baseline.
_ASCENT = 0.85


def pdf_of(printout: Printout) -> bytes:
    document, data = pypdfium2.PdfDocument.new(), Path(NOTO_SANS).read_bytes()
    buffer = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
    font = raw.FPDFText_LoadFont(document, buffer, len(data), raw.FPDF_FONT_TRUETYPE, True)
    for panel in printout.pages:
        page = document.new_page(printout.width, printout.height)
        for x, y, text, size in panel.texts:
            drawn = raw.FPDFPageObj_CreateTextObj(document, font, size)
            encoded = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(drawn, ctypes.cast(encoded, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(
                drawn, SQUEEZE, 0, 0, 1, x, printout.height - y - _ASCENT * size
            )
            raw.FPDFPage_InsertObject(page, drawn)
        page.gen_content()
    file = io.BytesIO()
    document.save(file)
    raw.FPDFFont_Close(font)
    document.close()
    return file.getvalue()
