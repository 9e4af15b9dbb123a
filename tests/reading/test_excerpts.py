import io

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from reading.images import decode_frame, open_image, page_frames
from reading.media import EMAIL, PDF, TIFF
from reading.read import file_of_pages
from tests.reading.checks import lines, read
from tests.samples import drawn_pdf, email, encode, text_pdf

SUPPLIERS = ["Alder", "Birch", "Cedar"]


def everything_in(content):
    reader = PdfReader(io.BytesIO(content))
    objects = [reader.get_object(number) for number in reader.xref[0] if number]
    return content + b"".join(o.get_data() for o in objects if isinstance(o, StreamObject))


def page_of(name):
    def draw(canvas):
        canvas.beginForm(f"form{SUPPLIERS.index(name)}")
        canvas.drawString(60, 700, f"{name} Ltd")
        canvas.endForm()
        canvas.doForm(f"form{SUPPLIERS.index(name)}")
        canvas.acroForm.textfield(value=f"{name}-1", x=60, y=600, height=18)
        canvas.bookmarkPage(name)
        canvas.addOutlineEntry(name, name)
        canvas.linkAbsolute("", "Alder", (0, 0, 9, 9))

    return draw


def test_a_part_of_a_pdf_holds_nothing_of_the_other_pages():
    writer, file = (
        PdfWriter(io.BytesIO(drawn_pdf(*map(page_of, SUPPLIERS))), full=True),
        io.BytesIO(),
    )
    shared = DictionaryObject()
    for page in writer.pages:
        shared.update(page["/Resources"]["/XObject"])
        page["/Resources"][NameObject("/XObject")] = shared
    writer.add_attachment("Cedar.txt", b"Cedar")
    writer.write(file)

    part = file_of_pages(file.getvalue(), PDF, [2])

    assert [lines(page) for page in read(part)] == [["Birch Ltd", "Birch-1"]]
    assert [name for name in SUPPLIERS if name.encode() in everything_in(part)] == ["Birch"]


def test_pages_of_a_pdf_keep_their_words_in_place():
    content = text_pdf(["One"], ["Two"], ["Three"])

    part = file_of_pages(content, PDF, [1, 3])

    assert [page.words for page in read(part)] == [page.words for page in read(content)[::2]]


@pytest.mark.parametrize("mode", ["1", "L", "RGB"])
@pytest.mark.parametrize("tags", [{"dpi": (204, 98)}, {"tiffinfo": {274: 6}}])
def test_pages_of_a_tiff_are_shown_as_before(mode, tags):
    noise = np.random.default_rng(1).integers(0, 255, (3, 20, 30), np.uint8)
    first, *rest = (Image.fromarray(levels).convert(mode) for levels in noise)
    content = encode(first, "TIFF", save_all=True, append_images=rest, description="Alder", **tags)

    def shown(content):
        image = open_image(content)
        return [decode_frame(image, f, pixels=1e6).tobytes() for f in page_frames(image)]

    part = file_of_pages(content, TIFF, [2, 3])

    assert shown(part) == shown(content)[1:]
    assert b"Alder" not in part


def test_an_email_cannot_be_cut():
    assert file_of_pages(email(), EMAIL, [1]) is None
