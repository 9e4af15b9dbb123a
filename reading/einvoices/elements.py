"""Parses untrusted XML, and finds values in it by their elements' local names."""

import re
from base64 import b64decode
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache

from lxml import etree

from reading.limits import Limits
from reading.pages import UnreadableFile

MAX_TAGS = 2_000_000
MAX_TEXT = 5_000

_DECIMAL = re.compile(r"[+-]?(?:[0-9]{1,18}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})")
# What .NET declares when it writes XML to a string. Real UTF-16 could not be read as these bytes.
_FALSE_UTF_16 = re.compile(rb"\A(<\?xml[^>]{,40}encoding=.)utf-16", re.IGNORECASE)


def parse_xml(content: bytes, limits: Limits) -> etree._Element:
    limits.check_size(len(content))
    if content.count(b"<") > MAX_TAGS:
        raise UnreadableFile(f"The XML has more than the limit of {MAX_TAGS:,} tags.")
    # An attachment is one text node, which the parser would otherwise refuse past 10 MB.
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        # Mail programs and portals put empty lines before the declaration.
        content = content.removeprefix(BOM_UTF8).lstrip(b" \t\r\n")
        root = etree.fromstring(_FALSE_UTF_16.sub(rb"\1UTF-8", content, count=1), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(f"The XML is broken: {error.msg}.") from error
    if root.getroottree().docinfo.internalDTD is not None:
        raise UnreadableFile("The XML has a DOCTYPE, which no e-invoice may have.")
    return root


def local_name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


@dataclass(frozen=True)
class Element:
    """A path is local names parted by slashes. Of several paths, the first with a value counts.

    What stands where a number or a date belongs, and is none, is added to `faults`.
    """

    node: etree._Element
    faults: list[str]

    @property
    def name(self) -> str:
        return local_name(self.node)

    def attribute(self, name: str) -> str:
        return self.node.get(name, "").strip()

    def all(self, *paths: str) -> list["Element"]:
        found = (node for path in paths for node in self.node.iterfind(_any_namespace(path)))
        return [Element(node, self.faults) for node in found]

    def first(self, *paths: str) -> "Element":
        """An empty element where there is none, so that lookups can be chained."""
        return next(iter(self.all(*paths)), Element(etree.Element("missing"), self.faults))

    def texts(self, *paths: str) -> list[str]:
        texts = (" ".join((each.node.text or "").split()) for each in self.all(*paths))
        return [text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}…" for text in texts if text]

    def text(self, *paths: str) -> str:
        return next(iter(self.texts(*paths or ".")), "")

    def number(self, *paths: str) -> Decimal | None:
        text = self.text(*paths)
        if _DECIMAL.fullmatch(text):
            return Decimal(text)
        self._fault(text, paths, "number")
        return None

    def day(self, *paths: str) -> date | None:
        """From `2024-03-01` or `20240301`, whatever time or zone follows."""
        text = self.text(*paths)
        try:
            return date.fromisoformat(text[:10] if text[4:5] == "-" else text[:8])
        except ValueError:
            self._fault(text, paths, "date")
            return None

    def decoded(self) -> bytes:
        """Its text as base64. Nothing, if it is not."""
        try:
            return b64decode(f"{self.node.text or ''}==")
        except ValueError:
            return b""

    def _fault(self, text: str, paths: tuple[str, ...], kind: str) -> None:
        if text:
            name = next((path for path in paths if self.text(path)), self.name)
            self.faults.append(f"Its {name} holds {text[:40]!r}, which is not a {kind}.")


def total_of(amounts: Iterable[Decimal | None]) -> Decimal | None:
    given = [amount for amount in amounts if amount is not None]
    return sum(given, Decimal(0)) if given else None


@cache
def _any_namespace(path: str) -> str:
    return re.sub(r"(^|/)(?=\w)", r"\1{*}", path)
