"""Tells what a file is from its first bytes, whatever its name says."""

import re
from importlib.util import find_spec

from reading.pages import UnreadableFile

PDF = "application/pdf"
ZIP = "application/zip"
EMAIL = "message/rfc822"
JPEG = "image/jpeg"
PNG = "image/png"
TIFF = "image/tiff"
WEBP = "image/webp"
HEIC = "image/heic"

HEAD_BYTES = 16_384
ACCEPTED = "PDF, JPEG, PNG, TIFF, WebP, HEIC, ZIP and .eml files"
OFFICE_ADVICE = "Office documents cannot be read. Save it as a PDF, or an Outlook message as .eml."

_SIGNATURES = {
    JPEG: rb"\xff\xd8\xff",
    PNG: rb"\x89PNG\r\n\x1a\n",
    TIFF: rb"II[*+]\x00|MM\x00[*+]",
    WEBP: rb"RIFF....WEBP",
    HEIC: rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)",
    ZIP: rb"PK\x03\x04|PK\x05\x06",
}
_OFFICE = b"\xd0\xcf\x11\xe0"
_FIRST_HEADER = re.compile(rb"From |[!-9;-~]+:")
_MAIL_HEADER = re.compile(
    rb"^(from|to|subject|date|received|return-path|delivered-to|message-id|mime-version):",
    re.IGNORECASE | re.MULTILINE,
)


def identify(content: bytes) -> str:
    """The media type of a file that can be read. Its first `HEAD_BYTES` are enough."""
    head = content[:HEAD_BYTES]
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            if media_type == HEIC and not find_spec("pillow_heif"):
                raise UnreadableFile(
                    "HEIC photos need the heic extra: pip install 'touchpoint-idp[heic]'. "
                    "Or send the photo as a JPEG."
                )
            return media_type
    if _is_email(head):
        return EMAIL
    # PDF readers allow anything to stand before the header, within the first kilobyte.
    if b"%PDF-" in head[:1024]:
        return PDF
    if not head:
        raise UnreadableFile("The file is empty.")
    if head.startswith(_OFFICE):
        raise UnreadableFile(OFFICE_ADVICE)
    raise UnreadableFile(f"This kind of file is not supported. Touchpoint reads {ACCEPTED}.")


def trim_email(content: bytes) -> bytes:
    """Without the byte order mark and empty lines that editors put before the first header."""
    return content.removeprefix(b"\xef\xbb\xbf").lstrip()


def _is_email(head: bytes) -> bool:
    headers = re.split(rb"\n\r?\n", trim_email(head), maxsplit=1)[0]
    names = {name.lower() for name in _MAIL_HEADER.findall(headers)}
    return bool(_FIRST_HEADER.match(headers)) and len(names) >= 2
