from typing import Any

from django.conf import settings
from django.db import models

from documents.models.batches import Batch
from documents.models.documents import Document, Truth
from documents.models.types import DocumentType


def _copied_key(model: Any, **options: Any) -> Any:
    """A key that the document holds too. With no constraint, writing it locks no other row."""
    options = {"db_index": False, "null": True, **options}
    return models.ForeignKey(
        model, models.DO_NOTHING, db_constraint=False, related_name="+", **options
    )


class Outcome(models.Model):
    """All that reports know of one resting document. It holds counts, and never a value or a name.

    There are no running totals that could drift: a report adds these rows up afresh, which is
    quick because their numbers are packed. `metrics.outcomes.packing` has the layouts.
    """

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="outcome"
    )
    batch = _copied_key(Batch, db_index=True, null=False)
    # The true type where that is known, so that a misfiled document counts against its own type.
    document_type = _copied_key(DocumentType)
    filed_as = _copied_key(DocumentType)
    reviewer = _copied_key(settings.AUTH_USER_MODEL)
    model_version = models.PositiveIntegerField(null=True)
    source = models.CharField(max_length=64, blank=True)
    state = models.CharField(max_length=16)
    # When it finished, or arrived if it is still waiting.
    at = models.DateTimeField()

    # Evidence for auto-approval, machine against `truth`. Fields empty on both sides are left out.
    truth = models.CharField(max_length=8, choices=Truth, blank=True)
    lowest_confidence = models.FloatField(null=True)
    values = models.PositiveIntegerField(default=0)
    errors = models.PositiveIntegerField(default=0)
    # The errors in what was first delivered. None without gold or a settled audit.
    delivered_errors = models.PositiveIntegerField(null=True)

    facts = models.BinaryField()
    touches = models.BinaryField(default=b"")
    edits = models.BinaryField(default=b"")
    edit_seconds = models.BinaryField(default=b"")
    causes = models.BinaryField(default=b"")
    amount_gaps = models.BinaryField(default=b"")
    confidences = models.BinaryField(default=b"")
    machine_value = models.BinaryField(default=b"")
    machine_text = models.BinaryField(default=b"")
    machine_position = models.BinaryField(default=b"")
    final_value = models.BinaryField(default=b"")
    final_text = models.BinaryField(default=b"")
    final_position = models.BinaryField(default=b"")

    class Meta:
        # For listing the choices of a filter without reading every row.
        indexes = [models.Index(fields=["source", "model_version", "reviewer", "document_type"])]
