"""Pictures of pages, drawn when first needed and then kept."""

from contextlib import suppress

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from PIL.Image import Image

from documents.models import Document, StoredPage
from documents.originals import page_in_file, read_original
from documents.reservations import stored_names
from reading.render import DISPLAY_SIDE, encode_image, render_page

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
        page_in_file(document, stored.page),
        longest_side=LONGEST_SIDE[size],
    )
    content = encode_image(picture)
    # A full disk must not keep a reviewer from seeing the page.
    with suppress(OSError):
        _keep(document, name, content)
    return content


def keep_picture(document: Document, number: int, picture: Image) -> None:
    """Keep the picture that OCR worked on, which spares decoding a large scan again."""
    _keep(document, _name(document, number, "page"), encode_image(picture))


def delete_page_images(document_id: int) -> None:
    for name in stored_names(f"pages/{document_id}"):
        default_storage.delete(name)


def _keep(document: Document, name: str, content: bytes) -> None:
    default_storage.save(name, ContentFile(content))
    # An erasure that commits after this look deletes the picture itself.
    if Document.objects.filter(pk=document.pk, file="").exists():
        default_storage.delete(name)


def _name(document: Document, number: int, size: str) -> str:
    return f"pages/{document.pk}/{number}-{size}"
