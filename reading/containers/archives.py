"""Lists and reads the files in a ZIP archive."""

import struct
import zipfile
import zlib
from contextlib import suppress
from typing import BinaryIO

from reading.limits import Limits
from reading.pages import UnreadableFile

DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
    NotImplementedError,
)
ENCRYPTED = 0x1
UTF8_NAME = 0x800
UNICODE_PATH_FIELD = 0x7075
LITTER = frozenset(
    [".ds_store", "thumbs.db", "ehthumbs.db", ".directory", "desktop.ini", "icon\r", ".localized"]
)
# Room in an archive's directory for each file allowed, with its folder and its macOS twin.
DIRECTORY_BYTES_A_FILE = 1024


def open_archive(file: BinaryIO, limits: Limits) -> zipfile.ZipFile:
    limits.check_files(_directory_bytes(file) // DIRECTORY_BYTES_A_FILE - 100)
    try:
        return zipfile.ZipFile(file)
    except DAMAGE as error:
        raise UnreadableFile("The ZIP archive is damaged or incomplete.") from error


def members(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Files with their paths, leaving out folders and what file managers drop in them."""
    named = ((_path(entry), entry) for entry in archive.infolist())
    return [(path, entry) for path, entry in named if not (path.endswith("/") or is_litter(path))]


def read_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & ENCRYPTED:
        raise UnreadableFile("The ZIP archive needs a password. Pack the file without one.")
    # Only for these two methods does `zipfile` stop unpacking at the size that it is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableFile("Its ZIP compression method is not supported. Pack it with Deflate.")
    try:
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)
    except DAMAGE as error:
        raise UnreadableFile("The file is damaged inside its ZIP archive.") from error


def _directory_bytes(file: BinaryIO) -> int:
    """The size of the list of files, which `zipfile` loads whole before it can be counted."""
    file.seek(max(0, file.seek(0, 2) - 66_000))
    tail, _, end = file.read().rpartition(b"PK\x05\x06")
    if tail[-76:-72] == b"PK\x06\x06":
        return int.from_bytes(tail[-36:-28], "little")
    return int.from_bytes(end[8:12], "little") if tail else 0


def _path(entry: zipfile.ZipInfo) -> str:
    """Names are in code page 437 unless marked, but macOS and Linux write UTF-8 unmarked."""
    path = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            path = (_unicode_path(entry.extra) or path.encode("cp437")).decode()
    return path.replace("\\", "/")


def _unicode_path(extra: bytes) -> bytes:
    """The UTF-8 name that 7-Zip, WinZip and WinRAR add beside one in a local code page."""
    start = 0
    while start + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, start)
        if kind == UNICODE_PATH_FIELD:
            return extra[start + 9 : start + 4 + size]
        start += 4 + size
    return b""


def is_litter(path: str) -> bool:
    """Whether it is what file managers and office programs leave beside people's own files."""
    *folders, name = path.replace("\\", "/").split("/")
    return (
        "__MACOSX" in folders or name.startswith(("._", "~$", ".~lock.")) or name.lower() in LITTER
    )
