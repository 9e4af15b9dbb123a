"""How far batches have got, and what became of each file."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from threading import BoundedSemaphore
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from accounts.models import User
from documents.jobs import QUEUES
from documents.models import Batch, Document, Job, Stage, State, SuppliedRecord
from documents.visibility import visible_documents, visible_types

LONGEST_WAIT_SECONDS = 120
_LOOK_EVERY_SECONDS = 0.1
# A request that waits holds one of the web server's threads, and most must stay free for others.
_waiting_room = BoundedSemaphore(3)


@dataclass(frozen=True)
class BatchProgress:
    batch: Batch
    ready: bool
    counts: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def processed(self) -> int:
        return sum(count for state, count in self.counts.items() if state not in QUEUES)

    @property
    def labelled_counts(self) -> list[tuple[str, str, int]]:
        return [(state, state.label, self.counts[state]) for state in State if state in self.counts]


def listed_documents(batches: Sequence[Batch], user: User) -> QuerySet[Document]:
    """Whoever sent a file is told what became of it, even if it turned out not theirs to open."""
    documents = Document.objects.filter(batch__in=batches, erased_at=None)
    if others := [batch for batch in batches if batch.created_by_id != user.pk]:
        visible = visible_documents(user).filter(batch__in=others)
        documents = documents.filter(~Q(batch__in=others) | Q(pk__in=visible))
    return documents.exclude(state=State.JOINED)


def progress_of(batches: Sequence[Batch], user: User) -> list[BatchProgress]:
    # Jobs are looked at first, so that counts beside `ready` are never from before it.
    busy = set(Job.objects.filter(batch__in=batches).values_list("batch", flat=True).distinct())
    counts: dict[int, dict[str, int]] = defaultdict(dict)
    documents = listed_documents(batches, user)
    for batch_id, state, count in documents.values_list("batch", "state").annotate(Count("pk")):
        counts[batch_id][state] = count
    return [BatchProgress(batch, batch.pk not in busy, counts[batch.pk]) for batch in batches]


def wait_until_ready(batch: Batch, seconds: float) -> None:
    """Returns at once if too many requests are waiting already."""
    if not seconds or not _waiting_room.acquire(blocking=False):
        return
    try:
        deadline = time.monotonic() + seconds
        while batch.jobs.exists() and time.monotonic() < deadline:
            time.sleep(_LOOK_EVERY_SECONDS)
    finally:
        _waiting_room.release()


def problems_of(batch: Batch, user: User) -> list[dict[str, Any]]:
    failed = _failed(batch, user).order_by("pk").values_list("pk", "name", "problem", "file")
    unmatched = _unmatched(batch, user).order_by("pk").values_list("pk", "file", "stage", "place")
    return [
        *(
            {"id": f"d{pk}", "file": name, "reason": why, "document": pk, "can_retry": bool(file)}
            for pk, name, why, file in failed
        ),
        *(
            {"id": f"r{pk}", "file": file, "reason": _why_unmatched(stage, place)}
            for pk, file, stage, place in unmatched
        ),
    ]


@transaction.atomic
def dismiss_problems(batch: Batch, ids: Collection[str], user: User) -> None:
    """A failed document stays failed. A record that named no file is dropped."""

    def keys(kind: str) -> list[int]:
        return [int(each[1:]) for each in ids if each.startswith(kind)]

    _failed(batch, user).filter(pk__in=keys("d")).update(problem_dismissed=True)
    _unmatched(batch, user).filter(pk__in=keys("r")).delete()
    if "notes" in ids:
        batch.notes = []
        batch.save(update_fields=["notes"])


def _failed(batch: Batch, user: User) -> QuerySet[Document]:
    return listed_documents([batch], user).filter(state=State.FAILED, problem_dismissed=False)


def _unmatched(batch: Batch, user: User) -> QuerySet[SuppliedRecord]:
    records = batch.unmatched.filter(definition__document_type__in=visible_types(user))
    return records if user.manages else records.exclude(stage=Stage.TRUTH)


def _why_unmatched(stage: str, place: str) -> str:
    names = "The gold names" if stage == Stage.TRUTH else "The predictions name"
    where = f" ({place})" if place else ""
    return f"{names} this file{where}, but no single document here has that name."
