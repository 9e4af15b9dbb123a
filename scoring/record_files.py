"""Reading gold and predictions from a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from scoring.json_lines import read_json_lines
from scoring.records import Record
from scoring.schema import Schema


def read_records(
    path: Path | str, schemas: Sequence[Schema], *, strict: bool, name: str | None = None
) -> Iterator[Record]:
    """The file's records, checked and canonical. `name` is what errors call the file."""
    path = Path(path)
    return read_json_lines(path, schemas, strict=strict, name=name or path.name)
