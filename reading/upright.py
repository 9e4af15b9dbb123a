"""Turning a page upright: one mapping for its picture and for the places on it."""

import math
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

# A page more than this many times as long as it is wide is scrolled, not squeezed to fit.
TALL = 2
LONGEST_SCROLL = 8


@dataclass(frozen=True)
class Uprighting:
    """A clockwise turn of `degrees` about the middle of a sheet, which grows to fit."""

    width: float
    height: float
    degrees: float

    @cached_property
    def _cos_sin(self) -> tuple[float, float]:
        angle = math.radians(self.degrees)
        return round(math.cos(angle), 12), round(math.sin(angle), 12)

    @cached_property
    def size(self) -> tuple[float, float]:
        cos, sin = map(abs, self._cos_sin)
        return self.width * cos + self.height * sin, self.width * sin + self.height * cos

    def move(self, x: float, y: float) -> tuple[float, float]:
        cos, sin = self._cos_sin
        x, y = x - self.width / 2, y - self.height / 2
        return x * cos - y * sin + self.size[0] / 2, x * sin + y * cos + self.size[1] / 2


def turn_picture(picture: Image.Image, degrees: float) -> Image.Image:
    if not degrees:
        return picture
    return picture.rotate(-degrees, Image.Resampling.BILINEAR, expand=True, fillcolor="white")


def fit_scale(width: float, height: float, longest_side: int) -> float:
    """Pixels for each unit of a page that is shown at this size."""
    long, short = max(width, height), min(width, height)
    return longest_side / max(min(long, TALL * short), long / LONGEST_SCROLL)
