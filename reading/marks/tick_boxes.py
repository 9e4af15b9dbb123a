"""Finds tick boxes, whether each is ticked, and the caption that says what it is for."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from reading.lines import fractions, holds_middle
from reading.pages import Fact, Page, Word
from scoring.records import Box

TYPED = {
    **dict.fromkeys(["☐", "□", "❏", "❑", "◻", "[]", "[_]"], False),
    **dict.fromkeys(["☑", "☒", "⊠", "🗹", "🗷", "[x]", "[X]", "[✓]"], True),
}
# What OCR makes of a box, or of the mark in it.
MISREAD = "☐□口ロ☑☒⊠区図回√✓✔✗✘×■"
# A box's side, in heights of the page's print.
SMALLEST, LARGEST = 0.5, 2.4
LEAST_PIXELS = 7
# The share of a box's inside that a tick covers at least, and a speck at most.
TICKED = 0.06
# In heights of the print: how far a caption may stand from its box, and its words from each other.
CAPTION_REACH, FAR_CAPTION_REACH, WORD_REACH = 2.5, 25, 1.0


class TickBox(NamedTuple):
    box: Box
    ticked: bool


def typed_boxes(words: Sequence[Word]) -> list[TickBox]:
    """Boxes that are characters, or brackets as in "[x]" and "[ ]"."""
    boxes = []
    for word, after in zip(words, [*words[1:], None], strict=False):
        left, top, right, bottom = word.box
        if word.text in TYPED:
            boxes.append(TickBox(word.box, TYPED[word.text]))
        elif word.text[0] in TYPED:
            first = left, top, left + (right - left) / len(word.text), bottom
            boxes.append(TickBox(first, TYPED[word.text[0]]))
        elif word.text == "[" and after and after.text == "]":
            boxes.append(TickBox((left, top, after.box[2], bottom), False))
    return boxes


def drawn_boxes(ink: np.ndarray, grey: np.ndarray, words: Sequence[Word]) -> list[TickBox]:
    """Squares that stand alone in `ink`, ticked if the whole picture has a mark in them."""
    if not words:
        return []
    height, width = ink.shape
    size = median(word.box[3] - word.box[1] for word in words) * height
    least = max(LEAST_PIXELS, round(SMALLEST * size))
    # Only straight strokes are kept, which takes away a tick that runs over the edge.
    level, upright = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, (least - 2) | 1), ((least - 2) | 1, 1))
    )
    frames, boxes = cv2.bitwise_or(level, upright), []
    for outline in cv2.findContours(frames, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, across, down = cv2.boundingRect(outline)
        # An outline that runs the other way round is a hole, such as a cell of a table.
        if min(across, down) < least or cv2.contourArea(outline, True) > 0:
            continue
        if max(across, down) > 1.5 * LARGEST * size:
            continue
        place = np.s_[y : y + down, x : x + across]
        (y, down), (x, across) = (
            _between_sides(level[place], y),
            _between_sides(upright[place].T, x),
        )
        is_sized = least <= min(across, down) and max(across, down) <= LARGEST * size
        if not (is_sized and 0.75 < across / down < 1.34):
            continue
        place = np.s_[y : y + down, x : x + across]
        box = fractions((x, y, x + across, y + down), width, height)
        if _is_frame(level[place], upright[place], grey[place]) and not _is_letter(box, words):
            boxes.append(TickBox(box, _is_ticked(grey, x, y, across, down)))
    return boxes


def without_box_marks(words: Sequence[Word], boxes: Sequence[TickBox]) -> tuple[Word, ...]:
    """The words without what OCR made of the boxes."""
    kept = []
    for word in words:
        if any(_overlap(word.box, each.box) > 0.3 * _area(each.box) for each in boxes):
            text = word.text.strip(MISREAD)
            if text in ("", "x", "X", "v", "V"):
                continue
            word = replace(word, text=text)
        kept.append(word)
    return tuple(kept)


def captioned(boxes: Iterable[TickBox], page: Page) -> tuple[Fact, ...]:
    """A fact for each box that has a caption, in reading order. Of two in one place the first."""
    distinct: list[TickBox] = []
    for each in boxes:
        if not any(
            holds_middle(o.box, each.box) or holds_middle(each.box, o.box) for o in distinct
        ):
            distinct.append(each)
    facts = []
    for each in sorted(distinct, key=lambda each: (round(each.box[1], 2), each.box[0])):
        if caption := _caption(each.box, [other.box for other in distinct], page):
            facts.append(Fact("tick-box", str(each.ticked).lower(), label=caption, box=each.box))
    return tuple(facts)


def _between_sides(strokes: np.ndarray, start: int) -> tuple[int, int]:
    """The first long row and the distance past the last, which leaves out a tick's tail."""
    lengths = strokes.sum(axis=1)
    first, last = np.flatnonzero(lengths >= 0.7 * lengths.max())[[0, -1]].tolist()
    return start + first, last - first + 1


def _is_frame(level: np.ndarray, upright: np.ndarray, grey: np.ndarray) -> bool:
    """Four whole, thin sides with square corners, unlike a letter D or a solid bullet."""
    edge = max(2, len(level) // 6)
    sides = level[:edge].T, level[-edge:].T, upright[:, :edge], upright[:, -edge:]
    if min(side.any(axis=1).mean() for side in sides) < 0.85:
        return False
    dark = grey < (int(grey.min()) + int(grey.max())) / 2
    return bool(dark.mean() < 0.8 and level[edge:-edge].mean(axis=1).max() < 0.9)


def _is_letter(box: Box, words: Sequence[Word]) -> bool:
    """Whether OCR read a character of a longer word there, such as a square zero."""
    for word in words:
        if holds_middle(word.box, box) and len(word.text) > 1:
            place = ((box[0] + box[2]) / 2 - word.box[0]) / (word.box[2] - word.box[0])
            index = min(int(place * len(word.text)), len(word.text) - 1)
            if index not in (0, len(word.text) - 1) or word.text[index] not in MISREAD:
                return True
    return False


def _is_ticked(grey: np.ndarray, x: int, y: int, across: int, down: int) -> bool:
    edge = max(2, round(min(across, down) / 4))
    whole = grey[y : y + down, x : x + across]
    inside = whole[edge:-edge, edge:-edge]
    paper = float(np.quantile(whole, 0.9))
    return bool((inside < paper - max(50, (paper - whole.min()) / 3)).mean() > TICKED)


def _caption(box: Box, boxes: Sequence[Box], page: Page) -> str:
    """The words beside a box, up to a wide gap or the next box."""
    middle = (box[1] + box[3]) / 2

    def is_level(other: Box) -> bool:
        return other[1] < middle < other[3] or box[1] < (other[1] + other[3]) / 2 < box[3]

    row = sorted(filter(is_level, boxes))
    words = [
        w
        for w in page.words
        if is_level(w.box) and not any(holds_middle(b, w.box) and len(w.text) <= 3 for b in row)
    ]
    if not words:
        return ""
    unit = median(word.box[3] - word.box[1] for word in words) * page.height / page.width

    def beside(own: Box, side: int) -> tuple[float, list[Word]]:
        """The gap to the nearest word on the right (1) or left (-1), and the run that it starts."""
        start = side * (own[0] + own[2]) / 2
        stop = min((s for b in row if (s := side * (b[0] + b[2]) / 2) > start), default=2)
        spans = {w: sorted((side * w.box[0], side * w.box[2])) for w in words}
        inside = sorted(
            (w for w in words if start < sum(spans[w]) / 2 < stop), key=spans.__getitem__
        )
        gap = (spans[inside[0]][0] - max(side * own[0], side * own[2])) / unit if inside else 99
        return gap, list(_unbroken(inside, spans, WORD_REACH * unit))

    (right_gap, right), (left_gap, left) = beside(box, 1), beside(box, -1)
    # In "Yes ☐ No ☐" the last box has nothing after it, so every caption stands before its box.
    leads = beside(row[-1], 1)[0] > CAPTION_REACH >= beside(row[0], -1)[0]
    if right_gap <= CAPTION_REACH and not (leads and left_gap <= CAPTION_REACH):
        chosen = right
    else:
        chosen = left if left_gap <= FAR_CAPTION_REACH else []
    texts = (word.text.lstrip(MISREAD) for word in words if word in chosen)
    caption = " ".join(filter(None, texts)).strip(" .:_…")
    return caption if any(map(str.isalnum, caption)) else ""


def _unbroken(words: list[Word], spans: dict[Word, list[float]], reach: float) -> Iterator[Word]:
    for before, word in zip([None, *words], words, strict=False):
        if before and spans[word][0] - spans[before][1] > reach:
            return
        yield word


def _overlap(a: Box, b: Box) -> float:
    return _area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def _area(box: Box) -> float:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])
