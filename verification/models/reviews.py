from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from documents.models import Document, DocumentType
from verification.models.log import ReviewEvent


class Draft(models.Model):
    """Work on one document that one person at a time holds, and that outlives their claim."""

    holder = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    held_until = models.DateTimeField(null=True)
    # Grows with every write and every change of hands, so that a stale request is noticed.
    version = models.PositiveIntegerField(default=0)
    # The client's name for the last write, so that repeating it changes nothing.
    last_request = models.CharField(max_length=64, blank=True)
    # The `fields` object of the record format. None until the first edit.
    fields = models.JSONField(null=True)
    # Active time so far. None is unknown, not zero.
    seconds = models.FloatField(null=True)
    is_open = models.BooleanField(default=True)

    class Meta:
        abstract = True

    @property
    def is_held(self) -> bool:
        return self.held_until is not None and self.held_until > timezone.now()


class Review(Draft):
    """A document's place in the queue. It stays, closed, once the document is finished."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="review"
    )
    priority = models.SmallIntegerField(default=0)
    # None while a delivered document is reopened and unchanged: it is then offered to nobody.
    queued_at = models.DateTimeField(null=True)
    for_manager = models.BooleanField(default=False)
    # The type chosen for a delivered document, which keeps its own until the change is approved.
    new_type = models.ForeignKey(DocumentType, models.PROTECT, null=True, related_name="+")
    # The approver's comment with which it came back.
    returned_by = models.ForeignKey(ReviewEvent, models.SET_NULL, null=True, related_name="+")

    class Meta:
        indexes = [
            models.Index(
                fields=["-priority", "queued_at", "document"],
                condition=Q(is_open=True),
                name="review_queue",
            )
        ]


class ReviewDate(models.Model):
    """A date that the machine read on a waiting document, for working in that date's order."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="dates")
    field = models.CharField(max_length=64)
    day = models.DateField()

    class Meta:
        indexes = [models.Index(fields=["field", "day", "review"])]


class Skip(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="skips")
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    until = models.DateTimeField()


class Suggestion(models.Model):
    """Edits that arrived after their author had lost the claim."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="suggestions")
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    # The client's name for the request, so that repeating it adds nothing.
    request = models.CharField(max_length=64, blank=True)
    edits = models.JSONField()
    at = models.DateTimeField(default=timezone.now)
