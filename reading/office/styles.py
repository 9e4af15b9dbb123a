"""What the office formats share: whether styled text can be seen, and how a table is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import ImageColor

from reading.typesetting import FONT_SIZE, Block, Grid, Merged

Colour = tuple[int, ...]
SMALLEST_POINTS = 2
# Of 255, in the channel where ink and paper differ most.
LEAST_CONTRAST = 12
# Body text of any size up to this is drawn alike.
LARGEST_BODY_POINTS = 12.5


@dataclass(frozen=True)
class Look:
    """How text is shown. A colour of None is unknown, such as a picture's, and hides nothing."""

    size: float = FONT_SIZE
    ink: Colour | None = (0, 0, 0)
    paper: Colour | None = (255, 255, 255)
    hidden: bool = False
    align_right: bool = False
    keeps_spaces: bool = False

    @property
    def is_visible(self) -> bool:
        if self.hidden or self.size < SMALLEST_POINTS or (self.ink and self.ink[3:] == (0,)):
            return False
        if self.ink is None or self.paper is None or self.paper[3:] not in ((), (255,)):
            return True
        return max(abs(a - b) for a, b in zip(self.ink, self.paper, strict=False)) >= LEAST_CONTRAST

    @property
    def drawn_size(self) -> int:
        return FONT_SIZE if self.size <= LARGEST_BODY_POINTS else min(round(self.size), 24)


def colour_of(text: str) -> Colour | None:
    """From any of the ways in which CSS writes a colour."""
    try:
        return (0, 0, 0, 0) if text == "transparent" else ImageColor.getrgb(text)
    except ValueError:
        return None


def grid_of(rows: Sequence[Sequence[Block | Merged]]) -> Grid:
    """Rows of three cells or more hold data, and are ruled. Narrower tables only arrange a page."""
    return Grid(rows, ruled=sum(len(row) >= 3 for row in rows) > 1)
