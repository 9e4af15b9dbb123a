import sys

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageDraw

from reading.limits import Limits
from reading.ocr.recognition import RecognisedWord
from reading.pages import Page, UnreadableFile
from reading.read import look_again, read_pages, read_region
from reading.render import render_page
from tests.reading.checks import LINES, assert_boxes_hold_the_ink, lines, read
from tests.samples import drawn_pdf, encode, picture, text_pdf

SLIP = picture(text_pdf(LINES), dpi=200).crop((120, 140, 720, 400))


def turned(degrees):
    return SLIP.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def photo_held_sideways(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    return encode(turned(90), kind, exif=exif)


def transparent():
    image = Image.new("RGBA", SLIP.size, "black")
    image.putalpha(SLIP.convert("L").point(lambda level: 255 - level))
    return encode(image)


def sixteen_bit(kind):
    return encode(Image.fromarray(np.asarray(SLIP.convert("L")).astype(np.uint16) * 257), kind)


def fax():
    squat = SLIP.resize((SLIP.width, SLIP.height // 2)).convert("1", dither=Image.Dither.NONE)
    return encode(squat, "TIFF", compression="group4", dpi=(204, 98))


def heic():
    pytest.importorskip("pillow_heif").register_heif_opener()
    return encode(SLIP, "HEIF")


FILES = {
    "exif-jpeg": lambda: photo_held_sideways("JPEG"),
    "exif-tiff": lambda: photo_held_sideways("TIFF"),
    "cmyk": lambda: encode(SLIP.convert("CMYK"), "JPEG"),
    "palette": lambda: encode(SLIP.convert("P")),
    "transparent": transparent,
    "16-bit-png": lambda: sixteen_bit("PNG"),
    "16-bit-tiff": lambda: sixteen_bit("TIFF"),
    "fax": fax,
    "webp": lambda: encode(SLIP, "WEBP"),
    "heic": heic,
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_image_reads_like_the_clean_one(kind):
    content = FILES[kind]()

    (page,) = read(content)

    assert (lines(page), page.turn) == (LINES, 0)
    assert page.width / page.height == pytest.approx(600 / 260, rel=0.05)
    assert_boxes_hold_the_ink(content, page)


@pytest.mark.parametrize(
    ("degrees", "turn", "skew"),
    [(90, 90, 0), (180, 180, 0), (270, 270, 0), (4, 0, 4), (-12, 0, -12), (95, 90, 5)],
)
def test_a_turned_scan_is_shown_upright(degrees, turn, skew):
    content = encode(turned(degrees))

    (page,) = read(content)

    assert (lines(page), page.turn) == (LINES, turn)
    assert page.skew == pytest.approx(skew, abs=1)
    assert_boxes_hold_the_ink(content, page)


def test_a_small_receipt_is_found_on_a_600_dpi_sheet():
    sheet = Image.new("L", (4961, 7016), "white")
    sheet.paste(SLIP.resize((1200, 520)), (3000, 900))
    content = encode(sheet, "JPEG")

    (page,) = read(content)

    assert lines(page) == LINES
    assert_boxes_hold_the_ink(content, page)


def test_lone_digits_in_a_column_are_read():
    rows = [("1", "Lemon tea", "3.50"), ("1", "Cheese roll", "4.25"), ("7", "Water", "7.00")]
    content = encode(picture(text_pdf(rows), dpi=120).crop((0, 0, 990, 300)))

    assert lines(read(content)[0]) == [" ".join(row) for row in rows]


def test_narrow_print_among_wide_print_keeps_its_doubled_characters():
    wide, narrow = "CORNER SHOP RECEIPT", "Till 1100 bill 0001100 fills 10,000.00"

    def till_roll(canvas):
        for row, line in enumerate([*[wide] * 4, narrow, *[wide] * 4]):
            canvas.setFont("Courier" if line == wide else "Times-Roman", 12)
            canvas.drawString(20, 200 - 20 * row, line)

    content = encode(picture(drawn_pdf(till_roll, size=(260, 230)), dpi=200))

    assert lines(read(content)[0]) == [*[wide] * 4, narrow, *[wide] * 4]


def test_a_lone_chinese_character_among_digits_is_read():
    image = picture(text_pdf(["Paid on 15"]), dpi=200).crop((120, 140, 520, 280))
    pen = ImageDraw.Draw(image)
    pen.rectangle((208, 56, 228, 85), outline="black", width=2)
    pen.line((208, 70, 228, 70), fill="black", width=2)

    assert "".join(lines(read(encode(image))[0])[0].split()) == "Paidon15日"


def test_each_page_of_a_tiff_is_read_and_handed_over_upright():
    content = encode(SLIP, "TIFF", save_all=True, append_images=[turned(90)])
    seen = []

    pages = read_pages(content, "image/tiff", Limits(), lambda *call: seen.append(call))

    assert [(page.number, lines(page)) for page in pages] == [(1, LINES), (2, LINES)]
    assert [(page, image.tobytes()) for page, image in seen] == [(p, SLIP.tobytes()) for p in pages]


@pytest.mark.parametrize("size", [(400, 300), (1, 1), (3000, 2)])
def test_a_blank_image_is_a_page_without_words(size):
    assert read(encode(Image.new("L", size, "white")))[0].words == ()


@pytest.mark.parametrize(
    ("content", "limits", "cause"),
    [
        (encode(SLIP, "JPEG")[:2000], {}, "damaged"),
        (encode(SLIP), {"pixels": 100_000}, "600 × 260 is over the limit of 100,000 pixels"),
        (
            encode(SLIP, "TIFF", save_all=True, append_images=[SLIP]),
            {"pages": 1},
            "limit of 1 page",
        ),
    ],
    ids=["damaged", "pixels", "pages"],
)
def test_a_refusal_gives_its_cause(content, limits, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(content, **limits)


def test_a_drawn_box_gives_only_its_own_words():
    content = encode(turned(180))
    (page,) = read(content)
    number = next(word for word in page.words if word.text == "48213")
    drawn = tuple(np.add(number.box, (-0.005, -0.02, 0.02, 0.02)))

    (word,) = read_region(content, "image/png", page, drawn)

    assert word.text == "48213"
    assert word.box == pytest.approx(number.box, abs=0.03)


def test_a_long_receipt_keeps_a_legible_width():
    content = encode(Image.new("L", (800, 4000), "white"))

    image = render_page(content, "image/png", Page(1, 800, 4000, ()), longest_side=1000)

    assert image.size == (500, 2500)


@pytest.mark.parametrize("degrees", [0, 90, 270])
def test_a_page_of_only_short_words_is_turned_upright(degrees):
    rows = ["Tea", "", "Cash", "", "Paid", "", "Tax"]
    slip = picture(text_pdf(rows)).crop((80, 100, 400, 500))

    (page,) = read(encode(slip.rotate(degrees, expand=True)))

    assert (lines(page), page.turn) == (["Tea", "Cash", "Paid", "Tax"], degrees)


def test_heic_without_its_extra_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)

    with pytest.raises(UnreadableFile, match=r"touchpoint-idp\[heic\]"):
        read(b"\0\0\0\x18ftypheic")


def test_a_second_look_mends_only_the_doubted_words_that_it_is_shown():
    content = encode(turned(90))
    (page,) = read(content)
    slips = {"48213": "4B213", "Northwind": "Nortwhind"}
    words = [replace(w, text=slips.get(w.text, w.text), confidence=0.6) for w in page.words]
    number = next(word for word in words if word.text == "4B213")

    mended = look_again(content, "image/png", replace(page, words=tuple(words)), [number.box])

    assert lines(mended) == ["Nortwhind Supplies Ltd", *LINES[1:]]
    assert_boxes_hold_the_ink(content, mended)


def reads(text):
    words = [RecognisedWord([{c: 0.8} for c in word], 0, 90) for word in text.split()]
    return lambda *_: words, 1.0


@pytest.mark.parametrize("again", ["Supplles 12.37", "Suppiies 12.3", "Suppiies12.37"])
def test_a_second_look_does_not_outvote_a_word_that_was_never_in_doubt(monkeypatch, again):
    content = encode(turned(0))
    (page,) = read(content)
    name, amount = page.words[:2]
    words = (
        replace(name, text="Supplies", confidence=0.6),
        replace(amount, text="12.37", confidence=1.0),
    )
    monkeypatch.setattr("reading.ocr.second_look.LOOKS", (reads(again), reads(again)))

    mended = look_again(content, "image/png", replace(page, words=words), [name.box])

    assert lines(mended) == [again if again.endswith(" 12.37") else "Supplies 12.37"]


def test_readings_that_each_have_a_slip_of_their_own_outvote_one_another(monkeypatch):
    content = encode(turned(0))
    (page,) = read(content)
    first = replace(page.words[0], text="Nortnwind", confidence=0.9)
    monkeypatch.setattr("reading.ocr.second_look.LOOKS", (reads("Morthwind"), reads("Northwlnd")))

    mended = look_again(content, "image/png", replace(page, words=(first,)), [first.box])

    assert [word.text for word in mended.words] == ["Northwind"]
    assert mended.words[0].confidence < 0.8
