"""The files that a PDF holds, and PDFs whose pages only stand in for their real content."""

import io
import re
from contextlib import closing, suppress
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from reading.containers.parts import Attachment, Parcel
from reading.limits import Limits
from reading.pages import UnreadableFile, refusing_damage
from reading.pdf.files import DAMAGED, open_pdf

# A longer file is taken for a document without a look at its text.
MOST_SKIMMED_PAGES = 30
PLACEHOLDER_WORDS = 200
_PLACEHOLDER = re.compile(
    r"if this message is not eventually replaced|requires adobe reader \d|open this pdf portfolio"
    r"|this pdf (file|document) (is|has been) protected",
    re.IGNORECASE,
)


def open_pdf_attachments(content: bytes, limits: Limits) -> Parcel | None:
    """None for a PDF that holds no files, or that reading will refuse with its cause."""
    with suppress(UnreadableFile), open_pdf(content) as document:
        if attachments := attached_files(document, limits):
            cover = " ".join(skim_pdf(content, limits)) if _is_portfolio(content) else None
            return Parcel(attachments, cover)
    return None


def attached_files(document: pdfium.PdfDocument, limits: Limits) -> list[Attachment]:
    limits.check_files(document.count_attachments())
    found, size = [], 0
    for index in range(document.count_attachments()):
        attachment, content = document.get_attachment(index), b""
        with suppress(pdfium.PdfiumError):
            content = bytes(attachment.get_data())
        limits.check_size(size := size + len(content))
        found.append(Attachment(attachment.get_name(), content))
    return found


def skim_pdf(content: bytes, limits: Limits) -> list[str]:
    """Each page's text, quickly and unchecked: enough to tell what kind of paper it is."""
    with open_pdf(content) as document:
        texts = list(map(_text, islice(document, MOST_SKIMMED_PAGES)))
        return texts + [""] * (len(document) > MOST_SKIMMED_PAGES)


def check_is_no_placeholder(document: pdfium.PdfDocument, text: str) -> None:
    """`text` is that of a PDF's only page."""
    if len(text.split()) > PLACEHOLDER_WORDS:
        return
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL or _PLACEHOLDER.search(text):
        raise UnreadableFile(
            "The PDF shows only a placeholder: its content is an XFA form, or needs another "
            "viewer. Open it in Adobe Reader and print it to a new PDF."
        )


def _text(page: pdfium.PdfPage) -> str:
    with closing(page), closing(page.get_textpage()) as layer:
        return layer.get_text_bounded()


def _is_portfolio(content: bytes) -> bool:
    from pypdf import PdfReader  # Slow to load, and few PDFs hold files.

    with suppress(UnreadableFile), refusing_damage(DAMAGED):
        return "/Collection" in PdfReader(io.BytesIO(content)).root_object
    return False
