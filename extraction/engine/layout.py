"""The page model: lines, the runs of words in them, and slices and spans of those runs."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, pairwise
from math import inf
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from extraction.engine.text import fold, terms, union
from reading.pages import Page, Word
from scoring.records import Box

MAX_WORDS_ON_PAGE = 4000
MAX_CELL_WORDS = 40
# Distances are in heights of the print.
CELL_GAP = 0.9
REACH = 4.0

_SLIPS = (
    (
        re.compile(
            r"[Oo](?:(?<=\d.)(?![^\W\dOo])|(?<![^\W\d].)(?=\d|[.,/]\d)|(?<=\d[.,].)(?![^\W\dOo]))"
        ),
        "0",
    ),
    (re.compile(r"[Il|](?<=[\d/.].)(?=[\d/])(?<![^\W\d]..)"), "1"),
    (re.compile(r"0(?=[CcKk][Tt])"), "O"),
    (re.compile(r"~"), "-"),
    (re.compile(r",(?<=\d\.\d\d,)(?=\d\d)|,(?<=\d,)(?=\d\d\.(?:20)?\d\d\b)"), "."),
    (re.compile(r",(?<=\b\d\d,)(?:(?=[01]\d,20\d\d\b)|(?<=\d\d,[01]\d,)(?=20\d\d\b))"), "."),
)
_GARBLE = re.compile(r"[a-z](?:[A-Z]{2}|\d[a-z])|\d(?:[lIO](?:\d|\b)|['`])|['`]\d")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
_ACCENTED = re.compile("[À-ž]")
# A label or a bracket may be glued to its neighbour, as in "Name:Acme(12)".
TOKEN = re.compile(r"\(?[^\s(:：|]+[:：]?|\S")


def _figures(text: str) -> str:
    for slip, right in _SLIPS:
        text = slip.sub(right, text)
    return text


class TextRun:
    """Words of one line with no wide gap between them. `size` is in page widths.

    `figures` is the text, letter for letter, as it would read if it were dates and amounts.
    """

    def __init__(self, words: list[Word], line: "TextLine", index: int) -> None:
        self.words, self.line, self.index = words, line, index
        if len(words) == 1:
            self.text, self.confidence = words[0].text, words[0].confidence
        else:
            self.text = " ".join([word.text for word in words])
            self.confidence = min([word.confidence for word in words])
        self.figures = _figures(self.text) if line.page.source == "ocr" else self.text
        self.left, self.right = words[0].box[0], words[-1].box[2]
        self.is_turned = line.is_mirrored or words[-1].box[0] < self.left
        if self.is_turned:
            left, _, right, _ = union(word.box for word in words)
            self.left, self.right = (1 - right, 1 - left) if line.is_mirrored else (left, right)
        middle = words[len(words) // 2].box
        self.top, self.bottom = middle[1], middle[3]
        self.size = max((self.bottom - self.top) * line.aspect, 1e-4)
        self.terms, self.folded = terms(self.text), fold(self.text)
        self.before: TextRun | None = None
        self.after: TextRun | None = None

    @cached_property
    def dotless(self) -> list[str]:
        """The folded words, so that "S.p.A." is one."""
        return [fold(word.text) for word in self.words]

    @cached_property
    def tokens(self) -> list[tuple[int, int]]:
        """Where a text value may start and end."""
        return [token.span() for token in TOKEN.finditer(self.text)]

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(len(word.text) + 1 for word in self.words[:-1])]

    @cached_property
    def above(self) -> "TextRun | None":
        return next(self.stacked(-1, self.left, self.right), None)

    @cached_property
    def below(self) -> "TextRun | None":
        return next(self.stacked(1, self.left, self.right), None)

    def stacked(self, step: int, left: float, right: float) -> Iterator["TextRun"]:
        """The cells that run on above (step -1) or below (step 1) a stretch of this one."""
        lines, top = self.line.page_lines, self.top
        slack, reach = self.size / 2, (REACH + 1) * self.size / self.line.aspect
        leftmost, rightmost = left - slack, right + slack
        for number in range(self.line.number + step, len(lines) if step > 0 else -1, step):
            cells = lines[number].cells
            if abs(cells[0].top - top) > reach:
                return
            best, most = None, -slack
            for cell in cells:
                if cell.right < leftmost:
                    continue
                if cell.left > rightmost or most > 0:
                    break
                if (overlap := min(cell.right, right) - max(cell.left, left)) > most:
                    best, most = cell, overlap
            if best:
                top = best.top
                yield best

    def confidence_of(self, word: Word) -> float:
        """Only exact print has 1, however sure OCR was."""
        return min(word.confidence, 0.999 if self.line.page.source == "ocr" else 1.0)

    def words_in(self, start: int, end: int) -> list[Word]:
        return self.words[self._word_at(start) : self._word_at(end - 1) + 1]

    def x_at(self, offset: int) -> float:
        if not offset:
            return self.left
        if offset == len(self.text):
            return self.right
        if len(self.words) == 1 or self.is_turned:
            return self.left + (self.right - self.left) * offset / len(self.text)
        at = self._word_at(offset)
        left, _, right, _ = self.words[at].box
        return left + (right - left) * (offset - self._offsets[at]) / (
            len(self.words[at].text) or 1
        )

    def _word_at(self, offset: int) -> int:
        return bisect_right(self._offsets, offset) - 1


class TextLine:
    """A page that is read from the right is mirrored, so that a label is always on the left."""

    def __init__(
        self, words: list[Word], page: Page, page_lines: list["TextLine"], *, is_mirrored: bool
    ) -> None:
        self.page, self.page_lines, self.number = page, page_lines, len(page_lines)
        self.is_mirrored = is_mirrored
        self.aspect = page.height / page.width
        runs: list[list[Word]] = []
        end, height, space = -inf, 0.0, CELL_GAP * self.aspect
        for word in words:
            left, top, right, bottom = word.box
            gap = left - end
            if (
                gap > space * height
                or gap > space * (bottom - top)
                or len(runs[-1]) == MAX_CELL_WORDS
            ):
                runs.append([word])
            else:
                runs[-1].append(word)
            end, height = right, bottom - top
        runs = runs[::-1] if is_mirrored else runs
        self.cells = [TextRun(run, self, index) for index, run in enumerate(runs)]
        for first, second in pairwise(self.cells):
            first.after, second.before = second, first
        # A line of so many cells belongs to a table.
        self.is_row = len(runs) > 5

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return tuple(term for cell in self.cells for term in cell.terms)

    def neighbour(self, step: int) -> "TextLine | None":
        number = self.number + step
        return self.page_lines[number] if 0 <= number < len(self.page_lines) else None


class TextSlice(NamedTuple):
    """A stretch of one cell's text."""

    cell: TextRun
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.cell.text[self.start : self.end]

    @property
    def figures(self) -> str:
        return self.cell.figures[self.start : self.end]

    @property
    def confidence(self) -> float:
        cell, start, end = self
        if cell.confidence == 1 or end - start == len(cell.text):
            return cell.confidence
        return min([word.confidence for word in cell.words_in(start, end)])

    @property
    def box(self) -> Box:
        box = union(word.box for word in self.cell.words_in(self.start, self.end))
        if self.cell.is_turned:
            return box
        _, top, _, bottom = box
        return round(self.cell.x_at(self.start), 4), top, round(self.cell.x_at(self.end), 4), bottom


Span = tuple[TextSlice, ...]


def span_text(span: Span) -> str:
    return span[0].text if len(span) == 1 else " ".join([part.text for part in span])


def span_confidence(span: Span) -> float:
    """How sure reading was of the span's weakest word."""
    return span[0].confidence if len(span) == 1 else min([part.confidence for part in span])


class Layout:
    """The lines and runs of some pages. Fields, tables and the locator all read this."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = pages
        self.page_count = pages[-1].number if pages else 0
        self.lines: list[TextLine] = []
        for page in pages:
            lines: list[TextLine] = []
            turned = sum(_RIGHT_TO_LEFT.match(word.text) is not None for word in page.words[:300])
            is_mirrored = turned > 0.3 * min(len(page.words), 300)
            for _, words in groupby(_within_limit(page.words), key=attrgetter("line")):
                lines.append(TextLine(list(words), page, lines, is_mirrored=is_mirrored))
            self.lines += lines
        self.cells = [cell for line in self.lines for cell in line.cells]
        self.size = median([cell.size for cell in self.cells] or [1.0])
        self.first_page = self.lines[0].page.number if self.lines else 1
        self.is_dense = len(self.cells) > 150

    @cached_property
    def folded(self) -> list[str]:
        return [cell.folded for cell in self.cells]

    @cached_property
    def terms(self) -> set[str]:
        return {term for cell in self.cells for term in cell.terms}

    @cached_property
    def everything(self) -> str:
        return "".join(self.folded)

    @cached_property
    def garbled(self) -> float:
        """From 0 to 1: how much looks misread, by our OCR or by whatever made the PDF's text."""
        doubtful = sum(cell.confidence < 0.8 for cell in self.cells)
        return min(4 * (doubtful + len(_GARBLE.findall(self.text))) / (len(self.cells) + 1), 1)

    @cached_property
    def has_accents(self) -> bool:
        """More than the stray one or two that OCR sees in specks."""
        return len(_ACCENTED.findall(self.text)) > 2

    @cached_property
    def inner_rows(self) -> set[TextLine]:
        """The rows of long tables, but for the first and last few. No field is printed there."""
        alike = defaultdict(list)
        for line in self.lines:
            if len(line.cells) > 3:
                opening = line.cells[0].text
                alike["" if opening[:1].isdigit() else line.terms[:1], len(line.cells)].append(line)
        return {line for lines in alike.values() for line in lines[3:-2]}

    @cached_property
    def text(self) -> str:
        return "\n".join([cell.text for cell in self.cells])

    def cells_at_height(self, page: int, top: float, slack: float) -> list[TextRun]:
        heights, cells = self._by_height
        return cells[
            bisect_right(heights, (page, top - slack)) : bisect_left(heights, (page, top + slack))
        ]

    def cells_holding(self, pieces: Iterable[str]) -> list[TextRun]:
        """The cells in whose folded text any of the pieces begins, in the order of the page."""
        found = set()
        find, ends = self.everything.find, self._folded_ends
        for piece in pieces:
            at = find(piece)
            while at >= 0:
                found.add(cell := bisect_right(ends, at))
                at = find(piece, ends[cell])
        return [self.cells[at] for at in sorted(found)]

    @cached_property
    def _by_height(self) -> tuple[list[tuple[int, float]], list[TextRun]]:
        height = attrgetter("line.page.number", "top")
        cells = sorted(self.cells, key=height)
        return list(map(height, cells)), cells

    @cached_property
    def _folded_ends(self) -> list[int]:
        return list(accumulate(map(len, self.folded)))


def layout_of(pages: Sequence[Page]) -> Layout:
    """The pages' layout, which is built once however many ask for it."""
    return _layout(tuple(pages))


_layout = lru_cache(maxsize=4)(Layout)


def _within_limit(words: Sequence[Word]) -> Sequence[Word]:
    half = MAX_WORDS_ON_PAGE // 2
    return words if len(words) <= MAX_WORDS_ON_PAGE else [*words[:half], *words[-half:]]
