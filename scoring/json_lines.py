"""The record format on disk: JSON Lines, a document a line."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from scoring.record_input import read_placed_records
from scoring.records import Record, RecordError
from scoring.schema import Schema

MAX_LINE_BYTES = 32 * 1024 * 1024


def read_json_lines(
    path: Path, schemas: Sequence[Schema], *, strict: bool, name: str
) -> Iterator[Record]:
    return read_placed_records(_decoded_lines(path, name), schemas, strict=strict, name=name)


def _decoded_lines(path: Path, name: str) -> Iterator[tuple[str, Any]]:
    with path.open("rb") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), 1):
            place = f"line {number}"
            if len(line) > MAX_LINE_BYTES:
                limit = MAX_LINE_BYTES >> 20
                raise RecordError(f"{name}, {place}: The line is over {limit} MB, the limit.")
            line = line.removeprefix(BOM_UTF8).strip()
            if not line:
                continue
            try:
                yield place, msgspec.json.decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                message = f"{name}, {place}: This is not one JSON record in UTF-8 ({error})."
                raise RecordError(message) from error
