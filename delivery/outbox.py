"""Putting messages in line for webhooks. Call these inside a transaction."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone

from delivery.models import FeedEntry, Message, MessageStatus, Webhook
from documents.jobs import Queue, schedule, wake
from documents.models import Document, Job

STEP = "send_webhook"


def enqueue(entry: FeedEntry, document: Document) -> None:
    """A paused webhook gets its messages too. They go when it is resumed."""
    for webhook in Webhook.objects.all():
        if (
            not webhook.document_types
            or str(document.document_type) in webhook.document_types
            # It must hear that what it was sent has become another type.
            or has_had(webhook, document.pk)
        ):
            send_later(Message(webhook=webhook, entry=entry))


def has_had(webhook: Webhook, document: int) -> bool:
    """Whether it has a message of this document as one of the types that it names."""
    return webhook.messages.filter(
        entry__document=document,
        entry__value_set__definition__document_type__name__in=webhook.document_types,
    ).exists()


def send_later(message: Message, delay: timedelta = timedelta(0)) -> None:
    message.status, message.next_try_at = MessageStatus.WAITING, timezone.now() + delay
    message.save()
    schedule(STEP, subject=str(message.pk), delay=delay)


def send_afresh(messages: Iterable[Message]) -> int:
    """Send now, with a full set of tries. The id stays, so a receiver can tell a repeat."""
    count = 0
    for message in messages:
        cancel_tries(message)
        message.failures = 0
        send_later(message)
        count += 1
    return count


def cancel_tries(message: Message) -> None:
    Job.objects.filter(step=STEP, subject=str(message.pk)).delete()


def hold_back(message: Message, longest: timedelta) -> None:
    """Keep this message, and its webhook's others that are due, for `release_next`."""
    schedule(STEP, subject=str(message.pk), delay=longest)
    _idle_jobs(_due(message.webhook_id)).update(free_at=timezone.now() + longest)


def release_next(webhook: int) -> None:
    """Let the oldest message that is due go now. The end of its try releases the next."""
    now = timezone.now()
    if _idle_jobs(_due(webhook)[:1]).filter(free_at__gt=now).update(free_at=now):
        transaction.on_commit(partial(wake, Queue.DELIVERY))


def _due(webhook: int) -> QuerySet[Message]:
    waiting = Message.objects.filter(webhook=webhook, status=MessageStatus.WAITING)
    return waiting.filter(next_try_at__lte=timezone.now()).order_by("pk")


def _idle_jobs(messages: QuerySet[Message]) -> QuerySet[Job]:
    subjects = messages.values_list(Cast("pk", CharField()))
    return Job.objects.filter(step=STEP, subject__in=subjects, holder="")
