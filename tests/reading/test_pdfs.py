import io
import re
from concurrent.futures import ThreadPoolExecutor

import pypdfium2 as pdfium
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from reading.pages import UnreadableFile
from reading.render import render_page
from tests.reading.checks import LINES, assert_boxes_hold_the_ink, lines, read
from tests.samples import HEIGHT, WIDTH, drawn_pdf, picture, text_pdf

CLEAN = text_pdf(LINES)


def changed(content, change):
    document, file = pdfium.PdfDocument(content), io.BytesIO()
    change(document[0])
    document.save(file)
    document.close()
    return file.getvalue()


def scan_under(draw):
    def page(canvas):
        canvas.drawImage(ImageReader(picture(CLEAN).convert("L")), 0, 0, WIDTH, HEIGHT)
        draw(canvas)

    return drawn_pdf(page)


def hidden(rows):
    def draw(canvas):
        text = canvas.beginText(60, HEIGHT - 80)
        text.setTextRenderMode(3)
        text.setLeading(20)
        text.textLines(rows)
        canvas.drawText(text)

    return draw


def test_a_word_has_the_box_where_it_was_printed():
    (page,) = read(drawn_pdf(lambda canvas: canvas.drawString(100, 100, "00"), size=(200, 400)))

    # Two digits of 12 point Helvetica are 13.3 points wide.
    assert page.words[0].box == pytest.approx((0.5, 0.725, 0.567, 0.756), abs=0.005)
    assert (page.number, page.width, page.height, page.source) == (1, 200, 400, "text")


def test_lines_follow_the_page_and_not_the_order_of_drawing():
    def draw(canvas):
        for x, y, text in [
            (400, 680, "9.50"),
            (400, 700, "Amount"),
            (60, 680, "Tea"),
            (60, 700, "Item"),
        ]:
            canvas.drawString(x, y, text)

    assert lines(read(drawn_pdf(draw))[0]) == ["Item Amount", "Tea 9.50"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_rotated_and_cropped_page_is_shown_upright(rotation):
    def change(page):
        page.set_cropbox(40, 500, 400, 800)
        page.set_rotation(rotation)

    content = changed(CLEAN, change)
    (page,) = read(content)

    assert lines(page) == LINES
    assert (page.width, page.height, page.turn) == (360, 300, -rotation % 360)
    assert_boxes_hold_the_ink(content, page)


@pytest.mark.parametrize("piece", ["line", "letter"])
def test_bold_printed_twice_is_read_once(piece):
    def draw(canvas):
        left = 60
        for text in ["Total 1100.00"] if piece == "line" else "Total 1100.00":
            canvas.drawString(left, 700, text)
            canvas.drawString(left + 0.4, 700, text)
            left += canvas.stringWidth(text)

    assert lines(read(drawn_pdf(draw))[0]) == ["Total 1100.00"]


@pytest.mark.parametrize(
    ("printed", "spacing", "words"),
    [
        ("TOTAL DUE 1,100.00", 4, "TOTAL DUE 1,100.00"),
        ("I N V O I C E   D A T E", 0, "INVOICE DATE"),
        ("2 x 3 = 6", 0, "2 x 3 = 6"),
    ],
)
def test_print_that_is_spaced_out_is_read_as_words(printed, spacing, words):
    content = drawn_pdf(lambda canvas: canvas.drawString(60, 700, printed, charSpace=spacing))

    assert lines(read(content)[0]) == [words]


def test_filled_form_fields_are_among_the_words():
    def draw(canvas):
        canvas.drawString(60, 700, "Number:")
        canvas.acroForm.textfield(name="number", value="A-77", x=130, y=695, height=18)

    assert lines(read(drawn_pdf(draw))[0]) == ["Number: A-77"]


def test_an_empty_password_opens():
    assert lines(read(text_pdf(LINES, encrypt=StandardEncryption("", "owner")))[0]) == LINES


@pytest.mark.parametrize(
    ("content", "limits", "cause"),
    [
        (text_pdf(LINES, encrypt="secret"), {}, "needs a password"),
        (CLEAN[:200], {}, "damaged"),
        (text_pdf(["1"], ["2"], ["3"]), {"pages": 2}, "limit of 2 pages"),
        (scan_under(lambda canvas: None), {"pixels": 1000}, "limit of 1,000 pixels"),
    ],
    ids=["password", "damaged", "pages", "pixels"],
)
def test_a_refusal_gives_its_cause(content, limits, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(content, **limits)


def test_text_or_ocr_is_chosen_page_by_page():
    document, file = pdfium.PdfDocument(CLEAN), io.BytesIO()
    document.import_pages(pdfium.PdfDocument(scan_under(lambda canvas: None)))
    document.save(file)

    pages = read(file.getvalue())

    assert [(page.source, lines(page)) for page in pages] == [("text", LINES), ("ocr", LINES)]


def test_a_scan_with_a_stamp_gives_both_once():
    (page,) = read(scan_under(lambda canvas: canvas.drawString(60, 400, "Received by post room")))

    assert lines(page) == [*LINES, "Received by post room"]


def test_a_good_hidden_layer_is_used():
    (page,) = read(scan_under(hidden(LINES)))

    assert (page.source, lines(page)) == ("text", LINES)


def test_a_hidden_layer_that_disagrees_with_the_scan_is_set_aside():
    (page,) = read(scan_under(hidden([line[::-1] for line in LINES * 5])))

    assert (page.source, lines(page)) == ("ocr", LINES)


def test_a_hidden_layer_of_lone_characters_is_set_aside():
    (page,) = read(scan_under(hidden(["* - 1 x ' l 8 N . r"] * 8)))

    assert (page.source, lines(page)) == ("ocr", LINES)


@pytest.mark.parametrize("start", ["0041", "E000"])
def test_a_font_that_maps_to_gibberish_is_read_by_ocr(start):
    mapping = f"1 beginbfrange <21> <7E> <{start}> endbfrange"
    table = f"9 0 obj <</Length {len(mapping)}>> stream\n{mapping}\nendstream endobj\nxref"
    content = text_pdf(LINES, pageCompression=0).replace(b"\nxref", b"\n" + table.encode())
    content = content.replace(b"/BaseFont /Helvetica", b"/BaseFont /Helvetica /ToUnicode 9 0 R")

    (page,) = read(content)

    assert (page.source, lines(page)) == ("ocr", LINES)


def test_pages_can_be_drawn_from_many_threads():
    (page,) = read(CLEAN)

    def draw(_):
        return render_page(CLEAN, "application/pdf", page, longest_side=300).tobytes()

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(draw, range(40)))) == 1


def test_text_printed_on_a_letterhead_picture_is_taken_as_it_is():
    rows = [f"Line {number} of a letter to Αθηνα" for number in range(10)]

    def draw(canvas):
        canvas.drawImage(ImageReader(picture(text_pdf([]), dpi=20)), 0, 0, WIDTH, HEIGHT)
        for number, row in enumerate(rows):
            canvas.drawString(60, 700 - 20 * number, row)

    (page,) = read(drawn_pdf(draw))

    assert (page.source, len(lines(page))) == ("text", 10)
    assert {word.confidence for word in page.words} == {1}


def test_a_footer_that_is_a_picture_is_read_on_the_first_page():
    rows = [f"Line {number} of a letter that has text of its own" for number in range(10)]
    footer = drawn_pdf(lambda canvas: canvas.drawString(20, 15, LINES[0]), size=(400, 40))

    def draw(canvas):
        canvas.drawImage(ImageReader(picture(footer)), 60, 30, 400, 40)
        for number, row in enumerate(rows):
            canvas.drawString(60, 700 - 20 * number, row)

    first, second = read(drawn_pdf(draw, draw))

    assert (lines(first), lines(second)) == ([*rows, LINES[0]], rows)


def test_a_negative_font_size_in_a_turned_matrix_is_upright():
    def draw(canvas):
        canvas.rotate(180)
        canvas.setFont("Helvetica", -12)
        canvas.drawString(-60, -700, LINES[0])

    (page,) = read(drawn_pdf(draw))

    assert (page.turn, lines(page)) == (0, LINES[:1])


@pytest.mark.parametrize("turn", [0, 90])
def test_a_font_that_states_no_height_loses_no_letter(turn):
    """As PDFium measures the fonts that LibreOffice 7.4 writes."""
    rows = ["ALLIED MILLS LTD", "VAT LV40003245752", "a sum, once"] * 6
    registerFont(TTFont("Vera", "Vera.ttf"))

    def draw(canvas):
        canvas.translate(300, 300)
        canvas.rotate(turn)
        for at, row in enumerate(rows):
            canvas.setFont("Vera", 7 + at / 7)
            canvas.drawString(at / 9, -13.3 * at, row)

    content = drawn_pdf(draw)
    for stated, wrong in ((rb"/Ascent [\d.]+", b"/Ascent 667"), (rb"/Descent \S+", b"/Descent 0")):
        found = re.search(stated, content)[0]
        content = content.replace(found, wrong.ljust(len(found)))

    assert lines(read(content)[0]) == rows
