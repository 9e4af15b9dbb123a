"""Gold and predictions that come with a batch: reading them, and finding each one's document."""

import shutil
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath

from django.conf import settings

from accounts.models import User
from documents.errors import Forbidden, Refused
from documents.models import Batch, Document, Stage, SuppliedRecord
from documents.originals import Upload
from documents.visibility import visible_types
from reading.limits import describe_size
from scoring.comparison import mentioned_paths
from scoring.formats.vendors.mapping import VENDORS
from scoring.record_files import Notes, read_records
from scoring.record_input import closest_schema, find_schema
from scoring.records import Record, RecordError, dump_fields
from scoring.schema import Schema


def read(
    batch: Batch,
    stage: Stage,
    upload: Upload,
    mapping: Upload | None = None,
    *,
    author: User | None = None,
) -> list[SuppliedRecord]:
    """Check a whole file of records. Neither they nor the notes put on the batch are saved yet."""
    types = visible_types(author or batch.created_by)
    if batch.document_type_id:
        types = types.filter(pk=batch.document_type_id)
    if not types:
        raise Forbidden("This batch is of a type that you may not see.")
    definitions = {kind.name: kind.definition for kind in types}
    schemas = [definition.schema for definition in definitions.values()]
    notes = Notes()
    with _on_disk(upload) as path, _on_disk(mapping) if mapping else nullcontext() as mapped:
        try:
            found = read_records(
                path,
                schemas,
                strict=stage == Stage.TRUTH,
                name=upload.name,
                mapping=mapped,
                notes=notes,
            )
            records = list(found)
        except RecordError as error:
            raise Refused(str(error)) from error
    if not records:
        raise Refused(f"{upload.name} holds no records.")
    for record in records:
        for table, rows in record.tables.items():
            if len(rows) > settings.LIMITS.table_rows:
                raise Refused(
                    f"{upload.name}: {record.file} has {len(rows):,} rows in {table}; "
                    f"the limit is {settings.LIMITS.table_rows:,}."
                )
    problems = [{"file": place, "reason": reason} for place, reason in notes.problems]
    batch.notes = [*batch.notes, *(each for each in problems if each not in batch.notes)]
    scope = sorted(mentioned_paths(records)) if stage == Stage.TRUTH else None
    return [
        SuppliedRecord(
            stage=stage,
            file=record.file,
            place=notes.places.get(record.file, ""),
            definition=definitions[_schema_of(record, schemas, upload.name).name],
            fields=dump_fields(record),
            scope=scope,
            type_confidence=record.type_confidence,
            source="gold"
            if stage == Stage.TRUTH
            else notes.sources.get(record.file, "predictions"),
        )
        for record in records
    ]


def _schema_of(record: Record, schemas: Sequence[Schema], name: str) -> Schema:
    if record.type is None and (len(schemas) == 1 or record.fields or record.tables):
        return closest_schema([*record.fields, *record.tables], schemas)
    if schema := find_schema(record.type, schemas):
        return schema
    known = ", ".join(schema.name for schema in schemas)
    given = f"has the type {record.type!r}" if record.type else "has no type"
    raise Refused(f"{name}: {record.file} {given}. It needs one of: {known}.")


def _path(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).replace("\\", "/").casefold()


def _base_name(name: str) -> str:
    return PurePosixPath(_path(name)).name


def _stem(name: str) -> str:
    return PurePosixPath(_path(name)).stem


# How a record's and a document's names are compared, strictest first. People write names in
# another case, without the ZIP's folders, or without the extension.
_SPELLINGS: Sequence[tuple[Callable[[str], str], Callable[[str], str]]] = (
    (str, str),
    (_path, _path),
    (_base_name, _base_name),
    (_base_name, _stem),
)


def could_name(record: SuppliedRecord, document: Document) -> bool:
    """Even where `pairs` gives it no document, because several have such a name."""
    return _stem(record.file) in map(_stem, (document.name, document.sent_as))


def pairs(
    records: list[SuppliedRecord], documents: Sequence[Document]
) -> Iterator[tuple[SuppliedRecord, Document | None]]:
    if len(records) == len(documents) == 1:
        # A vendor's response holds no file name, so a lone one belongs to the lone document.
        is_response = records[0].source in VENDORS
        if is_response and documents[0].batch.documents.count() == 1:
            yield records[0], documents[0]
            return
    named = {record.file for record in records}
    for record_key, document_key in _SPELLINGS:
        wanted, offered = defaultdict(list), defaultdict(list)
        for record in records:
            wanted[record_key(record.file)].append(record)
        for document in documents:
            name = document.name if document.name in named else document.sent_as or document.name
            offered[document_key(name)].append(document)
        records, taken = [], set()
        for key, claimants in wanted.items():
            found = offered[key]
            if len(claimants) == 1 and len({document.sha256 for document in found}) == 1:
                taken.add(found[0].pk)
                yield claimants[0], found[0]
            else:
                records += claimants
        documents = [document for document in documents if document.pk not in taken]
    yield from ((record, None) for record in records)


@contextmanager
def _on_disk(upload: Upload) -> Iterator[Path]:
    size = upload.file.seek(0, 2)
    if size > settings.LIMITS.file_bytes:
        limit = describe_size(settings.LIMITS.file_bytes)
        raise Refused(f"{upload.name} is {describe_size(size)}; the limit is {limit}.")
    upload.file.seek(0)
    # With no name, it goes even if the process is killed.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(upload.file, copy)
        copy.seek(0)
        yield Path(f"/dev/fd/{copy.fileno()}")
