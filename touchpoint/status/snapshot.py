from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, Q
from django.utils import timezone

from accounts.models import User
from documents.jobs import Queue
from documents.models import Job, State, StepTotals, WorkerPulse
from documents.visibility import visible_documents
from touchpoint.processes.supervisor import ON_DEMAND, PULSE_SECONDS
from workflow.inboxes.checking import failing_inboxes


@dataclass(frozen=True)
class Backlog:
    count: int
    oldest: datetime | None

    @property
    def age_seconds(self) -> float:
        return (timezone.now() - self.oldest).total_seconds() if self.oldest else 0


@dataclass(frozen=True)
class QueueStatus:
    name: str
    workers: int
    backlog: Backlog

    @property
    def is_unserved(self) -> bool:
        return not self.workers and (self.name not in ON_DEMAND or self.backlog.age_seconds > 10)


@dataclass(frozen=True)
class Snapshot:
    queues: list[QueueStatus]
    review: Backlog
    failed_documents: int
    steps: list[StepTotals]
    failing_inboxes: list[Any]


def take_snapshot(user: User) -> Snapshot:
    """Someone who is limited to some types gets the figures of those alone."""
    documents = visible_documents(user)
    now = timezone.now()
    alive = WorkerPulse.objects.filter(seen_at__gt=now - timedelta(seconds=2.5 * PULSE_SECONDS))
    # A retry that waits for its time is not late.
    due = Job.objects.filter(Q(free_at__lte=now) | ~Q(holder=""))
    if user.type_limit:
        due = due.filter(document__in=documents)
    backlog = {"count": Count("pk"), "oldest": Min("created_at")}
    return Snapshot(
        queues=[
            QueueStatus(
                queue,
                alive.filter(queue=queue).count(),
                Backlog(**due.filter(queue=queue).aggregate(**backlog)),
            )
            for queue in Queue
        ],
        review=Backlog(**documents.filter(state=State.REVIEW).aggregate(**backlog)),
        failed_documents=documents.filter(state=State.FAILED).count(),
        steps=[] if user.type_limit else list(StepTotals.objects.order_by("-seconds")),
        failing_inboxes=[] if user.type_limit else list(failing_inboxes()),
    )
