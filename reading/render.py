"""Pictures of pages as they are shown: upright and straight, so that boxes lie on the words."""

import io

from PIL.Image import Image, Resampling

from reading.media import JPEG, format_of
from reading.pages import Page
from reading.upright import Uprighting, fit_scale, turn_picture

IMAGE_MEDIA_TYPE = JPEG
DISPLAY_SIDE = 1800


def render_page(
    content: bytes, media_type: str, page: Page, *, longest_side: int = DISPLAY_SIDE
) -> Image:
    """Safe to call from any thread. A scan is never enlarged.

    A long receipt keeps a width of half `longest_side`, and so comes out longer than that.
    """
    return as_shown(format_of(media_type).draw(content, page, longest_side), page, longest_side)


def as_shown(picture: Image, page: Page, longest_side: int) -> Image:
    """The file's own picture of a page, shrunk to fit and then turned as reading turned it."""
    degrees = page.turn + page.skew
    scale = fit_scale(*Uprighting(*picture.size, degrees).size, longest_side)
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
