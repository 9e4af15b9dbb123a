"""Receives the files of a request into one temporary file.

Django's own handlers keep a descriptor open for each, and a batch has more files than a process
may open.
"""

import io
import tempfile
import weakref
from functools import cached_property
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class SharedSpoolHandler(FileUploadHandler):
    chunk_size = 1024**2

    @cached_property
    def spool(self) -> IO[bytes]:
        spool = tempfile.TemporaryFile()  # noqa: SIM115
        # The handler lives as long as its request.
        weakref.finalize(self, spool.close)
        return spool

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.spool.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        part = _Part(self.spool, start=self.spool.tell() - file_size, size=file_size)
        return UploadedFile(io.BufferedReader(part), self.file_name, self.content_type, file_size)


class _Part(io.RawIOBase):
    """One upload's stretch of the spool."""

    def __init__(self, spool: IO[bytes], *, start: int, size: int) -> None:
        self.spool, self.start, self.size = spool, start, size
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self.position, io.SEEK_END: self.size}[whence]
        if origin + offset < 0:
            raise OSError("Cannot seek before the start of the file.")
        self.position = origin + offset
        return self.position

    def readinto(self, buffer: Any) -> int:
        self.spool.seek(self.start + self.position)
        data = self.spool.read(max(0, min(len(buffer), self.size - self.position)))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)
