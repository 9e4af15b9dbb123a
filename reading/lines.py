"""Puts pieces of text into lines that run across the whole page."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reading.pages import Word
from scoring.records import Box

# Two pieces share a line when their middles are within this share of the smaller one's height.
SAME_LINE = 0.55
# Print that covers more of its neighbour than this stands above or below it, not beside it.
MOST_OVERLAP = 0.5


class LooseWord(NamedTuple):
    """A word that has no line yet. Its box is in the page's own units."""

    text: str
    box: Box
    confidence: float = 1.0


class Phrase(NamedTuple):
    """Words known to follow one another, and the level of their middle at either end."""

    left: float
    right: float
    start: float
    end: float
    height: float
    tokens: Sequence[LooseWord]


def arrange(phrases: Iterable[Phrase], width: float, height: float) -> tuple[Word, ...]:
    """The words in reading order, with line numbers and boxes as fractions of the page."""
    lines = sorted(_chain(phrases), key=lambda line: sum(p.start + p.end for p in line) / len(line))
    return tuple(
        Word(token.text, fractions(token.box, width, height), number, token.confidence)
        for number, line in enumerate(lines)
        for phrase in line
        for token in phrase.tokens
    )


def _chain(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """Grow lines from left to right, so that they can follow the bend of photographed paper."""
    lines: list[list[Phrase]] = []
    ends: list[tuple[float, int]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.left):
        reach = SAME_LINE * phrase.height
        first = bisect_left(ends, (phrase.start - reach, 0))
        last = bisect_right(ends, (phrase.start + reach, len(lines)))
        near = [
            (abs(ends[place][0] - phrase.start), place)
            for place in range(first, last)
            if _continues(lines[ends[place][1]][-1], phrase)
        ]
        if near:
            _, number = ends.pop(min(near)[1])
            lines[number].append(phrase)
        else:
            number = len(lines)
            lines.append([phrase])
        insort(ends, (phrase.end, number))
    return lines


def _continues(before: Phrase, after: Phrase) -> bool:
    if abs(before.end - after.start) / min(before.height, after.height) > SAME_LINE:
        return False
    if before.right <= after.left:
        return True
    overlap = min(before.right, after.right) - after.left
    narrower = min(before.right - before.left, after.right - after.left)
    return overlap <= max(MOST_OVERLAP * narrower, after.height / 2)


def fractions(box: Box, width: float, height: float) -> Box:
    left, top, right, bottom = box
    return (
        _share(left / width),
        _share(top / height),
        _share(right / width),
        _share(bottom / height),
    )


def holds_middle(outer: Box, inner: Box) -> bool:
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] < x < outer[2] and outer[1] < y < outer[3]


def _share(value: float) -> float:
    """Four decimals are finer than a pixel of any screen, and keep stored pages small."""
    return 0.0 if value < 0 else 1.0 if value > 1 else int(value * 10_000 + 0.5) / 10_000
