"""The barcodes, tick boxes and ruled lines of a PDF page that has its own text."""

import ctypes
from collections.abc import Iterator

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec.structs import replace

from reading.lines import fractions
from reading.marks.barcodes import barcodes_in, likely_places
from reading.marks.rules import find_rules, ink_of
from reading.marks.tick_boxes import TickBox, captioned, drawn_boxes, typed_boxes
from reading.pages import Fact, Page
from reading.pdf.annotations import Annotations
from reading.pdf.characters import Characters
from reading.pdf.files import Contents
from reading.pdf.text_layer import as_shown
from reading.pdf.visibility import Sight
from reading.upright import Uprighting
from scoring.records import Box

# Pixels for a point, and for the whole of one place, at which a barcode is looked for.
BARCODE_SCALE, BARCODE_PIXELS = 5, 1_500_000
# Wingdings' boxes, by the low byte of their codes.
WINGDINGS = {0x6F: False, 0x71: False, 0x72: False, 0xA8: False, 0x78: True, 0xFD: True, 0xFE: True}


def with_drawn_marks(
    page: Page,
    source: pdfium.PdfPage,
    contents: Contents,
    characters: Characters,
    sight: Sight,
    annotated: Annotations,
) -> Page:
    shown = cv2.cvtColor(sight.picture, cv2.COLOR_RGB2GRAY)
    known = [*annotated.tick_boxes, *_symbols(characters[sight.seen])]
    places, *size = as_shown(np.array([box for box, _ in known]).reshape(-1, 4), source, page.turn)
    boxes = [
        TickBox(fractions(place, *size), ticked)
        for place, (_, ticked) in zip(places.tolist(), known, strict=True)
    ]
    boxes += typed_boxes(page.words)
    rules: tuple[Box, ...] = ()
    if contents.paths or contents.images:
        bare = cv2.cvtColor(sight.without_text, cv2.COLOR_RGB2GRAY)
        outlines = ink_of(np.rot90(bare, -page.turn // 90))
        rules = find_rules(outlines)
        boxes += drawn_boxes(outlines, np.rot90(shown, -page.turn // 90), page.words)
    facts = (*captioned(boxes, page), *dict.fromkeys(_barcodes(source, shown, page.turn)))
    return replace(page, facts=facts, rules=rules, notices=annotated.notices)


def _barcodes(source: pdfium.PdfPage, shown: np.ndarray, turn: int) -> Iterator[Fact]:
    """Searching a whole page takes several times as long as reading it."""
    width, height = source.get_size()
    for left, top, right, bottom in likely_places(shown):
        area = (right - left) * width * (bottom - top) * height
        scale = min(
            BARCODE_SCALE, max(3, (BARCODE_PIXELS / area) ** 0.5), 8000 / max(width, height)
        )
        margins = left * width, (1 - bottom) * height, (1 - right) * width, top * height
        part = source.render(scale, crop=margins, grayscale=True).to_numpy()
        whole = Uprighting(width * scale, height * scale, turn)
        yield from barcodes_in(part, whole, (left * whole.width, top * whole.height))


def _symbols(characters: Characters) -> Iterator[tuple[Box, bool]]:
    """Boxes that are characters of a symbol font, which has no true codes for them."""
    low = characters.codes & 0xFF
    chosen = np.isin(low, list(WINGDINGS)) & np.isin(characters.codes >> 8, (0, 0xF0))
    # A symbol is drawn by itself, unlike the letters that share its code.
    chosen &= (np.diff(characters.objects, prepend=-1) != 0) & (
        np.diff(characters.objects, append=-1) != 0
    )
    for index in np.flatnonzero(chosen).tolist():
        text = ctypes.cast(int(characters.objects[index]), raw.FPDF_PAGEOBJECT)
        name = ctypes.create_string_buffer(100)
        raw.FPDFFont_GetBaseFontName(raw.FPDFTextObj_GetFont(text), name, len(name))
        if name.value.lower().removesuffix(b"-regular").endswith(b"wingdings"):
            yield characters.boxes[index].tolist(), WINGDINGS[low[index]]
