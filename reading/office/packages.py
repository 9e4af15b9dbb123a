"""Opens the ZIP packages of XML that Word, Excel and OpenDocument files are."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from reading.containers import archives
from reading.images import open_image
from reading.limits import Limits
from reading.pages import UnreadableFile
from reading.typesetting import Block, text_of
from scoring.records import Notice

# With more words than this, a large picture is a letterhead rather than the document itself.
FEW_WORDS = 40
SCAN_PIXELS = 250_000


class OfficePackage:
    def __init__(self, content: bytes, limits: Limits) -> None:
        self._archive = archives.open_archive(io.BytesIO(content), limits)
        self._entries = {entry.filename: entry for entry in self._archive.infolist()}
        sizes = {name: entry.file_size for name, entry in self._entries.items()}
        limits.check_markup(sum(size for name, size in sizes.items() if name.endswith(".xml")))
        limits.check_size(max(sizes.values(), default=0))

    def names(self, pattern: str) -> list[str]:
        return [name for name in self._entries if re.fullmatch(pattern, name)]

    def read(self, name: str) -> bytes:
        return archives.read_member(self._archive, self._entries[name])

    def xml(self, name: str) -> etree._Element:
        """An empty element where the package has no such part."""
        if name not in self._entries:
            return etree.Element("missing")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            raise UnreadableFile(f"The file is damaged: its part {name} is not XML.") from error

    def with_notices(self, blocks: list[Block]) -> list[Block]:
        """The blocks, and a notice for each kind of content that they leave out."""
        if self.names(r".*/embeddings/.+|Object \d+.*|word/afchunk.*"):
            blocks = [*blocks, unread("an embedded file")]
        if len(text_of(blocks).split()) < FEW_WORDS and any(self._scans()):
            blocks = [*blocks, unread("a large picture")]
        return blocks

    def _scans(self) -> Iterator[bool]:
        for name in self.names(r"(.*/media|Pictures)/.+"):
            with suppress(UnreadableFile):
                width, height = open_image(self.read(name)).size
                yield width * height > SCAN_PIXELS


def unread(what: str) -> Notice:
    message = f"The file holds {what}, which was not read. Open the original to see it."
    return Notice("unread_part", message)


def local_name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attributes(element: etree._Element | None) -> dict[str, str]:
    """By their names without a namespace, which differs between versions of one format."""
    items = () if element is None else element.items()
    return {str(name).rpartition("}")[2]: str(value) for name, value in items}
