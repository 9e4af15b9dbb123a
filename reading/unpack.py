"""Finds the documents in an uploaded file, which may be an archive or an email.

This runs inside the upload request, so it reads no page and decodes no picture.
"""

import io
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from mimetypes import guess_type
from typing import BinaryIO

from reading.containers import archives, mail
from reading.limits import Limits, describe_size
from reading.media import (
    EMAIL,
    HEAD_BYTES,
    HEIC,
    JPEG,
    PDF,
    PNG,
    TIFF,
    WEBP,
    ZIP,
    identify,
)
from reading.pages import UnreadableFile

NAME_CHARACTERS = 255
PICTURES = (JPEG, PNG, TIFF, WEBP, HEIC)
OFFICE_ENDINGS = (".doc", ".docx", ".xls", ".xlsx", ".odt", ".ods", ".msg")


@dataclass(frozen=True)
class Found:
    """A document, byte for byte. `sender` and `subject` are those of the email that it came in."""

    name: str
    content: bytes
    media_type: str
    sender: str = ""
    subject: str = ""


@dataclass(frozen=True)
class Problem:
    name: str
    reason: str


def unpack(name: str, file: BinaryIO, limits: Limits) -> Iterator[Found | Problem]:
    """Every document in a seekable file, and every file that is none, with the cause."""
    return _Unpacking(limits).open(name, file, depth=0)


@dataclass
class _Unpacking:
    """The opening of one upload. Its totals run across all archives inside one another."""

    limits: Limits
    files: int = 0
    unpacked_bytes: int = 0

    def open(self, name: str, file: BinaryIO, depth: int) -> Iterator[Found | Problem]:
        name = _tidy(name)
        try:
            size = file.seek(0, io.SEEK_END)
            file.seek(0)
            media_type = identify(file.read(HEAD_BYTES))
            file.seek(0)
            if media_type in (ZIP, EMAIL) and depth >= self.limits.nesting:
                raise UnreadableFile(
                    f"The file is nested deeper than the limit of {self.limits.nesting}."
                )
            if media_type == ZIP:
                yield from self._archive(file, depth)
                return
            self._check_size(size)
            if media_type == EMAIL:
                yield from self._email(name, file.read(), depth)
            else:
                yield Found(name, file.read(), media_type)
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
                    self._check_size(entry.file_size)
                    content = archives.read_member(archive, entry)
                except UnreadableFile as error:
                    yield Problem(_tidy(path), str(error))
                else:
                    yield from self.open(path, io.BytesIO(content), depth + 1)

    def _email(self, name: str, content: bytes, depth: int) -> Iterator[Found | Problem]:
        message = mail.parse_email(content, self.limits)
        sender, subject = (mail.header(message, h)[:NAME_CHARACTERS] for h in ("From", "Subject"))
        attached = list(filter(_matters, mail.attachments(message)))
        self._spend(len(attached), sum(len(attachment.content) for attachment in attached))
        carries_documents = False
        for attachment in attached:
            inside = depth + 1 + attachment.depth
            for result in self.open(attachment.name, io.BytesIO(attachment.content), inside):
                if isinstance(result, Found):
                    carries_documents = True
                    yield replace(result, sender=sender, subject=subject)
                else:
                    carries_documents |= guess_type(result.name)[0] in (PDF, *PICTURES)
                    yield result
        if not carries_documents:
            yield Found(name, content, EMAIL, sender, subject)

    def _check_size(self, size: int) -> None:
        if size > self.limits.file_bytes:
            limit = describe_size(self.limits.file_bytes)
            raise UnreadableFile(f"The file is larger than the size limit of {limit}.")

    def _spend(self, files: int, size: int) -> None:
        if self.files + files > self.limits.batch_files:
            raise archives.too_many_files(self.limits)
        if self.unpacked_bytes + size > self.limits.unpacked_bytes:
            limit = describe_size(self.limits.unpacked_bytes)
            raise UnreadableFile(f"Unpacked, it is larger than the limit of {limit}.")
        self.files += files
        self.unpacked_bytes += size


def _matters(attachment: mail.Attachment) -> bool:
    """Whether it is a document or was meant as one, unlike logos, calendars and signatures."""
    try:
        media_type = identify(attachment.content)
    except UnreadableFile:
        claims = {attachment.declared_type, guess_type(attachment.name)[0]}
        return (
            bool(claims & {PDF, ZIP, HEIC})
            or (bool(claims & set(PICTURES)) and not attachment.embedded)
            or attachment.name.lower().endswith(OFFICE_ENDINGS)
        )
    if media_type == EMAIL:
        return attachment.name.lower().endswith(".eml") or attachment.declared_type == EMAIL
    return media_type not in PICTURES or not mail.is_decoration(attachment)


def _tidy(name: str) -> str:
    """A relative path that is safe to show and to store, composed as keyboards type it."""
    text = unicodedata.normalize("NFC", name.replace("\\", "/"))
    text = "".join(c for c in text if c.isprintable() or unicodedata.category(c) == "Zs")
    path = "/".join(part for part in text.split("/") if part.strip() not in ("", ".", ".."))
    return path[-NAME_CHARACTERS:] or "unnamed"
