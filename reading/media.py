"""The table of file formats: how each is known by its content, opened, read, drawn and cut.

Every process imports this as it starts. So what needs OpenCV, ONNX Runtime, pypdf or a spreadsheet
library, which together take a second to load, is imported with the first file that needs it.
"""

import io
import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO

from msgspec.structs import replace
from olefile import OleFileIO
from PIL.Image import Image

from reading import images
from reading.containers import archives, mail, outlook, signed
from reading.containers.mail import EMAIL
from reading.containers.parts import Parcel
from reading.einvoices import files as einvoices
from reading.limits import Limits
from reading.office import html, opendocument, plain, word, word97
from reading.pages import Page, UnreadableFile, refusing_damage
from reading.pdf.attachments import open_pdf_attachments, skim_pdf
from reading.pdf.drawing import draw_pdf_page
from reading.typesetting import Block, draw_page, text_of, typeset

PDF = "application/pdf"
ZIP = "application/zip"
JPEG = "image/jpeg"
TIFF = "image/tiff"
HTML = "text/html"
TEXT = "text/plain"
XML = "application/xml"
SIGNED = "application/pkcs7-mime"
_OFFICE = "application/vnd.openxmlformats-officedocument"
_OPEN = "application/vnd.oasis.opendocument"

HEAD_BYTES = 65_536

ReadPages = Generator[tuple[Page, Image | None], None, None]


class Specimen:
    """A file to be identified, of which no more is read than it takes."""

    def __init__(self, file: BinaryIO, name: str, limits: Limits) -> None:
        self._file, self.name, self._limits = file, name.lower(), limits
        file.seek(0)
        self.head = file.read(HEAD_BYTES)

    @cached_property
    def members(self) -> list[str]:
        """The names inside a ZIP package or an old Office file."""
        if self.head.startswith(b"PK\x03\x04"):
            return archives.open_archive(self._file, self._limits).namelist()
        if self.head.startswith(b"\xd0\xcf\x11\xe0"):
            with refusing_damage("The Office file is damaged or incomplete."):
                return [entry.name for entry in OleFileIO(self._file).root.kids]
        return []

    @cached_property
    def package_type(self) -> bytes:
        if "mimetype" not in self.members:
            return b""
        archive = archives.open_archive(self._file, self._limits)
        entry = archive.getinfo("mimetype")
        return archives.read_member(archive, entry) if entry.file_size < 100 else b""


@dataclass(frozen=True)
class FileFormat:
    name: str
    media_type: str
    matches: Callable[[Specimen], object]
    read: Callable[[bytes, Limits], ReadPages]
    """Each page, with its picture before any turn if it was read by OCR."""
    draw: Callable[[bytes, Page, int], Image] = draw_page
    """A page before any turn, at about the given longest side."""
    cut: Callable[[bytes, Sequence[int]], bytes] | None = None
    """A file of just the given pages."""
    open: Callable[[bytes, Limits], Parcel | None] | None = None
    """The files that it holds."""
    skim: Callable[[bytes, Limits], list[str]] | None = None
    """Each page's text, quickly, to tell a document from what only comes with one."""
    split: Callable[[bytes, Limits], list[bytes]] | None = None
    """A file of the same format for each document in it."""


def _starts(signature: bytes) -> Callable[[Specimen], object]:
    return lambda file: re.match(signature, file.head, re.DOTALL)


def _holds(pattern: str) -> Callable[[Specimen], object]:
    return lambda file: any(re.fullmatch(pattern, name) for name in file.members)


def _picture(name: str, signature: bytes) -> FileFormat:
    cut = images.tiff_of_pages if name == "TIFF" else None
    reading = images.read_images, images.draw_image_page, cut
    return FileFormat(name, f"image/{name.lower()}", _starts(signature), *reading)


def _typeset(
    name: str,
    media_type: str,
    matches: Callable[[Specimen], object],
    blocks_of: Callable[[bytes, Limits], list[Block]],
    open: Callable[[bytes, Limits], Parcel] | None = None,
    *,
    skims: bool = True,
) -> FileFormat:
    def read(content: bytes, limits: Limits) -> ReadPages:
        from reading.marks.tick_boxes import captioned, typed_boxes

        for page in typeset(blocks_of(content, limits), limits).pages:
            yield replace(page, facts=captioned(typed_boxes(page.words), page)), None

    def skim(content: bytes, limits: Limits) -> list[str]:
        return [text_of(blocks_of(content, limits))]

    return FileFormat(name, media_type, matches, read, open=open, skim=skim if skims else None)


def _mail(
    name: str,
    media_type: str,
    matches: Callable[[Specimen], object],
    as_email: Callable[[bytes, Limits], bytes] = lambda content, limits: content,
) -> FileFormat:
    return _typeset(
        name,
        media_type,
        matches,
        lambda content, limits: mail.email_blocks(as_email(content, limits), limits),
        lambda content, limits: mail.open_email(as_email(content, limits), limits),
    )


def _opendocument(name: str, kind: str) -> FileFormat:
    media_type = f"{_OPEN}.{kind}"
    return _typeset(
        name,
        media_type,
        lambda file: file.package_type.startswith(media_type.encode()),
        opendocument.opendocument_blocks,
        skims=kind == "text",
    )


def _read_pdf(content: bytes, limits: Limits) -> ReadPages:
    from reading.pdf.pages import read_pdf

    return read_pdf(content, limits)


def _cut_pdf(content: bytes, numbers: Sequence[int]) -> bytes:
    from reading.pdf.excerpts import pdf_of_pages

    return pdf_of_pages(content, numbers)


def _xlsx_blocks(content: bytes, limits: Limits) -> list[Block]:
    from reading.office.excel import xlsx_blocks

    return xlsx_blocks(content, limits)


def _xls_blocks(content: bytes, limits: Limits) -> list[Block]:
    from reading.office.excel import xls_blocks

    return xls_blocks(content, limits)


def _inside_signature(content: bytes) -> tuple[FileFormat, bytes]:
    while signed.is_signed(content):
        content = signed.signed_content(content)
    return format_of(identify(content, "signed.txt")), content


def _read_signed(content: bytes, limits: Limits) -> ReadPages:
    inner, content = _inside_signature(content)
    return inner.read(content, limits)


def _draw_signed(content: bytes, page: Page, longest_side: int) -> Image:
    inner, content = _inside_signature(content)
    return inner.draw(content, page, longest_side)


# The first that matches wins.
FORMATS = (
    _picture("JPEG", rb"\xff\xd8\xff"),
    _picture("PNG", rb"\x89PNG\r\n\x1a\n"),
    _picture("TIFF", rb"II[*+]\0|MM\0[*+]"),
    _picture("WebP", rb"RIFF....WEBP"),
    _picture("HEIC", rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)"),
    _picture("GIF", rb"GIF8[79]a"),
    _picture("BMP", rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0"),
    _typeset(
        "Word",
        f"{_OFFICE}.wordprocessingml.document",
        _holds(r"word/document\d*\.xml"),
        word.word_blocks,
    ),
    _typeset("Word", "application/msword", _holds("WordDocument"), word97.doc_blocks),
    _typeset(
        "Excel",
        f"{_OFFICE}.spreadsheetml.sheet",
        _holds(r"xl/workbook\.xml"),
        _xlsx_blocks,
        skims=False,
    ),
    _typeset(
        "Excel", "application/vnd.ms-excel", _holds("Workbook|Book"), _xls_blocks, skims=False
    ),
    _opendocument("OpenDocument", "text"),
    _opendocument("OpenDocument", "spreadsheet"),
    _mail("Outlook", "application/vnd.ms-outlook", _holds("__substg.*"), outlook.msg_as_email),
    _mail("Outlook", "application/vnd.ms-tnef", _starts(outlook.TNEF_START), outlook.tnef_as_email),
    FileFormat(
        "signed", SIGNED, lambda file: signed.is_signed(file.head), _read_signed, _draw_signed
    ),
    _mail("email", EMAIL, lambda file: mail.is_email(file.head)),
    FileFormat(
        "PDF",
        PDF,
        # PDF readers allow anything to stand before the header, within the first kilobyte.
        _starts(rb"(?!PK\x03\x04).{0,1019}?%PDF-"),
        _read_pdf,
        draw_pdf_page,
        _cut_pdf,
        open_pdf_attachments,
        skim_pdf,
    ),
    FileFormat(
        "e-invoice",
        XML,
        lambda file: einvoices.is_einvoice(file.head),
        einvoices.read_einvoice,
        einvoices.draw_einvoice_page,
        split=einvoices.split_invoices,
    ),
    _typeset("HTML", HTML, lambda file: html.is_html(file.head), html.html_file_blocks),
    # Anything can look like text, so this one format goes by its name as well.
    _typeset(
        "text",
        TEXT,
        lambda file: file.name.endswith((".txt", ".text")) and plain.is_text(file.head),
        plain.text_file_blocks,
    ),
)

# Files that people do send, and that get better advice than a list of formats.
_ADVICE = (
    (_holds("EncryptedPackage"), "The Office file needs a password. Save a copy without one."),
    (_starts(rb"\{\\rtf"), "Rich text (.rtf) is not read. Save it as .docx or as a PDF."),
    (_starts(rb"\s*-----BEGIN PGP MESSAGE"), "It is encrypted. Ask for a copy that is not."),
    (
        _starts(rb"(\xef\xbb\xbf)?\s*<\?xml"),
        "The XML is not an invoice in UBL, CII, ZUGFeRD or FatturaPA, or it is cut short.",
    ),
    (_starts(rb"Rar!|7z\xbc\xaf|\x1f\x8b"), "Only ZIP archives are opened. Pack it as a ZIP."),
    (
        _holds(r"\[Content_Types\]\.xml|META-INF/manifest\.xml|PowerPoint Document"),
        "This kind of office file is not read. Save it as a PDF.",
    ),
)


def format_of(media_type: str) -> FileFormat:
    for each in FORMATS:
        if each.media_type == media_type:
            return each
    raise UnreadableFile("It is an archive, which has no pages of its own.")


def identify(content: bytes, name: str = "") -> str:
    return identify_file(io.BytesIO(content), name, Limits())


def identify_file(file: BinaryIO, name: str, limits: Limits) -> str:
    """The media type of a file that can be read or unpacked, or else the reason why it cannot."""
    specimen = Specimen(file, name, limits)
    if not specimen.head:
        raise UnreadableFile("The file is empty.")
    for each in FORMATS:
        if each.matches(specimen):
            return each.media_type
    for matches, advice in _ADVICE:
        if matches(specimen):
            raise UnreadableFile(advice)
    if specimen.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return ZIP
    names = ", ".join(dict.fromkeys(each.name for each in FORMATS))
    raise UnreadableFile(
        f"This kind of file is not supported. Touchpoint reads {names} and ZIP files."
    )
