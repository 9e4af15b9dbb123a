"""Turns a file into pages of words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import zip_longest

from PIL.Image import Image

from reading.limits import Limits
from reading.lines import holds_middle
from reading.marks.payment_codes import with_payment_codes
from reading.media import format_of
from reading.pages import Page, Word
from reading.render import DISPLAY_SIDE, as_shown, render_page
from scoring.records import Box

REGION_SIDE = 3000
BEYOND_DOUBT = 0.99
# On each page, the least sure first.
MOST_SECOND_LOOKS = 20
# In heights of the print, the gap that parts one phrase from the next.
PHRASE_GAP = 1.5


def read_pages(
    content: bytes,
    media_type: str,
    limits: Limits,
    on_page: Callable[[Page, Image | None], object] | None = None,
    *,
    longest_side: int = DISPLAY_SIDE,
) -> list[Page]:
    """Every page, or `UnreadableFile` with the cause.

    `on_page` is called as each page is done. For a page read by OCR it also gets the picture that
    `render_page` would give at `longest_side`, which spares decoding the scan again.
    """
    pages = []
    with closing(format_of(media_type).read(content, limits)) as results:
        for page, picture in results:
            pages.append(page)
            if on_page:
                on_page(page, as_shown(picture, page, longest_side) if picture else None)
    return with_payment_codes(pages)


def read_region(content: bytes, media_type: str, page: Page, box: Box) -> list[Word]:
    """The words that OCR finds in one box of a page as shown, placed on the whole page."""
    from reading.ocr.pictures import read_box

    return read_box(render_page(content, media_type, page, longest_side=REGION_SIDE), box)


def look_again(content: bytes, media_type: str, page: Page, boxes: Iterable[Box]) -> Page:
    """The page, with a careful second reading of the scanned words in these boxes."""
    boxes = list(boxes)
    phrases = [
        (min(page.words[index].confidence for index in phrase), phrase.start, phrase)
        for phrase in (_phrases(page) if page.source == "ocr" else ())
        if any(holds_middle(box, page.words[index].box) for index in phrase for box in boxes)
    ]
    doubted = [phrase for least, _, phrase in sorted(phrases) if least < BEYOND_DOUBT]
    if not doubted:
        return page
    from reading.ocr.second_look import reread

    picture = render_page(content, media_type, page, longest_side=REGION_SIDE)
    return reread(page, picture, doubted[:MOST_SECOND_LOOKS])


def file_of_pages(content: bytes, media_type: str, numbers: Sequence[int]) -> bytes | None:
    """A file of the same type that holds these pages, counted from 1, and nothing of the others.

    None where the format has no pages of its own to cut between.
    """
    cut = format_of(media_type).cut
    return cut(content, numbers) if cut else None


def _phrases(page: Page) -> Iterator[range]:
    start = 0
    for index, (word, after) in enumerate(zip_longest(page.words, page.words[1:]), 1):
        reach = PHRASE_GAP * (word.box[3] - word.box[1]) * page.height / page.width
        if not after or after.line != word.line or after.box[0] - word.box[2] > reach:
            yield range(start, index)
            start = index
