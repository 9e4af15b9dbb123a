"""What the office formats share: gathering the styled text that can be seen into blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from PIL import ImageColor

from reading.typesetting import FONT_SIZE, Block, Merged, Paragraph, TableBlock
from scoring.records import Notice

Colour = tuple[int, ...]
Row = list[Block | Merged]
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
SMALLEST_POINTS = 2
# Of 255, in the channel where ink and paper differ most.
LEAST_CONTRAST = 12
# Body text of any size up to this is drawn alike.
LARGEST_BODY_POINTS = 12.5
MOST_MERGED = 100
_POINTS = {"pt": 1, "px": 0.75, "em": 12, "rem": 12, "%": 0.12, "": 0.75}
PALE_TEXT = Notice(
    "hidden_text",
    "Some figures are in white on a background that could not be worked out, so they may not "
    "show in the original. Compare it with the values.",
)


@dataclass(frozen=True)
class Look:
    """How text is shown. Ink of None suits any paper, and paper of None is unknown."""

    size: float = FONT_SIZE
    ink: Colour | None = None
    paper: Colour | None = WHITE
    hidden: bool = False
    align_right: bool = False
    keeps_spaces: bool = False

    @property
    def is_visible(self) -> bool:
        if self.hidden or self.size < SMALLEST_POINTS or (self.ink and self.ink[3:] == (0,)):
            return False
        is_solid = self.paper and self.paper[3:] in ((), (255,))
        return not (is_solid and _alike(self.ink, self.paper))

    def paragraph(self, text: str) -> Paragraph:
        size = FONT_SIZE if self.size <= LARGEST_BODY_POINTS else round(min(self.size, 24))
        return Paragraph(text, size, self.align_right)


@dataclass
class Flow:
    """The blocks of a page or of one cell. Paragraphs with tabs in them become rows of a table."""

    blocks: list[Block] = field(default_factory=list)
    text: str = ""
    _look: Look = field(default_factory=Look)
    _tabbed: list[Row] = field(default_factory=list)

    def write(self, text: str | None, look: Look) -> None:
        if text and look.is_visible:
            self.text += text
            self._look = look if text.strip() else self._look
            if look.paper is None and _alike(look.ink, WHITE) and re.search(r"\d", text):
                self.blocks.append(PALE_TEXT)

    def end_paragraph(self) -> None:
        text, self.text = self.text, ""
        if not text.strip():
            return
        if "\t" not in text:
            self.blocks.append(self._look.paragraph(text))
            return
        for line in text.splitlines():
            # People press Tab as often as it takes to reach the next column.
            row: Row = [self._look.paragraph(cell.strip()) for cell in re.split(r"\t\s*", line)]
            last = self.blocks[-1] if self.blocks else None
            if not (isinstance(last, TableBlock) and last.rows is self._tabbed):
                self._tabbed = []
                self.blocks.append(TableBlock(self._tabbed))
            self._tabbed.append(row)

    def add(self, block: Block) -> None:
        self.end_paragraph()
        self.blocks.append(block)

    def leave_space(self) -> None:
        self.end_paragraph()
        if self.blocks[-1:] not in ([], [""]):
            self.blocks.append("")

    def add_table(self, rows: Sequence[Row]) -> None:
        """Rows of three cells or more hold data, and are ruled. Others only arrange a page."""
        self.leave_space()
        self.blocks += [TableBlock(rows, ruled=sum(len(row) >= 3 for row in rows) > 1), ""]

    def finish(self) -> list[Block]:
        self.end_paragraph()
        return self.blocks[:-1] if self.blocks[-1:] == [""] else self.blocks


def colour_of(text: str) -> Colour | None:
    """From any of the ways in which CSS writes a colour."""
    if re.fullmatch(r"transparent|rgba\(.*,\s*0?\.?0+\s*\)", text):
        return 0, 0, 0, 0
    try:
        return ImageColor.getrgb(text)
    except ValueError:
        return None


def points(length: str) -> float | None:
    match = re.fullmatch(r"(-?\d{0,9}\.?\d{1,9})(pt|px|r?em|%|)", length)
    return float(match[1]) * _POINTS[match[2]] if match else None


def count_of(text: str | None, most: int = MOST_MERGED) -> int:
    """How many columns or rows a cell takes."""
    match = re.match(r"[1-9][0-9]{0,8}", text or "")
    return min(int(match[0]), most) if match else 1


def _alike(a: Colour | None, b: Colour | None) -> bool:
    return bool(a and b and max(abs(x - y) for x, y in zip(a, b, strict=False)) < LEAST_CONTRAST)
