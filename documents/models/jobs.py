from django.db import models
from django.utils import timezone

from documents.models.batches import Batch
from documents.models.documents import Document


class Job(models.Model):
    """Background work that is still to do. The row goes when the work commits."""

    step = models.CharField(max_length=32)
    queue = models.CharField(max_length=16)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="jobs")
    # What the step works on, where that is not a document.
    subject = models.CharField(max_length=100, blank=True)
    # A batch is ready once no job names it.
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="jobs")
    # Lower runs first.
    rank = models.BigIntegerField(default=0)
    # When a worker may take it: the end of a delay, or of the holder's lease.
    free_at = models.DateTimeField(default=timezone.now)
    holder = models.CharField(max_length=100, blank=True)
    claims = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["queue", "rank", "id"]),
            models.Index(fields=["step", "subject"]),
        ]


class StepTotals(models.Model):
    step = models.CharField(max_length=32, primary_key=True)
    runs = models.PositiveBigIntegerField(default=0)
    failures = models.PositiveBigIntegerField(default=0)
    seconds = models.FloatField(default=0)


class WorkerPulse(models.Model):
    """A worker process, and when its supervisor last saw it alive."""

    name = models.CharField(max_length=100, primary_key=True)
    queue = models.CharField(max_length=16)
    seen_at = models.DateTimeField()
