"""The pages map Latin glyphs to other letters, so that the tests need no Hebrew or Arabic font."""

import pytest

from reading.bidi import glyphs_of
from reading.fonts import glyph_of
from tests.reading.checks import assert_boxes_hold_the_ink, lines, read
from tests.samples import drawn_pdf


def printed(glyphs, *, backwards):
    """A PDF of these glyphs from left to right, drawn one by one."""
    foreign = sorted({glyph for glyph in glyphs if not glyph.isascii()})
    stand_ins = dict(zip(foreign, "abcdefghijklmnopqrstuvwxyz", strict=False))

    def draw(canvas):
        shown = [stand_ins.get(glyph, glyph) for glyph in glyphs]
        places = [(60 + canvas.stringWidth("".join(shown[:n])), g) for n, g in enumerate(shown)]
        for left, glyph in reversed(places) if backwards else [(60, "".join(shown))]:
            canvas.drawString(left, 700, glyph)

    pairs = " ".join(
        f"<{ord(s):02x}> <{g.encode('utf-16-be').hex()}>" for g, s in stand_ins.items()
    )
    mapping = f"{len(stand_ins)} beginbfchar {pairs} endbfchar"
    table = f"9 0 obj <</Length {len(mapping)}>> stream\n{mapping}\nendstream endobj\nxref"
    content = drawn_pdf(draw, pageCompression=0).replace(b"\nxref", b"\n" + table.encode())
    return content.replace(b"/BaseFont /Helvetica", b"/BaseFont /Helvetica /ToUnicode 9 0 R")


def backward(text):
    return list(text[::-1])


CASES = {
    "בנק נתניה": backward("בðק ðתðיה"),
    "חשבונית מס קבלה": backward("חשבונית מס קבלה"),
    "סכום: 1,240.72 שקל": [*backward(" שקל"), *"1,240.72", *backward("סכום: ")],
    "מנוי GOLD PLAN שנתי": [*backward(" שנתי"), *"GOLD PLAN", *backward("מנוי ")],
    "עד ב-15/03/2024": [*"15/03/2024", *backward("עד ב-")],
    "TOTAL סך הכל DUE": [*"TOTAL ", *backward("סך הכל"), *" DUE"],
    "رقم الفاتورة ١٢٣": [*"١٢٣", *backward("رقم الفاتورة ")],
    "سلام عليكم": [*backward(" عليكم"), "م", "لا", "س"],
    "مبلغ": backward("\ufee3\ufe92\ufee0\ufece"),
    "لا بد": [*backward(" بد"), "\ufefb"],
}


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("text", CASES)
def test_text_comes_whole_and_in_the_order_of_reading(text, backwards):
    assert lines(read(printed(CASES[text], backwards=backwards))[0]) == [text]


@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [
        ("סכום: 1,240.72 שקל", "שקל 1,240.72 סכום:"),
        ("מנוי GOLD PLAN שנתי", "שנתי GOLD PLAN מנוי"),
        ("From شركة النور Ltd", "From النور شركة Ltd"),
        ("رقم الفاتورة        سلام عليكم", "الفاتورة رقم عليكم سلام"),
    ],
)
def test_typeset_text_is_drawn_from_right_to_left(text, from_the_left):
    [page] = read(text.encode())

    assert lines(page) == [" ".join(text.split())]
    assert [it.text for it in sorted(page.words, key=lambda it: it.box)] == from_the_left.split()
    assert_boxes_hold_the_ink(text.encode(), page)


def test_letters_are_joined_and_each_has_a_glyph_of_its_own():
    assert glyphs_of("(مبلغ)") == "(\ufece\ufee0\ufe92\ufee3)"
    assert glyphs_of("ב-15/03") == "15/03-ב"
    glyphs = glyphs_of("مبلغאב₪") + "١٢\uffff"
    assert len({glyph_of(each, 20)[0].tobytes() for each in glyphs}) == len(glyphs)


def test_a_word_that_fills_its_column_stays_whole():
    [page] = read("<html><table><tr><td>المبلغ<td>الكمية</table></html>".encode())

    assert lines(page) == ["المبلغ الكمية"]
