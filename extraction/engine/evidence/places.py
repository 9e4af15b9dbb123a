"""Describes where a span stands, in terms that carry over to the sender's next document."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import groupby, islice
from typing import Any

import msgspec

from extraction.engine.caching import cached_on_first
from extraction.engine.evidence.label_classes import PHRASES, announced
from extraction.engine.evidence.vocabulary import FILLERS, RANGE_ENDS
from extraction.engine.layout import Layout, Span, TextRun, TextSlice
from extraction.engine.structure import column_above, gap_between
from extraction.engine.text import fold, shape, terms
from scoring.parsing.dates import month_names

LABEL_TERMS = 6

_NUMBERS = re.compile(r"\d\S*")
_LONG_NUMBER = re.compile(r"\d{3}\S*|\d[.,]\d\d\b(?! ?%)")
_CLAUSE_END = re.compile(r"[:：|·•●]|(?<=[\d€]) [-–—I] ")
# A label that has had its value, in a line of several.
_CLOSED_CLAUSE = re.compile(r"\d{3}\S* ?[|·•●] ?$")
_DATE_WORDS = re.compile(r"(?:(?<=\d )|(?<=\d\. ))[^\W\d]+\b(?!:)")


class Place(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Labels are folded words with spaces between them, and empty where there is none."""

    left: str
    skipped: int  # Numbers between the label on the left and the span.
    above: str
    depth: int  # Cells between the label above and the span.
    right: str
    below: str
    previous_line: str
    next_line: str
    shape: str
    x0: float
    x1: float
    y: float
    line: int
    page: int
    pages_after: int
    lines: int


def by_attribute(places: Sequence[Place]) -> dict[str, tuple[Any, ...]]:
    """Each attribute's values over one or more places."""
    values = zip(*map(msgspec.structs.astuple, places), strict=True)
    return dict(zip(Place.__struct_fields__, values, strict=True))


class PlaceFinder:
    """Works out places. Spans that start or end alike share that half of the work."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._starts: dict[tuple[TextRun, int, int], tuple[str, int, str, int, str, float]] = {}
        self._ends: dict[tuple[TextRun, int], tuple[str, str, str, float]] = {}

    def place(self, span: Span, text: str) -> Place:
        (cell, start, end), (last_cell, _, last_end) = span[0], span[-1]
        opening, closing = (cell, start, min(end, start + 12)), (last_cell, last_end)
        if (before := self._starts.get(opening)) is None:
            before = self._starts[opening] = _start(*opening)
        if (after := self._ends.get(closing)) is None:
            after = self._ends[closing] = _end(*closing)
        left, skipped, above, depth, previous_line, x0 = before
        right, below, next_line, x1 = after
        line = cell.line
        lines = 1 if len(span) == 1 else len({part.cell.line for part in span})
        return Place(
            left, skipped, above, depth, right, below, previous_line, next_line, shape(text[:24]),
            x0, x1, cell.top, line.number, line.page.number,
            self.layout.page_count - line.page.number, lines,
        )  # fmt: skip


@lru_cache(maxsize=1 << 14)
def outline(pattern: str) -> str:
    """A shape with its runs collapsed: "aa-9999" gives "a-9"."""
    return "".join([sign for sign, _ in groupby(pattern)])


def _start(cell: TextRun, start: int, end: int) -> tuple[str, int, str, int, str, float]:
    x0 = cell.x_at(start)
    line = cell.line.neighbour(-1)
    previous = label_of(line.terms) if line else ""
    return *_left(cell, start), *_above(cell, x0, cell.x_at(end)), previous, x0


def _end(cell: TextRun, end: int) -> tuple[str, str, str, float]:
    rest = cell.text[end:].strip()
    right = _opening(rest) if rest else "|" + _opening(cell.after.text if cell.after else "")
    line = cell.line.neighbour(1)
    below = " ".join(lower.terms[:3]) if (lower := cell.below) else ""
    return right, below, " ".join(line.terms[:3]) if line else "", cell.x_at(end)


@lru_cache(maxsize=1 << 14)
def _opening(text: str) -> str:
    word = text.split(" ", 1)[0]
    return fold(word) if word[:1].isalpha() else outline(shape(word))[:3]


def _left(cell: TextRun, start: int) -> tuple[str, int]:
    text, skipped = cell.text[:start], 0
    own, before = cell, cell.before
    for _ in range(8):
        label, numbers = _trailing_label(text) if text else ("", 0)
        skipped = min(skipped + numbers, 4)
        # A lone word such as "No." or "(net)" finishes a label that a wide space has cut.
        if before and 0 < len(label) <= 4 and cell.left - before.right < 2.5 * cell.size:
            label = f"{label_of(before.terms[-3:])} {label}".strip()
        if cell is not own and not skipped:
            label = _with_line_above(label, cell, own)
        if label:
            return label, skipped
        if before is None:
            break
        cell, text, before = before, before.text, before.before
    return "", skipped


def _with_line_above(label: str, cell: TextRun, value: TextRun) -> str:
    """A label that wraps in a narrow column, where its two lines say more than the second."""
    upper = cell.above
    if upper is None or (upper.after and upper.after.left < value.right):
        return label
    if gap_between(upper, cell) > 0.8 or upper.right > value.left or _NUMBERS.search(upper.text):
        return label
    both = label_of((*upper.terms, *label.split()))
    says_more = announced(both).length > max(announced(label).length, len(label) - label.count(" "))
    return both if says_more else label


@lru_cache(maxsize=1 << 14)
def _trailing_label(text: str) -> tuple[str, int]:
    """The last words of the text, and how many numbers follow them."""
    text = _DATE_WORDS.sub(lambda word: "" if fold(word[0]) in _date_words() else word[0], text)
    skipped = 0
    for word in reversed(text.split()):
        if any(len(term) > 1 and term not in FILLERS for term in terms(word)):
            break
        skipped += "%" not in word and _NUMBERS.search(word) is not None
    if _CLOSED_CLAUSE.search(text):
        return "", skipped
    clause = next((own for own in reversed(_CLAUSE_END.split(text)) if label_of(terms(own))), "")
    # What precedes an earlier value is that value's label.
    whole, tail = label_of(terms(clause)), label_of(terms(_LONG_NUMBER.split(clause)[-1]))
    return tail if tail != whole and announced(tail).strength > 0.75 else whole, skipped


@cache
def _date_words() -> frozenset[str]:
    """After a number, these belong to an earlier date or period and are no label."""
    return RANGE_ENDS.union(month_names("en"))


def _above(cell: TextRun, left: float, right: float) -> tuple[str, int]:
    for depth, upper in enumerate(islice(cell.stacked(-1, left, right), 4)):
        if label := label_of(_overhead(upper, cell, left, right)):
            return label, depth
    return "", 0


def _overhead(upper: TextRun, cell: TextRun, left: float, right: float) -> tuple[str, ...]:
    """Headings that are printed close together form one cell: take the words that head this one."""
    if len(upper.words) == 1:
        return upper.terms
    if len(upper.words) > 4 and (head := upper.text.partition("(")[0]).count(" ") < 4 and head:
        # The rest is a remark on the label.
        return terms(head)
    start, end = upper.left, upper.right
    if cell.before and cell.before.right > start + cell.size:
        start = min(cell.before.right, left - cell.size)
    if len(upper.words) > 3 and start < left - 6 * cell.size:
        start, end = left - cell.size, right
    if cell.after and cell.after.left < end - cell.size:
        end = cell.after.left
    if (start, end) == (upper.left, upper.right):
        return upper.terms
    return terms(" ".join(w.text for w in upper.words if start <= (w.box[0] + w.box[2]) / 2 <= end))


@lru_cache(maxsize=1 << 14)
def label_of(words: Iterable[str]) -> str:
    kept = [word for word in words if word not in FILLERS]
    if len(kept) > LABEL_TERMS:
        kept = [word for word in kept if word != "s"]
    # Single letters are no label, unless they spell one, as "N.I.F." does.
    is_worded = any(len(word) > 1 for word in kept) or (len(kept) > 1 and "".join(kept) in PHRASES)
    return " ".join(kept[-LABEL_TERMS:]) if is_worded else ""


def heading_of(part: TextSlice) -> str:
    """The label that heads the slice's column of figures, with both its lines."""
    return _heading_of(*part)


@cached_on_first
def _heading_of(cell: TextRun, start: int, end: int) -> str:
    left, right = cell.x_at(start), cell.x_at(end)
    if len(cell.words) > 4 or not (column := list(column_above(cell, left, right))):
        return ""
    head = column[-1]
    words = _overhead(head, cell, left, right)
    upper = head.above
    if (
        upper
        and gap_between(upper, head) < 0.6
        and len(upper.terms) < 3
        and not _NUMBERS.search(upper.text)
    ):
        words = (*upper.terms, *words)
    return label_of(words)
