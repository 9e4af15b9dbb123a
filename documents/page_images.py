"""Pictures of pages, drawn when first needed and then kept."""

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from documents.models import Document, StoredPage
from documents.originals import read_original
from reading.pages import Page
from reading.render import DISPLAY_SIDE, encode_image, render_page

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = {"thumb": 240, "page": DISPLAY_SIDE, "large": 3600}


def page_image_url(document: Document, number: int, size: str = "page") -> str:
    # Browsers keep these, and another installation at the same address reuses the ids.
    path = reverse("api-page-image", args=[document.pk, number])
    return f"{path}?size={size}&v={document.file[-12:]}"


def page_image(document: Document, stored: StoredPage, size: str = "page") -> bytes:
    name = _name(document, stored.number, size)
    with suppress(FileNotFoundError), default_storage.open(name) as file:
        return file.read()
    picture = render_page(
        read_original(document),
        document.media_type,
        page_in_file(document, stored),
        longest_side=LONGEST_SIDE[size],
    )
    content = encode_image(picture)
    # A full disk must not keep a reviewer from seeing the page.
    with suppress(OSError):
        default_storage.save(name, ContentFile(content))
    return content


def keep_picture(document: Document, number: int, picture: "Image") -> None:
    """Keep the picture that OCR worked on, which spares decoding a large scan again."""
    content = encode_image(picture)
    default_storage.save(_name(document, number, "page"), ContentFile(content))


def delete_page_images(document: Document) -> None:
    folder = f"pages/{document.pk}"
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")


def page_in_file(document: Document, stored: StoredPage) -> Page:
    """The page under the number that it has in the original file."""
    return msgspec.structs.replace(stored.page, number=document.first_page + stored.number - 1)


def _name(document: Document, number: int, size: str) -> str:
    return f"pages/{document.pk}/{number}-{size}"
