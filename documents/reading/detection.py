"""Finds the strips of text in a picture."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from documents.reading import networks

FIRST_LOOK_PIXELS = 400_000
MOST_PIXELS = 2_500_000
# Heights of a typical strip, in the detector's pixels: below the first it starts to miss and
# merge lines, so it looks again at the second.
LEAST_HEIGHT = 13
GOOD_HEIGHT = 17
TEXT_CHANCE = 0.3
STRIP_CHANCE = 0.5
# The detector marks the core of a line, which is grown by this many times area over perimeter.
GROWTH = 1.4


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

    def aimed(self, direction: float) -> "Strip":
        """The same rectangle, read along whichever of its sides lies nearest to `direction`."""
        quarters = round((direction - self.angle) / (math.pi / 2))
        sides = (self.height, self.length) if quarters % 2 else (self.length, self.height)
        angle = self.angle + quarters * math.pi / 2
        return replace(self, length=sides[0], height=sides[1], angle=angle)


def find_strips(picture: np.ndarray) -> list[Strip]:
    """Strips along their longer side, found at the least scale that suits the size of print."""
    left, top, right, bottom = _inked_area(picture)
    area = picture[top:bottom, left:right]
    pixels = area.shape[0] * area.shape[1]
    scale = min(2.0, math.sqrt(FIRST_LOOK_PIXELS / pixels))
    strips = _detect(area, scale)
    height = float(np.median([strip.height for strip in strips])) if strips else 0.0
    if height * scale < LEAST_HEIGHT:
        wanted = GOOD_HEIGHT / height if strips else 2 * scale
        closer = min(wanted, 2.0, math.sqrt(MOST_PIXELS / pixels))
        if closer > 1.15 * scale:
            strips = _detect(area, closer)
    return [replace(strip, x=strip.x + left, y=strip.y + top) for strip in strips]


def _inked_area(picture: np.ndarray) -> tuple[int, int, int, int]:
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


def _detect(picture: np.ndarray, scale: float) -> list[Strip]:
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    small = resize(picture, width, height)
    padded = cv2.copyMakeBorder(small, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
    chances = networks.run(networks.Network.DETECTOR, padded)[0, :height, :width]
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
        strips.append(Strip(x, y, length, thickness, math.radians(degrees)))
    return strips


def _mean_inside(chances: np.ndarray, outline: np.ndarray) -> float:
    x, y, width, height = cv2.boundingRect(outline)
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [outline], (1,), offset=(-x, -y))
    return cv2.mean(chances[y : y + height, x : x + width], inside)[0]
