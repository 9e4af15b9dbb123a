"""Taking the files that a scanner leaves in a folder, once each is whole."""

import hashlib
import os
import time
from collections.abc import Generator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from django.conf import settings
from django.utils import timezone

from documents.originals import Upload
from reading.unpack import is_litter
from workflow.inboxes.arrivals import InboxFailed, take
from workflow.models import WatchedFolder

TAKEN = "taken"
QUIET_SECONDS = 10
# A scanner can stop in mid-file for as long as it takes to load more paper.
PATIENCE_SECONDS = 30 * 60
_BEING_WRITTEN = (".tmp", ".part", ".partial", ".crdownload", ".filepart")
# How a format begins, and what stands near its end.
_ENDINGS = {
    b"%PDF": b"%%EOF",
    b"\xff\xd8\xff": b"\xff\xd9",
    b"\x89PNG": b"IEND",
    b"PK\x03\x04": b"PK\x05\x06",
}
_TAIL_BYTES = 1024


def location_of(folder: WatchedFolder) -> Path:
    return Path(settings.WATCH_ROOT, folder.path)


def take_files(folder: WatchedFolder) -> Generator[None, None, None]:
    """Yields after each file, so that the caller may stop."""
    now = time.time()
    found = {_signature(path): path for path in waiting_files(folder)}
    first_seen = {key: folder.first_seen.get(key, now) for key in found if key}
    if first_seen != folder.first_seen:
        WatchedFolder.objects.filter(pk=folder.pk).update(first_seen=first_seen)
    refused = 0
    for key, seen in first_seen.items():
        if now - seen < QUIET_SECONDS:
            continue
        try:
            if _take_file(folder, found[key], key, is_overdue=now - seen > PATIENCE_SECONDS):
                yield
        except FileNotFoundError:
            pass
        except PermissionError:
            refused += 1
    if refused:
        raise InboxFailed(f"{refused:,} of its files cannot be read or moved: no permission.")


def waiting_files(folder: WatchedFolder) -> list[Path]:
    root = location_of(folder)
    if not os.access(root, os.R_OK | os.W_OK | os.X_OK) or not root.is_dir():
        raise InboxFailed(f"{root} is missing, or the service may not read and write in it.")
    files = []
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != TAKEN and not name.startswith(".")]
        for name in names:
            path = Path(parent, name)
            is_passed_over = name.startswith(".") or name.lower().endswith(_BEING_WRITTEN)
            # A link could lead anywhere on the server.
            if path.is_file() and not (is_passed_over or is_litter(name) or path.is_symlink()):
                files.append(path)
    return sorted(files)


def _take_file(folder: WatchedFolder, path: Path, key: str, *, is_overdue: bool) -> bool:
    root = location_of(folder)
    name = path.relative_to(root)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as file:
        if not (is_overdue or _looks_whole(file)) or _signature(path) != key:
            return False
        content = hashlib.file_digest(file, "sha256").hexdigest()
        file.seek(0)
        take(
            folder, hashlib.sha256(f"{key} {content}".encode()).hexdigest(), Upload(str(name), file)
        )
    # One that has grown after all is left, and taken again as a whole.
    if _signature(path) == key:
        _move(path, root / TAKEN / str(timezone.localdate()) / name)
    return True


def _signature(path: Path) -> str:
    with suppress(FileNotFoundError):
        status = path.stat()
        return hashlib.sha256(
            ascii((path, status.st_size, status.st_mtime_ns)).encode()
        ).hexdigest()
    return ""


def _looks_whole(file: BinaryIO) -> bool:
    head = file.read(4)
    file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
    tail = file.read()
    file.seek(0)
    return bool(head) and all(
        end in tail for start, end in _ENDINGS.items() if head.startswith(start)
    )


def _move(path: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    free, numbers = target, count(2)
    while free.exists():
        free = target.with_stem(f"{target.stem} ({next(numbers)})")
    path.rename(free)
