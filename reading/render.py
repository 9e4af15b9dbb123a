"""Pictures of pages as they are shown: upright and straight, so that boxes lie on the words."""

from __future__ import annotations

import io
from contextlib import closing
from typing import TYPE_CHECKING

from reading.media import EMAIL, JPEG, PDF
from reading.pages import Page

if TYPE_CHECKING:
    from PIL.Image import Image

IMAGE_MEDIA_TYPE = JPEG
IMAGE_SUFFIX = ".jpg"
DISPLAY_SIDE = 1800
# A page more than this many times as long as it is wide is scrolled, not squeezed to fit.
TALL = 2
LONGEST_SCROLL = 8


def render_page(
    content: bytes, media_type: str, page: Page, *, longest_side: int = DISPLAY_SIDE
) -> Image:
    """Safe to call from any thread. A scan is never enlarged.

    A long receipt keeps a width of half `longest_side`, and so comes out longer than that.
    """
    scale = _scale(page.width, page.height, longest_side)
    if media_type == EMAIL:
        from reading.mail_pages import draw_page

        return draw_page(page, scale)
    if media_type == PDF:
        from reading.pdf import draw, load_page, open_pdf
        from reading.upright import Uprighting

        with open_pdf(content) as document, closing(load_page(document, page.number)) as source:
            size = Uprighting(source.get_width(), source.get_height(), page.turn + page.skew).size
            picture = draw(source, _scale(*size, longest_side))
    else:
        from reading.images import decode_frame, open_image, page_frames

        image = open_image(content)
        frame = page_frames(image)[page.number - 1]
        picture = decode_frame(image, frame, pixels=page.width * page.height * scale**2)
    return as_shown(picture, page, longest_side)


def as_shown(picture: Image, page: Page, longest_side: int) -> Image:
    """The file's own picture of a page, shrunk to fit and then turned as reading turned it."""
    from PIL.Image import Resampling

    from reading.upright import Uprighting, turn_picture

    degrees = page.turn + page.skew
    scale = _scale(*Uprighting(*picture.size, degrees).size, longest_side)
    # A renderer rounds its size up, and one pixel too many is not worth resampling for.
    if scale < 0.995:
        size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
        picture = picture.resize(size, Resampling.HAMMING, reducing_gap=1.5)
    return turn_picture(picture, degrees)


def encode_image(image: Image) -> bytes:
    """As `IMAGE_MEDIA_TYPE`, which encodes many times faster than PNG or WebP."""
    file = io.BytesIO()
    image.save(file, "JPEG", quality=85, comment=b"")
    return file.getvalue()


def _scale(width: float, height: float, longest_side: int) -> float:
    long, short = max(width, height), min(width, height)
    return longest_side / max(min(long, TALL * short), long / LONGEST_SCROLL)
