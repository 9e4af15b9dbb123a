"""Keeping each document's search entry current."""

from collections.abc import Iterable
from typing import Any

from django.db import connection

from documents.models import Document, SearchEntry
from documents.search.terms import document_terms
from scoring.records import Record
from scoring.schema import FieldRole, Schema
from scoring.values import is_day, is_decimal

SEARCHED_COLUMNS = ("name", "reference", "sender", "subject")
# Pages of the FTS5 index that are rewritten while other writers wait.
PAGES_MERGED_AT_ONCE = 500


def index_documents(documents: Iterable[Document]) -> None:
    """Call this when saved documents are new, or their names or present values have changed."""
    entries = []
    for document in documents:
        values = document.final or document.machine
        schema, record = (values.schema, values.record) if values else (Schema(""), Record())
        texts = [getattr(document, column) for column in SEARCHED_COLUMNS]
        entries.append(SearchEntry(document_id=document.pk, **entry_columns(texts, schema, record)))
    SearchEntry.objects.bulk_create(
        entries,
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=[each.name for each in SearchEntry._meta.fields if not each.primary_key],
    )


def entry_columns(texts: Iterable[str], schema: Schema, record: Record) -> dict[str, Any]:
    def value_of(role: FieldRole) -> str:
        field = schema.field_with(role)
        value = record.fields.get(field.name) if field else None
        return value.value if value else ""

    day, total = value_of(FieldRole.ISSUE_DATE), value_of(FieldRole.TOTAL)
    return {
        "supplier": value_of(FieldRole.SUPPLIER),
        "number": value_of(FieldRole.DOCUMENT_NUMBER) or None,
        "date": day if is_day(day) else None,
        "total": float(total) if is_decimal(total) else None,
        "total_text": total,
        "currency": value_of(FieldRole.CURRENCY),
        "terms": document_terms(texts, schema, record),
    }


def purge_erased_terms() -> None:
    """FTS5 only marks a row as deleted. Its terms stay until all the index's segments are merged.

    Call this outside a transaction, so that other writers get their turn between the steps.
    """
    if connection.vendor != "sqlite":
        return
    merge = "INSERT INTO documents_search(documents_search, rank) VALUES ('merge', %s)"
    # A negative count begins a merge of every segment, and a positive one carries it on.
    pages = -PAGES_MERGED_AT_ONCE
    with connection.cursor() as cursor:
        while True:
            before = connection.connection.total_changes
            cursor.execute(merge, [pages])
            if connection.connection.total_changes - before < 2:
                return
            pages = PAGES_MERGED_AT_ONCE
