import secrets

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from documents.models import Definition, Document, DocumentType, Job, ValueSet
from extraction.engine.own_company import OwnCompany
from scoring.schema import Schema

# A type's extractor goes by the type's name, and no type's name starts with an underscore.
CLASSIFIER = "_classifier"


class ExtractionContext(models.Model):
    """How a document is recognised, and what was known when its machine values were made."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="context"
    )
    fingerprint = models.BinaryField()
    # A hash of its words, which copies share even when their files differ.
    content = models.CharField(max_length=32)
    last_confirmed = models.BigIntegerField(default=0)
    nearest_similarity = models.FloatField(default=0)
    definition = models.ForeignKey(Definition, models.PROTECT, null=True, related_name="+")
    extractor = models.ForeignKey("ModelVersion", models.PROTECT, null=True, related_name="+")
    classifier = models.ForeignKey("ModelVersion", models.PROTECT, null=True, related_name="+")


def _new_token() -> int:
    return secrets.randbits(63)


class ConfirmedDocument(models.Model):
    """An entry in the log of what was learned. Entries commit in the order of their ids.

    An entry that is withdrawn is emptied, and a later entry names it in `withdraws`.
    """

    # Tells this entry from one that had its id in a transaction that was rolled back.
    token = models.BigIntegerField(default=_new_token)
    document_type = models.ForeignKey(DocumentType, models.PROTECT, related_name="+")
    document = models.OneToOneField(Document, models.PROTECT, null=True, related_name="confirmed")
    values = models.ForeignKey(ValueSet, models.PROTECT, null=True, related_name="+")
    fingerprint = models.BinaryField(default=b"")
    content = models.CharField(max_length=32, blank=True, db_index=True)
    # Where the values stand on its pages. None until a worker has indexed them.
    summary = models.BinaryField(null=True)
    # The machine had something wrong, or was never asked.
    was_corrected = models.BooleanField(default=True)
    withdraws = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["document_type", "id"]),
            models.Index(
                fields=["document_type", "id"],
                condition=Q(was_corrected=True),
                name="corrected_documents",
            ),
            models.Index(
                fields=["id"], condition=Q(summary=None, document__isnull=False), name="unindexed"
            ),
        ]


class RememberedValue(models.Model):
    """A value that memory carried into other documents, so that erasure can follow it there."""

    text = models.CharField(max_length=200, unique=True)
    documents = models.ManyToManyField(Document, related_name="+")


class ConfirmedCuts(models.Model):
    """Where a person said that a file's documents begin. It holds hashes, and no text."""

    file = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    summary = models.BinaryField()
    confirmed_at = models.DateTimeField(auto_now=True, db_index=True)


class CompanyProfile(models.Model):
    """The company that receives the documents, and so is never their supplier. One row at most."""

    names = models.JSONField(default=list)
    tax_ids = models.JSONField(default=list)
    accounts = models.JSONField(default=list)

    @classmethod
    def load(cls) -> OwnCompany:
        row = cls.objects.values_list("names", "tax_ids", "accounts").first()
        return OwnCompany(*map(tuple, row or ()))


class ModelPolicy(models.Model):
    """A manager's choices for one model. Without a row, the defaults hold."""

    model = models.CharField(max_length=64, primary_key=True)
    auto_train = models.BooleanField(default=True)
    auto_publish = models.BooleanField(default=True)
    # The classifier's: a type that is less certain than this goes to a person.
    threshold = models.FloatField(null=True)


class Status(models.TextChoices):
    DRAFT = "draft", "Draft"
    TRAINING = "training", "Training in progress"
    COMPLETE = "complete", "Training complete"
    FAILED = "failed", "Training failed"
    PUBLISHED = "published", "Published"


PENDING = (Status.DRAFT, Status.TRAINING)


class Trigger(models.TextChoices):
    MANAGER = "manager", "Started by a manager"
    TEACHING = "teaching", "Started by a teaching batch"
    REVIEWS = "reviews", "Started by new reviews"
    UNREADABLE = "unreadable", "Replaces a version that could not be read"
    OUTDATED = "outdated", "Replaces a version that an earlier release trained"
    ERASURE = "erasure", "Replaces a version that had learned from a deleted document"
    TEST_SET = "test_set", "Replaces a version that had learned from a test set"


class ModelVersion(models.Model):
    model = models.CharField(max_length=64)
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=16, choices=Status, default=Status.DRAFT)
    trigger = models.CharField(max_length=16, choices=Trigger)
    # Why it failed, or why it was or was not published.
    note = models.TextField(blank=True)
    seed = models.PositiveIntegerField()
    definition = models.ForeignKey(Definition, models.PROTECT, null=True, related_name="+")
    # The log's end when the samples were drawn, and how many documents each type had then.
    last_confirmed = models.BigIntegerField(default=0)
    confirmed_counts = models.JSONField(default=dict)
    training_count = models.PositiveIntegerField(default=0)
    test_count = models.PositiveIntegerField(default=0)
    # Fitted on all the samples, and on the training files alone. A name ends in its checksum.
    file = models.CharField(max_length=150, blank=True)
    trial_file = models.CharField(max_length=150, blank=True)
    libraries = models.JSONField(default=dict)
    # Counts and ratios only, so erasing a document leaves them alone.
    figures = models.JSONField(null=True)
    # It learned from a document that was then deleted on request, so its files have to go.
    learned_from_erased = models.BooleanField(default=False)
    training_seconds = models.FloatField(null=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)
    # The version that it took over from, which a roll-back returns to.
    succeeded = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["model", "number"], name="one_version_per_number"),
            models.UniqueConstraint(
                fields=["model"], condition=Q(status="published"), name="one_published_version"
            ),
        ]

    def __str__(self) -> str:
        model = "the classifier" if self.is_classifier else f"the {self.model} extractor"
        return f"version {self.number} of {model}"

    @property
    def is_classifier(self) -> bool:
        return self.model == CLASSIFIER

    @property
    def schema(self) -> Schema | None:
        """The type as it was at training. The classifier has none."""
        return self.definition.schema if self.definition else None

    @property
    def is_usable(self) -> bool:
        return self.status in (Status.COMPLETE, Status.PUBLISHED)

    @property
    def is_pending(self) -> bool:
        return self.status in PENDING

    @property
    def awaits_judging(self) -> bool:
        return Job.objects.filter(step="judge", subject=str(self.pk)).exists()

    @property
    def confirmed(self) -> int:
        return sum(self.confirmed_counts.values())

    @property
    def sample_count(self) -> int:
        return self.training_count + self.test_count


class TrainingSample(models.Model):
    """A document that a version learned from. A test file also has its result."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="samples")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    content = models.CharField(max_length=32, db_index=True)
    # Shared by copies and rescans of one document, which stay on one side of the split.
    family = models.CharField(max_length=32, default="")
    truth = models.ForeignKey(ValueSet, models.CASCADE, related_name="+")
    is_test = models.BooleanField(default=False)
    # An extractor's `fields` object and its tally for each path, or the classifier's answer.
    extracted = models.JSONField(null=True)
    tallies = models.JSONField(null=True)
    predicted_type = models.CharField(max_length=64, blank=True)
    confidence = models.FloatField(null=True)


class VersionComparison(models.Model):
    """Two versions of a model, scored on the same documents that neither had learned from."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="comparisons")
    rival = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    # None while it runs.
    result = models.JSONField(null=True)
    problem = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "rival"], name="one_comparison_per_pair")
        ]

    @property
    def has_ended(self) -> bool:
        return self.result is not None or bool(self.problem)
