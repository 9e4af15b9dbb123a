import io
import random

import pytest
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont

from reading.media import PDF
from reading.pages import UnreadableFile
from reading.read import file_of_pages
from tests.reading.checks import LINES, lines, read
from tests.samples import HEIGHT, drawn_pdf, encode, picture, text_pdf

FALSE = "Total due 9,999.99"


def print_lines(canvas):
    for row, line in enumerate(LINES):
        canvas.drawString(60, 700 - 20 * row, line)


def with_extra(draw, *, first=True):
    def page(canvas):
        for part in (draw, print_lines) if first else (print_lines, draw):
            canvas.saveState()
            part(canvas)
            canvas.restoreState()

    return drawn_pdf(page)


def white(canvas, y):
    canvas.setFillGray(1)
    canvas.drawString(60, y, FALSE)


def nearly_white(canvas, y):
    canvas.setFillGray(0.98)
    canvas.drawString(60, y, FALSE)


def on_its_own_colour(canvas, y):
    canvas.setFillColorRGB(0.8, 0.9, 1)
    canvas.rect(50, y - 4, 200, 16, stroke=0, fill=1)
    canvas.drawString(60, y, FALSE)


def invisible(canvas, y):
    canvas.drawString(60, y, FALSE, mode=3)


def transparent(canvas, y):
    canvas.setFillAlpha(0)
    canvas.drawString(60, y, FALSE)


def painted_over(canvas, y):
    canvas.drawString(60, y, FALSE)
    canvas.setFillGray(1)
    canvas.rect(50, y - 4, 200, 16, stroke=0, fill=1)


def under_a_picture(canvas, y):
    canvas.drawString(60, y, FALSE)
    canvas.drawImage(ImageReader(Image.new("L", (4, 4), 240)), 50, y - 4, 200, 16)


def clipped(canvas, y):
    path = canvas.beginPath()
    path.rect(0, 0, 9, 9)
    canvas.clipPath(path, stroke=0)
    canvas.drawString(60, y, FALSE)


def outside_its_form(canvas, y):
    canvas.beginForm("form", 0, 0, 9, 9)
    canvas.drawString(60, y, FALSE)
    canvas.endForm()
    canvas.doForm("form")


def off_the_page(canvas, y):
    canvas.drawString(-200, y, FALSE)


def tiny(canvas, y):
    canvas.setFontSize(1)
    canvas.drawString(60, y, FALSE)


def squeezed(canvas, y):
    canvas.scale(0.01, 1)
    canvas.drawString(6000, y, FALSE)


WAYS = [white, nearly_white, on_its_own_colour, invisible, transparent, painted_over]
WAYS += [under_a_picture, clipped, outside_its_form, off_the_page, tiny, squeezed]


@pytest.mark.parametrize("y", [500, 660], ids=["alone", "under-the-true-total"])
@pytest.mark.parametrize("hide", WAYS)
def test_text_that_cannot_be_seen_is_no_word(hide, y):
    (page,) = read(with_extra(lambda canvas: hide(canvas, y)))

    assert (page.source, lines(page)) == ("text", LINES)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_picture_hides_text_wherever_its_form_and_page_are_turned(turn):
    def draw(canvas):
        canvas.drawImage(ImageReader(Image.new("L", (4, 4), 90)), 400, 100, 80, 80)
        canvas.drawString(60, 400, FALSE)
        canvas.beginForm("cover")
        canvas.drawImage(ImageReader(Image.new("L", (4, 4), 240)), 0, 0, 8, 100)
        canvas.endForm()
        canvas.transform(0, -2, 2, 0, 50, 412)
        canvas.doForm("cover")

    writer, file = PdfWriter(clone_from=io.BytesIO(with_extra(draw))), io.BytesIO()
    writer.pages[0].rotate(turn).cropbox.lower_left = 30, 60
    writer.write(file)
    assert lines(read(file.getvalue())[0]) == LINES


def test_a_layer_that_is_off_stays_off_in_a_part_of_the_file():
    def layered(canvas):
        canvas.addLiteral("/OC /Draft BDC")
        canvas.drawString(60, 500, FALSE)
        canvas.addLiteral("EMC")

    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): each for key, each in values.items()})

    writer, file = PdfWriter(clone_from=io.BytesIO(with_extra(layered))), io.BytesIO()
    layer = writer._add_object(entries(Type=NameObject("/OCG")))
    layers = ArrayObject([layer])
    writer.root_object.update(entries(OCProperties=entries(OCGs=layers, D=entries(OFF=layers))))
    writer.pages[0]["/Resources"].update(entries(Properties=entries(Draft=layer)))
    writer.write(file)

    for content in (file.getvalue(), file_of_pages(file.getvalue(), PDF, [1])):
        assert lines(read(content)[0]) == LINES


@pytest.mark.parametrize("hidden", ["9", "1", "-"])
def test_a_hidden_figure_does_not_join_a_visible_amount(hidden):
    def draw(canvas):
        text = canvas.beginText(60, 500)
        for grey, figures in ((1, hidden), (0, "120.00")):
            text.setFillGray(grey)
            text.textOut(figures)
        canvas.drawText(text)

    assert lines(read(with_extra(draw))[0])[-1] == "120.00"


@pytest.mark.parametrize(
    ("paper", "ink", "size"),
    [("navy", "white", 10), ("white", "#cccccc", 6), ("white", "yellow", 9), ("white", "black", 4)],
)
def test_text_that_can_just_be_seen_is_whole(paper, ink, size):
    def draw(canvas):
        canvas.setFillColor(paper)
        canvas.rect(50, 480, 200, 40, stroke=0, fill=1)
        canvas.setFillColor(ink)
        canvas.setFontSize(size)
        left = 60
        for character in "-1,111.10l'i":
            canvas.drawString(left, 500, character)
            left += canvas.stringWidth(character)

    assert lines(read(with_extra(draw))[0])[-1] == "-1,111.10l'i"


def test_text_over_its_own_hidden_copy_is_kept():
    def draw(canvas):
        for grey in (1, 0):
            canvas.setFillGray(grey)
            canvas.drawString(60, 500, "Paid")

    assert lines(read(with_extra(draw))[0])[-1] == "Paid"


def test_text_in_a_font_that_this_computer_lacks_is_kept():
    registerFont(UnicodeCIDFont("HeiseiMin-W3"))

    def draw(canvas):
        canvas.setFont("HeiseiMin-W3", 12)
        canvas.drawString(60, 700, "請求金額 74,800円")
        canvas.setFillGray(1)
        canvas.drawString(60, 600, "合計 99,999円")

    assert lines(read(drawn_pdf(draw))[0]) == ["請求金額 74,800円"]


def watermark(degrees, size, grey):
    def draw(canvas):
        canvas.translate(70, 655 - 2 * degrees)
        canvas.rotate(degrees)
        canvas.setFillGray(grey)
        canvas.setFontSize(size)
        canvas.drawString(0, 0, "COPY")

    return draw


@pytest.mark.parametrize("look", [(45, 70, 0.85), (30, 50, 0), (45, 10, 0.8), (0, 60, 0.85)])
@pytest.mark.parametrize("first", [True, False])
def test_a_watermark_is_no_word(look, first):
    assert lines(read(with_extra(watermark(*look), first=first))[0]) == LINES


def test_a_watermark_on_a_scan_is_no_word():
    def draw(canvas):
        canvas.translate(0, -100)
        watermark(35, 60, 0.6)(canvas)

    scan = picture(with_extra(draw)).crop((0, 200, 700, 900))

    assert lines(read(encode(scan))[0]) == LINES


def test_a_large_pale_heading_is_no_watermark():
    def draw(canvas):
        canvas.setFillGray(0.75)
        canvas.setFontSize(50)
        canvas.drawString(60, 715, "INVOICE")

    assert lines(read(with_extra(draw))[0]) == ["INVOICE", *LINES]


def test_a_scans_own_layer_cannot_add_words_on_blank_paper():
    def draw(canvas):
        canvas.drawImage(ImageReader(picture(drawn_pdf(print_lines))), 0, 0, 595.3, HEIGHT)
        for row, line in enumerate([*LINES, FALSE]):
            canvas.drawString(60, 700 - 20 * row, line, mode=3)

    (page,) = read(drawn_pdf(draw))

    assert (page.source, lines(page)) == ("text", LINES)


def test_a_placeholder_is_refused_with_its_cause():
    content = text_pdf(["Please wait...", "If this message is not eventually replaced, upgrade."])

    with pytest.raises(UnreadableFile, match="only a placeholder"):
        read(content)


@pytest.mark.parametrize("font", ["Helvetica", "Times-Italic", "Courier"])
def test_thin_characters_are_never_lost_wherever_they_fall(font):
    chance, text = random.Random(font), "1il1.1,1-1I1"

    def draw(canvas):
        for row in range(45):
            canvas.setFont(font, chance.uniform(4, 12))
            left, level = chance.uniform(60, 70), 60 + 16 * row + chance.random()
            for piece in text if row % 2 else [text]:
                canvas.drawString(left, level, piece)
                left += canvas.stringWidth(piece)

    assert lines(read(drawn_pdf(draw))[0]) == [text] * 45
