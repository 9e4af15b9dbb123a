"""Runs of words that may be a text value: where they start, how they wrap and where they end."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice, pairwise

from rapidfuzz import fuzz, process

from extraction.engine.evidence.vocabulary import HONORIFICS, NUMBER_WORDS, is_legal_form
from extraction.engine.layout import TOKEN, Layout, Span, TextRun, TextSlice
from extraction.engine.text import fold

MAX_LINES = 8
# A gap of this many heights may still be a space inside a value.
_WIDE_SPACE = 6.0
_SEPARATORS = frozenset("-–−—|·•●/I*")


def continuations(cell: TextRun, start: int, lines: int) -> list[Span]:
    """The print from a start downwards: once in its own column, and once across wide spaces."""
    left, first = cell.x_at(start), TextSlice(cell, start, len(cell.text))
    narrow = (first, *map(_whole, islice(cell.stacked(1, left, cell.right), lines - 1)))
    wide = [first, *map(_whole, _beside(cell, 1))]
    for lower in islice(cell.stacked(1, left, wide[-1].cell.right), lines - 1):
        wide += map(_whole, (*reversed(_beside(lower, -1)), lower, *_beside(lower, 1)))
    return [narrow] if len(wide) == len(narrow) else [narrow, tuple(wide)]


def endings(run: Span, followers: Collection[str], *, every_word: bool) -> Iterator[Span]:
    """The run cut at the end of each cell, and wherever else a value plausibly ends."""
    for at, (cell, start, end) in enumerate(run):
        for first, stop, coming, breaks in _gaps(cell.text, first_line=at == 0):
            if first >= start and (breaks or coming in followers or (every_word and at == 0)):
                yield (*run[:at], TextSlice(cell, start, stop))
        yield run[: at + 1]
        if end - start > 1 and cell.text[-1] in ",;:":
            yield (*run[:at], TextSlice(cell, start, end - 1))
        elif cell.text.endswith(HONORIFICS):
            name = cell.text.removesuffix(next(filter(cell.text.endswith, HONORIFICS))).rstrip()
            yield from [(*run[:at], TextSlice(cell, start, len(name)))] * (len(name) > start)


@lru_cache(maxsize=1 << 10)
def _gaps(text: str, *, first_line: bool) -> list[tuple[int, int, str, bool]]:
    """For each token but the last: its start, its end, the next one, and if a value may end."""
    gaps = []
    for token, following in pairwise(TOKEN.finditer(text)):
        word, coming = token[0], following[0]
        stop = token.end() - (word[-1] in ",;" and len(word) > 1)
        gaps.append(
            (token.start(), stop, fold(coming), _breaks(word, coming, first_line=first_line))
        )
    return gaps


def _breaks(word: str, coming: str, *, first_line: bool) -> bool:
    if coming[0] == "(" or coming in _SEPARATORS:
        return True
    if coming[-1] == ":":
        return fold(coming) not in NUMBER_WORDS
    if len(coming) > 1 and coming.islower() and not word.islower() and first_line:
        return True
    if is_legal_form(word):
        return first_line and not is_legal_form(coming) and fold(coming) not in NUMBER_WORDS
    return first_line and (word[-1] in ",;" or (coming[0].isdigit() and word[0].isalpha()))


def find_text(layout: Layout, text: str, least: float = 70) -> list[tuple[float, Span]]:
    """Spans that read like the text, with their likeness out of 100, best first."""
    wanted = fold(text)
    if not wanted:
        return []
    head = wanted[:14]
    cells = _cells_like(layout, head, cutoff=100 if len(wanted) < 5 else 68)
    found = []
    for cell in cells:
        openings = [
            (fuzz.ratio(head, fold(cell.text[s:])[: len(head)]), -s) for s, _ in cell.tokens
        ]
        starts = {-start for score, start in sorted(openings)[-2:] if score >= 50}
        matches = [
            match
            for start in sorted(starts | {0})
            for run in continuations(
                cell, start, 1 if len(wanted) < 8 else min(2 + len(wanted) // 10, MAX_LINES)
            )
            for match in _cuts(run, wanted, least)
        ]
        if matches:
            best = max(score for score, _ in matches)
            plain = "".join(text.casefold().split())
            ties = [span for score, span in matches if score == best]
            found.append((best, max(ties, key=lambda span: fuzz.ratio(plain, _squeezed(span)))))
    return sorted(found, key=lambda match: -match[0])


def _cells_like(layout: Layout, head: str, cutoff: float) -> list[TextRun]:
    """The cells that hold something like the head of a text, the likest first."""
    size = 3 if len(head) > 7 else min(len(head), 2)
    pieces = {head[at : at + size] for at in range(len(head) - size + 1)}
    # Any scrap of print is part of the head, so a short cell must be its beginning.
    cells = [
        cell
        for cell in layout.cells_holding(pieces)
        if len(cell.folded) >= len(head) - 2
        or fuzz.ratio(cell.folded, head[: len(cell.folded)]) >= 75
    ]
    texts = [cell.folded for cell in cells]
    near = process.extract(head, texts, scorer=fuzz.partial_ratio, score_cutoff=cutoff, limit=10)
    return [cells[at] for _, _, at in near]


def _cuts(run: Span, wanted: str, least: float) -> Iterator[tuple[float, Span]]:
    read = ""
    for at, (cell, start, _) in enumerate(run):
        for first, stop in cell.tokens:
            if first < start:
                continue
            read += fold(cell.text[first:stop])
            if len(read) > 1.3 * len(wanted) + 2:
                return
            if score := fuzz.ratio(read, wanted, score_cutoff=least):
                yield score, (*run[:at], TextSlice(cell, start, stop))
                if cell.text[stop - 1] in ",;:" and stop - start > 1:
                    yield score, (*run[:at], TextSlice(cell, start, stop - 1))


def _squeezed(span: Span) -> str:
    return "".join([part.text for part in span]).casefold().replace(" ", "")


def _whole(cell: TextRun) -> TextSlice:
    return TextSlice(cell, 0, len(cell.text))


def _beside(cell: TextRun, step: int) -> list[TextRun]:
    cells: list[TextRun] = []
    while len(cells) < 4 and (other := cell.after if step > 0 else cell.before):
        if max(other.left - cell.right, cell.left - other.right) > _WIDE_SPACE * cell.size:
            break
        cells.append(cell := other)
    return cells
