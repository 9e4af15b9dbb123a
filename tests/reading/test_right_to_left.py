"""The pages map Latin glyphs to other letters, so that the tests need no Hebrew or Arabic font."""

import pytest

from tests.reading.checks import lines, read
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
