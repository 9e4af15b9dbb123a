"""Reading again, with more care, just the words of a scan that became values."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from documents.models import Document
from documents.originals import page_in_file, read_original
from reading.pages import Page
from reading.read import look_again
from scoring.records import Record, filled_values


def second_look(
    document: Document, pages: Sequence[Page], record: Record, progress: Callable[[], None]
) -> list[Page]:
    """The pages, with any of those words that now read differently."""
    values = [value for _, value in filled_values(record)]
    looked, content = [], None
    for page in pages:
        boxes = [value.box for value in values if value.box and value.page == page.number]
        if page.source == "ocr" and boxes:
            content = content or read_original(document)
            again = look_again(content, document.media_type, page_in_file(document, page), boxes)
            page = replace(again, number=page.number)
            progress()
        looked.append(page)
    return looked
