"""Judges whether a PDF page's own text says what the page shows, and all of it."""

import re
from collections import Counter
from collections.abc import Sequence

from reading.pages import Page, Word
from reading.scripts import script_of
from scoring.records import Box

# Control codes, private-use codes and the replacement mark: what an unmapped font gives.
UNMAPPED = re.compile("[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff\U000f0000-\U0010ffff]")
FEW_WORDS = 40
FEW_LINES = 6
# Shares of the page: pictures that make it a scan, and a picture that may hold a document.
SCAN_AREA = 0.5
PICTURE_AREA = 0.15
# A letterhead or a footer is at least so wide and high, and lies within this much of an edge.
BAND_WIDTH, BAND_HEIGHT, BAND_MARGIN = 0.5, 0.03, 0.2
# Text that was turned into outlines takes a path or more for each letter or word.
MANY_PATHS = 40


def mapped_words(page: Page) -> tuple[Word, ...]:
    return tuple(word for word in page.words if not UNMAPPED.search(word.text))


def looks_scrambled(words: Sequence[Word]) -> bool:
    """Whether the characters are unlike any language's. Only OCR can confirm the doubt."""
    text = "".join(word.text for word in words).lower()
    letters = len(re.sub("[^a-z]", "", text))
    vowels = sum(map(text.count, "aeiouy"))
    rare = sum(map(text.count, "jqxz"))
    plain = letters + sum(map(text.count, "0123456789"))
    return plain < 0.6 * len(text) or vowels < 0.28 * letters or rare > 0.08 * letters


def mixes_scripts(words: Sequence[Word]) -> bool:
    """Whether letters of other scripts are sprinkled about, as a scanner's poor OCR leaves them."""
    scripts = Counter(script_of(c) for word in words for c in word.text if c.isalpha())
    others = [count for script, count in scripts.items() if script not in ("", "LATIN")]
    return len(others) > 1 or any(1 < count < 0.1 * scripts.total() for count in others)


def is_fragments(words: Sequence[Word]) -> bool:
    """Whether most words are lone characters, as when a scanner read the page in a wrong script."""
    return sum(len(word.text) == 1 for word in words) > len(words) / 2


def is_scan(pictures: Sequence[Box]) -> bool:
    return sum(map(_area, pictures)) > SCAN_AREA


def misses_print(page: Page, kept: Sequence[Word], pictures: Sequence[Box], paths: int) -> bool:
    """Whether the page may show text beyond the words `kept` from its layer."""
    lost = set(page.words) - set(kept) if len(kept) < len(page.words) else set()
    # One unmapped character, alone or repeated, is a bullet, a tick box or a rule.
    if not kept or len(lost) > len(kept) or any(len(set(word.text)) > 1 for word in lost):
        return True
    if len(kept) < FEW_WORDS and (is_scan(pictures) or paths > MANY_PATHS + 2 * len(kept)):
        return True
    # Later pages only repeat a letterhead.
    letterheads = filter(_is_letterhead, pictures if page.number == 1 else ())
    if any(not _lines_over(box, kept) for box in letterheads):
        return True
    least = PICTURE_AREA if len(kept) >= FEW_WORDS else PICTURE_AREA / 3
    return any(_area(box) > least and _lines_over(box, kept) < FEW_LINES for box in pictures)


def _is_letterhead(box: Box) -> bool:
    """Such a picture is small, and yet may be all that gives the sender's tax ID and account."""
    left, top, right, bottom = box
    is_at_edge = bottom < BAND_MARGIN or top > 1 - BAND_MARGIN
    return is_at_edge and right - left > BAND_WIDTH and bottom - top > BAND_HEIGHT


def _lines_over(box: Box, words: Sequence[Word]) -> int:
    left, top, right, bottom = box
    return len({w.line for w in words if left <= w.box[0] < right and top <= w.box[1] < bottom})


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])
