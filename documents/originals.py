"""A document's file: as it was sent or, for a part of a longer one, its own pages."""

import io
from dataclasses import dataclass
from typing import BinaryIO

import msgspec
from django.core.files.storage import default_storage

from documents.models import Document
from documents.pages import load_pages
from reading.media import PDF
from reading.pages import Page
from reading.read import file_of_pages
from reading.render import render_page


@dataclass(frozen=True)
class Upload:
    name: str
    file: BinaryIO
    reference: str = ""


def read_original(document: Document) -> bytes:
    """The stored file, which for a part may hold other documents too: see `page_in_file`."""
    with default_storage.open(document.file) as file:
        return file.read()


def page_in_file(document: Document, page: Page) -> Page:
    """The page under the number that it has in the stored file."""
    before = document.first_page - document.stored_from_page
    return msgspec.structs.replace(page, number=before + page.number)


def own_file(document: Document) -> tuple[bytes, str]:
    """A file that holds this document and no other, and its media type."""
    content, media_type = read_original(document), document.media_type
    if not document.split_from_id:
        return content, media_type
    pages = [page_in_file(document, page) for page in load_pages(document)]
    if piece := file_of_pages(content, media_type, [page.number for page in pages]):
        return piece, media_type
    # An email or an office file has no pages of its own to cut between.
    first, *others = (render_page(content, media_type, page) for page in pages)
    pictures = io.BytesIO()
    first.save(pictures, "PDF", save_all=True, append_images=others, resolution=150)
    return pictures.getvalue(), PDF
