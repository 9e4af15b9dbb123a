from django.db import models
from django.utils import timezone

from documents.models import Definition, Document, DocumentType
from lists.models import Sender
from scoring.measures.auto_approval import Target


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
    # The paths that the target is about. Empty: all.
    target_fields = models.JSONField(default=list)
    # The target is a share of documents without an error, and not of values.
    whole_documents = models.BooleanField(default=False)
    # The least confidence for each path, or for ANY_FIELD.
    thresholds = models.JSONField(default=dict)
    amount_ceiling = models.DecimalField(max_digits=15, decimal_places=2, null=True)
    trust_e_invoices = models.BooleanField(default=False)
    # A condition in the rule language, under which a manager must approve as well.
    second_approval = models.TextField(blank=True)
    second_approval_for_new_accounts = models.BooleanField(default=False)
    turned_on_at = models.DateTimeField(null=True)
    # Why auto-approval switched itself off.
    stopped_because = models.TextField(blank=True)

    @property
    def approves(self) -> bool:
        return self.auto_approval != AutoApproval.OFF or self.trust_e_invoices

    @property
    def unit(self) -> str:
        return "documents" if self.whole_documents else "values"

    @property
    def goal(self) -> Target:
        return Target(self.target, frozenset(self.target_fields), self.whole_documents)


class Decision(models.Model):
    """Why auto-approval passed or stopped a document. It names fields, and never their values."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="decision"
    )
    passed = models.BooleanField()
    # Each has a `kind` and a `message`.
    reasons = models.JSONField()
    at = models.DateTimeField(default=timezone.now)


class Evidence(models.Model):
    """How a prediction fared once it was checked. It holds counts, and so outlives erasure."""

    class Basis(models.TextChoices):
        GOLD = "gold"
        AUDIT = "audit"
        REVIEW = "review"
        # A manager corrected an auto-approved document. Only wrong ones are, so it is no sample.
        CORRECTION = "correction"

    document = models.OneToOneField(Document, models.CASCADE, related_name="+")
    # These four are the machine values' own.
    definition = models.ForeignKey(Definition, models.PROTECT, related_name="+")
    source = models.CharField(max_length=64)
    model_version = models.PositiveIntegerField(null=True)
    sender = models.ForeignKey(Sender, models.PROTECT, null=True, related_name="+")

    basis = models.CharField(max_length=16, choices=Basis)
    was_auto_approved = models.BooleanField()
    # False where the model had learned from a copy, or the values were an e-invoice's data.
    tests_the_extractor = models.BooleanField()
    # By path: the least confidence, and [values, errors].
    confidences = models.JSONField()
    counts = models.JSONField()
    # The same counts for what a reviewer approved, where gold or an audit checked that too.
    reviewer_counts = models.JSONField(null=True)
    # The paths that the gold covers. None is all.
    scope = models.JSONField(null=True)
    checked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["definition", "source", "id"])]
