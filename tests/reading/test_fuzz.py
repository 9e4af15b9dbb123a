"""Whatever comes in, our parsers give a result or a stated cause, and never another error."""

import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from reading.images import decode_frame, open_image, page_frames
from reading.limits import Limits
from reading.lines import LooseWord, Phrase, arrange
from reading.office.html import html_blocks
from reading.pages import UnreadableFile
from reading.typesetting import typeset
from reading.unpack import Found, unpack
from tests.reading.checks import read
from tests.samples import email, encode, zip_of

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
LIMITS = Limits(pixels=1_000_000)
DOT = Image.new("RGB", (9, 7), "grey")
MAIL = b"From: a@example.com\nSubject: b\n"
MAIL_PIECES = [
    *b"""Content-Type: multipart/mixed; boundary=b|Content-Type: message/rfc822|--b|--b--||=E9=|\xff
Content-Type: text/html; charset=utf-16|Content-Type: text/plain; charset="a\x00"|QUJD|<p>x</p>
Content-Type: text/plain; charset*=idna''%ff|Content-Type: multipart/x; boundary*=idna''%ff
Content-Transfer-Encoding: base64|Content-Transfer-Encoding: x-uuencode|Content-ID: <1>|begin 6 a
Content-Disposition: attachment; filename*0*=x''%ff; filename*=a|Content-Type: image/png; name=\xe9
Subject: =?utf-7?q?+2AA-?=|From: =?x?b?=?=|Content-Type: message/delivery-status|%PDF-1.4
Content-Type: text/plain; charset=hex|Content-Disposition: inline; filename=a.eml""".replace(
        b"\n", b"|"
    ).split(b"|")
]
HTML_PIECES = [
    "<",
    ">",
    "</",
    "<!",
    "<![",
    "<!--",
    "-->",
    "<td>",
    "<tr>",
    "<pre>",
    "<br>",
    "<style>",
    "&",
    "&#",
    "&#x",
    "9999999",
    ";",
    "a",
    "\t",
]


@st.composite
def damaged(draw, originals):
    content = bytearray(draw(st.sampled_from(originals)))
    for _ in range(draw(st.integers(1, 6))):
        start = draw(st.integers(0, len(content) - 1))
        noise = draw(st.binary(min_size=1, max_size=4))
        content[start : start + len(noise)] = noise
    return bytes(content)


def assert_unpacks(content):
    results = list(unpack("upload", io.BytesIO(content), LIMITS))
    assert results
    for result in results:
        assert 0 < len(result.name.encode().decode()) <= 255
        if isinstance(result, Found) and result.media_type == "message/rfc822":
            assert b"\0" not in (result.sender + result.subject).encode()
            with suppress(UnreadableFile):
                assert all(
                    word.text.encode() for page in read(result.content) for word in page.words
                )


@seeded
@given(damaged([zip_of({"é/a.pdf": b"%PDF-1", "b.zip": zip_of({"c.eml": email()})})]))
def test_damaged_archives(content):
    assert_unpacks(content)


@seeded
@given(st.lists(st.sampled_from(MAIL_PIECES), max_size=14))
def test_malformed_emails(pieces):
    assert_unpacks(MAIL + b"\n".join(pieces))


@seeded
@given(damaged([encode(DOT, kind) for kind in ("PNG", "JPEG", "TIFF", "WEBP")]))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damaged_images(content):
    with suppress(UnreadableFile):
        image = open_image(content)
        for frame in page_frames(image, LIMITS):
            assert decode_frame(image, frame, pixels=1000).mode in ("L", "RGB")


@seeded
@given(st.lists(st.sampled_from(HTML_PIECES), max_size=25))
def test_malformed_html_keeps_the_text_before_it(pieces):
    (page,) = typeset(html_blocks("Total " + "".join(pieces)), LIMITS).pages

    assert page.words[0].text == "Total"


@seeded
@given(st.lists(st.sampled_from(["a", "W" * 70, "語", " ", " " * 40, "\t", "\n"]), max_size=40))
def test_layout_keeps_every_character_on_the_page(pieces):
    text = "".join(pieces)

    words = [word for page in typeset([text], LIMITS).pages for word in page.words]

    assert "".join(word.text for word in words) == "".join(text.split())
    assert all(0 < word.box[0] < word.box[2] < 1 for word in words)


@seeded
@given(
    st.permutations([(row, column) for row in range(4) for column in range(3)]), st.floats(-3, 3)
)
def test_sloping_rows_are_found_in_any_order(cells, drift):
    def phrase(row, column):
        left, middle = 100 * column, 20 + 12 * row + drift * column
        token = LooseWord(f"{row}{column}", (left, middle - 5, left + 50, middle + 5))
        return Phrase(left, left + 50, middle, middle, 10, [token])

    words = arrange([phrase(*cell) for cell in cells], 300, 100)

    assert [(w.line, w.text) for w in words] == [(r, f"{r}{c}") for r, c in sorted(cells)]
