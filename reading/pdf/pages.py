"""Reads a PDF page by page: from its own text where that is good, and by OCR otherwise."""

import math
from collections.abc import Generator
from contextlib import closing

import pypdfium2 as pdfium
from msgspec.structs import replace
from PIL import Image

from reading.einvoices.files import with_einvoice
from reading.limits import Limits
from reading.lines import fractions
from reading.marks.scans import with_scanned_marks
from reading.pages import Page, UnreadableFile
from reading.pdf import text_quality
from reading.pdf.annotations import Annotations, read_annotations, with_typing_printed
from reading.pdf.attachments import attached_files, check_is_no_placeholder
from reading.pdf.characters import Characters, read_characters
from reading.pdf.files import Contents, draw, open_pdf
from reading.pdf.ink_boxes import mend_boxes
from reading.pdf.marks import with_drawn_marks
from reading.pdf.text_layer import as_shown, read_text_layer
from reading.pdf.visibility import Sight, look_at, words_over_ink
from reading.upright import turn_picture
from scoring.records import Box

# An A4 page at 300 dots an inch.
MOST_PIXELS = 8_700_000
LEAST_PIXELS = 2_000_000
SMALLEST_SIDE = 1
SCANNER_CONFIDENCE = 0.9
# How far OCR must agree. A font is either right or gibberish, but a scanner can be merely poor.
FONT_AGREEMENT = 0.7
SCANNER_AGREEMENT = 0.88


def read_pdf(
    content: bytes, limits: Limits
) -> Generator[tuple[Page, Image.Image | None], None, None]:
    """Each page, with its picture before any turn if it was read by OCR."""
    with open_pdf(content) as document:
        limits.check_pages(len(document))
        for number in range(1, len(document) + 1):
            source = document[number - 1]
            annotated = read_annotations(document, source)
            with closing(with_typing_printed(document, source, number)) as source:
                page, picture = _read_page(source, number, annotated, limits)
            if number == 1:
                files = [(each.name, each.content) for each in attached_files(document, limits)]
                (page,) = with_einvoice([page], files, limits)
            if len(document) == 1:
                check_is_no_placeholder(document, " ".join(word.text for word in page.words))
            yield page, picture


def _read_page(
    page: pdfium.PdfPage, number: int, annotated: Annotations, limits: Limits
) -> tuple[Page, Image.Image | None]:
    if min(page.get_size()) < SMALLEST_SIDE:
        raise UnreadableFile(f"The PDF is damaged: page {number} has no size.")
    contents = Contents(page)
    for _, width, height in contents.images:
        limits.check_pixels(width, height)
    with closing(page.get_textpage()) as text:
        characters = read_characters(page, text)
        mend_boxes(characters, text, contents.forms)
    if len(characters):
        sight = look_at(page, contents, characters)
        read, picture = _read_words(page, number, contents, characters, sight)
        if picture is None:
            return with_drawn_marks(read, page, contents, characters, sight, annotated), None
    else:
        from reading.ocr.pictures import read_picture

        picture = draw(page, _ocr_scale(page, contents))
        read = read_picture(picture, number)
    return replace(with_scanned_marks(read, picture), notices=annotated.notices), picture


def _read_words(
    page: pdfium.PdfPage, number: int, contents: Contents, characters: Characters, sight: Sight
) -> tuple[Page, Image.Image | None]:
    # Hidden text on a scan is what the scanner's own OCR made of it.
    guessed = text_quality.is_scan(_pictures(page, contents, 0)) and (
        2 * sight.seen.sum() < len(characters)
    )
    layer = read_text_layer(page, characters[(sight.seen | guessed) & ~sight.watermark], number)
    if guessed:
        layer = replace(layer, words=words_over_ink(layer, sight.picture))
    kept = text_quality.mapped_words(layer)
    pictures = _pictures(page, contents, layer.turn)
    incomplete = text_quality.misses_print(layer, kept, pictures, contents.paths)
    doubtful = guessed or (text_quality.looks_scrambled(kept) and not sight.lacks_fonts)
    if not (incomplete or doubtful):
        return replace(layer, words=kept), None

    from reading.ocr import pictures as ocr

    picture = draw(page, _ocr_scale(page, contents))
    turned = turn_picture(picture, layer.turn)
    least = SCANNER_AGREEMENT if guessed else FONT_AGREEMENT
    is_junk = guessed and (text_quality.mixes_scripts(kept) or text_quality.is_fragments(kept))
    if is_junk or (doubtful and ocr.agreement(turned, kept) < least):
        kept, incomplete = (), True
    elif guessed:
        kept = tuple(replace(word, confidence=SCANNER_CONFIDENCE) for word in kept)
    if not incomplete:
        return replace(layer, words=kept), None
    read = ocr.read_picture(turned, number, known=kept)
    if kept and len(read.words) == len(kept):
        return replace(layer, words=kept), None
    return replace(read, turn=(read.turn + layer.turn) % 360), picture


def _pictures(page: pdfium.PdfPage, contents: Contents, turn: int) -> list[Box]:
    boxes, width, height = as_shown(contents.image_boxes, page, turn)
    return [fractions(box, width, height) for box in boxes.tolist()]


def _ocr_scale(page: pdfium.PdfPage, contents: Contents) -> float:
    """Pixels for a point: those of the page's largest image, within what OCR can use."""
    area = math.prod(page.get_size())
    least, most = math.sqrt(LEAST_PIXELS / area), math.sqrt(MOST_PIXELS / area)
    scale = most
    if contents.images:
        (left, bottom, right, top), *size = max(contents.images, key=lambda i: i[1] * i[2])
        covered = (right - left) * (top - bottom)
        if covered > text_quality.SCAN_AREA * area:
            scale = min(most, max(least, math.sqrt(math.prod(size) / covered)))
    return min(scale, 30_000 / max(page.get_size()))
