"""Writing outcomes, and checking them against the values that they came from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db import connection, transaction

from documents.models import Document, Outcome, ValueSet
from documents.outcomes.measuring import LoggedEdit, measure
from documents.outcomes.packing import STATES

_COLUMNS = [field for field in Outcome._meta.concrete_fields if not field.primary_key]
_LOG = ("touch_points__field", "touch_points__seconds", "touch_points__at")
_CHUNK = 200


def rescore(document: Document) -> None:
    """Call in the transaction that changes a document's values or state, after saving them.

    An erased document keeps the outcome that it had.
    """
    _store([document.pk])


def rebuild() -> int:
    """Work every outcome out afresh, and return how many documents that took in."""
    documents = 0
    for ids in _chunks():
        _store(ids)
        documents += len(ids)
    return documents


def stale_documents() -> list[int]:
    """The ids of the documents whose stored outcome is not what a rebuild would give."""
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
    documents = Document.objects.filter(pk__in=ids, erased_at=None).order_by("pk")
    if connection.features.has_select_for_update:
        # Lock first and read afterwards, so that the later of two writers sees both changes.
        list(documents.select_for_update(no_key=True).values_list("pk"))
    value_sets = defaultdict(list)
    for values in (
        ValueSet.objects.filter(document__in=ids).select_related("definition").order_by("pk")
    ):
        value_sets[values.document_id].append(values)
    logs = defaultdict(list)
    if any(values.source == "review" for own in value_sets.values() for values in own):
        # The log belongs to a later app, so it is reached by its relation and not imported.
        logged = documents.filter(touch_points__isnull=False).order_by("touch_points__pk")
        for pk, *edit in logged.values_list("pk", *_LOG):
            logs[pk].append(LoggedEdit(*edit))
    return {
        document.pk: measure(document, value_sets[document.pk], logs[document.pk])
        if document.state in STATES
        else None
        for document in documents.select_related("batch")
    }


def _chunks() -> Iterator[list[int]]:
    waiting = Document.objects.filter(erased_at=None).order_by("pk").values_list("pk", flat=True)
    last = 0
    while ids := list(waiting.filter(pk__gt=last)[:_CHUNK]):
        yield ids
        last = ids[-1]


def _contents(outcome: Outcome | None) -> list[Any] | None:
    return [getattr(outcome, field.attname) for field in _COLUMNS] if outcome else None
