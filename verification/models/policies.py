from django.db import models
from django.utils import timezone

from documents.models import Document, DocumentType


class AutoApproval(models.TextChoices):
    OFF = "off", "Off"
    TARGET = "target", "By target"
    FIXED = "fixed", "By fixed thresholds"


class TypePolicy(models.Model):
    """How closely a type's documents are checked. Without a row, the defaults hold."""

    ANY_FIELD = "*"

    document_type = models.OneToOneField(
        DocumentType, models.CASCADE, primary_key=True, related_name="policy"
    )
    audit_rate = models.FloatField(default=0.05)
    auto_approval = models.CharField(max_length=8, choices=AutoApproval, default=AutoApproval.OFF)
    # The share of auto-approved values that must be right.
    target = models.FloatField(default=0.99)
    # The least confidence for each path, or for ANY_FIELD.
    thresholds = models.JSONField(default=dict)
    amount_ceiling = models.DecimalField(max_digits=15, decimal_places=2, null=True)
    turned_on_at = models.DateTimeField(null=True)
    # Why auto-approval switched itself off.
    stopped_because = models.TextField(blank=True)

    @property
    def approves(self) -> bool:
        return self.auto_approval != AutoApproval.OFF


class Decision(models.Model):
    """Why auto-approval passed or stopped a document. It names fields, and never their values."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="decision"
    )
    passed = models.BooleanField()
    # Each has a `kind` and a `message`.
    reasons = models.JSONField()
    at = models.DateTimeField(default=timezone.now)
