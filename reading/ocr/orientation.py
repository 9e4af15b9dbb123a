"""Finds which way the text of a picture runs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from reading.ocr import networks
from reading.ocr.detection import Strip, find_strips
from reading.ocr.recognition import cut, quick_look
from reading.upright import Uprighting

LEAST_SKEW = 0.4
# Text that slants by more degrees than this was printed so, like the labels of a chart.
MOST_SKEW = 35
# Only a strip this many times longer than it is high shows which way its text runs.
LONG = 3
SAMPLE = 7
LEAST_LEGIBLE = 4
QUARTER = math.pi / 2
ANTICLOCKWISE = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
# The recogniser drops a last letter that touches the end. In heights, for both ends together.
END_ROOM = 0.2


def orient(picture: np.ndarray) -> tuple[list[Strip], float]:
    """The strips of a picture, and the angle along which most read, in radians, clockwise."""
    strips = find_strips(picture)
    axis = _axis(strips)
    if not strips or (abs(axis) < QUARTER / 2 and _is_upright(picture, _sample(strips, axis))):
        return strips, axis
    # The detector runs the lines of a sideways page together, so it looks from the side as well.
    views = [strips, _strips_when_turned(picture, 1)]
    trials = [
        (_legibility(_read(picture, _sample(view, direction))), direction)
        for view in views
        for direction in (_axis(view), _axis(view) + math.pi)
    ]
    legibility, direction = max(trials, key=lambda trial: trial[0])
    if legibility < LEAST_LEGIBLE:
        return strips, 0.0
    quarters = round(direction / QUARTER) % 4
    # Finding the strips on the upright page gives the same words as a page scanned upright.
    strips = views[quarters] if quarters < 2 else _strips_when_turned(picture, quarters)
    slope = math.remainder(_axis(strips), QUARTER)
    return strips, quarters * QUARTER + slope


def correction(direction: float) -> tuple[int, float]:
    """The quarter turns and the skew, both in degrees, that bring such text level."""
    turn = round(-math.degrees(direction) / 90) * 90
    skew = round(-math.degrees(direction) - turn, 2)
    return turn % 360, skew if abs(skew) >= LEAST_SKEW else 0.0


def _axis(strips: Sequence[Strip]) -> float:
    """The angle along which most of the text runs, one way or the other."""
    long = [strip for strip in strips if strip.length > LONG * strip.height]
    long = long or [strip for strip in strips if strip.length > LONG / 2 * strip.height]
    if not long:
        return 0.0
    angles = np.array([strip.angle for strip in long])
    weights = np.array([strip.length for strip in long])
    rough = float(np.angle(np.sum(weights * np.exp(2j * angles)))) / 2
    offsets = (angles - rough + math.pi / 2) % math.pi - math.pi / 2
    angle = rough + float(np.quantile(offsets, 0.5, weights=weights, method="inverted_cdf"))
    return angle if abs(math.remainder(math.degrees(angle), 90)) <= MOST_SKEW else 0.0


def _sample(strips: Sequence[Strip], direction: float) -> list[Strip]:
    """The middles of the longest strips."""
    aimed = sorted((s.aimed(direction) for s in strips), key=lambda s: -s.length / s.height)
    return [replace(s, length=min(s.length, 8 * s.height)) for s in aimed[:SAMPLE]]


def _is_upright(picture: np.ndarray, sample: Sequence[Strip]) -> bool:
    """A small classifier settles most pages, and reading the sample most of the rest."""
    least_legible = 0.85
    if sum(strip.length > 1.5 * LONG * strip.height for strip in sample) == SAMPLE:
        flips = [networks.flip_chance(cut(picture, s, 192, 48)) for s in sample]
        if np.mean(flips) < 0.2:
            return True
        if np.mean(flips) < 0.4:
            # Faint print reads at about 0.75, and print that is upside down at about 0.3.
            least_legible = 0.65
    chances = _read(picture, sample)
    return len(chances) >= 3 * len(sample) and _legibility(chances) > least_legible * len(chances)


def _read(picture: np.ndarray, strips: Sequence[Strip]) -> list[float]:
    spans = [span for strip in strips for span in quick_look(picture, strip)[0]]
    # Dashes and dots read as well from any side.
    return [p for s in spans for c, p in zip(s.text, s.chances, strict=True) if c.isalnum()]


def _legibility(chances: Sequence[float]) -> float:
    """Roughly, how many characters were read with confidence."""
    return sum(chance**4 for chance in chances)


def _strips_when_turned(picture: np.ndarray, quarters: int) -> list[Strip]:
    """The strips found with the picture turned anticlockwise, placed on the picture as it is."""
    turned = cv2.rotate(picture, ANTICLOCKWISE[quarters])
    back = Uprighting(turned.shape[1], turned.shape[0], 90 * quarters)
    return [
        Strip(*back.move(s.x, s.y), s.length, s.height, s.angle + quarters * QUARTER)
        for s in find_strips(turned)
    ]


def aim(strip: Strip, direction: float) -> Strip:
    """The strip as it should be read. A short one's own angle means little: it takes the page's."""
    slant = math.remainder(strip.angle - direction, math.pi)
    along = strip.length > LONG * strip.height and abs(slant) < math.pi / 3
    strip = strip.aimed(direction + slant if along else direction)
    angle = strip.angle if strip.length > 2 * strip.height else direction
    return replace(strip, length=strip.length + END_ROOM * strip.height, angle=angle)
