"""PDFs as a browser prints them, which is how most web shops and billing services make theirs."""

from base64 import b64encode
from pathlib import Path

import pytest

from reading.fonts import ARABIC, HEBREW, NOTO_SANS
from tests.reading.checks import lines, read


@pytest.fixture
def printed(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("Only Chromium prints to PDF.")
    tab = browser.new_page()

    def make(rows, font, style=""):
        data = b64encode(Path(font).read_bytes()).decode()
        tab.set_content(
            f"<style>@font-face {{font-family: F; src: url(data:font/ttf;base64,{data})}}</style>"
            f"<body dir=auto style='font: 14px F; {style}'><p>{'<p>'.join(rows)}"
        )
        tab.evaluate("document.fonts.ready")
        return tab.pdf()

    yield make
    tab.close()


@pytest.mark.parametrize(
    ("font", "rows"),
    [
        (ARABIC, ["فاتورة ضريبية", "شركة النور للتجارة", "لا يمكن الاسترجاع بعد سبعة أيام"]),
        (HEBREW, ["חשבונית מס קבלה", "סך הכל לתשלום"]),
        (
            NOTO_SANS,
            ["ΑΙΓΑΙΟ ΤΡΟΦΙΜΑ Α.Ε.", "Τιμολόγιο Πώλησης", "ΣΤΟΙΧΕΙΑ ΠΕΛΑΤΗ", "ΠΛΗΡΩΤΕΟ ΠΟΣΟ"],
        ),
        (NOTO_SANS, ["Счет на оплату", "Всего к оплате"]),
        (NOTO_SANS, ["Office fittings, first floor", "Sheffield Waffle Co", "fifty flags staff"]),
    ],
    ids=["Arabic", "Hebrew", "Greek", "Cyrillic", "ligatures"],
)
@pytest.mark.parametrize("style", ["", "opacity: 0.7"], ids=["on the page", "in a form"])
def test_words_come_whole_from_the_file_s_own_text(printed, font, rows, style):
    [page] = read(printed(rows, font, style))

    assert (page.source, lines(page)) == ("text", rows)


@pytest.mark.parametrize(
    "style",
    [
        "letter-spacing: 0.15em",
        "letter-spacing: 0.3em",
        "letter-spacing: -0.04em",
        "font-variant: small-caps",
        "font-weight: bold; font-style: italic",
        "text-shadow: 1px 1px gray; font-variant-ligatures: none",
        "transform: scale(0.6)",
        "text-align: justify; width: 150px; text-align-last: justify",
    ],
)
def test_styles_change_no_word(printed, style):
    rows = ["Northwind Office Ltd", "Total due 1,250.75"]

    [page] = read(printed(rows, NOTO_SANS, style))

    assert [line.lower() for line in lines(page)] == [row.lower() for row in rows]
