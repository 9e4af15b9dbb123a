"""What an admin does with webhooks. The log names the host only: a path can hold a secret."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from accounts.changes import log_change
from accounts.models import User
from delivery import outbox, transport
from delivery.models import Attempt, Message, MessageStatus, Webhook
from documents.errors import Conflict, Refused
from documents.models import DocumentType
from documents.models.delivery import new_secret

MOST_WEBHOOKS = 20
OLD_SECRET_LASTS = timedelta(hours=24)


def with_counts() -> QuerySet[Webhook]:
    counts = {
        status: Count("messages", filter=Q(messages__status=status))
        for status in (MessageStatus.WAITING, MessageStatus.DELIVERED, MessageStatus.FAILED)
    }
    tries = Attempt.objects.filter(message__webhook=OuterRef("pk")).order_by("-pk")
    answered = tries.exclude(message__status=MessageStatus.REFUSED)
    return Webhook.objects.annotate(
        **counts, last_problem=Subquery(answered.values("problem")[:1])
    ).order_by("pk")


def log_of(webhook: Webhook, status: str = "") -> QuerySet[Message]:
    messages = webhook.messages.select_related("entry__document").prefetch_related(
        "attempts__answer"
    )
    return (messages.filter(status=status) if status else messages).order_by("-pk")


def save(webhook: Webhook, author: User) -> None:
    endpoint = transport.parse_url(webhook.url)
    # A name that does not resolve yet is accepted: the check is made again for every message.
    with suppress(OSError):
        transport.checked_addresses(endpoint, allow_private=webhook.allow_private)
    known = {name.casefold(): name for name in DocumentType.objects.values_list("name", flat=True)}
    for name in webhook.document_types:
        if name.casefold() not in known:
            raise Refused(f"There is no document type {name!r}.")
    webhook.document_types = [known[name.casefold()] for name in webhook.document_types]
    with transaction.atomic():
        is_new = webhook.pk is None
        if is_new and Webhook.objects.count() >= MOST_WEBHOOKS:
            raise Refused(f"There are {MOST_WEBHOOKS} webhooks already, which is the limit.")
        was_paused = Webhook.objects.filter(pk=webhook.pk, is_active=False).exists()
        webhook.save()
        if was_paused and webhook.is_active:
            outbox.send_afresh(webhook.messages.filter(status=MessageStatus.WAITING))
        state = "active" if webhook.is_active else "paused"
        private = ", private addresses allowed" if webhook.allow_private else ""
        verb = "Added" if is_new else "Changed"
        log_change(author, f"{verb} webhook {webhook.pk} to {endpoint.host} ({state}{private})")


@transaction.atomic
def delete(webhook: Webhook, author: User) -> None:
    log_change(author, f"Deleted webhook {webhook.pk}")
    webhook.delete()


@transaction.atomic
def replace_secret(webhook: Webhook, author: User) -> None:
    """For a day, messages carry both signatures, so the receiver can change over at leisure."""
    webhook.old_secret, webhook.secret = webhook.secret, new_secret()
    webhook.old_secret_until = timezone.now() + OLD_SECRET_LASTS
    webhook.save(update_fields=["secret", "old_secret", "old_secret_until"])
    log_change(author, f"Replaced the secret of webhook {webhook.pk}")


@transaction.atomic
def send_test(webhook: Webhook) -> None:
    _require_active(webhook)
    outbox.send_later(Message(webhook=webhook))


@transaction.atomic
def resend(webhook: Webhook, messages: QuerySet[Message]) -> int:
    _require_active(webhook)
    return outbox.send_afresh(messages)


def _require_active(webhook: Webhook) -> None:
    if not webhook.is_active:
        raise Conflict("This webhook is paused. Make it active first.")
