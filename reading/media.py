"""The table of file formats: how each is known by its content, read, drawn and cut."""

import re
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass

from PIL.Image import Image

from reading import images, typesetting
from reading.containers import mail
from reading.containers.mail import EMAIL
from reading.limits import Limits
from reading.pages import Page, UnreadableFile
from reading.pdf.excerpts import pdf_of_pages
from reading.pdf.pages import draw_pdf_page, read_pdf

PDF = "application/pdf"
ZIP = "application/zip"
JPEG = "image/jpeg"
PNG = "image/png"
TIFF = "image/tiff"
WEBP = "image/webp"
HEIC = "image/heic"

HEAD_BYTES = 16_384

Reader = Callable[[bytes, Limits], Generator[tuple[Page, Image | None], None, None]]


@dataclass(frozen=True)
class FileFormat:
    name: str
    media_type: str
    matches: Callable[[bytes], object]
    """Given the file's first `HEAD_BYTES`."""
    read: Reader
    """Each page, with its picture before any turn if it was read by OCR."""
    draw: Callable[[bytes, Page, int], Image] = typesetting.draw_page
    """A page before any turn, at about the given longest side."""
    cut: Callable[[bytes, Sequence[int]], bytes] | None = None
    """A file of just the given pages."""


def _starts(signature: bytes) -> Callable[[bytes], object]:
    return re.compile(signature, re.DOTALL).match


def _typeset(blocks_of: Callable[[bytes, Limits], Iterable[typesetting.Block]]) -> Reader:
    def read(content: bytes, limits: Limits) -> Generator[tuple[Page, None], None, None]:
        for page in typesetting.typeset(blocks_of(content, limits), limits).pages:
            yield page, None

    return read


def _is_email(head: bytes) -> bool:
    headers = re.split(rb"\n\r?\n", mail.trim_email(head), maxsplit=1)[0]
    known = rb"^(from|to|subject|date|received|return-path|delivered-to|message-id|mime-version):"
    names = {name.lower() for name in re.findall(known, headers, re.IGNORECASE | re.MULTILINE)}
    return bool(re.match(rb"From |[!-9;-~]+:", headers)) and len(names) >= 2


def _email_blocks(content: bytes, limits: Limits) -> list[typesetting.Block]:
    return mail.email_blocks(mail.parse_email(content, limits))


_PICTURE = images.read_images, images.draw_image_page

# The first that matches wins.
FORMATS = (
    FileFormat("JPEG", JPEG, _starts(rb"\xff\xd8\xff"), *_PICTURE),
    FileFormat("PNG", PNG, _starts(rb"\x89PNG\r\n\x1a\n"), *_PICTURE),
    FileFormat("TIFF", TIFF, _starts(rb"II[*+]\0|MM\0[*+]"), *_PICTURE, images.tiff_of_pages),
    FileFormat("WebP", WEBP, _starts(rb"RIFF....WEBP"), *_PICTURE),
    FileFormat("HEIC", HEIC, _starts(rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)"), *_PICTURE),
    FileFormat("email", EMAIL, _is_email, _typeset(_email_blocks)),
    # PDF readers allow anything to stand before the header, within the first kilobyte.
    FileFormat("PDF", PDF, _starts(rb".{0,1019}?%PDF-"), read_pdf, draw_pdf_page, pdf_of_pages),
)


def format_of(media_type: str) -> FileFormat:
    return next(each for each in FORMATS if each.media_type == media_type)


def identify(content: bytes) -> str:
    """The media type of a file that can be read. Its first `HEAD_BYTES` are enough."""
    head = content[:HEAD_BYTES]
    if not head:
        raise UnreadableFile("The file is empty.")
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return ZIP
    for each in FORMATS:
        if each.matches(head):
            return each.media_type
    names = ", ".join(each.name for each in FORMATS)
    raise UnreadableFile(f"This kind of file is not supported. Touchpoint reads {names}.")
