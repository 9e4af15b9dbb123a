"""Finds the strips of text in a picture."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from reading.ocr import networks

FIRST_LOOK_PIXELS = 400_000
MOST_PIXELS = 2_500_000
BAND_PIXELS = 550_000
OVERLAP = 32
# Heights of a typical strip, in the detector's pixels: below the first it starts to miss and
# merge lines, so it looks again at the second.
LEAST_HEIGHT = 14
GOOD_HEIGHT = 18
MOST_SCALE = 2.0
TEXT_CHANCE = 0.3
STRIP_CHANCE = 0.5
# The detector marks the core of a line, which is grown by this many times area over perimeter.
GROWTH = 1.4

Area = tuple[int, int, int, int]


@dataclass(frozen=True)
class Strip:
    """A rectangle around a run of text, which reads along `angle` (radians, clockwise)."""

    x: float
    y: float
    length: float
    height: float
    angle: float

    def point(self, along: float, down: float) -> tuple[float, float]:
        """The place that lies so far from the strip's top left corner."""
        along, down = along - self.length / 2, down - self.height / 2
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.x + along * cos - down * sin, self.y + along * sin + down * cos

    @property
    def corners(self) -> list[tuple[float, float]]:
        places = (0, 0), (self.length, 0), (self.length, self.height), (0, self.height)
        return [self.point(*place) for place in places]

    def aimed(self, direction: float) -> "Strip":
        """The same rectangle, read along whichever of its sides lies nearest to `direction`."""
        quarters = round((direction - self.angle) / (math.pi / 2))
        sides = (self.height, self.length) if quarters % 2 else (self.length, self.height)
        angle = self.angle + quarters * math.pi / 2
        return replace(self, length=sides[0], height=sides[1], angle=angle)


def find_strips(picture: np.ndarray) -> list[Strip]:
    """Strips along their longer side, found at the least scale that suits the size of print."""
    area = _inked_area(picture)
    scale = min(MOST_SCALE, math.sqrt(FIRST_LOOK_PIXELS / _pixels(area)))
    strips = _detect(picture, area, scale)
    # With nothing found, the print may be too small to have been seen at all.
    height = float(np.quantile([s.height for s in strips], 0.3)) if strips else 8 / scale
    if height * scale >= LEAST_HEIGHT:
        return strips
    area = _area_around(strips, area) if strips else area
    closer = min(GOOD_HEIGHT / height, MOST_SCALE, math.sqrt(MOST_PIXELS / _pixels(area)))
    return _detect(picture, area, closer) if closer > 1.15 * scale else strips


def _pixels(area: Area) -> int:
    return (area[2] - area[0]) * (area[3] - area[1])


def _area_around(strips: list[Strip], within: Area) -> Area:
    """The part that holds the strips, with room for lines that were missed beside them."""
    corners = np.array([strip.corners for strip in strips]).reshape(-1, 2)
    room = 4 * float(np.median([strip.height for strip in strips]))
    left, top = np.maximum(corners.min(axis=0) - room, within[:2])
    right, bottom = np.minimum(corners.max(axis=0) + room, within[2:])
    return int(left), int(top), math.ceil(right), math.ceil(bottom)


def _inked_area(picture: np.ndarray) -> Area:
    """The part of the picture that is not empty margin."""
    height, width = picture.shape[:2]
    step = math.ceil(max(height, width) / 1000)
    small = resize(picture[:, :, 1], max(1, width // step), max(1, height // step))
    marks = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 24
    x, y, across, down = cv2.boundingRect(marks.view(np.uint8))
    if not across:
        return 0, 0, width, height
    margin = 8
    return (
        max(0, (x - margin) * step),
        max(0, (y - margin) * step),
        min(width, (x + across + margin) * step),
        min(height, (y + down + margin) * step),
    )


def resize(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    """Halving first keeps thin strokes, and is several times quicker than exact averaging."""
    while picture.shape[1] >= 2 * width and picture.shape[0] >= 2 * height:
        even = picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR)


def _detect(whole: np.ndarray, area: Area, scale: float) -> list[Strip]:
    left, top, right, bottom = area
    picture = whole[top:bottom, left:right]
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    small = resize(picture, width, height)
    padded = cv2.copyMakeBorder(small, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
    chances = _text_chances(padded)[:height, :width]
    cores = cv2.dilate((chances > TEXT_CHANCE).view(np.uint8), np.ones((2, 2), np.uint8))
    outlines, _ = cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    strips = []
    for outline in outlines:
        (x, y), (length, thickness), degrees = cv2.minAreaRect(outline)
        if min(length, thickness) < 2 or _mean_inside(chances, outline) < STRIP_CHANCE:
            continue
        if thickness > length:
            length, thickness, degrees = thickness, length, degrees + 90
        grown = GROWTH * length * thickness / (length + thickness)
        sizes = (x, y, length + grown, thickness + grown)
        x, y, length, thickness = (size / scale for size in sizes)
        strips.append(Strip(left + x, top + y, length, thickness, math.radians(degrees)))
    return strips


def _text_chances(picture: np.ndarray) -> np.ndarray:
    """The detector's map, made in overlapping bands: its memory grows with each run's size."""
    height, width = picture.shape[:2]
    bands = math.ceil(height * width / BAND_PIXELS)
    rows = max(4 * OVERLAP, math.ceil(height / bands / 32) * 32)
    maps = []
    for top in range(0, height, rows):
        above = min(top, OVERLAP)
        band = picture[top - above : top + rows + OVERLAP]
        maps.append(networks.text_chances(band)[above : above + rows])
    return np.vstack(maps)


def _mean_inside(chances: np.ndarray, outline: np.ndarray) -> float:
    x, y, width, height = cv2.boundingRect(outline)
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [outline], (1,), offset=(-x, -y))
    return cv2.mean(chances[y : y + height, x : x + width], inside)[0]
