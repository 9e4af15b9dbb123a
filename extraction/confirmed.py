"""The log of confirmed documents, which is all that the machine learns from."""

import logging
from collections.abc import Iterable, Sequence

from django.db.models import Count, QuerySet

from documents.locks import take_turns
from documents.models import Document, ValueSet
from documents.pages import load_pages
from extraction.engine.digests import remember
from extraction.engine.examples import Example
from extraction.models import CLASSIFIER, ConfirmedDocument, ExtractionContext
from reading.pages import Page
from scoring.comparison import Scope
from scoring.records import Record, load_fields
from scoring.schema import FieldType, Schema

logger = logging.getLogger(__name__)


def lock_confirmed() -> None:
    """Be the log's only writer until commit, so that no reader passes an id that is still open."""
    take_turns("confirmed documents")


def add_confirmed(
    document: Document,
    values: ValueSet,
    context: ExtractionContext,
    *,
    summary: bytes | None = None,
    was_corrected: bool = True,
) -> None:
    """Learn these values, in place of any that were learned from the document before."""
    withdraw(ConfirmedDocument.objects.filter(document=document))
    ConfirmedDocument.objects.create(
        document_type_id=values.definition.document_type_id,
        document_id=document.pk,
        values=values,
        fingerprint=context.fingerprint,
        content=context.content,
        summary=summary,
        was_corrected=was_corrected,
    )


def withdraw(entries: QuerySet[ConfirmedDocument]) -> None:
    lock_confirmed()
    if found := list(entries.values_list("pk", "document_type")):
        entries.update(document=None, values=None, fingerprint=b"", content="", summary=None)
        ConfirmedDocument.objects.bulk_create(
            ConfirmedDocument(document_type_id=type_id, withdraws=key) for key, type_id in found
        )


def confirmed_for(model: str) -> QuerySet[ConfirmedDocument]:
    """What a model may learn from now."""
    entries = ConfirmedDocument.objects.filter(document__isnull=False)
    return entries if model == CLASSIFIER else entries.filter(document_type__name=model)


def count_by_type(entries: QuerySet[ConfirmedDocument]) -> dict[str, int]:
    return dict(entries.values_list("document_type__name").annotate(Count("pk")))


def last_confirmed() -> int:
    return ConfirmedDocument.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def summaries_of(keys: Iterable[int]) -> dict[int, bytes]:
    """Stored summaries. Those that no worker has made yet are made and stored now."""
    entries = ConfirmedDocument.objects.filter(pk__in=keys, document__isnull=False)
    stored = dict(entries.values_list("pk", "summary"))
    summaries = {key: bytes(summary) for key, summary in stored.items() if summary is not None}
    if len(summaries) < len(stored):
        unindexed = entries.filter(pk__in=stored.keys() - summaries.keys())
        for entry in unindexed.select_related("document", "values__definition"):
            assert entry.document and entry.values
            pages = load_pages(entry.document)
            try:
                summaries[entry.pk] = summary_of(entry.values, pages)
            except Exception:
                # It then teaches nothing, instead of failing every document that resembles it.
                logger.exception("Document %s could not be indexed.", entry.document_id)
                summaries[entry.pk] = b""
            entries.filter(pk=entry.pk, summary=None).update(summary=summaries[entry.pk])
    return summaries


def summary_of(values: ValueSet, pages: Sequence[Page]) -> bytes:
    if not values.schema.fields:
        return b""
    record, _ = known_values(values, values.schema)
    return remember(values.schema, Example(0, pages, record))


def known_values(values: ValueSet, schema: Schema) -> tuple[Record, Scope]:
    """Confirmed values in the terms of `schema`, and the paths that they speak for.

    A field that a gold file mentions anywhere is empty where a record leaves it out. One that
    the file never mentions, or that the type has gained or changed since, is unknown.
    """
    scope = frozenset(path for path, _ in _kinds(values.schema) & _kinds(schema))
    # These come from a list or a formula, and are nowhere on the page.
    scope -= {path for path, field in schema.paths.items() if field.match_on or field.formula}
    if values.scope is not None:
        scope &= frozenset(values.scope)
    stored = {field.name: values.fields.get(field.name) for field in schema.fields}
    return load_fields({name: stored[name] for name in stored if name in scope}, schema), scope


def _kinds(schema: Schema) -> set[tuple[str, FieldType]]:
    columns = {
        (f"{t.name}.{column.name}", column.type) for t in schema.tables for column in t.columns
    }
    return {(field.name, field.type) for field in schema.fields} | columns
