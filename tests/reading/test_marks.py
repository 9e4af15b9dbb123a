import numpy as np
import pytest
import zxingcpp
from PIL import Image
from reportlab.graphics.barcode import code128, qr
from reportlab.lib.utils import ImageReader

from scoring.schema import FieldRole
from tests.reading.checks import lines, read
from tests.samples import HEIGHT, WIDTH, drawn_pdf, encode, picture

SWISS_ACCOUNT, GERMAN_ACCOUNT = "CH4431999123000889012", "DE89370400440532013000"
REFERENCE = "210000000003139471430009017"
ADDRESS = ["S", "Nordwind AG", "Hafenweg", "1", "8000", "Zürich", "CH"]
PAYMENT = ["1949.75", "CHF", *ADDRESS, "QRR", REFERENCE, "", "EPD"]
SWISS = "\r\n".join(["SPC", "0200", "1", SWISS_ACCOUNT, *ADDRESS, *[""] * 7, *PAYMENT])
SWISS_PRINT = ["CH44 3199 9123 0008 8901 2", "21 00000 00003 13947 14300 09017", "CHF 1 949.75"]
EPC = f"BCD\n002\n1\nSCT\n\nNordwind GmbH\n{GERMAN_ACCOUNT}\nEUR1200.5\n\nRF18539007547034"
EPC_PRINT = ["IBAN:DE89 3704 0044 0532 0130 00", "Summe 1.200,50 €", "RF18 5390 0754 7034"]


def as_scan(content, degrees=0):
    part = picture(content, dpi=200).crop((100, 200, 1200, 1200))
    return encode(part.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor="white"), "JPEG")


def with_code(text, printed):
    def draw(canvas):
        for row, line in enumerate(printed):
            canvas.drawString(60, 740 - 20 * row, line)
        qr.QrCode(text, width=140, height=140, qrLevel="M").drawOn(canvas, 100, 500)

    return drawn_pdf(draw)


def payment(page):
    return [fact.value for fact in page.facts if fact.source == "payment-code"]


@pytest.mark.parametrize("delivered", [bytes, lambda content: as_scan(content, 90)])
@pytest.mark.parametrize(
    ("text", "printed", "values"),
    [
        (SWISS, SWISS_PRINT, [SWISS_ACCOUNT, "1949.75", "CHF", REFERENCE]),
        (EPC, EPC_PRINT, [GERMAN_ACCOUNT, "1200.50", "EUR", "RF18539007547034"]),
    ],
    ids=["swiss", "epc"],
)
def test_a_payment_code_gives_its_values_at_their_print(text, printed, values, delivered):
    (page,) = read(delivered(with_code(text, printed)))

    assert (payment(page), page.notices) == (values, ())
    (account,) = (fact for fact in page.facts if fact.role is FieldRole.BANK_ACCOUNT)
    assert account.box[:2] == pytest.approx(page.words[0].box[:2], abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "both"),
    [
        (GERMAN_ACCOUNT, SWISS_ACCOUNT, (GERMAN_ACCOUNT, SWISS_ACCOUNT)),
        ("1200.5", "9200.5", ("1200.50", "9200.50")),
        ("EUR", "CHF", ("EUR", "CHF")),
        ("RF18539007547034", "RF712348231", ("RF18539007547034", "RF712348231")),
    ],
)
def test_a_code_that_differs_from_the_print_gives_a_notice_with_both(old, new, both):
    (notice,) = read(with_code(EPC.replace(old, new), EPC_PRINT))[0].notices

    assert all(value in notice.message for value in both)


def test_a_code_with_a_mistyped_account_is_only_a_barcode():
    (page,) = read(with_code(EPC.replace("DE89", "DE88"), EPC_PRINT))

    assert [fact.source for fact in page.facts] == ["barcode"]


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        ("QRCode", (45, 45)),
        ("DataMatrix", (30, 30)),
        ("Code128", (130, 22)),
        ("Code39", (220, 30)),
        ("EAN13", (105, 50)),
        ("PDF417", (150, 45)),
        ("QRCode", (150, 150)),
    ],
)
def test_any_barcode_is_a_fact_with_its_place(kind, size):
    code = zxingcpp.create_barcode("4006381333931", getattr(zxingcpp.BarcodeFormat, kind))
    image = Image.fromarray(np.array(code.to_image(scale=6, add_quiet_zones=False)))

    def draw(canvas):
        canvas.drawString(60, 740, "Delivery note")
        canvas.drawImage(ImageReader(image), 300, 400, *size)

    (fact,) = read(drawn_pdf(draw))[0].facts

    assert (fact.source, fact.value) == ("barcode", "4006381333931")
    left, top, right, bottom = np.multiply(fact.box, (WIDTH, HEIGHT) * 2)
    assert (left, right) == pytest.approx((300, 300 + size[0]), abs=5)
    assert top < HEIGHT - 400 - size[1] / 2 < bottom


def test_a_barcode_of_thin_drawn_bars_is_found_on_a_turned_page():
    def draw(canvas):
        canvas.rotate(90)
        canvas.drawString(60, -100, "Delivery note")
        code128.Code128("PO-48213", barWidth=0.6, barHeight=20).drawOn(canvas, 60, -200)

    (page,) = read(drawn_pdf(draw))

    assert (page.turn, page.facts[0].value) == (90, "PO-48213")
    assert page.facts[0].box[1] == pytest.approx(180 / WIDTH, abs=0.02)


TICKS = [("Urgent", "true"), ("Gift wrap", "false"), ("Paid in cash", "true")]
TICKS += [("Yes", "false"), ("No", "true")]


def form(draw_box):
    def draw(canvas):
        canvas.drawString(60, 740, "ORDER 1080 FOR DOOR 00")
        canvas.drawString(60, 640, "Insured?")
        places = (60, 700), (160, 700), (60, 670), (200, 640), (280, 640)
        for number, ((x, y), (caption, ticked)) in enumerate(zip(places, TICKS, strict=True)):
            draw_box(canvas, x, y - 1, ticked == "true", number)
            if y == 640:
                canvas.drawRightString(x - 6, y, caption)
            else:
                canvas.drawString(x + 17, y, caption)
        canvas.grid([60, 72, 84, 300], [560, 572, 584])

    return drawn_pdf(draw)


def by_pen(canvas, x, y, ticked, number):
    canvas.rect(x, y, 11, 11)
    if ticked and number:
        canvas.lines([(x + 2, y + 6, x + 5, y + 2), (x + 5, y + 2, x + 13, y + 15)])
    elif ticked:
        canvas.lines([(x, y, x + 11, y + 11), (x, y + 11, x + 11, y)])


def by_type(canvas, x, y, ticked, number):
    canvas.rect(x, y, 11, 11)
    canvas.drawString(x + 1.5, y + 1, "X" * ticked)


def by_field(canvas, x, y, ticked, number):
    canvas.acroForm.checkbox(x=x, y=y, size=11, checked=ticked, shape="circle")


@pytest.mark.parametrize(
    "make",
    [
        lambda: form(by_pen),
        lambda: form(by_type),
        lambda: form(by_field),
        lambda: as_scan(form(by_pen)),
        lambda: as_scan(form(by_type), 3),
    ],
    ids=["drawn", "typed", "fields", "scan", "skewed-scan"],
)
def test_tick_boxes_are_facts_with_their_captions(make):
    (page,) = read(make())

    assert sorted((fact.label, fact.value) for fact in page.facts) == sorted(TICKS)


@pytest.mark.parametrize(
    "content",
    [
        "[x] Urgent   [ ] Gift wrap",
        "☒Urgent ☐ Gift wrap",
        "<p><input type=radio checked>Urgent<p>☐ Gift wrap",
    ],
)
def test_boxes_that_are_characters_are_facts(content):
    (page,) = read(content.encode())

    assert [(fact.label, fact.value) for fact in page.facts] == TICKS[:2]


def test_a_page_has_its_ruled_lines():
    def draw(canvas):
        canvas.drawString(110, 120, "Tea " * 12)
        canvas.grid([100, 400], [100, 200])

    (page,) = read(drawn_pdf(draw, size=(500, 400)))

    expected = [
        (0.2, 0.5, 0.8, 0.5),
        (0.2, 0.75, 0.8, 0.75),
        (0.2, 0.5, 0.2, 0.75),
        (0.8, 0.5, 0.8, 0.75),
    ]
    assert sorted(tuple(round(edge, 2) for edge in rule) for rule in page.rules) == sorted(expected)
    assert len(lines(page)) == 1


@pytest.mark.parametrize("length", [10, 100, 400])
def test_a_qr_code_is_found_at_any_size(length):
    sides = [side for side in (40, 55, 70, 85, 100, 120, 145, 200) if side > length / 6]

    def page(side):
        def draw(canvas):
            canvas.drawString(60, 740, " ".join(["Delivery note"] * 3))
            for row in range(14):
                canvas.drawString(60, 720 - 14 * row, "Two boxes of green tea")
            code = qr.QrCode(("ab-9" * 100)[:length], width=side, height=side, qrBorder=0)
            code.drawOn(canvas, 301, 402)

        return draw

    pages = read(drawn_pdf(*map(page, sides)))

    assert [side for side, page in zip(sides, pages, strict=True) if not page.facts] == []
