"""Places text on pages, and gives the words that reading would find there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from PIL import ImageFont

from extraction.generator.chance import Dice
from reading.fonts import NOTO_SANS
from reading.lines import LooseWord, Phrase, arrange
from reading.pages import Page

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
# Most invoices are set narrower than this font.
SQUEEZE = 0.92
_MISREAD = dict(zip("0O1lI5SB8rnec.,", "O0lI1S58Bnrce,.", strict=True))


class Text(NamedTuple):
    """`y` is the top of the print. All lengths are in points."""

    x: float
    y: float
    text: str
    size: float


@dataclass
class Panel:
    """Some text, placed from its own top left corner."""

    texts: list[Text] = field(default_factory=list)
    width: float = 0
    height: float = 0

    def put(self, other: "Panel", x: float, y: float) -> None:
        self.texts += [Text(own.x + x, own.y + y, own.text, own.size) for own in other.texts]
        self.width, self.height = (
            max(self.width, x + other.width),
            max(self.height, y + other.height),
        )


class Printout(NamedTuple):
    """The pages of a document, before they are read."""

    width: float
    height: float
    pages: list[Panel]


@dataclass(frozen=True)
class Typeface:
    size: float
    leading: float

    def line(self, text: str, scale: float = 1) -> Panel:
        size = self.size * scale
        texts = [Text(0, 0, text, size)] if text.strip() else []
        return Panel(texts, width_of(text, size), size * self.leading)

    def lines(self, texts: Iterable[str], align: float = LEFT, scale: float = 1) -> Panel:
        return stack([self.line(text, scale) for text in texts], align)

    def wrapped(self, text: str, width: float, align: float = LEFT, scale: float = 1) -> Panel:
        lines = [""]
        for word in text.split():
            if lines[-1] and width_of(f"{lines[-1]} {word}", self.size * scale) > width:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
        return self.lines(lines, align, scale)


def stack(panels: Sequence[Panel], align: float = LEFT, gap: float = 0, width: float = 0) -> Panel:
    result = Panel(width=max([width, *(panel.width for panel in panels)]))
    for panel in filter(lambda panel: panel.height, panels):
        result.put(
            panel, (result.width - panel.width) * align, result.height + gap * bool(result.height)
        )
    return result


def grid(
    rows: Sequence[Sequence[Panel]],
    aligns: Sequence[float],
    gap: float,
    width: float = 0,
    stretch: int | None = None,
) -> list[Panel]:
    """A panel for each row. Spare width goes to the column `stretch`, or else to the gaps."""
    widths = [max(cell.width for cell in column) for column in zip(*rows, strict=True)]
    spare = max(width - sum(widths) - gap * (len(widths) - 1), 0)
    if stretch is not None:
        widths[stretch] += 0.6 * spare
        spare *= 0.4
    gap += spare / max(len(widths) - 1, 1)
    panels = []
    for row in rows:
        panel, x = Panel(), 0.0
        for cell, own, align in zip(row, widths, aligns, strict=True):
            panel.put(cell, x + (own - cell.width) * align, 0)
            panel.width = x + own
            x += own + gap
        panels.append(panel)
    return panels


def width_of(text: str, size: float) -> float:
    return size * sum(map(_advance, text))


@cache
def _advance(character: str) -> float:
    return 1.0 if character >= "\u3000" else SQUEEZE * _font().getlength(character) / 100


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(NOTO_SANS, 100)


def read(printout: Printout, dice: Dice, noise: float | None) -> list[Page]:
    """The pages as a PDF's own text gives them, or with `noise` from 0 to 1 as OCR would."""
    pages = []
    for number, panel in enumerate(printout.pages, 1):
        slope = dice.gauss(0, 0.006) * (noise or 0)
        phrases = [_phrase(text, dice, noise, slope) for text in panel.texts]
        words = arrange(phrases, printout.width, printout.height)
        source = "text" if noise is None else "ocr"
        pages.append(Page(number, printout.width, printout.height, words, source))  # type: ignore[arg-type]
    return pages


def _phrase(text: Text, dice: Dice, noise: float | None, slope: float) -> Phrase:
    x, y, printed, size = text
    height = size * 1.1
    if noise is not None:
        height *= dice.uniform(0.9, 1.3)
        y += slope * x + dice.gauss(0, 0.06 * size)
        if dice.odds(0.15 * noise):
            printed = printed.replace(": ", ":")
    tokens = []
    for word in printed.split(" "):
        right = x + width_of(word, size)
        if word:
            word, confidence = (word, 1.0) if noise is None else _misread(word, dice, noise)
            tokens.append(LooseWord(word, (x, y, right, y + height), confidence))
        x = right + width_of(" ", size)
    middle = y + height / 2
    return Phrase(text.x, tokens[-1].box[2], middle, middle, height, tokens)


def _misread(word: str, dice: Dice, noise: float) -> tuple[str, float]:
    at = dice.randrange(len(word))
    if dice.odds(0.12 * noise) and word[at] in _MISREAD and not word[at].isdigit():
        return word[:at] + _MISREAD[word[at]] + word[at + 1 :], round(dice.uniform(0.5, 0.97), 3)
    return word, round(0.999 - dice.random() ** 6 * 0.3 * noise, 3)
