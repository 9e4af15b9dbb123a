"""Finds the documents in an uploaded file, which may be an archive, an email or a portfolio.

This runs inside the upload request, so it decodes no picture and only skims text.
"""

import io
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain
from typing import BinaryIO, NamedTuple

from reading.containers import archives, enclosures
from reading.containers.archives import is_litter
from reading.containers.parts import Attachment, Parcel
from reading.containers.signed import signed_content
from reading.limits import Limits, describe_size
from reading.media import HTML, PDF, SIGNED, TEXT, ZIP, format_of, identify, identify_file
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


class _Standing(Enum):
    DOCUMENT = auto()
    UNREADABLE = auto()
    SUPPORTING = auto()
    """Terms or a letter, which is a document only where it comes with no other."""
    INCIDENTAL = auto()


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
            opener = format_of(media_type).open
            if media_type == SIGNED:
                yield from self._signed(whole, self._deeper(depth))
            elif opener and (parcel := opener(whole.content, self.limits)):
                yield from self._parcel(whole, parcel, self._deeper(depth))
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
        results = self.open(name, io.BytesIO(content), depth)
        for result in results:
            if isinstance(result, Found) and result.content == content:
                result = replace(result, name=whole.name, content=whole.content, media_type=SIGNED)
            yield result

    def _parcel(self, whole: Found, parcel: Parcel, depth: int) -> Iterator[Found | Problem]:
        attached = [each for each in parcel.attachments if not is_litter(each.name)]
        self._spend(len(attached), sum(len(each.content) for each in attached))
        parts: dict[_Standing, list[Attachment]] = {standing: [] for standing in _Standing}
        for each in attached:
            parts[self._standing(each, depth)].append(each)
        documents, unreadable, supporting, incidental = parts.values()
        note, is_mail = parcel.note or "", whole.media_type != PDF
        if not is_mail:
            is_document = parcel.note is None or enclosures.has_amounts(note)
        elif unreadable or supporting:
            is_document = not documents and not enclosures.is_cover_note(note)
        else:
            is_document = not documents
        if not (is_document or documents):
            if unreadable:
                yield from (Problem(_tidy(each.name), ORPHANED) for each in supporting)
            else:
                documents, supporting = supporting, []
        enclosed = [_enclosure(each) for each in (*supporting, *incidental)]
        if is_mail and not is_document and note.strip():
            enclosed.insert(0, Enclosure(COVER_NOTE, note.encode("utf-8", "replace"), TEXT))
        results = chain(
            [whole] if is_document or not (documents or unreadable) else [],
            *(self.open(a.name, io.BytesIO(a.content), depth) for a in (*documents, *unreadable)),
        )
        yield from self._sent_with(results, parcel, enclosed)

    def _sent_with(
        self, results: Iterator[Found | Problem], parcel: Parcel, enclosed: Sequence[Enclosure]
    ) -> Iterator[Found | Problem]:
        """Each document gets a copy of the enclosures, until the copies fill one file's limit."""
        size, copied = sum(len(each.content) for each in enclosed), 0
        for result in results:
            if isinstance(result, Found):
                copies = enclosed if not copied or copied + size <= self.limits.file_bytes else ()
                copied += size
                result = replace(
                    result,
                    sender=parcel.sender[:NAME_CHARACTERS] or result.sender,
                    subject=parcel.subject[:NAME_CHARACTERS] or result.subject,
                    enclosures=(*result.enclosures, *copies),
                )
            yield result

    def _standing(self, attachment: Attachment, depth: int) -> _Standing:
        try:
            media_type = identify(attachment.content, attachment.name)
        except UnreadableFile:
            is_ornament = attachment.embedded and attachment.declared_type.startswith("image/")
            is_incidental = is_ornament or enclosures.is_routine(attachment)
            return _Standing.INCIDENTAL if is_incidental else _Standing.UNREADABLE
        if media_type.startswith("image/"):
            is_incidental = enclosures.is_decoration(attachment)
            return _Standing.INCIDENTAL if is_incidental else _Standing.DOCUMENT
        if enclosures.is_routine(attachment) and media_type != PDF:
            return _Standing.INCIDENTAL
        try:
            return self._standing_by_text(attachment, media_type, depth)
        except UnreadableFile:
            # Opening or reading it gives the cause.
            return _Standing.DOCUMENT

    def _standing_by_text(self, attachment: Attachment, media_type: str, depth: int) -> _Standing:
        kind = format_of(media_type)
        if kind.skim is None:
            return _Standing.DOCUMENT
        parcel = kind.open(attachment.content, self.limits) if kind.open else None
        if parcel:
            inner = {self._standing(each, self._deeper(depth)) for each in parcel.attachments}
            is_slight = inner <= {_Standing.INCIDENTAL} and parcel.note is not None
            if is_slight and not enclosures.has_amounts(parcel.note or ""):
                return _Standing.SUPPORTING
            return _Standing.DOCUMENT
        pages = kind.skim(attachment.content, self.limits)
        is_note = media_type in (TEXT, HTML) and not enclosures.has_amounts(pages[0])
        if (
            is_note
            or enclosures.is_cover_letter(pages)
            or enclosures.is_terms(attachment.name, pages)
        ):
            return _Standing.SUPPORTING
        return _Standing.DOCUMENT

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
