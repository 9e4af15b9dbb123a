from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.models import Document, ValueSet
from documents.models.delivery import new_message_id, new_secret


class Event(models.TextChoices):
    APPROVED = "document.approved", "Approved"
    REPAIRED = "document.repaired", "Repaired"
    REJECTED = "document.rejected", "Rejected"


class FeedGap(models.Model):
    """Positions that a restore passed over: the lost installation may have given them out."""

    after = models.PositiveBigIntegerField()
    until = models.PositiveBigIntegerField()


class FeedEntry(models.Model):
    """Something to deliver. It outlives its document, so that a position is never used twice."""

    # Given only after the entry has committed: see delivery.feed.
    position = models.PositiveBigIntegerField(null=True, unique=True)
    event = models.CharField(max_length=32, choices=Event)
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="feed_entries")
    value_set = models.ForeignKey(ValueSet, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Export(models.Model):
    """What was new to one person when they asked. It can be downloaded any number of times."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="exports")
    entries = models.ManyToManyField(FeedEntry, related_name="exports")
    type_name = models.CharField(max_length=64, blank=True)
    documents = models.PositiveIntegerField(default=0)
    # How many of those replace or withdraw what an earlier export of this person held.
    replaced = models.PositiveIntegerField(default=0)
    withdrawn = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)


class Download(models.Model):
    """A person was given these values, by export or feed. With none, the document's withdrawal."""

    # With no constraints, a download neither waits for a document's lock nor fails on its erasure.
    document = models.ForeignKey(
        Document, models.CASCADE, db_constraint=False, related_name="downloads"
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    value_set = models.ForeignKey(
        ValueSet,
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        db_index=False,
        related_name="+",
    )
    # False for an export that was cut off, of which they may have seen a part.
    is_whole = models.BooleanField()


class BookingStatus(models.TextChoices):
    BOOKED = "booked"
    REFUSED = "refused"


class Booking(models.Model):
    """What the accounting system answered to one revision of a document."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="bookings")
    # Erasure deletes the values, and so this with its text.
    value_set = models.OneToOneField(ValueSet, models.CASCADE, related_name="booking")
    status = models.CharField(max_length=8, choices=BookingStatus)
    reference = models.CharField(max_length=255, blank=True)
    message = models.TextField(blank=True)
    # None: a webhook's receiver.
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    at = models.DateTimeField(default=timezone.now)


class ExportLayout(models.Model):
    """The file that an accounting package imports. `delivery.layouts.spec` describes `spec`."""

    name = models.CharField(max_length=64, unique=True)
    spec = models.JSONField()
    version = models.PositiveIntegerField(default=1)

    def __str__(self) -> str:
        return self.name


class Webhook(models.Model):
    url = models.CharField("address", max_length=2000)
    # Empty: every type.
    document_types = models.JSONField(default=list, blank=True)
    layout = models.ForeignKey(
        ExportLayout, models.PROTECT, null=True, blank=True, related_name="webhooks"
    )
    allow_private = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # Signing needs the secret itself, so it cannot be stored hashed.
    secret = models.CharField(max_length=100, default=new_secret)
    old_secret = models.CharField(max_length=100, blank=True)
    old_secret_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)


class MessageStatus(models.TextChoices):
    WAITING = "waiting"
    DELIVERED = "delivered"
    FAILED = "failed"
    REFUSED = "refused"
    WITHDRAWN = "withdrawn"


class Message(models.Model):
    """The outbox. The body is made when it is sent, so an erased document leaves no copy here."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="messages")
    # None: a test message.
    entry = models.ForeignKey(FeedEntry, models.CASCADE, null=True, related_name="messages")
    message_id = models.CharField(max_length=32, default=new_message_id)
    status = models.CharField(max_length=16, choices=MessageStatus, default=MessageStatus.WAITING)
    # Since it was last sent afresh.
    failures = models.PositiveSmallIntegerField(default=0)
    next_try_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["webhook", "status"])]


class Attempt(models.Model):
    message = models.ForeignKey(Message, models.CASCADE, related_name="attempts")
    at = models.DateTimeField(default=timezone.now)
    status_code = models.PositiveSmallIntegerField(null=True)
    problem = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ["pk"]


class AnswerText(models.Model):
    """What a receiver said with a 4xx. It may repeat the values, so it is erased with them."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="answer")
    value_set = models.ForeignKey(ValueSet, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
