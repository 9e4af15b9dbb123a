"""The listings of values as the service stores them. Workers that have no database run these."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from scoring.comparison import Scope
from scoring.plugins import Document, Settings
from scoring.printers.csv_files import csv_cell, csv_lines
from scoring.printers.listings import document_lines
from scoring.printers.workbook import listing_rows
from scoring.records import Box, Record, Row, Value
from scoring.schema import Schema


class StoredDocument(NamedTuple):
    """`truth` and `machine` are the JSON of `dump_fields`. With no `machine`, all was missed."""

    file: str
    schema: Schema
    scope: Scope | None
    classified: bool
    truth: str
    machine: str | None
    machine_type: str | None


class _StoredValue(msgspec.Struct, gc=False):
    """What the listings need of a Value. It decodes much quicker than `load_fields`."""

    value: str | None = None
    text: str | None = None
    page: int | None = None
    box: Box | None = None


_Cell = _StoredValue | str | None
_decode = msgspec.json.Decoder(dict[str, _Cell | list[dict[str, _Cell]]]).decode


def as_csv(settings: Settings, stored: Sequence[StoredDocument]) -> dict[str, bytes]:
    lines = document_lines(
        _documents(settings, stored), settings, settings.evaluations[0], csv_cell
    )
    return {listing: csv_lines(own).encode() for listing, own in lines.items()}


def as_sheets(settings: Settings, stored: Sequence[StoredDocument]) -> Any:
    return listing_rows(_documents(settings, stored), settings)


def _documents(settings: Settings, stored: Sequence[StoredDocument]) -> list[Document]:
    kinds = {(each.scope, each.classified) for each in stored}
    own = {kind: replace(settings, scope=kind[0], classified=kind[1]) for kind in kinds}
    return [
        Document(
            own[each.scope, each.classified],
            each.schema,
            _record(each.file, each.schema.name, each.truth),
            _record(each.file, each.machine_type, each.machine) if each.machine else None,
        )
        for each in stored
    ]


def _record(file: str, kind: str | None, text: str) -> Record:
    fields = _decode(text)
    tables = {
        name: [Row(_filled(cells)) for cells in rows]
        for name, rows in fields.items()
        if isinstance(rows, list)
    }
    return Record(file, kind, fields=_filled(fields), tables=tables)


def _filled(cells: dict[str, Any]) -> dict[str, Any]:
    return {
        name: Value(cell) if type(cell) is str else cell
        for name, cell in cells.items()
        if (cell.value is not None if type(cell) is _StoredValue else cell and type(cell) is str)
    }
