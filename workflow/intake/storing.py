"""Opening uploads that hold several documents, and keeping each one byte for byte."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.conf import settings
from django.db import transaction

from documents.errors import Refused
from documents.locks import take_turns
from documents.models import Document, State, StoredEnclosure
from documents.originals import Upload
from documents.reservations import Reservation, reserved
from reading.unpack import Found, unpack


@dataclass(frozen=True)
class Arrival:
    """Rows that are not saved yet, for files that are."""

    document: Document
    enclosures: list[StoredEnclosure] = field(default_factory=list)


@contextmanager
def receiving(uploads: Iterable[Upload], *, already_in_batch: int = 0) -> Iterator[list[Arrival]]:
    """Store the files, then open the transaction that saves their rows. Files with no row go."""
    arrivals: list[Arrival] = []
    most = settings.LIMITS.batch_files
    with reserved() as files:
        for upload in uploads:
            for item in unpack(upload.name, upload.file, settings.LIMITS):
                if already_in_batch + len(arrivals) >= most:
                    raise Refused(f"{upload.name}: a batch holds at most {most:,} files.")
                document = Document(name=printable(item.name), reference=upload.reference)
                if isinstance(item, Found):
                    arrivals.append(_store(document, item, files))
                else:
                    document.state, document.problem = State.FAILED, printable(item.reason)
                    arrivals.append(Arrival(document))
        with transaction.atomic():
            take_turns("intake")
            files.renew()
            yield arrivals


def printable(text: str) -> str:
    """Without control characters and lone surrogates, which a database refuses."""
    return "".join(char if char.isprintable() else " " for char in text[:1000])


def _store(document: Document, found: Found, files: Reservation) -> Arrival:
    document.file = files.save(found.content)
    document.sha256 = hashlib.sha256(found.content).hexdigest()
    document.media_type, document.size = found.media_type, len(found.content)
    document.sender, document.subject = printable(found.sender), printable(found.subject)
    enclosures = [
        StoredEnclosure(
            name=printable(each.name), media_type=each.media_type, file=files.save(each.content)
        )
        for each in found.enclosures
    ]
    return Arrival(document, enclosures)
