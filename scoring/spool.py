"""Checked records, parked in a scratch file so that memory stays flat whatever their order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import msgspec

from scoring.comparison import Scope, mentioned_paths
from scoring.record_files import Notes, read_records
from scoring.records import Record, RecordError
from scoring.schema import Schema

Source = Path | str | Iterable[Record]
"""A file in any format that `read_records` takes, or records that are canonical already."""

Place = tuple[int, int]
"""Where a record starts in the scratch file, and its length."""

_DECODER = msgspec.msgpack.Decoder(Record)


@dataclass
class Spool:
    """`places` is by file name, in the order given. The rest is what the records had among them."""

    path: Path
    places: dict[str, Place] = field(default_factory=dict)
    scope: Scope = frozenset()
    has_types: bool = False
    has_row_ids: bool = False
    auto_approved: set[str] = field(default_factory=set)
    problems: list[tuple[str, str]] = field(default_factory=list)


def spool_source(
    source: Source,
    path: Path,
    schemas: Sequence[Schema],
    gold: Spool | None = None,
    *,
    strict: bool = False,
    mapping: Path | str | None = None,
) -> Spool:
    """Park the records at `path`. Those read from a file take the `gold`'s spelling of a name."""
    notes = Notes()
    if isinstance(source, Path | str):
        source = read_records(
            source,
            schemas,
            strict=strict,
            name=str(source),
            mapping=mapping,
            files=gold.places.keys() if gold else (),
            notes=notes,
        )
    spool = _write(source, path)
    spool.problems = notes.problems
    return spool


def _write(records: Iterable[Record], path: Path) -> Spool:
    spool = Spool(path)
    encoder = msgspec.msgpack.Encoder(enc_hook=float)

    def written(file: BinaryIO) -> Iterator[Record]:
        end = 0
        for record in records:
            if record.file in spool.places:
                raise RecordError(f"The file {record.file!r} is repeated.")
            size = file.write(encoder.encode(record))
            spool.places[record.file], end = (end, size), end + size
            spool.has_types |= record.type is not None
            spool.has_row_ids = spool.has_row_ids or any(
                row.id for rows in record.tables.values() for row in rows
            )
            if record.auto_approved:
                spool.auto_approved.add(record.file)
            yield record

    with path.open("wb") as file:
        spool.scope = mentioned_paths(written(file))
    return spool


def read_spool(path: Path, places: Iterable[Place | None]) -> list[Record | None]:
    records: list[Record | None] = []
    with path.open("rb") as file:
        for place in places:
            if place is not None:
                file.seek(place[0])
            records.append(place and _DECODER.decode(file.read(place[1])))
    return records
