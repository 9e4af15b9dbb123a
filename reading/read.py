"""Turns a file into pages of words."""

from collections.abc import Callable, Sequence
from contextlib import closing

from PIL.Image import Image

from reading.limits import Limits
from reading.marks.payment_codes import with_payment_codes
from reading.media import format_of
from reading.pages import Page, Word
from reading.render import DISPLAY_SIDE, as_shown, render_page
from scoring.records import Box

REGION_SIDE = 3000


def read_pages(
    content: bytes,
    media_type: str,
    limits: Limits,
    on_page: Callable[[Page, Image | None], object] | None = None,
    *,
    longest_side: int = DISPLAY_SIDE,
) -> list[Page]:
    """Every page, or `UnreadableFile` with the cause.

    `on_page` is called as each page is done. For a page read by OCR it also gets the picture that
    `render_page` would give at `longest_side`, which spares decoding the scan again.
    """
    pages = []
    with closing(format_of(media_type).read(content, limits)) as results:
        for page, picture in results:
            pages.append(page)
            if on_page:
                on_page(page, as_shown(picture, page, longest_side) if picture else None)
    return with_payment_codes(pages)


def read_region(content: bytes, media_type: str, page: Page, box: Box) -> list[Word]:
    """The words that OCR finds in one box of a page as shown, placed on the whole page."""
    from reading.ocr.pictures import read_box

    return read_box(render_page(content, media_type, page, longest_side=REGION_SIDE), box)


def file_of_pages(content: bytes, media_type: str, numbers: Sequence[int]) -> bytes | None:
    """A file of the same type that holds these pages, counted from 1, and nothing of the others.

    None where the format has no pages of its own to cut between.
    """
    cut = format_of(media_type).cut
    return cut(content, numbers) if cut else None
