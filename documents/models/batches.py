from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from documents.models.types import Definition, DocumentType


class Mode(models.TextChoices):
    REVIEW = "review", "Review"
    MACHINE_ONLY = "machine_only", "Machine only"
    TEACH = "teach", "Teach"


class Purpose(models.TextChoices):
    """What a batch is for. It follows from the upload, and nothing changes it afterwards."""

    LIVE = "live", "Live work"
    TEST_SET = "test_set", "Test set"
    TEACHING = "teaching", "Teaching"
    MACHINE_ONLY = "machine_only", "Machine only"


class Batch(models.Model):
    name = models.CharField(max_length=200, blank=True)
    mode = models.CharField(max_length=16, choices=Mode, default=Mode.REVIEW)
    # None: each document is classified.
    document_type = models.ForeignKey(
        DocumentType, models.PROTECT, null=True, related_name="batches"
    )
    priority = models.SmallIntegerField(default=0)
    # It came with gold and does not teach: scored, and never learned from, delivered or audited.
    is_test = models.BooleanField(default=False)
    # Its files are cut into their documents.
    split = models.BooleanField(default=True)
    # Its machine values came with it, so no extractor is asked.
    has_predictions = models.BooleanField(default=False)
    # The name of a plugged-in extractor to ask instead of the built-in one.
    extractor = models.CharField(max_length=64, blank=True)
    # A test set that is run again points at its first run, and may name a model version.
    rerun_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="reruns")
    pinned_version = models.PositiveIntegerField(null=True)
    # What was passed over in its gold and predictions, as {"file", "reason"}.
    notes = models.JSONField(default=list)
    is_simulated = models.BooleanField(default=False)
    # "mailbox" or "watchedfolder", and empty for an upload.
    inbox_kind = models.CharField(max_length=32, blank=True)
    idempotency_key = models.CharField(max_length=255, blank=True)
    request_digest = models.CharField(max_length=64, blank=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="batches")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["created_by", "idempotency_key"],
                condition=~Q(idempotency_key=""),
                name="one_batch_per_idempotency_key",
            )
        ]

    def __str__(self) -> str:
        return self.name or f"Batch {self.pk}"

    @property
    def purpose(self) -> Purpose:
        if self.is_test:
            return Purpose.TEST_SET
        return {Mode.TEACH: Purpose.TEACHING, Mode.MACHINE_ONLY: Purpose.MACHINE_ONLY}.get(
            Mode(self.mode), Purpose.LIVE
        )

    @property
    def is_real_work(self) -> bool:
        """Only such batches are delivered, learned from, audited and counted as savings."""
        return self.purpose == Purpose.LIVE


class SuppliedRecord(models.Model):
    """Gold or a prediction that came with a batch and names no document in it yet."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="unmatched")
    stage = models.CharField(max_length=8)
    file = models.TextField()
    # Where it stood in the file that held it, such as "books.xlsx, row 7".
    place = models.TextField(blank=True)
    definition = models.ForeignKey(Definition, models.PROTECT, related_name="+")
    fields = models.JSONField()
    scope = models.JSONField(null=True)
    type_confidence = models.FloatField(null=True)
    source = models.CharField(max_length=64)
