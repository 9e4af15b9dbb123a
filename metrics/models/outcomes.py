"""What reports know of each resting document: counts, and never a value or a name."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q

from documents.models import Batch, Document, DocumentType, Truth

# States that an outcome has in place of a document's `rejected`.
WITHDRAWN = "withdrawn"
ERASED_UNREVIEWED = "erased"


def _copied_key(model: Any, **options: Any) -> Any:
    """A key that the document holds too. With no constraint, writing it locks no other row."""
    options = {"db_index": False, "null": True, **options}
    return models.ForeignKey(
        model, models.DO_NOTHING, db_constraint=False, related_name="+", **options
    )


def _count() -> Any:
    return models.PositiveIntegerField(default=0)


class Run(models.IntegerChoices):
    """How a test document stands among the runs of its file. Any other document is LATEST."""

    LATEST = 0
    LATEST_OF_SOURCE = 1
    LATEST_OF_MODEL = 2
    EARLIER = 3


class AuditResult(models.TextChoices):
    NONE = ""
    AGREED = "agreed"
    SETTLED = "settled", "Disputed and settled"
    UNSETTLED = "unsettled", "Disputed"


class Dimensions(models.Model):
    """What reports filter and group by."""

    batch = _copied_key(Batch)
    reviewer = _copied_key(settings.AUTH_USER_MODEL)
    # The true type where that is known, so that a misfiled document counts against its own type.
    document_type = _copied_key(DocumentType)
    filed_as = _copied_key(DocumentType)
    model_version = models.PositiveIntegerField(null=True)
    source = models.CharField(max_length=64, blank=True)
    state = models.CharField(max_length=16)
    truth = models.CharField(max_length=8, choices=Truth, blank=True)
    real_work = models.BooleanField(default=False)
    simulated = models.BooleanField(default=False)
    seen_in_training = models.BooleanField(default=False)
    # Its machine values were read from an e-invoice's data.
    e_invoice = models.BooleanField(default=False)
    # It was delivered without a review.
    automatic = models.BooleanField(default=False)
    # A reviewer approved it, so it has touch points.
    reviewed = models.BooleanField(default=False)
    # What was delivered has been compared with gold or a settled audit.
    final_checked = models.BooleanField(default=False)
    run = models.PositiveSmallIntegerField(choices=Run, default=Run.LATEST)
    # The latest run that was reviewed, which a later run of the machine alone does not replace.
    latest_review = models.BooleanField(default=False)
    audit = models.CharField(max_length=9, choices=AuditResult, blank=True)
    audit_rate = models.FloatField(null=True)

    class Meta:
        abstract = True


class Outcome(Dimensions):
    """One document."""

    document = models.OneToOneField(
        Document, models.DO_NOTHING, db_constraint=False, primary_key=True, related_name="+"
    )
    arrived = models.DateTimeField()
    # When it finished, or arrived if it is still waiting.
    at = models.DateTimeField()
    # A keyed hash of its sender or layout.
    sender = models.BigIntegerField(null=True)
    # The document that the runs of a test file began with, and whether this run only tried a
    # version that had not been published.
    first_run = models.BigIntegerField(null=True)
    trial = models.BooleanField(default=False)

    classified = models.BooleanField(default=False)
    predicted_type = _copied_key(DocumentType)
    type_confidence = models.FloatField(null=True)
    lowest_confidence = models.FloatField(null=True)

    # By value: the machine's errors, and those in what was first delivered.
    errors = _count()
    delivered_errors = _count()
    # Errors that a manager found after delivery. A withdrawal is one.
    corrections = _count()
    without_box = _count()
    strict_spp = _count()
    strict_htp = _count()
    expected_weighted_spp = models.FloatField(default=0)
    expected_weighted_htp = models.FloatField(default=0)

    spp = _count()
    htp = _count()
    weighted_spp = models.FloatField(default=0)
    weighted_htp = models.FloatField(default=0)
    logged_edits = _count()
    review_seconds = models.FloatField(null=True)
    fee = models.DecimalField(max_digits=12, decimal_places=6, default=0)

    auditor = _copied_key(settings.AUTH_USER_MODEL)
    audit_seconds = models.FloatField(null=True)
    auditor_errors = _count()

    # Whether OutcomeSum holds it, and under its batch too.
    summed = models.BooleanField(default=False)
    summed_by_batch = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["at"], name="outcome_at"),
            models.Index(fields=["batch", "summed_by_batch"], name="outcome_batch"),
            models.Index(
                fields=["-delivered_errors", "-errors", "-at"], name="outcome_worst_first"
            ),
            models.Index(fields=["-errors", "document"], name="outcome_errors"),
            models.Index(fields=["state", "arrived"], name="outcome_state"),
            models.Index(fields=["sender", "document"], name="outcome_sender"),
            models.Index(fields=["at"], condition=Q(summed=False), name="outcome_unsummed"),
            models.Index(
                fields=["first_run"], condition=Q(first_run__isnull=False), name="outcome_runs"
            ),
        ]


class FieldOutcome(models.Model):
    """One field or column of a document against the truth, at the `machine` or `final` stage.

    `level` is `fields`; or, for a table, `rows` or `tables` to count those as wholes.
    """

    outcome = models.ForeignKey(Outcome, models.CASCADE, related_name="fields")
    stage = models.CharField(max_length=7)
    level = models.CharField(max_length=6)
    path = models.CharField(max_length=129)

    value_correct = _count()
    value_wrong = _count()
    value_spurious = _count()
    value_missed = _count()
    value_empty = _count()
    text_correct = _count()
    text_wrong = _count()
    text_spurious = _count()
    text_missed = _count()
    text_empty = _count()
    position_correct = _count()
    position_wrong = _count()
    position_spurious = _count()
    position_missed = _count()
    position_empty = _count()

    # The review of the machine's values: its points, and its rows in the touch point log.
    spp = _count()
    htp = _count()
    edits = _count()
    timed_edits = _count()
    edit_seconds = models.FloatField(default=0)


class ValueOutcome(models.Model):
    """One machine value against the truth, by value."""

    outcome = models.ForeignKey(Outcome, models.CASCADE, related_name="machine_values")
    path = models.CharField(max_length=129)
    result = models.CharField(max_length=8)
    confidence = models.FloatField(null=True)
    cause = models.CharField(max_length=9, blank=True)
    # How far off a wrong amount or number is, unless it is no number at all.
    gap = models.FloatField(null=True)
    unparsed = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["path", "-gap"], condition=Q(gap__isnull=False), name="value_gaps")
        ]


class OutcomeSum(Dimensions):
    """The totals of alike outcomes over a day or a month. They can always be worked out again.

    `batch` and `reviewer` are filled in only where `grouping` keeps them apart. The text columns
    are the sections of `scoring.measures.totals.OutcomeTotals`, as JSON.
    """

    class Grouping(models.TextChoices):
        ALL = "all"
        REVIEWER = "reviewer"
        BATCH = "batch"

    grouping = models.CharField(max_length=8, choices=Grouping)
    monthly = models.BooleanField()
    first_day = models.DateField()
    time_zone = models.CharField(max_length=64)
    documents = models.PositiveIntegerField()

    document = models.TextField(default="{}")
    days = models.TextField(default="{}")
    time = models.TextField(default="{}")
    threshold = models.TextField(default="{}")
    field = models.TextField(default="{}")
    sender = models.TextField(default="{}")
    confidence = models.TextField(default="{}")

    class Meta:
        indexes = [
            models.Index(fields=["grouping", "monthly", "first_day"], name="sum_period"),
            models.Index(fields=["batch", "grouping", "monthly", "first_day"], name="sum_batch"),
            models.Index(
                fields=["reviewer", "grouping", "monthly", "first_day"], name="sum_reviewer"
            ),
        ]
