"""Puts Hebrew and Arabic into the order in which they are read.

Programs write such text into a PDF in either order, and PDFium turns some of it round. So the
characters are first sorted by where they stand, and the reading order is worked out from that.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from reading.bidi import LETTER, MIRRORED, direction, turned
from reading.lines import LooseWord

# As a share of the height of the print.
LEAST_SPACE = 0.1
# Where a file gives this ligature its own code, PDFium spells it out without turning it round.
_LAM_ALEF = re.compile("\u0644[\u0622\u0623\u0625\u0627]")
_MISCODED = re.compile("(?<=[א-ת])[à-ú]+(?![a-zà-ú])|(?<![A-Za-zà-ú])[à-ú]+(?=[א-ת])")


def as_printed(
    text: str, boxes: np.ndarray, spaced: np.ndarray, level: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The characters' order from left to right along each line, and which follow a space."""
    left, top, right, bottom = boxes.T
    is_mark = np.array([unicodedata.category(character) == "Mn" for character in text])
    size = bottom - top
    steps = np.abs(np.diff(top + bottom)) > np.minimum(size[1:], size[:-1]) / 2
    lines = np.cumsum(np.append(0, (steps & ~is_mark[1:] & ~is_mark[:-1]) | ~level[1:]))
    places = (left + right) / 2
    order, gaps = [], []
    for line in np.split(np.arange(len(text)), np.flatnonzero(np.diff(lines)) + 1):
        letters = line[~is_mark[line]]
        if not len(letters):
            order.append(line)
            gaps.append(spaced[line])
            continue
        for mark in line[is_mark[line]]:
            base = letters[np.abs(places[letters] - places[mark]).argmin()]
            places[mark], boxes[mark] = places[base], boxes[base]
        # PDFium has already turned round the letters of a ligature, which share one box.
        line = line[np.lexsort((line, ~is_mark[line], places[line]))]
        for pair in _LAM_ALEF.finditer("".join(map(text.__getitem__, line))):
            start = pair.start()
            if (places[line] == places[line[start]]).nonzero()[0].tolist() == [start, start + 1]:
                line[start : start + 2] = line[start + 1], line[start]
        order.append(line)
        # PDFium adds spaces where it sees the pen move back, so one counts only with room for it.
        room = (left[line[1:]] - right[line[:-1]]) / np.maximum(size[line[1:]], 1e-6)
        parted = spaced[np.maximum(line[1:], line[:-1])] | (np.abs(np.diff(line)) > 1)
        usual = max(0, np.median(room[~parted])) if not parted.all() else 0
        gaps.append(np.append(True, parted & (room > usual + LEAST_SPACE)))
    return np.concatenate(order), np.concatenate(gaps)


def with_hebrew_mended(text: str) -> str:
    """Some fonts give a letter's byte in Windows-1255 as if it were Latin-1: "ð" for "נ"."""
    return _MISCODED.sub(lambda run: run[0].encode("latin-1").decode("cp1255"), text)


def as_read(words: Sequence[LooseWord]) -> Sequence[LooseWord]:
    """The words of one phrase, given as they stand from left to right."""
    pattern = "".join(direction(word.text) for word in words)
    if "R" not in pattern:
        return words
    # A phrase runs left to right only if it both starts and ends with Latin words.
    runs_right = not re.fullmatch("N*L.*LN*", pattern)
    inner = "L(?:[LN]*L)?" if runs_right else "R(?:[RN]*R)?"
    in_run = {i: run.start() for run in re.finditer(inner, pattern) for i in range(*run.span())}
    runs = [list(run) for _, run in groupby(range(len(words)), lambda i: in_run.get(i, i))]
    if runs_right:
        order = [index for run in reversed(runs) for index in run]
    else:
        order = [index for run in runs for index in reversed(run)]
    texts = [_turned(words[i].text) if runs_right or i in in_run else words[i].text for i in order]
    return [words[i]._replace(text=t) for i, t in zip(order, _paired(texts), strict=True)]


def _turned(word: str) -> str:
    if not LETTER.search(word):
        # A figure or a Latin word is as it stands, but for the sentence's own signs on its left.
        signs = re.match(r"[:;,]|\.(?!\d)", word)
        return word[1:] + word[0] if signs else word
    return unicodedata.normalize("NFKC", turned(word))


def _paired(texts: list[str]) -> list[str]:
    """Files differ in whether a bracket is named for its shape or its meaning."""
    first = re.search(r"[()\[\]{}]", "".join(texts))
    if not first or first[0] in "([{":
        return texts
    return [text if direction(text) == "L" else text.translate(MIRRORED) for text in texts]
