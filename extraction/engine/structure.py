"""What a run of print belongs to: its block, its column of a grid, and a label set beside it."""

from collections.abc import Iterator
from itertools import islice

from extraction.engine.caching import cached_on_first
from extraction.engine.layout import TextRun

# In heights of the print.
_BLOCK_GAP = 1.3
_ALIGNED = 1.0
_BLOCK_LINES = 10
_GRID_ROWS = 12

Block = tuple[TextRun, ...]


@cached_on_first
def block_of(cell: TextRun) -> Block:
    """The runs that are set close under one another with this one, as an address is."""
    return (*reversed(list(_chained(cell, -1))), cell, *_chained(cell, 1))


def gap_between(upper: TextRun, lower: TextRun) -> float:
    """The white space between two lines, in heights of the smaller print."""
    return (lower.top - upper.bottom) * upper.line.aspect / min(upper.size, lower.size)


def column_above(cell: TextRun, left: float, right: float) -> Iterator[TextRun]:
    """The runs over a stretch of this one, up to the first that holds words and no figure."""
    for upper in islice(cell.stacked(-1, left, right), _GRID_ROWS):
        yield upper
        if len("".join(upper.terms)) > 2 and not any(map(str.isdigit, upper.text[-3:])):
            return


def label_beside(cell: TextRun) -> TextRun | None:
    """A label on the left that reading put on another line: it is centred, or the page is bent."""
    found = []
    for line in (cell.line.neighbour(-1), cell.line.neighbour(1)):
        for other in line.cells if line else ():
            has_value = other.after is not None and other.after.left < cell.right
            if other.right <= cell.left and other.terms and not has_value:
                distance = abs(other.top - cell.top) * cell.line.aspect / cell.size
                if distance < 2.2 and not other.text[-1].isdigit():
                    found.append((distance, other))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _chained(cell: TextRun, step: int) -> Iterator[TextRun]:
    for _ in range(_BLOCK_LINES):
        other = cell.below if step > 0 else cell.above
        if other is None:
            return
        upper, lower = (cell, other)[::step]
        is_heading = lower.text[-1] == ":" and lower.after is None
        if is_heading or gap_between(upper, lower) > _BLOCK_GAP:
            return
        lefts, rights = other.left - cell.left, other.right - cell.right
        if min(abs(lefts), abs(rights), abs(lefts + rights) / 2) > _ALIGNED * cell.size:
            return
        yield (cell := other)
