from itertools import pairwise

import numpy as np
import pytest

from reading.media import EMAIL
from reading.pages import UnreadableFile
from reading.read import read_region
from reading.render import render_page
from tests.programs import FONT, require
from tests.reading.checks import assert_boxes_hold_the_ink, lines, read
from tests.samples import email

HEADERS = ["From: billing@example.com", "To: accounts@example.org", "Subject: Your invoice"]


def test_an_email_is_a_page_with_its_headers_and_text():
    content = email("Dziękuję за заказ\nTotal:     12,50 €")

    (page,) = read(content)

    assert lines(page) == [*HEADERS, "Dziękuję за заказ", "Total: 12,50 €"]
    assert_boxes_hold_the_ink(content, page)


def test_japanese_is_drawn_so_that_it_can_be_read():
    require(FONT)
    content = email("請求書の合計金額")
    (page,) = read(content)

    seen = read_region(content, EMAIL, page, page.words[-1].box)

    assert "".join(word.text for word in seen) == "請求書の合計金額"


@pytest.mark.parametrize("side", [1200, 1800])
def test_long_words_are_drawn_with_space_between_them(side):
    content = email("fantasyfantasyfantasyfantasy illiterateilliterateilliterate end")
    (page,) = read(content)
    ink = np.asarray(render_page(content, EMAIL, page, longest_side=side)) < 170

    for word, following in pairwise(page.words[-3:]):
        _, top, right, bottom = np.rint(word.box * np.tile(ink.shape[::-1], 2)).astype(int)
        assert ink[top:bottom, right - 3 : right].any()
        assert not ink[top:bottom, right + 1 : round(following.box[0] * ink.shape[1]) - 1].any()


def test_html_gives_only_the_text_that_it_shows():
    html = "<style>p {}</style><script>go()</script><![x]><p>Fish &amp; <b>ch</b>ips<br>Paid</p>"

    assert lines(read(email(html=html))[0])[3:] == ["Fish & chips", "Paid"]


def test_the_cells_of_an_html_table_stand_in_columns():
    html = "<table><tr><td><p>Green tea</p><td><p>3.50</p><tr><td>Bun</td><td>1.20</td></table>"

    (page,) = read(email(html=html))

    assert lines(page)[3:] == ["Green tea 3.50", "Bun 1.20"]
    assert len({word.box[0] for word in page.words if "." in word.text[:2]}) == 1


@pytest.mark.parametrize("charset", ["iso-8859-1", "windows-1252"])
def test_text_is_decoded_as_declared(charset):
    head = f"From: a@example.com\nSubject: x\nContent-Type: text/plain; charset={charset}\n\n"

    assert lines(read((head + "Grüße").encode(charset))[0])[-1] == "Grüße"


@pytest.mark.parametrize("declared", ["", "; charset=us-ascii", "; charset=unknown-8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
def test_text_is_read_when_its_charset_is_missing_or_wrong(declared, charset):
    text = "Viele Grüße aus Köln, und vielen Dank für Ihre Bestellung"
    head = f"From: a@example.com\nSubject: x\nContent-Type: text/plain{declared}\n\n"

    assert lines(read((head + text).encode(charset))[0])[-1] == text


def test_a_long_email_runs_over_pages_up_to_the_limit():
    content = email("\n".join(f"Line {number}" for number in range(120)))

    assert [lines(page)[-1] for page in read(content)] == ["Line 49", "Line 103", "Line 119"]
    with pytest.raises(UnreadableFile, match="limit of 2 pages"):
        read(content, pages=2)
