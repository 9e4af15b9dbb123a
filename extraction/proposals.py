"""A document's values as the built-in extractor reads them now."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.conf import settings

from documents.models import Document, DocumentType
from documents.pages import load_pages
from extraction.memories import memory_of
from extraction.versioning.versions import in_use
from reading.pages import Page
from scoring.records import Record
from scoring.schema import Schema

if TYPE_CHECKING:
    from extraction.engine.memory import Memory
    from extraction.engine.model import Model


def propose(document: Document, document_type: DocumentType) -> Record:
    """The fields of another type, for a reviewer's draft. Nothing is stored; rows have no ids."""
    _, model = in_use(document_type.name)
    memory = memory_of(document_type.pk)
    return read_values(document_type.schema, load_pages(document), memory, model)


def read_values(
    schema: Schema, pages: Sequence[Page], memory: "Memory", model: "Model | None"
) -> Record:
    if not schema.fields:
        return Record(type=schema.name)
    from extraction.engine.extract import extract

    record = extract(schema, pages, memory, model)
    record.type = schema.name
    cap_rows(record)
    return record


def cap_rows(record: Record) -> None:
    for name, rows in record.tables.items():
        if len(rows) > settings.LIMITS.table_rows:
            del rows[settings.LIMITS.table_rows :]
            # Rows are known to be missing, so the table must never pass without a person.
            record.empty_confidence[name] = 0.0
