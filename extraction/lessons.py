"""The log of confirmed documents, which is all that the machine learns from."""

import logging
from collections.abc import Iterable, Sequence

from django.db.models import Count, QuerySet

from documents.locks import take_turns
from documents.models import Document, ValueSet
from documents.pages import load_pages
from extraction.engine.examples import Example
from extraction.models import CLASSIFIER, Lesson, Profile
from reading.pages import Page
from scoring.comparison import Scope
from scoring.records import Record, load_fields
from scoring.schema import FieldType, Schema

logger = logging.getLogger(__name__)


def hold_log() -> None:
    """Be the log's only writer until commit, so that no reader passes an id that is still open."""
    take_turns("lessons")


def add_lesson(
    document: Document,
    values: ValueSet,
    profile: Profile,
    *,
    digest: bytes | None = None,
    is_news: bool = True,
) -> None:
    """Learn these values, in place of any that were learned from the document before."""
    withdraw(Lesson.objects.filter(document=document))
    Lesson.objects.create(
        document_type_id=values.definition.document_type_id,
        document_id=document.pk,
        values=values,
        fingerprint=profile.fingerprint,
        content=profile.content,
        digest=digest,
        is_news=is_news,
    )


def withdraw(lessons: QuerySet[Lesson]) -> None:
    hold_log()
    if found := list(lessons.values_list("pk", "document_type")):
        lessons.update(document=None, values=None, fingerprint=b"", content="", digest=None)
        Lesson.objects.bulk_create(
            Lesson(document_type_id=type_id, withdraws=key) for key, type_id in found
        )


def lessons_for(model: str) -> QuerySet[Lesson]:
    """What a model may learn from now."""
    lessons = Lesson.objects.filter(document__isnull=False)
    return lessons if model == CLASSIFIER else lessons.filter(document_type__name=model)


def count_by_type(lessons: QuerySet[Lesson]) -> dict[str, int]:
    return dict(lessons.values_list("document_type__name").annotate(Count("pk")))


def last_lesson() -> int:
    return Lesson.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def digests_of(keys: Iterable[int]) -> dict[int, bytes]:
    """Stored digests, and fresh ones for the lessons that no worker has studied yet."""
    lessons = Lesson.objects.filter(pk__in=keys, document__isnull=False)
    stored = dict(lessons.values_list("pk", "digest"))
    digests = {key: bytes(digest) for key, digest in stored.items() if digest is not None}
    if len(digests) < len(stored):
        unstudied = lessons.filter(pk__in=stored.keys() - digests.keys())
        for lesson in unstudied.select_related("document", "values__definition"):
            assert lesson.document and lesson.values
            pages = load_pages(lesson.document)
            try:
                digests[lesson.pk] = digest_of(lesson.values, pages)
            except Exception:
                # It then teaches nothing, instead of failing every document that resembles it.
                logger.exception("Document %s could not be studied.", lesson.document_id)
                digests[lesson.pk] = b""
    return digests


def digest_of(values: ValueSet, pages: Sequence[Page]) -> bytes:
    if not values.schema.fields:
        return b""
    from extraction.engine.digests import remember

    record, _ = known_values(values, values.schema)
    return remember(values.schema, Example(0, pages, record))


def known_values(values: ValueSet, schema: Schema) -> tuple[Record, Scope]:
    """Confirmed values in the terms of `schema`, and the paths that they speak for.

    A field that a gold file mentions anywhere is empty where a record leaves it out. One that
    the file never mentions, or that the type has gained or changed since, is unknown.
    """
    scope = frozenset(path for path, _ in _kinds(values.schema) & _kinds(schema))
    if values.scope is not None:
        scope &= frozenset(values.scope)
    stored = {field.name: values.fields.get(field.name) for field in schema.fields}
    return load_fields({name: stored[name] for name in stored if name in scope}, schema), scope


def _kinds(schema: Schema) -> set[tuple[str, FieldType]]:
    columns = {
        (f"{t.name}.{column.name}", column.type) for t in schema.tables for column in t.columns
    }
    return {(field.name, field.type) for field in schema.fields} | columns
