"""Writing outcomes, and checking them against the values that they came from."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any

from django.db import transaction

from documents.locks import take_turns
from documents.models import ChangedDocument, Document
from metrics.models import Outcome, Run
from metrics.outcomes.measuring import measure_documents
from metrics.outcomes.rows import StoredOutcome, insert, load
from metrics.outcomes.sums import LOCK, forget_sums, let_others_write, sum_up, take_out

_AT_ONCE = 50
_WORTH_A_TRANSACTION = 20
# These follow from other outcomes, and not from the document's values.
_DERIVED = ("run", "latest_review", "summed", "summed_by_batch")
_COLUMNS = [field.attname for field in Outcome._meta.fields if field.name not in _DERIVED]


def catch_up(progress: Callable[[], object] = lambda: None) -> None:
    """Store the outcomes of the documents that have changed."""
    waiting = ChangedDocument.objects.order_by("pk").values_list("pk", "document")
    # Changes that are made from now on must not keep the caller here for ever.
    if last := waiting.last():
        while _store_marked(waiting.filter(pk__lte=last[0])):
            progress()
            let_others_write()


@transaction.atomic
def rescore(document: Document) -> None:
    """Store one outcome now, as erasure must. No other is stored until the transaction ends."""
    take_turns(LOCK)
    _store([document.pk])


def bring_up_to_date(progress: Callable[[], object] = lambda: None) -> None:
    """Do all that a report needs done before it reads."""
    catch_up(progress)
    sum_up(progress)


def keep_up() -> None:
    """For workers, between jobs: do a share of what the next report would otherwise wait for."""
    waiting = ChangedDocument.objects.order_by("pk").values_list("pk", "document")
    if waiting[_WORTH_A_TRANSACTION:].exists():
        _store_marked(waiting)
        sum_up(rounds=1)


def rebuild() -> int:
    """Work every outcome and sum out afresh, and return how many documents that took in."""
    forget_sums()
    documents = 0
    for ids in _chunks():
        with transaction.atomic():
            take_turns(LOCK)
            _store(ids)
        documents += len(ids)
        let_others_write()
    sum_up()
    return documents


def stale_documents() -> list[int]:
    """The ids of the documents whose stored outcome is not what a rebuild would give."""
    catch_up()
    stale = []
    for ids in _chunks():
        with transaction.atomic():
            catch_up()
            fresh = measure_documents(ids)
            stored = {each.outcome.pk: each for each in load(Outcome.objects.filter(pk__in=ids))}
        stale += [pk for pk in sorted(fresh) if _contents(fresh[pk]) != _contents(stored.get(pk))]
    return stale


@transaction.atomic
def _store_marked(waiting: Any) -> bool:
    """True if more may wait. A change that commits meanwhile leaves a mark of its own."""
    take_turns(LOCK)
    marks = dict(waiting[:_AT_ONCE])
    _store(set(marks.values()))
    ChangedDocument.objects.filter(pk__in=marks).delete()
    return len(marks) == _AT_ONCE


def _store(ids: Collection[int]) -> None:
    measured = measure_documents(ids)
    earlier = Outcome.objects.filter(pk__in=measured)
    if files := set(earlier.values_list("first_run", flat=True)):
        take_out(earlier)
        earlier.delete()
    fresh = [each for each in measured.values() if each]
    insert(fresh)
    _rank_runs(files.union(each.outcome.first_run for each in fresh) - {None})


def _rank_runs(files: Collection[int | None]) -> None:
    """Say of each run of these test files how it stands among the others."""
    latest: dict[tuple[Any, ...], int | None] = {}
    latest_review: dict[int | None, int | None] = {}
    changes = defaultdict(list)
    for row in Outcome.objects.filter(first_run__in=files).order_by("trial", "-batch"):
        keys: dict[Run, tuple[Any, ...]] = {
            Run.LATEST: (row.first_run,),
            Run.LATEST_OF_SOURCE: (row.first_run, row.source),
            Run.LATEST_OF_MODEL: (row.first_run, row.source, row.model_version),
        }
        batch = row.batch_id
        leads = [run for run, key in keys.items() if latest.setdefault(key, batch) == batch]
        review = (row.reviewed or row.final_checked) and (
            latest_review.setdefault(row.first_run, batch) == batch
        )
        standing = (min(leads, default=Run.EARLIER), review)
        if standing != (row.run, row.latest_review):
            changes[standing].append(row.pk)
    for (run, review), ids in changes.items():
        take_out(Outcome.objects.filter(pk__in=ids))
        Outcome.objects.filter(pk__in=ids).update(run=run, latest_review=review)


def _chunks() -> Iterator[list[int]]:
    waiting = Document.objects.filter(erased_at=None).order_by("pk").values_list("pk", flat=True)
    last = 0
    while ids := list(waiting.filter(pk__gt=last)[:_AT_ONCE]):
        yield ids
        last = ids[-1]


def _contents(stored: StoredOutcome | None) -> Any:
    if stored is None:
        return None
    return [getattr(stored.outcome, name) for name in _COLUMNS], stored.fields, stored.values
