"""Finds and decodes QR codes and barcodes."""

import cv2
import numpy as np
from zxingcpp import BarcodeFormat, read_barcodes

from reading.lines import fractions
from reading.pages import Fact
from reading.upright import Uprighting
from scoring.records import Box

# In pixels of a page at about 72 dots an inch: the squares that it is judged in, and the blank
# margin that a code needs.
TILE, QUIET_ZONE = 4, 16
# Inside a code about half is ink, and ink and paper change often. Of 255.
DARKNESS = 75, 240
# For small and for large modules: the tiles to average over, the least change, and the tiles that
# a patch must measure each way.
FINE, COARSE = (2, 60, 3), (8, 25, 13)
MOST_PLACES = 40
SHORTEST_TEXT = 4
CHECKED = (BarcodeFormat.QRCode, BarcodeFormat.DataMatrix, BarcodeFormat.Code128)


def barcodes_in(
    grey: np.ndarray, page: Uprighting, corner: tuple[float, float] = (0, 0)
) -> list[Fact]:
    """The codes in a picture that has its top left `corner` on a page yet to be turned."""
    facts = []
    for code in read_barcodes(np.ascontiguousarray(grey), try_invert=False):
        at = code.position
        points = at.top_left, at.top_right, at.bottom_right, at.bottom_left
        xs, ys = zip(*(page.move(p.x + corner[0], p.y + corner[1]) for p in points), strict=True)
        box = fractions((min(xs), min(ys), max(xs) + 1, max(ys) + 1), *page.size)
        # Symbologies without a check digit find a character or two in any row of strokes.
        if len(code.text) >= SHORTEST_TEXT or code.format in CHECKED:
            facts.append(
                Fact("barcode", code.text.replace("\0", ""), label=str(code.format), box=box)
            )
    return facts


def likely_places(grey: np.ndarray) -> list[Box]:
    """The parts of a cleanly drawn page that look like a code, in fractions of the page."""
    height, width = (side // TILE for side in grey.shape)
    if min(height, width) < 3:
        return []
    grey = grey[: height * TILE, : width * TILE]
    darkness = 255 - cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    change = cv2.resize(edges, (width, height), interpolation=cv2.INTER_AREA)
    found = _dense(darkness, change, *FINE) | _dense(darkness, change, *COARSE)
    room = 2 * QUIET_ZONE // TILE + 1
    grown = cv2.dilate(found, np.ones((room, room), np.uint8))
    outlines = cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if len(outlines) > MOST_PLACES:
        return [(0, 0, 1, 1)]
    places = map(cv2.boundingRect, outlines)
    return [fractions((x, y, x + w, y + h), width, height) for x, y, w, h in places]


def _dense(
    darkness: np.ndarray, change: np.ndarray, tiles: int, least_change: int, side: int
) -> np.ndarray:
    """The patches that look like a code when they are judged so many tiles at a time."""
    darkness, change = (cv2.blur(values, (tiles, tiles)) for values in (darkness, change))
    dense = (darkness > DARKNESS[0]) & (darkness < DARKNESS[1]) & (change > least_change)
    solid = cv2.erode(dense.view(np.uint8), np.ones((side, side), np.uint8))
    if not solid.any():
        return solid
    _, patches = cv2.connectedComponents(dense.view(np.uint8))
    return np.isin(patches, np.unique(patches[solid > 0])).view(np.uint8)
