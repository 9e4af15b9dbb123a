"""Decodes scans and photos into plain pictures, the way up that their camera meant."""

import io
import math
import struct
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

import numpy as np
from PIL import Image, ImageOps, TiffImagePlugin

from reading.limits import Limits
from reading.pages import Page, UnreadableFile
from reading.upright import fit_scale

# `Limits.pixels` takes the place of Pillow's own fixed limit.
Image.MAX_IMAGE_PIXELS = None

DECODERS = ["JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF"]
# A larger picture is shrunk by a whole factor, so OCR works on one to four times this.
OCR_PIXELS = 4_000_000
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, LookupError, struct.error)
SUBFILE_TYPE_TAG = 254
THUMBNAIL = 0x1


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, RuntimeError, OverflowError) as error:
        raise UnreadableFile("The image is damaged or incomplete.") from error


def read_images(content: bytes, limits: Limits) -> Generator[tuple[Page, Image.Image], None, None]:
    image = open_image(content)
    for number, frame in enumerate(page_frames(image, limits), 1):
        picture = decode_frame(image, frame, pixels=OCR_PIXELS)
        from reading.marks.scans import with_scanned_marks
        from reading.ocr.pictures import read_picture

        yield with_scanned_marks(read_picture(picture, number), picture), picture


def draw_image_page(content: bytes, page: Page, longest_side: int) -> Image.Image:
    image = open_image(content)
    pixels = page.width * page.height * fit_scale(page.width, page.height, longest_side) ** 2
    return decode_frame(image, page_frames(image)[page.number - 1], pixels=pixels)


def tiff_of_pages(content: bytes, numbers: Sequence[int]) -> bytes:
    """Pixel for pixel, with only the tags that say how to show them."""
    image, file = open_image(content), io.BytesIO()
    frames = page_frames(image)
    with _reporting_damage(), TiffImagePlugin.AppendingTiffWriter(file) as writer:
        for number in numbers:
            image.seek(frames[number - 1])
            # Copying applies the page's orientation, and leaves the file's tags behind.
            page = image.copy()
            method = "group4" if page.mode == "1" else "tiff_adobe_deflate"
            dots = {"dpi": image.info["dpi"]} if "dpi" in image.info else {}
            page.save(writer, "TIFF", compression=method, **dots)
            writer.newFrame()
        return file.getvalue()


def open_image(content: bytes) -> Image.Image:
    """The image with only its header read."""
    decoders = DECODERS
    if content[4:8] == b"ftyp":
        decoders = [_heif_decoder()]
    with _reporting_damage():
        return Image.open(io.BytesIO(content), formats=decoders)


def _heif_decoder() -> str:
    try:
        from pillow_heif import register_heif_opener
    except ImportError as error:
        raise UnreadableFile(
            "HEIC photos need the heic extra: pip install 'touchpoint-idp[heic]'. "
            "Or send the photo as a JPEG."
        ) from error
    register_heif_opener()
    return "HEIF"


def page_frames(image: Image.Image, limits: Limits | None = None) -> list[int]:
    """The frames that are pages. Beyond a TIFF's, they are previews, depth maps or animation."""
    frames = []
    with _reporting_damage():
        for frame in count() if image.format == "TIFF" else [image.tell()]:
            try:
                image.seek(frame)
            except EOFError:
                break
            if not getattr(image, "tag_v2", {}).get(SUBFILE_TYPE_TAG, 0) & THUMBNAIL:
                frames.append(frame)
            if limits:
                # Each page may have its thumbnail, and no more.
                limits.check_pages(max(len(frames), frame // 2))
                limits.check_pixels(*image.size)
    return frames or [0]


def decode_frame(image: Image.Image, frame: int, *, pixels: float) -> Image.Image:
    """A grey or RGB picture, shrunk by a whole factor for as long as it keeps so many `pixels`."""
    with _reporting_damage():
        image.seek(frame)
        stretch = _fax_stretch(image)
        factor = _spare_factor(image, pixels)
        image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
        image.load()
        picture = _plain(image)
        picture = picture.reduce(_spare_factor(picture, pixels))
        if stretch != 1:
            size = picture.width, round(picture.height * stretch)
            picture = picture.resize(size, Image.Resampling.BICUBIC)
        return _as_photographed(picture)


def _spare_factor(image: Image.Image, pixels: float) -> int:
    return max(1, int(math.sqrt(image.width * image.height / pixels)))


def _fax_stretch(image: Image.Image) -> float:
    """A fax's dots can be twice as high as they are wide."""
    across, down = map(float, image.info.get("dpi", (1, 1)))
    ratio = across / down if down else 1
    return ratio if 0.4 < ratio < 0.8 or 1.25 < ratio < 2.5 else 1


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Scanners fill 8, 12 or all 16 of the bits, and Pillow's own conversion clips at 8.
        levels = np.asarray(image)
        grey = np.empty(levels.shape, np.uint8)
        np.multiply(levels, 255 / (float(levels.max()) or 1), out=grey, casting="unsafe")
        plain = Image.fromarray(grey)
    elif image.has_transparency_data:
        layer = image.convert("RGBA")
        plain = Image.new("RGB", image.size, "white")
        plain.paste(layer, mask=layer)
    else:
        mode = "L" if image.mode in ("1", "L") else "RGB"
        return image if image.mode == mode else image.convert(mode)
    plain.info = {key: value for key, value in image.info.items() if key != "transparency"}
    return plain


def _as_photographed(picture: Image.Image) -> Image.Image:
    try:
        return ImageOps.exif_transpose(picture)
    except DAMAGE:
        # Reading finds which way is up from the text itself.
        return picture
