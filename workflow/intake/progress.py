"""How far batches have got."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count

from accounts.models import User
from documents.lifecycle import FINISHED
from documents.models import Batch, Job, State
from documents.visibility import visible_documents
from workflow.intake.supplied import unmatched_problems


@dataclass(frozen=True)
class Progress:
    batch: Batch
    ready: bool
    counts: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def processed(self) -> int:
        return sum(
            count for state, count in self.counts.items() if state in FINISHED | {State.REVIEW}
        )

    @property
    def labelled_counts(self) -> list[tuple[str, str, int]]:
        return [(state, state.label, self.counts[state]) for state in State if state in self.counts]


def progress_of(batches: Sequence[Batch], user: User) -> list[Progress]:
    # Jobs are looked at first, so that counts beside `ready` are never from before it.
    busy = set(Job.objects.filter(batch__in=batches).values_list("batch", flat=True).distinct())
    counts: dict[int, dict[str, int]] = defaultdict(dict)
    documents = visible_documents(user).filter(batch__in=batches)
    for batch_id, state, count in documents.values_list("batch", "state").annotate(Count("pk")):
        counts[batch_id][state] = count
    return [Progress(batch, batch.pk not in busy, counts[batch.pk]) for batch in batches]


def problems_of(batch: Batch, user: User) -> list[dict[str, object]]:
    failed = visible_documents(user).filter(batch=batch, state=State.FAILED).order_by("pk")
    return [
        *(
            {"file": name, "reason": reason, "document": pk, "can_retry": bool(file)}
            for pk, name, reason, file in failed.values_list("pk", "name", "problem", "file")
        ),
        *unmatched_problems(batch),
    ]
