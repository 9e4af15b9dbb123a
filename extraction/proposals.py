"""A document's values as the built-in extractor reads them now."""

from collections.abc import Sequence

from django.conf import settings

from documents.models import Document, DocumentType
from documents.pages import load_pages
from extraction.engine.extract import extract
from extraction.engine.locating import locate_record
from extraction.engine.memory import Memory
from extraction.engine.model import Model
from extraction.engine.sources import OwnCompany, Source
from extraction.memories import memory_of
from extraction.models import CompanyProfile
from extraction.remembered import note_remembered
from extraction.versioning.versions import in_use
from lists.filling import fill_from_lists
from reading.pages import Page
from scoring.records import Notice, Record, dump_fields, filled_values
from scoring.schema import Schema


def propose(document: Document, document_type: DocumentType) -> Record:
    """The fields of another type, for a reviewer's draft. Its rows have no ids."""
    _, model = in_use(document_type.name)
    memory = memory_of(document_type.pk)
    pages, company = load_pages(document), CompanyProfile.load()
    record = read_values(document_type.schema, pages, memory, model, own_company=company)
    fill_from_lists(document_type.schema, record, pages, company.tax_ids)
    note_remembered(document, dump_fields(record))
    return record


def read_values(
    schema: Schema,
    pages: Sequence[Page],
    memory: Memory,
    model: Model | None,
    *,
    sources: Sequence[Source] = (),
    own_company: OwnCompany | None = None,
) -> Record:
    if not schema.fields:
        return Record(type=schema.name)
    record = extract(schema, pages, memory, model, sources=sources, own_company=own_company)
    record.type = schema.name
    cap_rows(record, schema)
    return record


def with_boxes(record: Record, schema: Schema, pages: Sequence[Page]) -> Record:
    """Another extractor's record, with a place for each value that has none and is in print."""
    located = locate_record(schema, pages, record)
    for (_, given), (_, found) in zip(filled_values(record), filled_values(located), strict=True):
        # The print would flatter it where texts are compared.
        found.text = given.text
    return located


def cap_rows(record: Record, schema: Schema) -> None:
    most = settings.LIMITS.table_rows
    for table in schema.tables:
        if len(rows := record.tables.get(table.name, [])) > most:
            message = (
                f"{table.title} has {len(rows):,} rows. Those past the limit of {most:,} "
                "were left out."
            )
            del rows[most:]
            record.notices += (Notice("limit", message, (table.name,)),)
            record.empty_confidence[table.name] = 0.0
