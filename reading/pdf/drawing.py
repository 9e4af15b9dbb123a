"""The picture of a PDF page, with what was typed onto it."""

from PIL import Image

from reading.pages import Page
from reading.pdf.annotations import with_typing_printed
from reading.pdf.files import draw, open_pdf
from reading.upright import Uprighting, fit_scale


def draw_pdf_page(content: bytes, page: Page, longest_side: int) -> Image.Image:
    with open_pdf(content) as document:
        source = with_typing_printed(document, document[page.number - 1], page.number)
        size = Uprighting(source.get_width(), source.get_height(), page.turn + page.skew).size
        return draw(source, fit_scale(*size, longest_side))
