"""Why a value came out wrong: each cause has a different remedy."""

from typing import Final, Literal

from rapidfuzz.distance.Indel import normalized_similarity

from scoring.comparison import Cell, printed
from scoring.measures.outcomes import MISSED, SPURIOUS, WRONG
from scoring.parsing.characters import fold_case
from scoring.records import Value

Cause = Literal["misread", "misplaced", "missed"]
CAUSES: Final[tuple[Cause, ...]] = ("misread", "misplaced", "missed")

# The share of characters that two readings of the same words have in common, at the least.
_ALIKE = 0.7


def cause_of(cell: Cell) -> Cause | None:
    """None if it is no error.

    A misread value was found where it stands; a misplaced one was taken from somewhere else.
    """
    if cell.outcome == MISSED:
        return "missed"
    if cell.outcome == SPURIOUS:
        return "misplaced"
    if cell.outcome != WRONG or not cell.truth or not cell.published:
        return None
    return "misread" if _same_words(cell.truth, cell.published) else "misplaced"


def _same_words(truth: Value, published: Value) -> bool:
    ours, theirs = truth.box, published.box
    # A typed correction may have kept the machine's box, which then says nothing.
    if ours and theirs and ours != theirs:
        return (truth.page or 1) == (published.page or 1) and all(
            min(ours[axis + 2], theirs[axis + 2]) > max(ours[axis], theirs[axis]) for axis in (0, 1)
        )
    readings = ((truth.value, published.value), (printed(truth), printed(published)))
    return any(
        a != b and normalized_similarity(fold_case(a), fold_case(b)) >= _ALIKE for a, b in readings
    )
