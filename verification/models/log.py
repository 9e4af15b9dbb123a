"""What people did to documents. Rows are only ever added, except that erasure blanks values."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.models import Document


class TouchPoint(models.Model):
    """One committed edit."""

    TYPE_FIELD = "_type"

    class Kind(models.TextChoices):
        ADD = "add"
        UPDATE = "update"
        DELETE = "delete"

    document = models.ForeignKey(Document, models.CASCADE, related_name="touch_points")
    # "total", "items.amount", or TYPE_FIELD for the document's type.
    field = models.CharField(max_length=129)
    row = models.CharField(max_length=64, blank=True)
    old = models.TextField(null=True)  # noqa: DJ001
    new = models.TextField(null=True)  # noqa: DJ001
    kind = models.CharField(max_length=8, choices=Kind)
    # Active time in the field before the edit, where the client measured it.
    seconds = models.FloatField(null=True)
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class ReviewAction(models.TextChoices):
    CLAIMED = "claimed", "Opened"
    RELEASED = "released", "Put back"
    SKIPPED = "skipped", "Skipped"
    PASSED = "passed", "Passed to a manager"
    APPROVED = "approved", "Approved"
    REOPENED = "reopened", "Reopened"
    REJECTED = "rejected", "Rejected"
    SPLIT = "split", "Split"
    JOINED = "joined", "Joined again"
    UNPASSED = "unpassed", "Returned to the reviewers"
    WITHDRAWN = "withdrawn", "Withdrawn"
    RETURNED = "returned", "Returned to the queue"
    DISCARDED = "discarded", "Left as it was delivered"
    SUGGESTED = "suggested", "Suggested edits"
    SECOND_APPROVED = "second_approved", "Gave the second approval"
    SENT_BACK = "sent_back", "Sent back"
    REFUSED = "refused", "Refused by the receiving system"


class ReviewEvent(models.Model):
    """One step of a review, with the reason or comment that the person gave."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="review_events")
    action = models.CharField(max_length=16, choices=ReviewAction)
    note = models.TextField(blank=True)
    # None: the system that it was delivered to.
    person = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    at = models.DateTimeField(default=timezone.now)
