"""One try at sending a message, signed as Standard Webhooks describes. It uses no database."""

import base64
import hmac
import http.client
import socket
import ssl
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from delivery import transport
from delivery.models import Attempt, Message
from documents.errors import Refused

LONGEST_WAIT_ASKED = timedelta(hours=24)


class Tried(NamedTuple):
    """`attempt` is not saved yet. `wait_asked` is the receiver's Retry-After."""

    attempt: Attempt
    wait_asked: timedelta = timedelta(0)
    said: str = ""


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix("whsec_"))
    digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return "v1," + base64.b64encode(digest).decode()


def post_message(message: Message, body: bytes) -> Tried:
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
        return Tried(attempt)
    attempt.status_code = answer.status
    if answer.status // 100 == 3:
        attempt.problem = f"It answered {answer.status}, and redirects are not followed."
    elif answer.status // 100 != 2:
        attempt.problem = f"It answered {answer.status}."
    asked = answer.retry_after.strip()
    wait = timedelta(seconds=int(asked[:9]) if asked.isdecimal() else 0)
    return Tried(attempt, min(wait, LONGEST_WAIT_ASKED), answer.text)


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
