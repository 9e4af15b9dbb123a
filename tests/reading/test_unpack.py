import struct
import zipfile
from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest
from PIL import Image

from reading.unpack import Enclosure, Found, Problem
from tests.reading.checks import lines, names, opened, read
from tests.samples import email, encode, invoice_pdf, scan, zip_of

PDF = invoice_pdf()


def blank(size, kind="PNG"):
    return encode(Image.new("RGB", size, "white"), kind)


def forwarded(content):
    message = EmailMessage()
    message["From"], message["Subject"] = "colleague@example.org", "Fwd: invoice"
    message.set_content("See below.")
    message.add_attachment(message_from_bytes(content, policy=policy.default))
    return message.as_bytes()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF"])
def test_an_image_is_known_by_its_content_and_not_its_name(kind):
    content = blank((20, 20), kind)

    assert opened(content, "a.pdf") == [Found("a.pdf", content, f"image/{kind.lower()}")]


def test_a_pdf_may_have_something_before_its_header():
    assert opened(b"\xef\xbb\xbf\r\n" + PDF)[0].media_type == "application/pdf"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Date: today\nBuy milk", "not supported"),
        (zip_of({"[Content_Types].xml": b"", "ppt/presentation.xml": b""}), "Save it as a PDF"),
        (zip_of({"a.pdf": PDF})[:-30], "damaged"),
        (zip_of({"folder/": b""}), "no files"),
    ],
    ids=["empty", "text", "slides", "cut-short", "no-files"],
)
def test_what_is_no_document_is_reported_with_its_cause(content, cause):
    (problem,) = opened(content, "thing")

    assert problem.name == "thing"
    assert cause in problem.reason


def test_a_zip_gives_its_documents_by_path_without_litter():
    litter = ["__MACOSX/May/._a.pdf", "May/.DS_Store", "Thumbs.db", "._b.pdf", "May/"]
    archive = zip_of({"May/a.pdf": PDF, "June\\a.pdf": PDF, **dict.fromkeys(litter, b"x")})

    assert opened(archive) == [
        Found(n, PDF, "application/pdf") for n in ("May/a.pdf", "June/a.pdf")
    ]


def test_a_path_cannot_climb_out_of_its_archive():
    assert names(opened(zip_of({"/../../etc/a.pdf": PDF}))) == ["etc/a.pdf"]


@pytest.mark.parametrize("raw", ["März".encode("cp437"), "März".encode(), "Ma\u0308rz".encode()])
def test_unmarked_names_are_decoded(raw):
    stand_in = "#" * len(raw) + ".pdf"
    archive = zip_of({stand_in: PDF}).replace(stand_in.encode(), raw + b".pdf")

    assert names(opened(archive)) == ["März.pdf"]


def test_a_damaged_member_fails_alone():
    archive = zip_of({"a.pdf": b"%PDF-first", "b.pdf": PDF}, zipfile.ZIP_STORED)

    first, second = opened(archive.replace(b"first", b"FIRST"))

    assert first == Problem("a.pdf", "The file is damaged inside its ZIP archive.")
    assert second.content == PDF


def test_a_member_that_understates_its_size_is_not_unpacked():
    size = 5_000_000
    archive = zip_of({"a.pdf": bytes(size)}).replace(struct.pack("<I", size), struct.pack("<I", 9))

    assert "damaged" in opened(archive)[0].reason


@pytest.mark.parametrize(
    ("content", "limits", "cause"),
    [
        (PDF, {"file_bytes": 100}, "size limit of 100 bytes"),
        (zip_of({"a.pdf": PDF}), {"file_bytes": 100}, "size limit of 100 bytes"),
        (zip_of({"a": PDF, "b": PDF}), {"unpacked_bytes": 2000}, "limit of 2,000 bytes"),
        (zip_of({"a": PDF, "b": PDF}), {"batch_files": 1}, "limit of 1 files"),
        (zip_of({f"{n}/": b"" for n in range(3000)}), {"batch_files": 1}, "limit of 1 files"),
        (zip_of({"a": zip_of({"b": PDF})}), {"nesting": 1}, "deeper than the limit of 1"),
        (forwarded(forwarded(email())), {"nesting": 1}, "deeper than the limit of 1"),
    ],
    ids=["size", "member", "unpacked", "files", "directory", "zips", "forwards"],
)
def test_a_refusal_names_its_limit(content, limits, cause):
    (problem,) = opened(content, **limits)

    assert cause in problem.reason


def test_input_exactly_at_every_limit_is_taken():
    limits = {"file_bytes": len(PDF), "unpacked_bytes": 2 * len(PDF), "batch_files": 2}

    assert names(opened(zip_of({"a": PDF, "b": PDF}), nesting=1, **limits)) == ["a", "b"]


def test_attachments_carry_the_sender_and_subject():
    content = email(
        sender="Zoë <z@example.com>", subject="Facture n° 7", attachments={"é.pdf": PDF}
    )

    note = Enclosure("cover-note.txt", b"Please find our invoice attached.", "text/plain")

    assert opened(content) == [
        Found("é.pdf", PDF, "application/pdf", "Zoë <z@example.com>", "Facture n° 7", (note,))
    ]


def test_attachments_are_found_in_forwarded_messages_and_archives():
    content = forwarded(email(attachments={"a.pdf": PDF, "more.zip": zip_of({"b.pdf": PDF})}))

    assert names(opened(content)) == ["a.pdf", "b.pdf"]


def test_an_email_with_only_decoration_is_itself_the_document():
    message = message_from_bytes(email(html="<img src='cid:1'>"), policy=policy.default)
    message.get_body().add_related(blank((1200, 300)), "image", "png", cid="<1>")
    message.add_attachment(blank((120, 60)), "image", "png", filename="image001.png")
    message.add_attachment("BEGIN:VCALENDAR", subtype="calendar", filename="invite.ics")

    (found,) = opened(message.as_bytes(), "note.eml")

    assert (found.name, found.media_type) == ("note.eml", "message/rfc822")


def test_a_scan_pasted_into_the_text_is_a_document():
    message = message_from_bytes(email(html="<img src='cid:1'>"), policy=policy.default)
    message.get_body().add_related(scan(PDF, dpi=80), "image", "png", cid="<1>")

    assert names(opened(message.as_bytes())) == ["attachment-1.png"]


def test_an_attachment_that_only_claims_to_be_a_pdf_is_reported():
    (problem,) = opened(email(attachments={"bill.pdf": b"Not found"}))

    assert (type(problem), problem.name) == (Problem, "bill.pdf")


@pytest.mark.parametrize("name", ["Thumbs.db", "May/.DS_Store", "May\\desktop.ini", "~$bill.docx"])
def test_litter_is_passed_over_wherever_it_arrives(name):
    assert opened(b"\0", name) == []
    assert names(opened(email(attachments={name: b"\0", "a.pdf": PDF}))) == ["a.pdf"]


def test_one_forwarded_message_is_read_as_part_of_the_email():
    content = forwarded(email("Total 7.50"))

    assert names(opened(content)) == ["upload"]
    assert lines(read(content)[0])[-1] == "Total 7.50"
