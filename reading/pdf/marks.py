"""The barcodes, tick boxes and ruled lines of a PDF page that has its own text."""

import ctypes
import re
from collections import deque
from collections.abc import Iterator
from hashlib import sha256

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
BARCODE_SCALE, BARCODE_PIXELS = 4, 1_000_000
# What is typed to print Code 39 or Code 128 in a barcode font: the text between start and stop.
BARCODE_TEXT = re.compile(r"\*[\w$/+%.-]+\*|[ËÌÍÐÑÒ].+[ÎÓ]")
# Wingdings' boxes, by the low byte of their codes.
WINGDINGS = {0x6F: False, 0x71: False, 0x72: False, 0xA8: False, 0x78: True, 0xFD: True, 0xFE: True}

# Digests of the latest places that held no code. Most are logos, which come again on every page.
_without_codes: deque[tuple[object, bytes]] = deque(maxlen=1024)


def with_drawn_marks(
    page: Page,
    source: pdfium.PdfPage,
    contents: Contents,
    characters: Characters,
    sight: Sight,
    annotated: Annotations,
) -> Page:
    known = [*annotated.tick_boxes, *_symbols(characters[sight.seen])]
    places, *size = as_shown(np.array([box for box, _ in known]).reshape(-1, 4), source, page.turn)
    boxes = [
        TickBox(fractions(place, *size), ticked)
        for place, (_, ticked) in zip(places.tolist(), known, strict=True)
    ]
    boxes += typed_boxes(page.words)
    rules: tuple[Box, ...] = ()
    codes: list[Fact] = []
    has_barcode_font = any(BARCODE_TEXT.fullmatch(word.text) for word in page.words)
    if contents.paths or contents.images or has_barcode_font:
        outlines = ink_of(np.rot90(sight.without_text, -page.turn // 90))
        rules = find_rules(outlines)
        boxes += drawn_boxes(outlines, np.rot90(sight.picture, -page.turn // 90), page.words)
        searched = sight.picture if has_barcode_font else sight.without_text
        codes += dict.fromkeys(_barcodes(source, searched, page.turn))
    facts = (*captioned(boxes, page), *codes)
    return replace(page, facts=facts, rules=rules, notices=annotated.notices)


def _barcodes(source: pdfium.PdfPage, shown: np.ndarray, turn: int) -> Iterator[Fact]:
    """Searching a whole page takes several times as long as reading it."""
    width, height = source.get_size()
    for left, top, right, bottom in likely_places(shown):
        rows, columns = shown.shape
        patch = shown[
            int(top * rows) : int(bottom * rows), int(left * columns) : int(right * columns)
        ]
        if (digest := (patch.shape, sha256(patch.tobytes()).digest())) in _without_codes:
            continue
        area = (right - left) * width * (bottom - top) * height
        scale = min(
            BARCODE_SCALE, max(3, (BARCODE_PIXELS / area) ** 0.5), 8000 / max(width, height)
        )
        margins = left * width, (1 - bottom) * height, (1 - right) * width, top * height
        part = source.render(scale, crop=margins, grayscale=True).to_numpy()
        whole = Uprighting(width * scale, height * scale, turn)
        if not (codes := barcodes_in(part, whole, (left * whole.width, top * whole.height))):
            _without_codes.append(digest)
        yield from codes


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
