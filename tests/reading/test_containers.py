import base64
import quopri
from email.message import EmailMessage

import pytest
from cryptography.hazmat.primitives.serialization.pkcs7 import PKCS7Options
from PIL import Image

from reading.limits import Limits
from reading.read import read_pages
from reading.render import render_page
from reading.unpack import Found, Problem
from tests.reading.builders import (
    SMIME,
    compound_file,
    docx,
    encrypted,
    msg_storage,
    signed,
    winmail,
    with_files,
)
from tests.reading.checks import lines, names, opened, read
from tests.samples import email, encode, invoice_pdf, text_pdf

PDF, OTHER = invoice_pdf(), invoice_pdf(number="INV-2")
WITH_PDF = email(attachments={"a.pdf": PDF})
HEAD = b"From: billing@example.com\nSubject: Your invoice\n"
TERMS = text_pdf(["General Terms and Conditions", "1. Payment is due on delivery."])
RECEIPT = "Coffee 3.00\nCake 4.50\nTotal 7.50"
XML = b"""<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"><ID>INV-1001</ID>
<LegalMonetaryTotal><TaxInclusiveAmount>120.00</TaxInclusiveAmount></LegalMonetaryTotal></Invoice>"""


def single_part(kind, content, encoding="base64"):
    encoded = base64.encodebytes(content) if encoding == "base64" else quopri.encodestring(content)
    return (
        HEAD + f"Content-Type: {kind}\nContent-Transfer-Encoding: {encoding}\n\n".encode() + encoded
    )


WRAPPINGS = {
    "msg": lambda: compound_file(msg_storage("Hello", {"a.pdf": PDF})),
    "msg-in-msg": lambda: compound_file(msg_storage("", {"Fwd": msg_storage("", {"a.pdf": PDF})})),
    "msg-attached": lambda: email(attachments={"m.msg": WRAPPINGS["msg"]()}),
    "winmail-alone": lambda: winmail({"a.pdf": PDF}),
    "winmail-attached": lambda: email(attachments={"winmail.dat": winmail({"a.pdf": PDF})}),
    "signed-opaque": lambda: single_part("application/pkcs7-mime", signed(WITH_PDF)),
    "signed-clear": lambda: HEAD + signed(WITH_PDF, SMIME, PKCS7Options.DetachedSignature),
    "signed-mail-alone": lambda: signed(WITH_PDF),
    "base64-nested": lambda: single_part("message/rfc822", WITH_PDF),
    "quoted-nested": lambda: single_part("message/rfc822", WITH_PDF, "quoted-printable"),
    "long-headers": lambda: b"X-Scan: " + b"abcdefgh\n " * 20_000 + b"x\n" + WITH_PDF,
    "long-content-type": lambda: WITH_PDF.replace(b"/mixed;", b"/mixed; a=" + b"b" * 5000 + b";"),
    "portfolio": lambda: with_files(text_pdf(["Open me"]), {"a.pdf": PDF}, portfolio=True),
}


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_an_invoice_is_found_however_it_is_wrapped(wrapping):
    (found,) = opened(WRAPPINGS[wrapping]())

    assert (found.name, found.content) == ("a.pdf", PDF)


def test_an_outlook_message_without_attachments_is_read_like_an_email():
    content = compound_file(msg_storage(RECEIPT, subject="Reçu"))

    (found,) = opened(content)

    assert (found.content, found.sender, found.subject) == (content, "Zoë <z@example.com>", "Reçu")
    assert lines(read(content)[0])[1:] == ["Subject: Reçu", *RECEIPT.splitlines()]


def test_text_that_is_packed_in_winmail_is_the_text_of_its_email():
    content = email("", attachments={"winmail.dat": winmail({}, b"<p>Total 7.50</p>")})

    assert names(opened(content)) == ["upload"]
    assert lines(read(content)[0])[-1] == "Total 7.50"


@pytest.mark.parametrize("encoded", [bytes, base64.encodebytes])
def test_a_signed_file_keeps_its_signature_and_shows_its_content(encoded):
    content = encoded(signed(PDF))

    (found,) = opened(content, "a.pdf.p7m")
    (page,) = read_pages(found.content, found.media_type, Limits())

    assert (found.name, found.content, page) == ("a.pdf.p7m", content, read(PDF)[0])
    assert render_page(content, found.media_type, page) == render_page(PDF, "application/pdf", page)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("plan.dwg", lambda: b"AC1032\0", "not supported"),
        ("smime.p7m", lambda: encrypted(WITH_PDF), "encrypted"),
        ("winmail.dat", lambda: winmail({"a.pdf": PDF})[:-200], "damaged"),
        ("old.rtf", lambda: b"{\\rtf1", "Save it as .docx"),
        ("locked.docx", lambda: compound_file({"EncryptedPackage": b"x"}), "needs a password"),
    ],
)
def test_an_attachment_that_cannot_be_read_is_listed_and_its_note_is_no_document(
    name, content, cause
):
    (problem,) = opened(email("Our invoice for 120.00.", attachments={name: content()}))

    assert (type(problem), problem.name) == (Problem, name)
    assert cause in problem.reason


def test_a_receipt_in_the_text_stays_a_document_beside_what_is_attached():
    found, problem = opened(email(RECEIPT, attachments={"pass.bin": b"\0", "terms.pdf": TERMS}))

    assert (found.name, names(found.enclosures), problem.name) == (
        "upload",
        ["terms.pdf"],
        "pass.bin",
    )


def test_a_banner_in_the_text_is_no_document_though_it_is_marked_as_attached():
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "a@example.org", "b@example.org", "Invoice"
    message.set_content('<img src="cid:1">', subtype="html")
    banner = encode(Image.new("L", (600, 200)))
    message.add_related(banner, "image", "png", cid="<1>", filename="image001.png")
    message.add_attachment(PDF, "application", "pdf", filename="a.pdf")

    assert names(opened(bytes(message))) == ["a.pdf"]


def test_terms_letters_and_logos_travel_with_each_invoice():
    extras = {
        "x.pdf": TERMS,
        "AGB_2024.docx": docx("<w:p><w:r><w:t>§ 1 Geltung</w:t></w:r></w:p>"),
        "letter.pdf": text_pdf(["Dear customer,", "Please find our invoice enclosed."]),
        "readme.txt": b"Thank you.",
        "image001.png": encode(Image.new("L", (120, 60))),
        "invite.ics": b"BEGIN:VCALENDAR",
    }

    results = opened(email(attachments={"a.pdf": PDF, **extras, "b.pdf": OTHER}))

    assert names(results) == ["a.pdf", "b.pdf"]
    for found in results:
        assert names(found.enclosures) == ["cover-note.txt", *extras]
        assert [each.content for each in found.enclosures[1:]] == list(extras.values())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Invoice and terms and conditions.pdf", OTHER),
        ("b.pdf", text_pdf(["Terms and conditions"], ["Invoice", "Total 12.00"])),
        ("b.pdf", text_pdf(["Please find your invoice below.", "Total ¥1200"])),
        ("Rechnung_AGB.pdf", text_pdf([])),
        ("b.txt", b"Total 12.00"),
    ],
    ids=["name", "later-page", "letter", "scan", "text"],
)
def test_what_may_be_an_invoice_is_never_an_enclosure(name, content):
    assert names(opened(email(attachments={"a.pdf": PDF, name: content}))) == ["a.pdf", name]


def test_a_receipt_that_mentions_its_terms_is_the_document():
    content = email("Paid 7.50. Please find our terms attached.", attachments={"t.pdf": TERMS})

    assert names(opened(content)) == ["upload"]


def test_terms_that_come_alone_are_the_document():
    assert names(opened(email(attachments={"terms.pdf": TERMS}))) == ["terms.pdf"]


def test_terms_do_not_stand_in_for_an_invoice_that_cannot_be_read():
    results = opened(email(attachments={"terms.pdf": TERMS, "a.dwg": b"\0"}))

    assert [type(result) for result in results] == [Problem, Problem]


def test_each_forwarded_receipt_is_a_document():
    receipts = {f"{n}.eml": email(f"Total {n}.00") for n in (1, 2)}

    assert names(opened(email("Two receipts", attachments=receipts))) == list(receipts)


def test_the_files_in_an_ordinary_pdf_are_read_or_listed():
    results = opened(with_files(PDF, {"b.pdf": OTHER, "plan.dwg": b"\0", "t.pdf": TERMS}), "a.pdf")

    assert [(type(r), r.name) for r in results] == [
        (Found, "a.pdf"),
        (Found, "b.pdf"),
        (Problem, "plan.dwg"),
    ]
    assert names(results[0].enclosures) == ["t.pdf"]


def test_windows_characters_survive_a_latin_1_label():
    head = b"From: a@example.com\nSubject: =?ISO-8859-1?Q?=8012?=\nTo: Zo\xeb\n"
    content = head + b"Content-Type: text/plain; charset=ISO-8859-1\n\n\x93Total\x94 \x8012"

    assert lines(read(content)[0])[1:] == ["To: Zoë", "Subject: €12", "“Total” €12"]


def test_a_subject_that_is_cut_says_so():
    (page,) = read(b"From: a@example.com\nSubject: " + b"ab " * 1000 + b"\n\nHello")

    assert "2,000 characters" in page.notices[0].message


@pytest.mark.parametrize(
    ("pdf", "kept", "twin"),
    [
        (PDF, "e.xml", "a.pdf"),
        (with_files(PDF, {"factur-x.xml": XML}), "a.pdf", "e.xml"),
    ],
    ids=["plain", "hybrid"],
)
def test_one_invoice_as_xml_and_as_a_pdf_is_one_document(pdf, kept, twin):
    results = opened(email(attachments={"a.pdf": pdf, "b.pdf": OTHER, "e.xml": XML}))

    twins = {found.name: names(found.enclosures)[0] for found in results}
    assert twins == {kept: twin, "b.pdf": "cover-note.txt"}


@pytest.mark.parametrize(
    "pdf",
    [
        invoice_pdf(total="920.00"),
        text_pdf(["INV-1001", "100.00", "120.00"], ["INV-1002", "50.00", "60.00"]),
    ],
    ids=["other-total", "more-invoices"],
)
def test_a_pdf_that_is_not_just_the_print_of_the_xml_stays_a_document(pdf):
    assert names(opened(email(attachments={"a.pdf": pdf, "a.xml": XML}))) == ["a.pdf", "a.xml"]


def test_a_hybrid_pdf_is_one_document_with_the_facts_of_its_xml():
    content = with_files(PDF, {"factur-x.xml": XML, "hours.pdf": OTHER})

    (found,) = opened(content)

    assert names(found.enclosures) == ["factur-x.xml", "hours.pdf"]
    assert "INV-1001" in [fact.value for fact in read(content)[0].facts]
