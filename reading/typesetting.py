"""Lays text and tables out on pages, and draws them, for files that have no pages of their own."""

import math
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain, pairwise, zip_longest
from typing import NamedTuple

from msgspec.structs import replace
from PIL import Image, ImageDraw

from reading.bidi import LETTER, glyphs_of, spans_to_mirror
from reading.fonts import glyph_of, text_width
from reading.limits import Limits
from reading.lines import fractions
from reading.pages import Page, Word
from reading.upright import fit_scale
from scoring.records import Box, Notice

WIDTH, HEIGHT, MARGIN = 595, 842, 40
ROOM = WIDTH - 2 * MARGIN
FONT_SIZE = 10
# As multiples of the font's size.
LINE_HEIGHT, PRINT_HEIGHT = 1.4, 1.3
# Plain text is aligned with spaces, as if every character were this wide.
CHARACTER_WIDTH = 5.5
COLUMN_GAP = 18
# A table makes the page wider sooner than wrap a cell to less than this.
NARROWEST_WRAP = 150
RULE_GAP = 4
_CONTROLS = re.compile("[\0-\x08\x0e-\x1f\x7f\ud800-\udfff\u200b\u200e\u200f\ufeff]")


@dataclass(frozen=True)
class Paragraph:
    """Text that wraps, and keeps its line breaks. One with a `key` has its place reported."""

    text: str
    size: int = FONT_SIZE
    align_right: bool = False
    key: Hashable = None


@dataclass(frozen=True)
class Merged:
    """A cell that runs across several columns."""

    content: "Block"
    columns: int


@dataclass(frozen=True)
class TableBlock:
    """A table. One that is `ruled` has a line under each row."""

    rows: Sequence[Sequence["Block | Merged"]]
    ruled: bool = False

    @cached_property
    def column_widths(self) -> tuple[list[float], list[float]]:
        """The least that each column needs and the most that it can use, with the gap after it."""
        spans = sorted((s for row in self.rows for s in _spans(row)), key=lambda s: s[2] - s[1])
        columns = max((stop for _, _, stop in spans), default=0)
        least, most = [0.0] * columns, [0.0] * columns
        for content, first, stop in spans:
            for widths, needed in zip((least, most), _extent(content), strict=True):
                if needed:
                    widths[stop - 1] += max(0, needed + COLUMN_GAP - sum(widths[first:stop]))
        return least, list(map(max, least, most))


class PageBreak:
    """What follows starts a new page."""


Block = str | Paragraph | TableBlock | PageBreak | Notice | list["Block"]
"""An empty string is an empty line, and a list is blocks one under another.

A notice takes no room, and goes on the first page.
"""


class Typeset(NamedTuple):
    pages: list[Page]
    places: dict[Hashable, tuple[int, Box]]
    """For each paragraph's key, the number of the page where it starts, and its box there."""


class _Placed(NamedTuple):
    text: str
    left: float
    right: float
    paragraph: Paragraph


@dataclass
class _Line:
    words: list[_Placed] = field(default_factory=list)
    rules: list[tuple[float, float]] = field(default_factory=list)
    starts_page: bool = False

    @property
    def height(self) -> float:
        size = max((word.paragraph.size for word in self.words), default=FONT_SIZE)
        return size * LINE_HEIGHT + (RULE_GAP if self.rules else 0)


def typeset(blocks: Iterable[Block], limits: Limits) -> Typeset:
    """At least one page, A4 unless a table needs it wider."""
    result, blocks = Typeset([], {}), list(blocks)
    lines: list[_Line] = []
    used = 0.0
    for line in _lines(blocks, 0, ROOM):
        if lines and (line.starts_page or used + line.height > HEIGHT - 2 * MARGIN):
            _add_page(result, lines, limits)
            lines, used = [], 0.0
        if lines or line.words:
            lines.append(line)
            used += line.height
    if lines or not result.pages:
        _add_page(result, lines, limits)
    notices = dict.fromkeys(leaf for leaf in _leaves(blocks) if isinstance(leaf, Notice))
    result.pages[0] = replace(result.pages[0], notices=tuple(notices))
    return result


def text_of(block: Block) -> str:
    """The text without its layout: a line for each paragraph."""
    texts = (leaf.text if isinstance(leaf, Paragraph) else leaf for leaf in _leaves(block))
    return "\n".join(text for text in texts if isinstance(text, str))


def draw_page(content: bytes, page: Page, longest_side: int) -> Image.Image:
    """A typeset page is drawn from its own words, so it looks the same however layout changes."""
    scale = fit_scale(page.width, page.height, longest_side)
    image = Image.new("L", (round(page.width * scale), round(page.height * scale)), "white")
    for left, top, right, _ in page.rules:
        level = top * image.height
        ImageDraw.Draw(image).line((left * image.width, level, right * image.width, level), 190)
    for word in page.words:
        size = max(1, round((word.box[3] - word.box[1]) * page.height / PRINT_HEIGHT))
        left, top = word.box[0] * image.width, round(word.box[1] * image.height)
        # The font rounds each letter's width to whole pixels, so a word would outgrow its box.
        for character in glyphs_of(word.text):
            glyph, margin = glyph_of(character, max(1, size * scale))
            image.paste(0, (round(left) - margin, top), glyph)
            left += text_width(character, size) * scale
    return image


def _leaves(block: Block | Merged) -> Iterator[Block]:
    if isinstance(block, Merged):
        yield from _leaves(block.content)
    elif isinstance(block, TableBlock | list):
        for each in block if isinstance(block, list) else chain.from_iterable(block.rows):
            yield from _leaves(each)
    else:
        yield block


def _add_page(result: Typeset, lines: list[_Line], limits: Limits) -> None:
    number = len(result.pages) + 1
    limits.check_pages(number)
    edges = [word.right for line in lines for word in line.words]
    width = math.ceil(max([ROOM, *edges]) - 1e-6) + 2 * MARGIN
    words: list[Word] = []
    rules: list[Box] = []
    bottom = float(MARGIN)
    for line in lines:
        bottom += line.height
        floor = bottom - (RULE_GAP if line.rules else 0) - 1
        row = words[-1].line + 1 if words else 0
        for text, left, right, paragraph in line.words:
            top = floor - paragraph.size * PRINT_HEIGHT
            box = fractions((MARGIN + left, top, MARGIN + right, floor), width, HEIGHT)
            words.append(Word(text, box, row))
            if paragraph.key is not None:
                first, before = result.places.get(paragraph.key, (number, box))
                if first == number:
                    result.places[paragraph.key] = number, _around(before, box)
        level = bottom - RULE_GAP / 2
        for left, right in line.rules:
            rules.append(fractions((MARGIN + left, level, MARGIN + right, level), width, HEIGHT))
    result.pages.append(Page(number, width, HEIGHT, tuple(words), "typeset", rules=tuple(rules)))


def _around(a: Box, b: Box) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def _lines(block: Block, left: float, room: float) -> Iterator[_Line]:
    if isinstance(block, list):
        for each in block:
            yield from _lines(each, left, room)
    elif isinstance(block, TableBlock):
        yield from _table_lines(block, left, room)
    elif isinstance(block, PageBreak):
        yield _Line(starts_page=True)
    elif not isinstance(block, Notice):
        paragraph = Paragraph(block) if isinstance(block, str) else block
        for text in _text_lines(paragraph):
            for words in _wrap(text, paragraph, room):
                shift = left + (room - words[-1].right if paragraph.align_right and words else 0)
                placed = _as_printed(words) if LETTER.search(text) else words
                yield _Line([_Placed(t, a + shift, b + shift, p) for t, a, b, p in placed])


def _as_printed(words: list[_Placed]) -> list[_Placed]:
    """Hebrew and Arabic keep their order and change places, within each column of the line."""
    placed = list(words)
    gaps = (at for at in range(1, len(words)) if words[at].left - words[at - 1].right > FONT_SIZE)
    for first, last in pairwise((0, *gaps, len(words))):
        for start, stop in spans_to_mirror([word.text for word in words[first:last]]):
            run = placed[first + start : first + stop]
            both = min(word.left for word in run) + max(word.right for word in run)
            placed[first + start : first + stop] = [
                word._replace(left=both - word.right, right=both - word.left) for word in run
            ]
    return placed


def _text_lines(paragraph: Paragraph) -> list[str]:
    return _CONTROLS.sub("", paragraph.text).expandtabs().splitlines() or [""]


def _wrap(text: str, paragraph: Paragraph, room: float) -> Iterator[list[_Placed]]:
    line: list[_Placed] = []
    space = text_width(" ", paragraph.size)
    for match in re.finditer(r"(?<!\s)(\s*)(\S+)", text):
        left = line[-1].right + space if line else 0
        if len(match[1]) > 2:
            aligned = match.start(2) * CHARACTER_WIDTH
            left = max(left + space, aligned if aligned < room else 0)
        for piece in _pieces(match[2], paragraph.size, room):
            width = text_width(piece, paragraph.size)
            if left + width > room + 1e-6:
                if line:
                    yield line
                line, left = [], 0
            line.append(_Placed(piece, left, left + width, paragraph))
            left += width
    yield line


def _pieces(word: str, size: int, room: float) -> Iterator[str]:
    """The word, or as much of it at a time as fits on a line."""
    start, width = 0, 0.0
    # Arabic letters are narrower joined than one by one.
    if len(word) * size > room and text_width(word, size) > room + 1e-6:
        for index, character in enumerate(word):
            width += text_width(character, size)
            if width > room + 1e-6 and index > start:
                yield word[start:index]
                start, width = index, text_width(character, size)
    yield word[start:]


def _table_lines(table: TableBlock, left: float, room: float) -> Iterator[_Line]:
    least, most = table.column_widths
    slack = sum(most) - sum(least)
    share = min(1, max(0, room + COLUMN_GAP - sum(least)) / slack) if slack else 0
    widths = (low + share * (high - low) for low, high in zip(least, most, strict=True))
    edges = list(accumulate(widths, initial=left))
    for row in table.rows:
        cells = [
            _lines(content, edges[first], edges[stop] - edges[first] - COLUMN_GAP)
            for content, first, stop in _spans(row)
        ]
        line = None
        for beside in zip_longest(*cells, fillvalue=_Line()):
            if line:
                yield line
            words = [word for part in beside for word in part.words]
            line = _Line(words, [rule for part in beside for rule in part.rules])
        if line and table.ruled:
            line.rules = [(left, edges[-1] - COLUMN_GAP)]
        yield line or _Line()


def _spans(row: Sequence[Block | Merged]) -> Iterator[tuple[Block, int, int]]:
    """Each cell's content, its first column and the column after its last."""
    first = 0
    for cell in row:
        content, columns = (cell.content, cell.columns) if isinstance(cell, Merged) else (cell, 1)
        yield content, first, first + columns
        first += columns


def _extent(block: Block) -> tuple[float, float]:
    """The least width that a block needs, and the most that it can use."""
    if isinstance(block, PageBreak | Notice):
        return 0, 0
    if isinstance(block, TableBlock):
        least, most = (max(0, sum(widths) - COLUMN_GAP) for widths in block.column_widths)
        return least, most
    if isinstance(block, list):
        least, most = map(max, zip((0, 0), *map(_extent, block), strict=True))
        return least, most
    paragraph = Paragraph(block) if isinstance(block, str) else block
    lines = [words for text in _text_lines(paragraph) for words in _wrap(text, paragraph, ROOM)]
    most = max(words[-1].right if words else 0 for words in lines)
    longest = max((word.right - word.left for words in lines for word in words), default=0)
    return max(longest, min(most, NARROWEST_WRAP)), most
