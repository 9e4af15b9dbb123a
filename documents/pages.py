"""A document's pages: reading them once, and handing out their words."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import msgspec
from django.conf import settings

from documents.leases import Lease, LeaseLost
from documents.models import Document, Mode, State, StoredPage
from documents.originals import read_original
from documents.page_images import keep_picture
from documents.reading.pages import Page, UnreadableFile
from documents.states import advance, state_after_reading
from documents.vendor_boxes import turn_vendor_boxes

if TYPE_CHECKING:
    from PIL.Image import Image


def read_document(lease: Lease) -> None:
    from documents.reading.read import read_pages

    document = lease.document

    def on_page(page: Page, picture: "Image | None") -> None:
        lease.progress()
        if picture is None:
            return
        if not lease.held.exists():
            # It may have been erased, and then must leave no picture behind.
            raise LeaseLost
        if document.batch.mode == Mode.REVIEW:
            keep_picture(document, page.number, picture)

    try:
        pages = read_pages(read_original(document), document.media_type, settings.LIMITS, on_page)
    except UnreadableFile as error:
        with lease.finishing():
            advance(document, State.FAILED, problem=str(error))
        return
    with lease.finishing():
        # Gold may have been attached while the pages were read.
        document.refresh_from_db()
        store_pages(document, pages)
        turn_vendor_boxes(document, pages)
        advance(document, state_after_reading(document))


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
