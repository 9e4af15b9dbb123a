"""Placing another extractor's values on the pages as they are shown, upright and straight."""

import math
from collections.abc import Sequence

import msgspec

from documents.models import Document, ValueSet
from extraction.machine_values import page_notices
from extraction.proposals import with_boxes
from reading.pages import Page
from reading.upright import Uprighting
from scoring.formats.vendors.mapping import VENDORS
from scoring.records import Box, Record, Value, dump_fields, filled_values


def place_predictions(document: Document, pages: Sequence[Page]) -> ValueSet | None:
    """The machine values that came with the document, not saved yet. No value changes."""
    if (machine := document.machine) is None:
        return None
    record = machine.record
    if machine.source in VENDORS:
        _turn_boxes(record, [page for page in pages if page.turn or page.skew])
    record = with_boxes(record, machine.schema, pages)
    record.notices += page_notices(pages)
    machine.fields, machine.notices = dump_fields(record), msgspec.to_builtins(record.notices)
    return machine


def _turn_boxes(record: Record, turned: Sequence[Page]) -> None:
    on_page: dict[int, list[tuple[Value, Box]]] = {page.number: [] for page in turned}
    for _, best in filled_values(record):
        for value in (best, *best.alternatives):
            if value.box and (value.page or 1) in on_page:
                on_page[value.page or 1].append((value, value.box))
    for page in turned:
        given = on_page[page.number]
        moved = [(value, _as_shown(box, page)) for value, box in given]
        # A vendor may have turned the page itself, and its response need not say so.
        if _on_their_words(moved, page) >= _on_their_words(given, page):
            for value, box in moved:
                value.box = box


def _on_their_words(placed: list[tuple[Value, Box]], page: Page) -> int:
    """How many of the boxes hold the middle of a word of their value."""
    middles: dict[str, list[tuple[float, float]]] = {}
    for word in page.words:
        left, top, right, bottom = word.box
        middles.setdefault(word.text, []).append(((left + right) / 2, (top + bottom) / 2))
    return sum(
        any(
            left <= x <= right and top <= y <= bottom
            for text in (value.text or value.value).split()
            for x, y in middles.get(text, ())
        )
        for value, (left, top, right, bottom) in placed
    )


def _as_shown(box: Box, page: Page) -> Box:
    degrees = page.turn + page.skew
    sheet = Uprighting(*_before_turning(page.width, page.height, degrees), degrees)
    left, top, right, bottom = box
    x, y = sheet.move((left + right) / 2 * sheet.width, (top + bottom) / 2 * sheet.height)
    # The box stands around slanted words, so it shrinks as they come straight.
    around = (right - left) * sheet.width, (bottom - top) * sheet.height
    width, height = _before_turning(*around, degrees)
    if min(width, height) <= 0:
        width, height = Uprighting(*around, degrees).size
    return (
        _fraction(x - width / 2, page.width),
        _fraction(y - height / 2, page.height),
        _fraction(x + width / 2, page.width),
        _fraction(y + height / 2, page.height),
    )


def _before_turning(width: float, height: float, degrees: float) -> tuple[float, float]:
    """The size of the rectangle that, so turned, just fits in this one. Skew stays under 45°."""
    cos, sin = abs(math.cos(math.radians(degrees))), abs(math.sin(math.radians(degrees)))
    scale = cos**2 - sin**2
    return (width * cos - height * sin) / scale, (height * cos - width * sin) / scale


def _fraction(place: float, side: float) -> float:
    return round(min(max(place / side, 0), 1), 5)
