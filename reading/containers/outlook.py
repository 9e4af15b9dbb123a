"""Turns Outlook's two formats, `.msg` and `winmail.dat` (TNEF), into ordinary email.

Both hold a message as numbered MAPI properties, as [MS-OXMSG] and [MS-OXTNEF] describe.
"""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import HeaderParser

from olefile.olefile import OleDirectoryEntry, OleFileIO

from reading.limits import Limits
from reading.office.plain import decode_text
from reading.pages import refusing_damage

TNEF_START = b"\x78\x9f\x3e\x22"
SUBJECT, TRANSPORT_HEADERS = 0x37, 0x7D
SENDER_NAME, SENDER_ADDRESS, SENDER_SMTP = 0xC1A, 0xC1F, 0x5D01
TO, CC, BODY, RTF_BODY, HTML_BODY = 0xE04, 0xE03, 0x1000, 0x1009, 0x1013
DISPLAY_NAME, DATA, SHORT_NAME, LONG_NAME, CONTENT_ID = 0x3001, 0x3701, 0x3704, 0x3707, 0x3712
MESSAGE_CODE_PAGE, INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
LONG, OBJECT, UNICODE = 0x3, 0xD, 0x1F
# TNEF's own attributes, and the properties that they stand for.
NEW_ATTACHMENT, OEM_CODE_PAGE, PROPERTY_LISTS = 0x9002, 0x9007, (0x9003, 0x9005)
ATTRIBUTES = {0x8004: SUBJECT, 0x800C: BODY, 0x800F: DATA, 0x8010: SHORT_NAME}
FIXED_SIZES = {0x5: 8, 0x6: 8, 0x7: 8, 0x14: 8, 0x40: 8, 0x48: 16}
SIZED_TYPES = (OBJECT, 0x1E, UNICODE, 0x102)
MULTIPLE, FIRST_NAMED = 0x1000, 0x8000
HEADER_CHARACTERS = 2000


@dataclass
class _Item:
    """A message or an attachment. Text is `bytes` where it is in a code page."""

    properties: dict[int, bytes | str] = field(default_factory=dict)
    attachments: list["_Item"] = field(default_factory=list)

    def store(self, key: int, kind: int, value: bytes) -> None:
        self.properties[key] = value.decode("utf-16-le", "replace") if kind == UNICODE else value

    def text(self, *keys: int, charset: str | None = None) -> str:
        value = next(filter(None, map(self.properties.get, keys)), "")
        return (value if isinstance(value, str) else decode_text(value, charset)).rstrip("\0")

    def charset(self, key: int) -> str | None:
        value = self.properties.get(key)
        page = int.from_bytes(value[:4], "little") if isinstance(value, bytes) else 0
        if 28591 <= page <= 28605:
            return f"iso-8859-{page - 28590}"
        return {0: None, 65001: "utf-8", 50220: "iso-2022-jp"}.get(page, f"cp{page}")


def msg_as_email(content: bytes, limits: Limits) -> bytes:
    with refusing_damage("The Outlook message is damaged or incomplete."):
        ole = OleFileIO(io.BytesIO(content))
        limits.check_size(sum(entry.size for entry in ole.direntries[1:] if entry))
        return _as_email(_stored_item(ole, ole.root, [], 32), limits)


def tnef_as_email(content: bytes, limits: Limits) -> bytes:
    message = item = _Item()
    source = io.BytesIO(content[6:])
    with refusing_damage("The winmail.dat file is damaged or incomplete."):
        # Some mail servers add a line break at the end.
        while len(header := source.read(9)) == 9:
            _, key, _, size = struct.unpack("<BHHI", header)
            value = _take(source, size + 2)[:-2]
            if key == NEW_ATTACHMENT:
                message.attachments.append(item := _Item())
                limits.check_files(len(message.attachments))
            elif key in PROPERTY_LISTS:
                for found in _listed_properties(io.BytesIO(value)):
                    item.store(*found)
            elif key == OEM_CODE_PAGE:
                message.properties[MESSAGE_CODE_PAGE] = value
            elif key in ATTRIBUTES:
                item.properties.setdefault(ATTRIBUTES[key], value)
        return _as_email(message, limits)


def _stored_item(
    ole: OleFileIO, storage: OleDirectoryEntry, path: list[str], header_size: int
) -> _Item:
    item = _Item()
    for entry in storage.kids:
        inside = [*path, entry.name]
        tag = re.fullmatch(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", entry.name)
        if entry.name.startswith("__attach_"):
            item.attachments.append(_stored_item(ole, entry, inside, 8))
        elif tag and int(tag[2], 16) == OBJECT:
            item.attachments.append(_stored_item(ole, entry, inside, 24))
        elif tag:
            item.store(int(tag[1], 16), int(tag[2], 16), ole.openstream(inside).read())
        elif entry.name == "__properties_version1.0":
            table = ole.openstream(inside).read()[header_size:]
            for kind, key, value in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
                if kind == LONG:
                    item.store(key, kind, value)
    return item


def _listed_properties(source: io.BytesIO) -> Iterator[tuple[int, int, bytes]]:
    def number() -> int:
        return int.from_bytes(_take(source, 4), "little")

    def sized() -> bytes:
        size = number()
        return _take(source, size + -size % 4)[:size]

    for _ in range(number()):
        kind, key = struct.unpack("<HH", _take(source, 4))
        if key >= FIRST_NAMED:
            _take(source, 16)
            (sized if number() else number)()
        single = kind & ~MULTIPLE
        for _ in range(number() if kind & MULTIPLE or single in SIZED_TYPES else 1):
            value = sized() if single in SIZED_TYPES else _take(source, FIXED_SIZES.get(single, 4))
            # An object, such as a forwarded message, starts with the ID of its interface.
            yield key, single, value[16:] if single == OBJECT else value


def _take(source: io.BytesIO, size: int) -> bytes:
    if len(value := source.read(size)) < size:
        raise EOFError
    return value


def _as_email(item: _Item, limits: Limits) -> bytes:
    limits.check_files(len(item.attachments))
    charset = item.charset(MESSAGE_CODE_PAGE)
    sent = HeaderParser().parsestr(item.text(TRANSPORT_HEADERS))
    name, address = item.text(SENDER_NAME, charset=charset), item.text(SENDER_SMTP, SENDER_ADDRESS)
    # A fixed boundary gives the same bytes each time, so that a duplicate is seen to be one.
    message = MIMEMultipart(boundary="=_outlook")
    for header, value in {
        "From": sent["From"] or (f"{name} <{address}>" if "@" in address else name),
        "To": sent["To"] or item.text(TO, charset=charset),
        "Cc": sent["Cc"] or item.text(CC, charset=charset),
        "Date": sent["Date"] or "",
        "Subject": item.text(SUBJECT, charset=charset),
    }.items():
        message[header] = _one_line(value)
    if html := item.text(HTML_BODY, charset=item.charset(INTERNET_CODE_PAGE)):
        message.attach(MIMEText(html, "html", "utf-8"))
    elif text := item.text(BODY, charset=charset):
        message.attach(MIMEText(text, "plain", "utf-8"))
    elif RTF_BODY in item.properties:
        message.attach(MIMEText("", "rtf"))
    for attached in item.attachments:
        name = attached.text(LONG_NAME, SHORT_NAME, DISPLAY_NAME, charset=charset)
        data = attached.properties.get(DATA, b"")
        # A stored object with no subject or text is not a message, and is listed as empty.
        inner = attached.attachments[0] if attached.attachments else _Item()
        if inner.properties:
            data, name = _as_email(inner, limits), f"{name or 'message'}.eml"
        part = MIMEApplication(data, name=("utf-8", "", _one_line(name)))
        if CONTENT_ID in attached.properties:
            part["Content-ID"] = "<shown>"
        message.attach(part)
    return message.as_bytes()


def _one_line(text: str) -> str:
    return " ".join(re.sub("[\0-\x1f\ud800-\udfff]", " ", text[:HEADER_CHARACTERS]).split())
