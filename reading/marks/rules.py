"""Finds the ruled lines in an upright picture of a page."""

import cv2
import numpy as np

from reading.lines import fractions
from scoring.records import Box

# As shares of the page's shorter side.
SHORTEST, THICKEST = 1 / 16, 1 / 100
LEAST_CONTRAST = 24
# More than this is hatching or a photograph.
MOST_RULES = 400


def ink_of(grey: np.ndarray) -> np.ndarray:
    """1 where a thin stroke is darker than what lies around it, and 0 elsewhere."""
    depth = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8))
    return (depth > LEAST_CONTRAST).view(np.uint8)


def find_rules(ink: np.ndarray) -> tuple[Box, ...]:
    height, width = ink.shape
    side, rules = min(height, width), []
    length = max(3, round(SHORTEST * side)) | 1
    for is_level in (True, False):
        shape = (1, length) if is_level else (length, 1)
        cores = cv2.erode(ink, np.ones(shape, np.uint8), borderValue=(0,))
        for outline in cv2.findContours(cores, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, across, down = cv2.boundingRect(outline)
            if is_level and down <= THICKEST * side:
                rules.append((x - length / 2, y + down / 2, x + across + length / 2, y + down / 2))
            elif not is_level and across <= THICKEST * side:
                rules.append(
                    (x + across / 2, y - length / 2, x + across / 2, y + down + length / 2)
                )
    rules.sort(key=lambda rule: (rule[1], rule[0]))
    return tuple(fractions(r, width, height) for r in rules) if len(rules) <= MOST_RULES else ()
