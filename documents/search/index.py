"""Keeping each document's search entry current, and searching the entries."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import BooleanField, F, Func, QuerySet

from documents.models import Document
from documents.models.search import SearchEntry
from documents.search.terms import QueryTerm, document_terms, query_terms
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


def search_documents(documents: QuerySet[Document], query: str) -> QuerySet[Document]:
    """Those that hold every word of the query, each in any field."""
    wanted = query_terms(query)
    return documents.filter(_HasTerms(wanted)) if wanted else documents.none()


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


class _HasTerms(Func):
    """Terms hold only letters and digits, so neither query language needs them escaped."""

    output_field = BooleanField()

    def __init__(self, wanted: list[set[QueryTerm]]) -> None:
        super().__init__(F("pk"))
        self.wanted = wanted

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "%(expressions)s IN (SELECT rowid FROM documents_search(%%s))"
        sql, _ = self.as_sql(compiler, connection, template=template)
        return sql, [self._written('"{}"', "*", " OR ", " AND ")]

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        # With IN, the planner walks through all documents in their order, hoping for early hits.
        template = """%(expressions)s = ANY(ARRAY(SELECT document_id FROM documents_searchentry
            WHERE array_to_tsvector(string_to_array(terms, ' ')) @@ %%s::tsquery))"""
        sql, _ = self.as_sql(compiler, connection, template=template)
        return sql, [self._written("'{}'", ":*", " | ", " & ")]

    def _written(self, quoted: str, star: str, either: str, both: str) -> str:
        groups = (
            either.join(quoted.format(text) + star * is_prefix for text, is_prefix in sorted(terms))
            for terms in self.wanted
        )
        return both.join(f"({group})" for group in groups)
