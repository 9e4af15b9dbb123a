"""What one confirmed table teaches about its sender's next, and where that fits a new page."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz

from extraction.engine.table_layout import Landmark, PrintedColumn, TableLayout
from extraction.engine.tables.candidates import TableCandidate
from extraction.engine.tables.grids.columns import TableHeader
from extraction.engine.tables.grids.rows import ReadingHabits, read_grid
from extraction.engine.tables.tokens import TokenLine
from scoring.schema import Field


def landmarks_of(line: TokenLine) -> tuple[Landmark, ...]:
    words = ((token.letters, token) for token in line.tokens if token.number is None)
    return tuple((word, token.left, token.right) for word, token in words if word)


def letterhead(lines: Sequence[TokenLine]) -> str:
    return "".join(line.label for line in lines[:4])[:120]


def is_known_to_have_no_rows(lines: Sequence[TokenLine], layouts: Sequence[TableLayout]) -> bool:
    """Whether the two nearest documents are this sender's, and were confirmed without rows."""
    head = letterhead(lines)
    alike = [fuzz.ratio(head, layout.no_rows_under) >= 85 for layout in layouts[:2]]
    return bool(head) and alike == [True, True]


def read_remembered(
    table: Field, lines: Sequence[TokenLine], layout: TableLayout, locale: str
) -> TableCandidate | None:
    """The table as the layout would have it, or None if its header is not on these pages."""
    if not layout.bands or not lines:
        return None
    wanted = "".join(word for word, _, _ in layout.landmarks)
    headers = [
        TableHeader(index, index + layout.header_lines - 1, _moved(layout, line))
        for index, line in enumerate(lines)
        if wanted and fuzz.ratio(line.label, wanted, score_cutoff=82)
    ]
    if not wanted:
        headers = [TableHeader(0, -1, layout.bands)]
    if not headers:
        return None
    habits = ReadingHabits(
        layout.date_locale or locale, layout.text_lines, layout.dropped_words, layout.left_out
    )
    return read_grid(table, lines, headers, habits, "memory" if layout.is_headed else "place")


def _moved(layout: TableLayout, line: TokenLine) -> tuple[PrintedColumn, ...]:
    """The bands, each moved as far as its heading has: columns stretch with what they hold."""
    here = landmarks_of(line)
    moves = []
    start = 0
    counts = Counter(word for word, _, _ in here)
    for word, left, right in layout.landmarks:
        for at in range(start, min(start + 3, len(here))):
            if word == here[at][0] or (word not in counts and fuzz.ratio(word, here[at][0]) > 75):
                moves.append(((left + right) / 2, (here[at][1] + here[at][2] - left - right) / 2))
                start = at + 1
                break
    bands = []
    for band in layout.bands:
        middle = (band.left + band.right) / 2
        _, move = min(((abs(at - middle), move) for at, move in moves), default=(0, 0.0))
        bands.append(band.moved(move))
    return tuple(bands)
