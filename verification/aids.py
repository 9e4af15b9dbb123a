"""Help for someone keying a document. It rests on the pages alone, so a blind audit may use it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from documents.models import Document, StoredPage
from documents.originals import read_original
from documents.page_images import page_in_file
from documents.pages import load_pages
from documents.reading.pages import Page, Word
from scoring.characters import fold_accents
from scoring.records import Box, Row
from scoring.schema import Field


class Hit(NamedTuple):
    page: int
    box: Box


def find_text(document: Document, text: str) -> Iterator[Hit]:
    """Where the text is printed, whatever its case, accents and spacing."""
    if wanted := _folded(text):
        for stored in document.stored_pages.order_by("number").iterator(20):
            yield from _find_on_page(stored.page, wanted)


def read_box(document: Document, stored: StoredPage, box: Box) -> list[Word]:
    from documents.reading.read import read_region

    page = page_in_file(document, stored)
    return read_region(read_original(document), document.media_type, page, box)


def other_rows(document: Document, table: Field, locale: str, rows: Sequence[Row]) -> list[Row]:
    """The rest of a table, read in the way that the given rows were."""
    from extraction.engine.tables import propose_rows

    return propose_rows(table, load_pages(document), locale, rows)


def _find_on_page(page: Page, wanted: str) -> Iterator[Hit]:
    texts = [_folded(word.text) for word in page.words]
    printed, ends = "".join(texts), list(accumulate(map(len, texts)))
    at = printed.find(wanted)
    while at >= 0:
        first, last = bisect_right(ends, at), bisect_right(ends, at + len(wanted) - 1)
        left, top, right, bottom = zip(*(w.box for w in page.words[first : last + 1]), strict=True)
        yield Hit(page.number, (min(left), min(top), max(right), max(bottom)))
        at = printed.find(wanted, ends[last])


def _folded(text: str) -> str:
    return "".join((text if text.isascii() else fold_accents(text)).casefold().split())
