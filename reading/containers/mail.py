"""Opens an email: its headers, its attachments and its text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import policy
from email.message import Message
from email.parser import BytesParser
from itertools import count
from mimetypes import guess_extension
from typing import Any

from reading.containers.outlook import HEADER_CHARACTERS, TNEF_START, tnef_as_email
from reading.containers.parts import Attachment, Parcel
from reading.containers.signed import is_signed, signed_content
from reading.limits import Limits
from reading.office.html import html_blocks
from reading.office.plain import SUPERSETS, decode_text, is_text, text_blocks
from reading.pages import UnreadableFile
from reading.typesetting import Block, text_of
from scoring.records import Notice

EMAIL = "message/rfc822"
# The parser takes apart whatever calls itself a message, even one that is in base64.
FORWARDED = "application/x-forwarded-message"
# Parsing takes time by the line. This many hold more than 100 MB of attachments.
MOST_LINES = 2_000_000
SHOWN_HEADERS = ("From", "To", "Cc", "Date", "Subject")
TEXT_TYPES = ("text/plain", "text/html")
BODY_TYPES = (*TEXT_TYPES, "text/rtf", "text/enriched", "text/x-amp-html", "text/watch-html")
RICH_TEXT = Notice(
    "unread_part", "The message's text is in Outlook's rich text, which is not read."
)
LONG_SUBJECT = Notice("limit", f"The subject is cut at {HEADER_CHARACTERS:,} characters.")
_KNOWN_HEADER = re.compile(
    rb"^(from|to|subject|date|received|return-path|delivered-to|message-id|mime-version"
    rb"|content-type|content-transfer-encoding):",
    re.IGNORECASE | re.MULTILINE,
)


class _Lenient(policy.Compat32):
    """The parser that accepts malformed mail, with headers as plain text of a bounded length."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        # The standard library takes time that grows with the square of a header's length.
        if len(value) > HEADER_CHARACTERS:
            boundary = re.search(r';\s{0,80}boundary=("[^"]{1,200}"|[^\s;]{1,200})', value, re.I)
            value = value.replace(";", f"{boundary[0]};", 1) if boundary else value
        unfolded = re.sub(r"[\r\n]", "", value[:HEADER_CHARACTERS])
        raw = unfolded.encode("utf-8", "surrogateescape")
        try:
            return raw.decode()
        except UnicodeDecodeError:
            return raw.decode("cp1252", "replace")


class _MessagePart(Message):
    def get_content_type(self) -> str:
        declared = super().get_content_type()
        return FORWARDED if declared in (EMAIL, "message/global", "message/partial") else declared


def is_email(head: bytes) -> bool:
    headers, *body = re.split(rb"\n\r?\n", _trim(head), maxsplit=1)
    if not re.match(rb"From |[!-9;=?-z]+:", headers):
        return False
    if len({name.lower() for name in _KNOWN_HEADER.findall(headers)}) >= 2:
        return True
    # What was signed has no other header, and a server's own can fill all that is looked at.
    only_headers = not re.search(rb"\n(?![ \t]|[!-9;-~]+:|[^\n]*\Z)", headers)
    return headers.lower().startswith(b"content-type: multipart/") or (
        only_headers and not body and len(headers) > 5 * HEADER_CHARACTERS
    )


def open_email(content: bytes, limits: Limits) -> Parcel:
    message = _parse(content, limits)
    note = text_of(_body(message, limits, forwards=0))
    return Parcel(
        list(_attachments(message)), note, _header(message, "From"), _header(message, "Subject")
    )


def email_blocks(content: bytes, limits: Limits, depth: int = 0) -> list[Block]:
    """What a mail program would show, forwarded messages included."""
    message = _parse(content, limits)
    lines: list[Block] = [f"{n}: {value}" for n in SHOWN_HEADERS if (value := _header(message, n))]
    if any(n.lower() == "subject" and len(v) > HEADER_CHARACTERS for n, v in message.raw_items()):
        lines.append(LONG_SUBJECT)
    return [*lines, "", *_body(message, limits, limits.nesting - depth)]


def _trim(content: bytes) -> bytes:
    """Without the byte order mark and empty lines that editors put before the first header."""
    return content.removeprefix(b"\xef\xbb\xbf").lstrip()


def _parse(content: bytes, limits: Limits, depth: int = 0) -> Message:
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_LINES:
        raise UnreadableFile(f"The email has more than the limit of {MOST_LINES:,} lines.")
    made = count()

    def new_part(policy: Any = None) -> Message:
        # Text, HTML and their wrappers are parts too, beside the files that the limit counts.
        limits.check_files(next(made) - 100)
        return _MessagePart(policy)

    try:
        message = BytesParser(new_part, policy=_Lenient()).parsebytes(_trim(content))
        leaves = [part for part in message.walk() if not part.is_multipart()]
    except RecursionError as error:
        raise limits.too_deep() from error
    except (ValueError, TypeError, LookupError) as error:
        raise UnreadableFile("The email is damaged: its headers cannot be read.") from error
    for part in leaves if depth < limits.nesting else ():
        # One that cannot be opened stays an attachment, and is listed with its cause.
        with suppress(UnreadableFile):
            if inside := _unwrapped(part, limits):
                part.set_payload([_parse(inside, limits, depth + 1)])
    return message


def _unwrapped(part: Message, limits: Limits) -> bytes | None:
    """The rest of this same message, where signing or Outlook has packed it into one part."""
    declared, name = part.get_content_type(), _file_name(part).lower()
    if "tnef" in declared or "pkcs7-mime" in declared or name in ("winmail.dat", "smime.p7m"):
        content = _content(part)
        if content.startswith(TNEF_START):
            return tnef_as_email(content, limits)
        inside = signed_content(content) if is_signed(content) else b""
        return inside if re.match(rb"(?i)content-|mime-", inside) or is_email(inside) else None
    return None


def _header(message: Message, name: str) -> str:
    return _decode_words(message.get(name, ""))


def _attachments(message: Message) -> Iterator[Attachment]:
    numbers = count(1)
    # A picture that the text shows may be marked as attached all the same.
    related = (each for each in message.walk() if each.get_content_type() == "multipart/related")
    shown = {id(part) for each in related for part in each.walk() if "Content-ID" in part}
    for part in message.walk():
        declared, name = part.get_content_type(), _file_name(part)
        is_attached = part.get_content_disposition() == "attachment"
        is_body = declared in BODY_TYPES or declared.startswith("multipart/")
        if part.is_multipart() or (is_body and not name and not is_attached):
            continue
        declared = EMAIL if declared == FORWARDED else declared
        embedded = id(part) in shown or (not is_attached and ("Content-ID" in part or not name))
        name = name or f"attachment-{next(numbers)}{guess_extension(declared) or ''}"
        yield Attachment(name, _content(part), declared, embedded)


def _body(part: Message, limits: Limits, forwards: int) -> list[Block]:
    """`forwards` is how many messages deep, one inside another, are still shown."""
    declared = part.get_content_type()
    if part.is_multipart():
        children: Any = part.get_payload()
        bodies = [body for child in children if (body := _body(child, limits, forwards))]
        bodies = [body for body in bodies if text_of(body).strip()] or bodies
        # Alternatives come plainest first, and the plain one is often only a link to the other.
        shown = bodies[-1:] if declared == "multipart/alternative" else bodies
        return [block for body in shown for block in ("", *body)][1:]
    if declared == FORWARDED and forwards > 0:
        return email_blocks(_content(part), limits, limits.nesting - forwards + 1)
    if declared == "text/rtf" and not _file_name(part):
        return [RICH_TEXT]
    # A multipart whose boundary never appears is left as one piece of text.
    if declared not in TEXT_TYPES and part.get_content_maintype() != "multipart":
        return []
    content = _content(part)
    if _file_name(part) and not is_text(content[:1024]):
        return []
    limits.check_markup(len(content))
    text = decode_text(content, part.get_content_charset())
    return html_blocks(text) if declared == "text/html" else text_blocks(text.strip())


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _file_name(part: Message) -> str:
    try:
        return _decode_words(part.get_filename(""))
    except (ValueError, TypeError):
        return ""


def _decode_words(value: str) -> str:
    value = re.sub(r"(?<==\?)[\w-]+", lambda name: SUPERSETS.get(name[0].lower(), name[0]), value)
    try:
        decoded = str(policy.default.header_factory("subject", value))
    except ValueError:
        decoded = value
    printable = decoded.encode("utf-8", "replace").decode().replace("\0", "")
    return " ".join(printable.split())
