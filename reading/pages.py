"""What reading a file gives: pages, and the words on them."""

from typing import Literal

import msgspec

from scoring.records import Box


class Word(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A run of print with no space in it. Words of one `line` share a baseline."""

    text: str
    box: Box
    line: int
    confidence: float = 1.0


class Page(msgspec.Struct, frozen=True):
    """A page as shown: upright and straight, with its words in reading order.

    Lines run across the whole page and are numbered from the top, so a wide gap between two
    words of a line is what separates columns. `turn` (clockwise quarter turns, in degrees) and
    `skew` are what reading applied to the file's own page, and rendering applies them again.
    """

    number: int
    width: float
    height: float
    words: tuple[Word, ...]
    source: Literal["text", "ocr", "email"] = "text"
    turn: int = 0
    skew: float = 0.0


class UnreadableFile(Exception):
    """A file that cannot be read. The message is the cause, in words that a user can act on."""
