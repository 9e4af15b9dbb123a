"""A document's pages: reading them once, and handing out their words."""

from collections.abc import Iterable

import msgspec

from documents.models import Document, StoredPage
from reading.pages import Page


def store_pages(document: Document, pages: Iterable[Page]) -> None:
    """Give a saved document these pages, numbered from 1. Parts and reruns take another's."""
    stored = StoredPage.objects.bulk_create(
        StoredPage(
            document=document,
            number=number,
            width=page.width,
            height=page.height,
            data=msgspec.msgpack.encode(msgspec.structs.replace(page, number=number)),
        )
        for number, page in enumerate(pages, 1)
    )
    document.page_count = len(stored)
    document.save(update_fields=["page_count"])


def load_pages(document: Document) -> list[Page]:
    return [stored.page for stored in document.stored_pages.order_by("number")]
