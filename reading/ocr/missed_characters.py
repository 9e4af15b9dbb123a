"""Finds the lone characters that the detector passes over, such as a quantity in its own column."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from reading.ocr.detection import Strip, resize

# The picture is searched at a scale where a strip is this many pixels high.
WORKING_HEIGHT = 24
# Ink is at least this much darker than the paper around it, as a share of the paper's brightness.
LEAST_CONTRAST = 0.16
MOST_BLOTS = 150


def is_column(strip: Strip, usual_height: float) -> bool:
    """Whether the detector ran lone characters of several lines together."""
    return (
        strip.height > 1.5 * max(usual_height, strip.length) and strip.length < 1.5 * usual_height
    )


def find_missed_characters(
    picture: np.ndarray, strips: Sequence[Strip], direction: float
) -> list[Strip]:
    """A strip for each blot of a character's size that is level with a strip but outside all."""
    lines = [strip for strip in strips if strip.length > 1.5 * strip.height]
    if not lines:
        return []
    usual = float(np.median([strip.height for strip in lines]))
    scale = min(1.0, WORKING_HEIGHT / usual)
    ink, paper = _ink_and_paper(picture, scale)
    covered = np.zeros_like(ink)
    for strip in strips:
        outline = np.array(strip.corners) * scale
        cv2.fillConvexPoly(covered, np.rint(outline).astype(np.int32), (1,))

    _, _, stats, _ = cv2.connectedComponentsWithStats(ink)
    boxes = stats[1:, :4]
    heights, widths = boxes[:, 3], boxes[:, 2]
    if abs(math.sin(direction)) > abs(math.cos(direction)):
        heights, widths = widths, heights
    size = usual * scale
    sized = (heights > 0.35 * size) & (heights < 1.1 * size) & (widths < 1.4 * heights)
    places = np.array([(s.x, s.y, s.height, s.angle) for s in lines])
    blots = []
    for x, y, width, height in boxes[sized].tolist():
        if covered[y : y + height, x : x + width].mean() > 0.3:
            continue
        blot = Strip(
            (x + width / 2) / scale, (y + height / 2) / scale, width / scale, height / scale, 0
        )
        blot = replace(blot.aimed(direction), angle=direction)
        if _is_level(blot, places) and _stands_alone(
            ink, paper, (x, y, width, height), round(size / 8)
        ):
            blots.append(replace(blot, length=blot.length + blot.height, height=1.6 * blot.height))
    # More than this is a texture or a halftone.
    return blots if len(blots) <= MOST_BLOTS else []


def _ink_and_paper(picture: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    height, width = (max(1, round(side * scale)) for side in picture.shape[:2])
    grey = cv2.blur(resize(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), width, height), (2, 2))
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    ink = cv2.divide(grey, paper, scale=255) < 255 * (1 - LEAST_CONTRAST)
    # Joins the dots of a dot-matrix character.
    return cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8)), paper


def _is_level(blot: Strip, places: np.ndarray) -> bool:
    x, y, height, angle = places.T
    off = np.abs((blot.y - y) * np.cos(angle) - (blot.x - x) * np.sin(angle))
    return bool(((off < 0.35 * height) & (blot.height < height)).any())


def _stands_alone(
    ink: np.ndarray, paper: np.ndarray, box: tuple[int, int, int, int], room: int
) -> bool:
    """Unlike a piece of a logo, a bar code or the paper's edge, it has even, bare paper around."""
    x, y, width, height = box
    around = np.s_[max(0, y - room) : y + height + room, max(0, x - room) : x + width + room]
    even = paper[around].min() > 0.7 * paper[around].max()
    return bool(even and ink[around].sum() < 1.6 * ink[y : y + height, x : x + width].sum())
