"""Turns a file into pages of words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from reading.limits import Limits
from reading.media import EMAIL, PDF
from reading.pages import Page, Word
from reading.render import DISPLAY_SIDE, as_shown, render_page
from scoring.records import Box

if TYPE_CHECKING:
    from collections.abc import Generator

    from PIL.Image import Image

# A larger picture is shrunk by a whole factor, so OCR works on one to four times this.
OCR_PIXELS = 4_000_000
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
    with closing(_read(content, media_type, limits)) as results:
        for page, picture in results:
            pages.append(page)
            if on_page:
                on_page(page, as_shown(picture, page, longest_side) if picture else None)
    return pages


def read_region(content: bytes, media_type: str, page: Page, box: Box) -> list[Word]:
    """The words that OCR finds in one box of a page as shown, placed on the whole page."""
    from reading.ocr import read_box

    return read_box(render_page(content, media_type, page, longest_side=REGION_SIDE), box)


def _read(content: bytes, media_type: str, limits: Limits) -> Generator[tuple[Page, Image | None]]:
    if media_type == PDF:
        from reading.pdf_pages import read_pdf

        yield from read_pdf(content, limits)
    elif media_type == EMAIL:
        from reading.mail import email_text, parse_email
        from reading.mail_pages import lay_out

        yield from (
            (page, None) for page in lay_out(email_text(parse_email(content, limits)), limits)
        )
    else:
        yield from _read_images(content, limits)


def _read_images(content: bytes, limits: Limits) -> Iterator[tuple[Page, Image]]:
    from reading.images import decode_frame, open_image, page_frames

    image = open_image(content)
    for number, frame in enumerate(page_frames(image, limits), 1):
        picture = decode_frame(image, frame, pixels=OCR_PIXELS)
        from reading.ocr import read_picture

        yield read_picture(picture, number), picture
