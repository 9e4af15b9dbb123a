"""The barcodes, tick boxes and ruled lines of a page that was read by OCR."""

import math

import numpy as np
from msgspec.structs import replace
from PIL.Image import Image

from reading.marks.barcodes import barcodes_in
from reading.marks.rules import find_rules, ink_of
from reading.marks.tick_boxes import captioned, drawn_boxes, without_box_marks
from reading.pages import Page
from reading.upright import Uprighting, turn_picture

# Lines and boxes are looked for in a picture of one to four times this.
LEAST_PIXELS = 900_000


def with_scanned_marks(page: Page, picture: Image) -> Page:
    """`picture` is the page before any turn."""
    grey, degrees = picture.convert("L"), page.turn + page.skew
    codes = barcodes_in(np.asarray(grey), Uprighting(*grey.size, degrees))
    factor = max(1, int(math.sqrt(grey.width * grey.height / LEAST_PIXELS)))
    upright = np.asarray(turn_picture(grey.reduce(factor), degrees))
    ink = ink_of(upright)
    boxes = drawn_boxes(ink, upright, page.words)
    page = replace(page, words=without_box_marks(page.words, boxes))
    return replace(page, facts=(*captioned(boxes, page), *codes), rules=find_rules(ink))
