"""Putting messages in line for webhooks. Call these inside a transaction."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from documents.jobs import schedule
from documents.models import Document, FeedEntry, Job, Message, MessageStatus, Webhook

STEP = "send_webhook"


def enqueue(entry: FeedEntry, document: Document) -> None:
    """A paused webhook gets its messages too. They go when it is resumed."""
    for webhook in Webhook.objects.all():
        if not webhook.document_types or str(document.document_type) in webhook.document_types:
            send_later(Message(webhook=webhook, entry=entry))


def send_later(message: Message, delay: timedelta = timedelta(0)) -> None:
    message.status, message.next_try_at = MessageStatus.WAITING, timezone.now() + delay
    message.save()
    schedule(STEP, subject=str(message.pk), delay=delay)


def send_afresh(messages: Iterable[Message]) -> int:
    """Send now, with a full set of tries. The id stays, so a receiver can tell a repeat."""
    count = 0
    for message in messages:
        Job.objects.filter(step=STEP, subject=str(message.pk)).delete()
        message.failures = 0
        send_later(message)
        count += 1
    return count
