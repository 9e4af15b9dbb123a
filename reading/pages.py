"""What reading a file gives: pages, and the words on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import msgspec

from scoring.records import Box, Notice
from scoring.schema import FieldRole


class Word(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A run of print with no space in it. Words of one `line` share a baseline."""

    text: str
    box: Box
    line: int
    confidence: float = 1.0


class Fact(msgspec.Struct, frozen=True, omit_defaults=True):
    """A value that the file holds as data, so that it need not be read from print.

    `value` is canonical. A table's cell has the `table`'s role and its `row`, counted from 0.
    `label` is what the file calls a value that has no role, such as a tick box's caption.
    """

    source: Literal["e-invoice", "payment-code", "barcode", "tick-box"]
    value: str
    role: FieldRole | None = None
    table: FieldRole | None = None
    row: int = 0
    label: str = ""
    box: Box | None = None


class Page(msgspec.Struct, frozen=True):
    """A page as shown: upright and straight, with its words in reading order.

    Lines run across the whole page and are numbered from the top, so a wide gap between two
    words of a line is what separates columns. `turn` (clockwise quarter turns, in degrees) and
    `skew` are what reading applied to the file's own page, and rendering applies them again.
    `rules` are its ruled lines, each a box with no height or no width. A page of a file that an
    e-invoice embeds has that `attachment`'s index, and its own number in that file.
    """

    number: int
    width: float
    height: float
    words: tuple[Word, ...]
    source: Literal["text", "ocr", "typeset", "email"] = "text"
    turn: int = 0
    skew: float = 0.0
    facts: tuple[Fact, ...] = ()
    notices: tuple[Notice, ...] = ()
    rules: tuple[Box, ...] = ()
    attachment: tuple[int, int] | None = None


class UnreadableFile(Exception):
    """A file that cannot be read. The message is the cause, in words that a user can act on."""


@contextmanager
def refusing_damage(cause: str) -> Iterator[None]:
    """Around a parser that has no error of its own, and fails in any way on a damaged file."""
    try:
        yield
    except (UnreadableFile, MemoryError):
        raise
    except Exception as error:
        raise UnreadableFile(cause) from error
