from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.models import Definition, Document


class SecondApproval(models.Model):
    """Values that one person has approved, and that wait for a manager before they are final."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="second_approval"
    )
    definition = models.ForeignKey(Definition, models.PROTECT, related_name="+")
    fields = models.JSONField()
    # What the revision's source will be.
    source = models.CharField(max_length=16)
    seconds = models.FloatField(null=True)
    because = models.TextField()
    requested_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    requested_at = models.DateTimeField(default=timezone.now)

    @property
    def request(self) -> str:
        """Tells this request from a later one about the same document."""
        return self.requested_at.strftime("%Y%m%d%H%M%S%f")


class ApprovalReminder(models.Model):
    """A manager who has asked for a daily email about what waits for their approval."""

    person = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    last_sent_on = models.DateField(null=True)
