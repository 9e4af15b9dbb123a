"""The job that sends one message, signed as Standard Webhooks describes."""

import base64
import hmac
import http.client
import random
import socket
import ssl
from datetime import timedelta

import msgspec
from django.utils import timezone

from accounts.changes import log_change
from documents.delivery import feed, transport
from documents.delivery.outbox import send_later
from documents.errors import Refused
from documents.leases import Lease
from documents.models import Attempt, Job, Message, MessageStatus, Webhook

HOUR = 3600
BACK_OFF_SECONDS = (
    5,
    60,
    300,
    1800,
    2 * HOUR,
    5 * HOUR,
    10 * HOUR,
    14 * HOUR,
    20 * HOUR,
    24 * HOUR,
)
GONE = 410


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix("whsec_"))
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return "v1," + base64.b64encode(digest).decode()


def send_message(lease: Lease) -> None:
    waiting = Message.objects.filter(pk=int(lease.job.subject), status=MessageStatus.WAITING)
    message = waiting.filter(webhook__is_active=True).select_related("webhook").first()
    if message is None:
        return
    body = _body(message)
    if body is None:
        with lease.finishing():
            waiting.update(status=MessageStatus.WITHDRAWN, next_try_at=None)
        return
    attempt, asked_delay = _try(message, body)
    with lease.finishing():
        if not waiting.update(next_try_at=None):
            return  # The webhook was deleted meanwhile.
        attempt.save()
        message.failures += 1
        if not attempt.problem:
            waiting.update(status=MessageStatus.DELIVERED)
        elif attempt.status_code == GONE:
            Webhook.objects.filter(pk=message.webhook_id).update(is_active=False)
            log_change(None, f"Paused webhook {message.webhook_id}: its address answered 410 Gone")
        elif message.entry_id is None or message.failures > len(BACK_OFF_SECONDS):
            waiting.update(status=MessageStatus.FAILED)
        else:
            # The spread keeps the messages of one outage from all coming back at once.
            seconds = BACK_OFF_SECONDS[message.failures - 1] * random.uniform(1, 1.1)
            send_later(message, timedelta(seconds=max(seconds, asked_delay)))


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
    return msgspec.json.encode(feed.payloads([entry])[0]) if entry else None


def _try(message: Message, body: bytes) -> tuple[Attempt, int]:
    """What happened, and the seconds that the receiver asked us to wait."""
    webhook, attempt = message.webhook, Attempt(message=message)
    timestamp = int(attempt.at.timestamp())
    secrets = [webhook.secret]
    if webhook.old_secret_until and webhook.old_secret_until > timezone.now():
        secrets.append(webhook.old_secret)
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Touchpoint",
        "webhook-id": message.message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": " ".join(
            signature(secret, message.message_id, timestamp, body) for secret in secrets
        ),
    }
    try:
        answer = transport.post(webhook.url, headers, body, allow_private=webhook.allow_private)
    except (Refused, OSError, http.client.HTTPException) as error:
        attempt.problem = _describe(error)[:300]
        return attempt, 0
    attempt.status_code = answer.status
    if answer.status // 100 == 3:
        attempt.problem = f"It answered {answer.status}, and redirects are not followed."
    elif answer.status // 100 != 2:
        attempt.problem = f"It answered {answer.status}."
    asked = answer.retry_after.strip()
    return attempt, min(int(asked[:9]), 24 * HOUR) if asked.isdecimal() else 0


def _describe(error: Exception) -> str:
    match error:
        case Refused():
            return str(error)
        case socket.gaierror():
            return "The host's name was not found."
        case TimeoutError():
            return "No answer came in time."
        case ssl.SSLCertVerificationError():
            return f"The certificate is not trusted ({error.verify_message})."
        case OSError():
            return f"The connection failed ({error.strerror or type(error).__name__})."
    return "The answer was not HTTP."
