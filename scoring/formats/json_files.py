"""JSON and JSON Lines: the record format, and the wrappings that saved responses come in."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import msgspec

from scoring.formats import common
from scoring.records import RecordError

MAX_LINE_BYTES = 32 << 20
_DECODING_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_LISTS = ("records", "documents", "results", "data")


class NotJson(RecordError):
    pass


def json_items(file: IO[bytes], name: str) -> Iterator[tuple[str, Any]]:
    """Each line of JSON Lines with its place, or else the whole file with no place."""
    lines = _lines(file, name)
    first, second = next(lines, None), next(lines, None)
    if first is None:
        return
    if second and first[1].startswith(b"{") and (first[1].endswith(b"}") or _is_object(second[1])):
        for place, line in (first, second):
            yield place, _decode_line(line, name, place)
        for place, line in lines:
            yield place, _decode_line(line, name, place)
        return
    file.seek(0)
    data = file.read(common.MAX_FILE_BYTES + 1).removeprefix(BOM_UTF8)
    common.check_size(len(data), name)
    if second is None and first[1].startswith(b"{"):
        yield first[0], _decode_line(data, name, first[0])
    else:
        yield "", _decode_whole(data, name)


def read_settings(path: Path, name: str) -> Any:
    """A small file that a person wrote, in any form of Unicode."""
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise RecordError(f"{name}: This is not valid JSON ({error}).") from error


def _decode_whole(data: bytes, name: str) -> Any:
    try:
        return msgspec.json.decode(data.removeprefix(BOM_UTF8))
    except _DECODING_ERRORS as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(byte[1])) + 1 if byte else None
        place = f", line {line}" if line else ""
        raise NotJson(f"{name}{place}: This is not valid JSON in UTF-8 ({error}).") from error


def listed_records(data: Any) -> Iterator[tuple[str, Any]] | None:
    """The records of a list, of `{"records": [...]}` or of an object keyed by file name."""
    if isinstance(data, dict) and "file" not in data:
        wrapped = next((data[key] for key in _LISTS if isinstance(data.get(key), list)), None)
        if wrapped is not None:
            data = wrapped
        elif (
            data and "fields" not in data and all(isinstance(v, dict | list) for v in data.values())
        ):
            return ((f"entry {file!r}", _keyed(file, entry)) for file, entry in data.items())
    if isinstance(data, list):
        return ((f"record {number}", entry) for number, entry in enumerate(data, 1))
    return None


def _keyed(file: str, entry: Any) -> Any:
    if isinstance(entry, dict) and (
        isinstance(entry.get("fields"), dict) or set(entry) == {"type"}
    ):
        return entry | {"file": file}
    return {"file": file, "fields": entry}


def _lines(file: IO[bytes], name: str) -> Iterator[tuple[str, bytes]]:
    limit = common.MAX_FILE_BYTES  # A whole JSON file is often one line.
    number = 0
    while line := file.readline(limit + 1):
        number += 1
        if len(line) > limit:
            raise RecordError(
                f"{name}, line {number}: The line is over {limit >> 20} MB, the limit."
            )
        if line := line.removeprefix(BOM_UTF8).strip():
            yield f"line {number}", line
            limit = MAX_LINE_BYTES


def _is_object(line: bytes) -> bool:
    return line.startswith(b"{") and line.endswith(b"}")


def _decode_line(line: bytes, name: str, place: str) -> Any:
    try:
        return msgspec.json.decode(line)
    except _DECODING_ERRORS as error:
        message = f"{name}, {place}: This is not one JSON record in UTF-8 ({error})."
        raise NotJson(message) from error
