"""The job that sends one message.

A worker runs one job at a time, so it waits only briefly for an answer. A slower one is awaited in
a thread, and until it comes the worker holds back that webhook's messages and sends the others'.
"""

import random
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import timedelta

import msgspec
from django.db import connection, transaction
from django.db.models import Exists, OuterRef

from accounts.changes import log_change
from delivery import feed, outbox
from delivery.bookings import record_booking
from delivery.changes import Shipment, standing
from delivery.layouts.editing import spec_of
from delivery.layouts.rendering import named_rows, postings
from delivery.models import (
    AnswerText,
    Attempt,
    BookingStatus,
    FeedEntry,
    Message,
    MessageStatus,
    Webhook,
)
from delivery.posting import Tried, post_message
from delivery.webhooks import MOST_WEBHOOKS
from documents.errors import Conflict, Refused
from documents.leases import Lease
from documents.locks import lock_family
from documents.models import Job

BACK_OFF_SECONDS = (5, 60, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24)))
GONE, UNPROCESSABLE = 410, 422
PATIENCE_SECONDS = 0.25
# Longer than any try. After it, a message whose worker died while awaiting the answer goes again.
LONGEST_TRY = timedelta(seconds=60)
WAIT_FOR_EARLIER = timedelta(seconds=10)

_threads = ThreadPoolExecutor(2 * MOST_WEBHOOKS, "webhook")
_awaited: set[int] = set()
"""The webhooks whose answer a thread of this process is waiting for."""
_awaited_lock = threading.Lock()


def send_message(lease: Lease) -> None:
    waiting = Message.objects.filter(pk=int(lease.job.subject), status=MessageStatus.WAITING)
    message = waiting.filter(webhook__is_active=True).select_related("webhook").first()
    if message is None:
        return
    with _awaited_lock:
        if message.webhook_id in _awaited:
            with lease.finishing():
                outbox.hold_back(message, LONGEST_TRY)
            return
    if _follows_another(message):
        with lease.finishing():
            if waiting.update(next_try_at=None):
                outbox.send_later(message, WAIT_FOR_EARLIER)
            outbox.release_next(message.webhook_id)
        return
    try:
        body = _body(message)
    except Refused as refusal:
        with lease.finishing():
            give_up(lease.job, str(refusal))
            outbox.release_next(message.webhook_id)
        return
    if body is None:
        with lease.finishing():
            waiting.update(status=MessageStatus.WITHDRAWN, next_try_at=None)
            outbox.release_next(message.webhook_id)
        return
    trying = _threads.submit(post_message, message, body)
    if wait([trying], PATIENCE_SECONDS).done:
        with lease.finishing():
            _record(message, trying.result())
        return
    with lease.finishing():
        if not waiting.update(next_try_at=None):
            return  # The webhook was deleted meanwhile.
        outbox.send_later(message, LONGEST_TRY)
    _awaited.add(message.webhook_id)
    trying.add_done_callback(lambda done: _record_late(message, done))


def _record_late(message: Message, trying: Future[Tried]) -> None:
    with _awaited_lock:
        _awaited.discard(message.webhook_id)
        try:
            with transaction.atomic():
                _record(message, trying.result())
        finally:
            connection.close()


def _record(message: Message, tried: Tried) -> None:
    row, attempt = Message.objects.filter(pk=message.pk), tried.attempt
    is_kept = not tried.said or _hold_document(message)
    # It does not match if it has been deleted meanwhile, or sent afresh.
    if row.filter(next_try_at=message.next_try_at).update(next_try_at=None):
        outbox.cancel_tries(message)
        attempt.save()
        values = message.entry.value_set if message.entry and tried.said and is_kept else None
        if tried.said and (values or not message.entry):
            AnswerText.objects.create(attempt=attempt, value_set=values, text=tried.said)
        message.failures += 1
        if not attempt.problem:
            row.update(status=MessageStatus.DELIVERED)
        elif attempt.status_code == GONE:
            Webhook.objects.filter(pk=message.webhook_id).update(is_active=False)
            log_change(None, f"Paused webhook {message.webhook_id}: its address answered 410 Gone")
        elif attempt.status_code == UNPROCESSABLE and values:
            row.update(status=MessageStatus.REFUSED)
            # A later revision or a withdrawal may have overtaken it.
            with suppress(Conflict):
                record_booking(
                    values.document,
                    BookingStatus.REFUSED,
                    revision=values.revision,
                    message=tried.said,
                )
        elif message.entry_id is None or message.failures > len(BACK_OFF_SECONDS):
            row.update(status=MessageStatus.FAILED)
        else:
            # The spread keeps the messages of one outage from all coming back at once.
            seconds = BACK_OFF_SECONDS[message.failures - 1] * random.uniform(1, 1.1)
            outbox.send_later(message, max(timedelta(seconds=seconds), tried.wait_asked))
    outbox.release_next(message.webhook_id)


def _hold_document(message: Message) -> bool:
    """Keep erasure from passing an answer that is about to be stored. False if it came first."""
    with suppress(Conflict):
        if message.entry and message.entry.document:
            lock_family(message.entry.document)
        return True
    return False


def give_up(job: Job, cause: str) -> None:
    for message in Message.objects.filter(pk=int(job.subject)):
        message.attempts.create(problem=cause[:300])
        message.status, message.next_try_at = MessageStatus.FAILED, None
        message.save()


def _body(message: Message) -> bytes | None:
    if message.entry_id is None:
        at = message.created_at.isoformat()
        return msgspec.json.encode({"type": "webhook.test", "timestamp": at, "data": {}})
    entry = feed.deliverable().filter(pk=message.entry_id).first()
    if entry is None:
        return None
    webhook, document = message.webhook, entry.document_id or 0
    # Narrowing a webhook's types withdraws nothing.
    types = webhook.document_types if outbox.has_had(webhook, document) else ()
    (payload,) = feed.payloads([entry], types)
    if webhook.layout:
        accepted = Attempt.objects.filter(
            message__webhook=webhook, message__entry=OuterRef("pk"), problem=""
        )
        got = FeedEntry.objects.filter(Exists(accepted), document=document)
        if got.filter(pk__gt=entry.pk).exists() and not got.filter(pk=entry.pk).exists():
            return None  # A later message has made up for this one.
        both = [entry.value_set_id, standing(got.filter(pk__lt=entry.pk)).first()]
        wanted = feed.of_types(both, types)
        shipment = Shipment(document, *(pk if pk in wanted else None for pk in both))
        payload["data"].pop("fields", None)
        payload["data"]["rows"] = named_rows(spec_of(webhook.layout), postings([shipment]))
    return msgspec.json.encode(payload)


def _follows_another(message: Message) -> bool:
    """A layout reverses what the receiver has accepted, so the earlier answer must come first."""
    if not (message.webhook.layout_id and message.entry):
        return False
    earlier = message.webhook.messages.filter(
        entry__document=message.entry.document_id, entry__lt=message.entry.pk
    )
    return earlier.filter(status=MessageStatus.WAITING).exists()
