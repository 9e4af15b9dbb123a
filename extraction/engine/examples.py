"""What the engine learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reading.pages import Page
from scoring.records import Record

if TYPE_CHECKING:
    from extraction.engine.sources import Source


@dataclass(frozen=True)
class Example:
    """A document whose values a person confirmed. They need no boxes: the engine finds them.

    A field that the record does not mention is unknown, which is not the same as empty.
    `key` grows with time, so that a later confirmation can outweigh an earlier one.
    `sources` are the outside answers that it was extracted with, which training learns to weigh.
    `digest` is what `remember` made of it under the present type, and saves training that work.
    """

    key: int
    pages: Sequence[Page]
    record: Record
    digest: bytes | None = None
    sources: Sequence["Source"] = ()
