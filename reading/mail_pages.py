"""Lays the text of an email out on pages, and draws them."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from itertools import groupby, islice

from PIL import Image, ImageDraw, ImageFont

from reading.limits import Limits
from reading.lines import fractions
from reading.pages import Page, Word

WIDTH, HEIGHT, MARGIN = 595, 842, 40
FONT_SIZE = 10
LINE_HEIGHT = 14
PRINT_HEIGHT = 13
LINES_A_PAGE = (HEIGHT - 2 * MARGIN) // LINE_HEIGHT
ROOM = WIDTH - 2 * MARGIN
# Plain text is aligned with spaces, as if every character were this wide.
CHARACTER_WIDTH = 5.5
COLUMN_GAP = 18

Line = list[tuple[str, float, float]]
"""Words, each with its left and right edge."""


def lay_out(text: str, limits: Limits) -> list[Page]:
    lines = _lines(text)
    pages: list[Page] = []
    while (chunk := list(islice(lines, LINES_A_PAGE))) or not pages:
        limits.check_pages(len(pages) + 1)
        pages.append(Page(len(pages) + 1, WIDTH, HEIGHT, tuple(_words(chunk)), "email"))
    return pages


def draw_page(page: Page, scale: float) -> Image.Image:
    image = Image.new("L", (round(WIDTH * scale), round(HEIGHT * scale)), "white")
    for word in page.words:
        left, top = word.box[0] * image.width, round(word.box[1] * image.height)
        # The font rounds each letter's width to whole pixels, so a word would outgrow its box.
        for character in word.text:
            glyph, margin = _glyph(character, FONT_SIZE * scale)
            image.paste(0, (round(left) - margin, top), glyph)
            left += _character_width(character) * scale
    return image


@lru_cache(maxsize=2_000)
def _glyph(character: str, size: float) -> tuple[Image.Image, int]:
    """Its ink, and the room on its left, where an accent reaches back over the letter before."""
    margin = math.ceil(size)
    glyph = Image.new("L", (3 * margin, 2 * margin))
    ImageDraw.Draw(glyph).text((margin, 0), character, fill=255, font=_font(size))
    return glyph, margin


def _words(lines: list[Line]) -> Iterator[Word]:
    printed = ((row, line) for row, line in enumerate(lines) if line)
    for number, (row, line) in enumerate(printed):
        top = MARGIN + row * LINE_HEIGHT
        for text, left, right in line:
            box = MARGIN + left, top, MARGIN + right, top + PRINT_HEIGHT
            yield Word(text, fractions(box, WIDTH, HEIGHT), number)


def _lines(text: str) -> Iterator[Line]:
    text = re.sub("[\0-\x08\x0e-\x1f\x7f\ud800-\udfff]", "", text).strip()
    for cells, group in groupby(text.splitlines(), key=_count_cells):
        if not cells:
            yield []
        elif cells == 1:
            for row in group:
                yield from _wrap([(row, 0)])
        else:
            while rows := [row.split("\t") for row in islice(group, 10 * LINES_A_PAGE)]:
                stops = _column_stops(rows)
                for table_row in rows:
                    yield from _wrap(list(zip(map(str.strip, table_row), stops, strict=True)))


def _count_cells(row: str) -> int:
    return row.count("\t") + 1 if row.strip() else 0


def _column_stops(rows: list[list[str]]) -> list[float]:
    edges = [0.0]
    for column in zip(*rows, strict=True):
        edges.append(edges[-1] + max(_width(cell[:200]) for cell in column) + COLUMN_GAP)
    return [edge * min(1, ROOM / edges[-1]) for edge in edges[:-1]]


def _wrap(cells: list[tuple[str, float]]) -> Iterator[Line]:
    line: Line = []
    for cell, stop in cells:
        for match in re.finditer(r"(?<!\s)(\s*)(\S+)", cell):
            gap, word = match.groups()
            left = max(stop, line[-1][2] + _width(" ") * (1 if gap else 3) if line else 0)
            if len(gap) > 2:
                aligned = match.start(2) * CHARACTER_WIDTH
                left = max(left + _width(" "), aligned if aligned < ROOM else 0)
            for piece in _pieces(word):
                if left + _width(piece) > ROOM:
                    if line:
                        yield line
                    line, left = [], 0
                line.append((piece, left, left + _width(piece)))
                left = line[-1][2]
    yield line


def _pieces(word: str) -> Iterator[str]:
    """The word, or as much of it at a time as fits on a line."""
    start, width = 0, 0.0
    if len(word) * FONT_SIZE > ROOM:
        for index, character in enumerate(word):
            width += _character_width(character)
            if width > ROOM:
                yield word[start:index]
                start, width = index, _character_width(character)
    yield word[start:]


def _width(text: str) -> float:
    return sum(map(_character_width, text))


@lru_cache(maxsize=20_000)
def _character_width(character: str) -> float:
    return max(1, _font(100 * FONT_SIZE).getlength(character) / 100)


@lru_cache(maxsize=8)
def _font(size: float) -> ImageFont.FreeTypeFont:
    path = files("fontpkg_noto_sans") / "files" / "NotoSans[wdth,wght].ttf"
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)
