"""Looking into each inbox when it is due, and keeping track of those that fail."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone

from documents.jobs import schedule
from documents.leases import Lease
from documents.locks import take_turns
from documents.models import Job
from workflow.inboxes.arrivals import InboxFailed
from workflow.inboxes.folders import take_files
from workflow.inboxes.mail import take_mail
from workflow.models import Inbox, Mailbox, WatchedFolder

# Webhooks and erasures share the worker.
TURN_SECONDS = 5
# Also keeps a wrong password from locking the account.
REST_AFTER_FAILURE = timedelta(minutes=5)


@dataclass(frozen=True)
class InboxKind:
    model: type[Mailbox] | type[WatchedFolder]
    take: Callable[[Any], Generator[None, None, None]]
    interval: timedelta


KINDS = {
    "mailbox": InboxKind(Mailbox, take_mail, timedelta(minutes=1)),
    "watchedfolder": InboxKind(WatchedFolder, take_files, timedelta(seconds=5)),
}


def failing_inboxes() -> list[Inbox]:
    """Each has a `name`, a `problem` and a page at `get_absolute_url()`."""
    failing = (
        kind.model.objects.filter(is_active=True).exclude(problem="") for kind in KINDS.values()
    )
    return [inbox for inboxes in failing for inbox in inboxes.order_by("pk")]


def check_due_inboxes(lease: Lease) -> None:
    with lease.finishing():
        # So that two schedulers never set two workers on one inbox.
        take_turns("inboxes")
        for name, kind in KINDS.items():
            due = kind.model.objects.filter(is_active=True, next_check_at__lte=timezone.now())
            for key in due.values_list("pk", flat=True):
                if not Job.objects.filter(step="check_inbox", subject=f"{name} {key}").exists():
                    schedule("check_inbox", subject=f"{name} {key}")


def check_inbox(lease: Lease) -> None:
    name, key = lease.job.subject.split()
    kind, deadline = KINDS[name], time.monotonic() + TURN_SECONDS
    if (inbox := kind.model.objects.filter(pk=int(key), is_active=True).first()) is None:
        return
    try:
        with closing(kind.take(inbox)) as taken:
            for _ in taken:
                lease.progress()
                if time.monotonic() > deadline:
                    with lease.finishing():
                        _record(lease.job, "", kind.interval)
                        schedule(
                            "check_inbox", subject=lease.job.subject, delay=timedelta(seconds=0.1)
                        )
                    return
    except InboxFailed as failure:
        give_up_checking(lease.job, str(failure))
    else:
        _record(lease.job, "", kind.interval)


def give_up_checking(job: Job, cause: str) -> None:
    _record(job, cause, REST_AFTER_FAILURE)


def _record(job: Job, problem: str, rest: timedelta) -> None:
    name, key = job.subject.split()
    now = timezone.now()
    inbox = KINDS[name].model.objects.filter(pk=int(key))
    inbox.update(problem=problem, checked_at=now, next_check_at=now + rest)
