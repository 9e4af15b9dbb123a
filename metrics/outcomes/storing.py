"""Writing outcomes, and checking them against the values that they came from."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model

from documents.models import Batch, ChangedDocument, Definition, Document, ValueSet
from metrics.models import Outcome
from metrics.outcomes.measuring import LoggedEdit, measure
from metrics.outcomes.packing import STATES
from verification.models import TouchPoint

_COLUMNS = [field for field in Outcome._meta.concrete_fields if not field.primary_key]
_CHUNK = 200

_Row = TypeVar("_Row", bound=Model)


def rescore(document: Document) -> None:
    """Call in the transaction that changes a document's values or state, after saving them.

    An erased document keeps the outcome that it had.
    """
    _store([document.pk])


def catch_up() -> None:
    """Store the outcomes of the documents that have changed."""
    while marks := dict(
        ChangedDocument.objects.order_by("pk").values_list("pk", "document")[:_CHUNK]
    ):
        with transaction.atomic():
            _store(sorted(set(marks.values())))
            ChangedDocument.objects.filter(pk__in=marks).delete()


def rebuild() -> int:
    """Work every outcome out afresh, and return how many documents that took in."""
    documents = 0
    for ids in _chunks():
        _store(ids)
        documents += len(ids)
    return documents


def stale_documents() -> list[int]:
    """The ids of the documents whose stored outcome is not what a rebuild would give."""
    catch_up()
    stale = []
    for ids in _chunks():
        with transaction.atomic():
            fresh, stored = _measure(ids), Outcome.objects.in_bulk(ids)
        stale += [pk for pk in fresh if _contents(fresh[pk]) != _contents(stored.get(pk))]
    return stale


@transaction.atomic(savepoint=False)
def _store(ids: Sequence[int]) -> None:
    outcomes = _measure(ids)
    if at_work := [pk for pk, outcome in outcomes.items() if outcome is None]:
        Outcome.objects.filter(pk__in=at_work).delete()
    Outcome.objects.bulk_create(
        filter(None, outcomes.values()),
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=[field.name for field in _COLUMNS],
    )


def _measure(ids: Sequence[int]) -> dict[int, Outcome | None]:
    """None for a document that the machine is still working on. Erased ones are left out."""
    if connection.features.has_select_for_update:
        # Lock first and read afterwards, so that the later of two writers sees both changes.
        locked = Document.objects.filter(pk__in=ids).select_for_update(no_key=True)
        list(locked.order_by("pk").values_list("pk"))
    documents = [each for each in _rows(Document, "id", ids) if each.erased_at is None]
    batches = {each.pk: each for each in _rows(Batch, "id", {d.batch_id for d in documents})}
    for document in documents:
        document.batch = batches[document.batch_id]
    value_sets = value_sets_of(ids)
    reviewed = [pk for pk, own in value_sets.items() if any(v.source == "review" for v in own)]
    logs = _logs_of(reviewed)
    return {
        document.pk: measure(document, value_sets[document.pk], logs[document.pk])
        if document.state in STATES
        else None
        for document in documents
    }


def value_sets_of(ids: Sequence[int]) -> dict[int, list[ValueSet]]:
    """Each document's, oldest first and with their definitions."""
    found = _rows(ValueSet, "document_id", ids)
    definitions = {
        each.pk: each for each in _rows(Definition, "id", {v.definition_id for v in found})
    }
    value_sets: dict[int, list[ValueSet]] = {pk: [] for pk in ids}
    for values in found:
        values.definition = definitions[values.definition_id]
        value_sets[values.document_id].append(values)
    return value_sets


def _logs_of(ids: Sequence[int]) -> defaultdict[int, list[LoggedEdit]]:
    logs = defaultdict(list)
    for edit in _rows(TouchPoint, "document_id", ids):
        logs[edit.document_id].append(LoggedEdit(edit.field, edit.seconds, edit.at))
    return logs


def _rows(model: type[_Row], column: str, keys: Collection[int]) -> list[_Row]:
    """Oldest first. Every approval waits for these, and the ORM takes five times as long."""
    if not keys:
        return []
    marks = ", ".join(["%s"] * len(keys))
    sql = f"SELECT * FROM {model._meta.db_table} WHERE {column} IN ({marks}) ORDER BY id"
    return list(model._default_manager.raw(sql, list(keys)))


def _chunks() -> Iterator[list[int]]:
    waiting = Document.objects.filter(erased_at=None).order_by("pk").values_list("pk", flat=True)
    last = 0
    while ids := list(waiting.filter(pk__gt=last)[:_CHUNK]):
        yield ids
        last = ids[-1]


def _contents(outcome: Outcome | None) -> list[Any] | None:
    return [getattr(outcome, field.attname) for field in _COLUMNS] if outcome else None
