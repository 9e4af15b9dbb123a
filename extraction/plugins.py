"""What the author of a plugged-in extractor imports. It needs no running service."""

from collections.abc import Sequence
from dataclasses import dataclass

from reading.pages import Page
from scoring.schema import Schema

EXTRACTOR_ENTRY_POINTS = "touchpoint.extractors"


@dataclass(frozen=True)
class ExtractionRequest:
    """What a plug-in is called with. It returns the `fields` object of the record format.

    `content` is the stored file, in which this document begins at `first_page`.
    """

    schema: Schema
    pages: Sequence[Page]
    name: str
    media_type: str
    content: bytes
    first_page: int


class ExtractionFailed(Exception):
    """Fails the document. The message is shown to whoever uploaded it."""
