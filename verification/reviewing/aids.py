"""Help for someone keying a document. It rests on the pages alone, so a blind audit may use it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from documents.models import Document, StoredPage
from documents.originals import page_in_file, read_original
from documents.pages import load_pages
from reading.pages import Page, Word
from scoring.parsing.characters import fold_accents
from scoring.records import Box, Row
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC, parse_value, same_value

# In words, as "1 234 567,89" and "15 March 2024" are.
LONGEST_VALUE = 3
# On either side of a clicked word, as "2024" has in "15 de marzo de 2024".
MOST_NEIGHBOURS = 4
_NOT_DIGITS = re.compile(r"\D")


class Hit(NamedTuple):
    page: int
    box: Box


def find_text(document: Document, text: str) -> Iterator[Hit]:
    """Where the text is printed, whatever its case, accents and spacing."""
    if wanted := _folded(text):
        for page in _pages(document):
            yield from _find_on_page(page, wanted)


def find_value(document: Document, field: Field, value: str, locale: str) -> Iterator[Hit]:
    """Where a canonical value is printed, in any spelling if it is a date or a number."""
    if field.type not in (*NUMERIC, FieldType.DATE):
        yield from find_text(document, value)
        return
    # Every spelling holds these digits, which spares parsing most of the page.
    digits = value[2:4] if field.type is FieldType.DATE else value.lstrip("-").partition(".")[0]
    for page in _pages(document):
        at = 0
        while at < len(page.words):
            runs = (page.words[at : at + length] for length in range(1, LONGEST_VALUE + 1))
            found = next((run for run in runs if _reads_as(run, field, value, digits, locale)), ())
            if found:
                yield _hit(page, found)
            at += len(found) or 1


def whole_value(
    field: Field, locale: str, before: Sequence[str], word: str, after: Sequence[str]
) -> tuple[str, int, int]:
    """The date or number that a word is part of, and how many words it takes on either side.

    A date is the fewest words that read as one. A number is the most, since the last group of
    "137 660,50" reads as a number by itself.
    """
    takes = product(range(len(before) + 1), range(len(after) + 1))
    for left, right in sorted(takes, key=sum, reverse=field.type in NUMERIC):
        words = [*before[len(before) - left :], word, *after[:right]]
        if _may_be_one_value(field, words) and parse_value(field, " ".join(words), locale):
            return " ".join(words), left, right
    return word, 0, 0


def _may_be_one_value(field: Field, words: Sequence[str]) -> bool:
    if field.type not in NUMERIC:
        return field.type is FieldType.DATE
    # Spaces between thousands go with a decimal comma: "2 100.00" is a quantity and a price.
    return all("." not in word and any(map(str.isdigit, word)) for word in words)


def read_box(document: Document, stored: StoredPage, box: Box) -> list[Word]:
    from reading.read import read_region

    page = page_in_file(document, stored.page)
    return read_region(read_original(document), document.media_type, page, box)


def other_rows(document: Document, table: Field, locale: str, rows: Sequence[Row]) -> list[Row]:
    """The rest of a table, read in the way that the given rows were."""
    from extraction.engine.tables import propose_rows

    return propose_rows(table, load_pages(document), locale, rows)


def _pages(document: Document) -> Iterator[Page]:
    return (stored.page for stored in document.stored_pages.order_by("number").iterator(20))


def _hit(page: Page, words: Sequence[Word]) -> Hit:
    left, top, right, bottom = zip(*(word.box for word in words), strict=True)
    return Hit(page.number, (min(left), min(top), max(right), max(bottom)))


def _reads_as(run: Sequence[Word], field: Field, value: str, digits: str, locale: str) -> bool:
    text = " ".join(word.text for word in run)
    if run[0].line != run[-1].line or digits not in _NOT_DIGITS.sub("", text):
        return False
    return same_value(field, parse_value(field, text, locale), value)


def _find_on_page(page: Page, wanted: str) -> Iterator[Hit]:
    texts = [_folded(word.text) for word in page.words]
    printed, ends = "".join(texts), list(accumulate(map(len, texts)))
    at = printed.find(wanted)
    while at >= 0:
        first, last = bisect_right(ends, at), bisect_right(ends, at + len(wanted) - 1)
        yield _hit(page, page.words[first : last + 1])
        at = printed.find(wanted, ends[last])


def _folded(text: str) -> str:
    return "".join((text if text.isascii() else fold_accents(text)).casefold().split())
