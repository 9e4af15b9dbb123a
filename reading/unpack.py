"""Finds the documents in an uploaded file, which may be an archive, an email or a portfolio.

This runs inside the upload request, so it decodes no picture and only skims text.
"""

import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import BinaryIO, NamedTuple

from reading.attachments import SortedAttachments, sort_attachments
from reading.containers import archives
from reading.containers.archives import is_litter
from reading.containers.parts import Attachment, Parcel
from reading.containers.signed import signed_content
from reading.limits import Limits, describe_size
from reading.media import PDF, SIGNED, TEXT, ZIP, format_of, identify, identify_file
from reading.pages import UnreadableFile

NAME_CHARACTERS = 255
COVER_NOTE = "cover-note.txt"
ORPHANED = "It is terms or a note, and the file that it came with could not be read."
UNKNOWN_TYPE = "application/octet-stream"


class Enclosure(NamedTuple):
    """A file that came with a document and is not one itself."""

    name: str
    content: bytes
    media_type: str


@dataclass(frozen=True)
class Found:
    """A document, byte for byte. `sender` and `subject` are those of the email that it came in."""

    name: str
    content: bytes
    media_type: str
    sender: str = ""
    subject: str = ""
    enclosures: tuple[Enclosure, ...] = ()


@dataclass(frozen=True)
class Problem:
    name: str
    reason: str


def unpack(name: str, file: BinaryIO, limits: Limits) -> Iterator[Found | Problem]:
    """Every document in a seekable file, and every file that is none, with the cause."""
    return iter(()) if is_litter(name) else _Unpacking(limits).open(name, file, depth=0)


@dataclass
class _Unpacking:
    """The opening of one upload. Its totals run across all containers inside one another."""

    limits: Limits
    files: int = 0
    unpacked_bytes: int = 0

    def open(self, name: str, file: BinaryIO, depth: int) -> Iterator[Found | Problem]:
        name = _tidy(name)
        try:
            media_type = identify_file(file, name, self.limits)
            if media_type == ZIP:
                yield from self._archive(file, self._deeper(depth))
                return
            self.limits.check_size(file.seek(0, io.SEEK_END))
            file.seek(0)
            whole = Found(name, file.read(), media_type)
            kind = format_of(media_type)
            if media_type == SIGNED:
                yield from self._signed(whole, self._deeper(depth))
            elif kind.open and (parcel := kind.open(whole.content, self.limits)):
                yield from self._parcel(whole, parcel, self._deeper(depth))
            elif kind.split:
                parts = kind.split(whole.content, self.limits)
                yield from (replace(whole, content=content) for content in parts)
            else:
                yield whole
        except UnreadableFile as error:
            yield Problem(name, str(error))

    def _archive(self, file: BinaryIO, depth: int) -> Iterator[Found | Problem]:
        with archives.open_archive(file, self.limits) as archive:
            members = archives.members(archive)
            if not members:
                raise UnreadableFile("The ZIP archive holds no files.")
            sizes = [entry.file_size for _, entry in members]
            self._spend(len(sizes), sum(s for s in sizes if s <= self.limits.file_bytes))
            for path, entry in members:
                try:
                    self.limits.check_size(entry.file_size)
                    content = archives.read_member(archive, entry)
                except UnreadableFile as error:
                    yield Problem(_tidy(path), str(error))
                else:
                    yield from self.open(path, io.BytesIO(content), depth)

    def _signed(self, whole: Found, depth: int) -> Iterator[Found | Problem]:
        """A document that was signed by itself keeps its signature."""
        content = signed_content(whole.content)
        name = whole.name[:-4] if whole.name.lower().endswith(".p7m") else whole.name
        for result in self.open(name, io.BytesIO(content), depth):
            if isinstance(result, Found) and result.content == content:
                result = replace(result, name=whole.name, content=whole.content, media_type=SIGNED)
            yield result

    def _parcel(self, whole: Found, parcel: Parcel, depth: int) -> Iterator[Found | Problem]:
        attached = [each for each in parcel.attachments if not is_litter(each.name)]
        self._spend(len(attached), sum(len(each.content) for each in attached))
        parcel = parcel._replace(attachments=attached)
        parts = sort_attachments(parcel, whole.media_type, self.limits, depth)
        shared = list(map(_enclosure, parts.enclosed))
        note = (parcel.note or "").strip().encode("utf-8", "replace")
        if note and whole.media_type != PDF and not parts.container_is_document:
            shared.insert(0, Enclosure(COVER_NOTE, note, TEXT))
        size, copied = sum(len(each.content) for each in shared), 0
        for result in self._opened(whole, parts, depth):
            if isinstance(result, Found):
                # Each document gets its own copies, until they fill the limit for one file.
                copies = shared if not copied or copied + size <= self.limits.file_bytes else ()
                copied += size
                result = replace(
                    result,
                    sender=parcel.sender[:NAME_CHARACTERS] or result.sender,
                    subject=parcel.subject[:NAME_CHARACTERS] or result.subject,
                    enclosures=(*result.enclosures, *copies),
                )
            yield result

    def _opened(
        self, whole: Found, parts: SortedAttachments, depth: int
    ) -> Iterator[Found | Problem]:
        if parts.container_is_document:
            yield whole
        other_forms = parts.twins | parts.rivals
        for each in parts.opened:
            twin = [_enclosure(other_forms[each])] if each in other_forms else []
            for result in self.open(each.name, io.BytesIO(each.content), depth):
                if isinstance(result, Found):
                    result = replace(result, enclosures=(*twin, *result.enclosures))
                yield result
        yield from (Problem(_tidy(each.name), ORPHANED) for each in parts.orphaned)

    def _deeper(self, depth: int) -> int:
        if depth >= self.limits.nesting:
            raise self.limits.too_deep()
        return depth + 1

    def _spend(self, files: int, size: int) -> None:
        self.limits.check_files(self.files + files)
        if self.unpacked_bytes + size > self.limits.unpacked_bytes:
            limit = describe_size(self.limits.unpacked_bytes)
            raise UnreadableFile(f"Unpacked, it is larger than the limit of {limit}.")
        self.files += files
        self.unpacked_bytes += size


def _enclosure(attachment: Attachment) -> Enclosure:
    try:
        media_type = identify(attachment.content, attachment.name)
    except UnreadableFile:
        media_type = UNKNOWN_TYPE
    return Enclosure(_tidy(attachment.name), attachment.content, media_type)


def _tidy(name: str) -> str:
    """A relative path that is safe to show and to store, composed as keyboards type it."""
    text = unicodedata.normalize("NFC", name.replace("\\", "/"))
    text = "".join(c for c in text if c.isprintable() or unicodedata.category(c) == "Zs")
    path = "/".join(part for part in text.split("/") if part.strip() not in ("", ".", ".."))
    return path[-NAME_CHARACTERS:] or "unnamed"
