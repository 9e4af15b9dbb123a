"""Uploaded files: opening what holds several, and keeping each document byte for byte."""

import hashlib
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import BinaryIO

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from documents.errors import Refused
from documents.models import Document, State
from reading.unpack import Found, unpack


@dataclass(frozen=True)
class Upload:
    name: str
    file: BinaryIO
    reference: str = ""


@contextmanager
def stored(uploads: Iterable[Upload], *, already_in_batch: int = 0) -> Iterator[list[Document]]:
    """Store the uploads' documents and give their rows, unsaved. An error takes the files back."""
    documents: list[Document] = []
    most = settings.LIMITS.batch_files
    try:
        for upload in uploads:
            for item in unpack(upload.name, upload.file, settings.LIMITS):
                if already_in_batch + len(documents) >= most:
                    raise Refused(f"{upload.name}: a batch holds at most {most:,} files.")
                document = Document(name=_printable(item.name), reference=upload.reference)
                documents.append(document)
                if isinstance(item, Found):
                    _store(document, item)
                else:
                    document.state, document.problem = State.FAILED, _printable(item.reason)
        yield documents
    except (Refused, OSError):
        # Not after a database error: a commit whose answer was lost may name these files.
        discard(documents)
        raise


def discard(unsaved: Iterable[Document]) -> None:
    for document in unsaved:
        if document.file:
            with suppress(OSError):
                default_storage.delete(document.file)


def read_original(document: Document) -> bytes:
    with default_storage.open(document.file) as file:
        return file.read()


def _store(document: Document, found: Found) -> None:
    key = uuid.uuid4().hex
    document.file = default_storage.save(f"originals/{key[:2]}/{key}", ContentFile(found.content))
    document.sha256 = hashlib.sha256(found.content).hexdigest()
    document.media_type, document.size = found.media_type, len(found.content)
    document.sender, document.subject = _printable(found.sender), _printable(found.subject)


def _printable(text: str) -> str:
    """Without control characters and lone surrogates, which a database refuses."""
    return "".join(char if char.isprintable() else " " for char in text[:1000])
