"""Storing files before the transaction that names them, so that a crash leaves none behind."""

import time
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from documents.errors import Refused
from documents.jobs import schedule
from documents.leases import Lease
from documents.models import Document, Job, StoredEnclosure

HELD_FOR = timedelta(minutes=1)
RENEW_SECONDS = 5


class Reservation:
    """Files that a delayed job deletes, unless a document has taken them by then."""

    def __init__(self) -> None:
        self.key = uuid.uuid4().hex
        self.names: list[str] = []
        self.job = Job.objects.filter(step="discard_files", subject=self.key, claims=0)
        schedule("discard_files", subject=self.key, delay=HELD_FOR)
        self._renewed = time.monotonic()

    def save(self, content: bytes) -> str:
        if time.monotonic() - self._renewed > RENEW_SECONDS:
            self.renew()
        name = f"{_folder(self.key)}/{self.key}-{len(self.names)}"
        self.names.append(name)
        return default_storage.save(name, ContentFile(content))

    def renew(self) -> None:
        """Call it in the transaction that names the files, too."""
        if not self.job.update(free_at=timezone.now() + HELD_FOR):
            raise Refused("Storing the files took too long, and was given up. Try again.")
        self._renewed = time.monotonic()

    def release(self) -> None:
        # If the store is out, the job does this later.
        with suppress(OSError):
            delete_unused(self.names)
            self.job.delete()


@contextmanager
def reserved() -> Iterator[Reservation]:
    reservation = Reservation()
    try:
        yield reservation
    except (Refused, OSError):
        # Not after a database error: a commit whose answer was lost may yet name these files.
        reservation.release()
        raise
    reservation.release()


def discard_files(lease: Lease) -> None:
    """A job: clear up after a process that died with a reservation."""
    key = lease.job.subject
    delete_unused([name for name in stored_names(_folder(key)) if key in name])


def delete_unused(names: Collection[str]) -> None:
    unused = set(names)
    for model in (Document, StoredEnclosure):
        unused -= set(model.objects.filter(file__in=unused).values_list("file", flat=True))
    for name in unused:
        default_storage.delete(name)


def stored_names(folder: str) -> list[str]:
    try:
        return [f"{folder}/{name}" for name in default_storage.listdir(folder)[1]]
    except FileNotFoundError:
        return []


def _folder(key: str) -> str:
    return f"originals/{key[:2]}"
