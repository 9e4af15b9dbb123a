"""Opens an email: its headers, its attachments and its text."""

import re
from collections.abc import Iterator
from email import policy
from email.message import Message
from email.parser import BytesParser
from itertools import count
from mimetypes import guess_extension
from typing import Any, NamedTuple

from reading.images import open_image
from reading.limits import Limits
from reading.office.html import html_blocks
from reading.pages import UnreadableFile
from reading.typesetting import Block

EMAIL = "message/rfc822"
# The standard library takes time that grows with the square of a header's length.
HEADER_CHARACTERS = 2000
# Parsing takes time by the line. This many hold more than 100 MB of attachments.
MOST_LINES = 2_000_000
SHOWN_HEADERS = ("From", "To", "Cc", "Date", "Subject")
TEXT_TYPES = ("text/plain", "text/html")


class Attachment(NamedTuple):
    """`embedded` is true of a picture shown inside the text. `depth` counts forwardings."""

    name: str
    content: bytes
    declared_type: str
    embedded: bool
    depth: int


class _Lenient(policy.Compat32):
    """The parser that accepts malformed mail, with headers as plain text of a bounded length."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        unfolded = re.sub(r"[\r\n]", "", value[:HEADER_CHARACTERS])
        return unfolded.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def trim_email(content: bytes) -> bytes:
    """Without the byte order mark and empty lines that editors put before the first header."""
    return content.removeprefix(b"\xef\xbb\xbf").lstrip()


def parse_email(content: bytes, limits: Limits) -> Message:
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_LINES:
        raise UnreadableFile(f"The email has more than the limit of {MOST_LINES:,} lines.")
    made = count()

    def new_part(policy: Any = None) -> Message:
        # Text, HTML and their wrappers are parts too, beside the files that the limit counts.
        if next(made) > limits.batch_files + 100:
            raise UnreadableFile(
                f"The email has more parts than the limit of {limits.batch_files:,}."
            )
        return Message(policy)

    try:
        message = BytesParser(new_part, policy=_Lenient()).parsebytes(trim_email(content))
        depth = max(depth for _, depth in _parts(message))
    except RecursionError:
        depth = limits.nesting + 1
    except (ValueError, TypeError, LookupError) as error:
        raise UnreadableFile("The email is damaged: its headers cannot be read.") from error
    if depth > limits.nesting:
        raise UnreadableFile(f"The email is nested deeper than the limit of {limits.nesting}.")
    return message


def header(message: Message, name: str) -> str:
    return _decode_words(message.get(name, ""))


def attachments(message: Message) -> Iterator[Attachment]:
    numbers = count(1)
    for part, depth in _parts(message):
        declared = part.get_content_type()
        name = _file_name(part)
        if part.is_multipart() or (declared in TEXT_TYPES and not name):
            continue
        disposition = part.get_content_disposition()
        embedded = disposition != "attachment" and ("Content-ID" in part or not name)
        name = name or f"attachment-{next(numbers)}{guess_extension(declared) or ''}"
        yield Attachment(name, _content(part), declared, embedded, depth)


def email_blocks(message: Message) -> list[Block]:
    """What a mail program would show, forwarded messages included."""
    lines = [f"{name}: {value}" for name in SHOWN_HEADERS if (value := header(message, name))]
    return [*lines, "", *_body(message)]


def _parts(message: Message, depth: int = 0) -> Iterator[tuple[Message, int]]:
    yield message, depth
    for child in _children(message):
        yield from _parts(child, depth + (message.get_content_type() == EMAIL))


def _children(part: Message) -> list[Any]:
    payload = part.get_payload() if part.is_multipart() else None
    return payload if isinstance(payload, list) else []


def _body(part: Message) -> list[Block]:
    declared = part.get_content_type()
    if part.is_multipart():
        bodies = list(
            filter(None, map(email_blocks if declared == EMAIL else _body, _children(part)))
        )
        # Alternatives come plainest first, and the plain one is often only a link to the other.
        shown = bodies[-1:] if declared == "multipart/alternative" else bodies
        return [block for body in shown for block in ("", *body)][1:]
    # A multipart whose boundary never appears is left as one piece of text.
    readable = declared in TEXT_TYPES or part.get_content_maintype() == "multipart"
    if not readable or not (text := _text(part).strip()):
        return []
    return html_blocks(text) if declared == "text/html" else [text]


def _text(part: Message) -> str:
    from bs4 import UnicodeDammit

    charsets = [part.get_content_charset("utf-8"), "utf-8"]
    return UnicodeDammit(_content(part), charsets).unicode_markup or ""


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _file_name(part: Message) -> str:
    try:
        return _decode_words(part.get_filename(""))
    except (ValueError, TypeError):
        return ""


def _decode_words(value: str) -> str:
    try:
        decoded = str(policy.default.header_factory("subject", value))
    except ValueError:
        decoded = value
    printable = decoded.encode("utf-8", "replace").decode().replace("\0", "")
    return " ".join(printable.split())


def is_decoration(attachment: Attachment) -> bool:
    """Whether a picture is a logo, an icon or a banner rather than a scan or a photo of paper."""
    try:
        width, height = open_image(attachment.content).size
    except UnreadableFile:
        return attachment.embedded
    if max(width, height) < 400 or min(width, height) < 150:
        return True
    named_so = re.search(r"(?<![a-z])(logo|banner|icon)(?![a-z])", attachment.name.lower())
    unlike_paper = width * height < 250_000 or width >= 2 * height or width == height
    return bool(attachment.embedded and named_so) or (
        unlike_paper and bool(attachment.embedded or named_so)
    )
