"""Plain text, in whatever encoding it was saved."""

import codecs
import re
from contextlib import suppress

from reading.limits import Limits
from reading.office.flow import Flow, Look
from reading.typesetting import Block

# Programs label text with a standard, and then write Microsoft's larger version of it.
SUPERSETS = {
    **dict.fromkeys(["iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1"], "cp1252"),
    **dict.fromkeys(["gb2312", "gbk"], "gb18030"),
    **dict.fromkeys(["ks_c_5601-1987", "euc-kr"], "cp949"),
    "iso-8859-9": "cp1254",
    "iso-8859-8-i": "cp1255",
    "shift_jis": "cp932",
}
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def is_text(head: bytes) -> bool:
    return head.startswith(_UTF16_MARKS) or not re.search(rb"[\0-\x08\x0e-\x19]", head)


def decode_text(content: bytes, declared: str | None = None) -> str:
    charset = (declared or "utf-8").lower()
    charsets = [SUPERSETS.get(charset, charset), charset, "utf-8"]
    if content.startswith(_UTF16_MARKS):
        return content.decode("utf-16", "replace")
    # Western text is almost never valid UTF-8 by chance.
    if charsets[0] in ("cp1252", "windows-1252"):
        charsets.insert(0, "utf-8")
    for each in charsets:
        with suppress(LookupError, ValueError):
            return content.decode(each).removeprefix("\ufeff")
    import chardet  # Slow to load, and seldom needed.

    return content.decode(chardet.detect(content)["encoding"] or "cp1252", "replace")


def text_blocks(text: str) -> list[Block]:
    flow = Flow()
    for line in text.strip("\r\n").splitlines():
        flow.write(line if "\t" in line.strip() else line.expandtabs(), Look())
        flow.end_paragraph()
        if not line.strip():
            flow.add("")
    return flow.finish()


def text_file_blocks(content: bytes, limits: Limits) -> list[Block]:
    limits.check_markup(len(content))
    return text_blocks(decode_text(content))
