"""Whatever comes in, our parsers give a result or a stated cause, and never another error."""

import io
import random
import re
import zipfile
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from reading.images import decode_frame, open_image, page_frames
from reading.limits import Limits
from reading.lines import LooseWord, Phrase, arrange
from reading.marks.payment_codes import payment_in
from reading.office.html import html_blocks
from reading.office.sheets import shown_value
from reading.pages import UnreadableFile
from reading.read import read_pages
from reading.typesetting import typeset
from reading.unpack import Found, unpack
from tests.reading import test_office as office
from tests.reading.builders import compound_file, msg_storage, signed, winmail
from tests.reading.test_marks import EPC, SWISS
from tests.samples import email, encode, zip_of

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)
LIMITS = Limits(pixels=1_000_000)
ROUNDS = 60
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
    results = list(unpack("upload.txt", io.BytesIO(content), LIMITS))
    assert results
    for result in results:
        assert 0 < len(result.name.encode().decode()) <= 255
        if isinstance(result, Found) and not result.media_type.startswith("image/"):
            assert b"\0" not in (result.sender + result.subject).encode()
            with suppress(UnreadableFile):
                pages = read_pages(result.content, result.media_type, LIMITS)
                assert all(word.text.encode() for page in pages for word in page.words)
                assert msgspec.msgpack.encode(pages)


@seeded
@given(damaged([zip_of({"é/a.pdf": b"%PDF-1", "b.zip": zip_of({"c.eml": email()})})]))
def test_damaged_archives(content):
    assert_unpacks(content)


@seeded
@given(st.lists(st.sampled_from(MAIL_PIECES), max_size=14))
def test_malformed_emails(pieces):
    assert_unpacks(MAIL + b"\n".join(pieces))


@seeded
@given(damaged([encode(DOT, kind) for kind in ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")]))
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


def mutated(content, chance):
    """With a few bytes overwritten, or in markup a few values and tags put in other places."""
    if b"</" in content:
        pieces = re.split(rb'(<[^<>"]*>|"[^"]*")', content)
        odd = [b'""', b'"0"', b'"-1"', b'"999999999"', b'"1e999"', b'"nan"', '"²"'.encode()]
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(1, len(pieces), 2)
            pieces[place] = chance.choice(odd if pieces[place][:1] == b'"' else pieces[1::2])
        return b"".join(pieces)
    changed = bytearray(content)
    for _ in range(chance.randint(1, 5)):
        start = chance.randrange(len(changed))
        changed[start : start + 2] = chance.choice([b"\xff\xff", b"\0\0", chance.randbytes(2)])
    return bytes(changed)


NOTE = {"a.txt": b"Total 1.00"}
ORIGINALS = {
    "msg": lambda: compound_file(msg_storage("Hello", {**NOTE, "Fwd": msg_storage("Hi", NOTE)})),
    "winmail": lambda: winmail(NOTE, b"<p>Hello"),
    "signed": lambda: signed(email()),
    **{make.__name__: make for make in office.FILES},
}


@pytest.mark.parametrize("kind", ORIGINALS)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damaged_mail_and_office_files(kind):
    content, chance = ORIGINALS[kind](), random.Random(1)
    parts = {}
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}

    for _ in range(ROUNDS):
        name = chance.choice([*parts, *parts, None])
        if name:
            assert_unpacks(zip_of(parts | {name: mutated(parts[name], chance)}))
        else:
            assert_unpacks(mutated(content, chance))


@seeded
@given(damaged([SWISS.encode(), EPC.encode()]))
def test_damaged_payment_codes(content):
    assert all(payment_in(content.decode(errors="replace")).values())


@seeded
@given(st.floats() | st.integers(), st.text('#0?,.;"\\[]$-_*% E', max_size=12))
def test_any_number_shows_in_any_format(number, number_format):
    assert isinstance(shown_value(number, number_format), str)
