from functools import cached_property

import msgspec
from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.models.batches import Batch
from documents.models.types import Definition, DocumentType
from reading.pages import Page
from scoring.records import Notice, Record, load_fields
from scoring.schema import Schema

# The source of the values that Touchpoint's own extractor gives.
BUILT_IN = "built-in"


class State(models.TextChoices):
    READING = "reading"
    SPLITTING = "splitting"
    CLASSIFYING = "classifying"
    EXTRACTING = "extracting"
    ROUTING = "routing"
    TEACHING = "teaching"
    REVIEW = "review", "To review"
    SECOND_APPROVAL = "second_approval", "Awaiting second approval"
    APPROVED = "approved"
    AUTO_APPROVED = "auto_approved", "Auto-approved"
    EXTRACTED = "extracted"
    TAUGHT = "taught"
    REJECTED = "rejected"
    FAILED = "failed"
    DUPLICATE = "duplicate"
    SPLIT = "split"
    JOINED = "joined", "Joined again"


class Stage(models.TextChoices):
    MACHINE = "machine"
    FINAL = "final"
    TRUTH = "truth"


class Truth(models.TextChoices):
    """What a document's machine values were compared with."""

    NONE = ""
    GOLD = "gold"
    AUDIT = "audit"
    REVIEW = "review"


class Document(models.Model):
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="documents")
    name = models.TextField()
    # The name that it came with, where another file in the batch had that name already.
    sent_as = models.TextField(blank=True)
    reference = models.CharField(max_length=255, blank=True)
    sender = models.TextField(blank=True)
    subject = models.TextField(blank=True)

    # The original's name in storage. Parts of a split file and reruns share it.
    file = models.CharField(max_length=100, blank=True, db_index=True)
    # Of the file as it was sent, so a whole family has the same one.
    sha256 = models.CharField(max_length=64, blank=True, db_index=True)
    media_type = models.CharField(max_length=100, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    page_count = models.PositiveIntegerField(default=0)
    # Which page of the file is this document's first.
    first_page = models.PositiveIntegerField(default=1)
    # Which page of the file is the stored one's first. Deleting a part leaves the others a piece.
    stored_from_page = models.PositiveIntegerField(default=1)
    # The pages at which the machine cut it, and those at which it was not sure enough to.
    machine_cuts = models.JSONField(default=list)
    proposed_cuts = models.JSONField(default=list)
    # The cuts that a person added, removed or moved to get this document.
    cut_touches = models.PositiveIntegerField(default=0)
    split_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="parts")
    duplicate_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="duplicates")

    state = models.CharField(max_length=16, choices=State, default=State.READING)
    # Why it failed or was rejected.
    problem = models.TextField(blank=True)
    problem_dismissed = models.BooleanField(default=False)
    # The type that it has now, which decides who may see it. Each value set has its own.
    document_type = models.ForeignKey(
        DocumentType, models.PROTECT, null=True, related_name="documents"
    )
    # The classifier's confidence; None where the type was given.
    type_confidence = models.FloatField(null=True)
    type_unsure = models.BooleanField(default=False)
    # The sender or layout that extraction grouped it with.
    layout = models.CharField(max_length=200, blank=True, db_index=True)
    # A copy of it had been learned from, so it says nothing about the model's accuracy.
    seen_in_training = models.BooleanField(default=False)

    machine = models.OneToOneField("ValueSet", models.SET_NULL, null=True, related_name="+")
    final = models.OneToOneField("ValueSet", models.SET_NULL, null=True, related_name="+")
    truth = models.OneToOneField("ValueSet", models.SET_NULL, null=True, related_name="+")
    # Until then, the machine values are refreshed as the system learns.
    machine_fixed_at = models.DateTimeField(null=True)

    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    # Active time. None is unknown, not zero.
    review_seconds = models.FloatField(null=True)
    # What extractors charged for it.
    fee = models.DecimalField(max_digits=12, decimal_places=6, default=0)

    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, db_index=True)
    erased_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["batch", "state"]),
            models.Index(fields=["state", "created_at"]),
        ]

    def __str__(self) -> str:
        return self.name


class ValueSet(models.Model):
    """A document's values at one stage. A later revision never replaces an earlier one."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="value_sets")
    stage = models.CharField(max_length=8, choices=Stage)
    revision = models.PositiveIntegerField(default=1)
    definition = models.ForeignKey(Definition, models.PROTECT, related_name="+")
    # The `fields` object of the record format.
    fields = models.JSONField()
    # For gold, the fields that its file mentions anywhere: no others are scored. None is all.
    scope = models.JSONField(null=True)
    type_confidence = models.FloatField(null=True)
    # What reading and extraction found that a person must see.
    notices = models.JSONField(default=list)
    # Machine: "built-in", "predictions" or an extractor's name. Final: "review", "auto" or
    # "repair". Truth: "gold" or "audit".
    source = models.CharField(max_length=64)
    model_version = models.PositiveIntegerField(null=True)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document", "stage", "revision"], name="one_set_per_revision"
            )
        ]

    @property
    def schema(self) -> Schema:
        return self.definition.schema

    @cached_property
    def record(self) -> Record:
        record = load_fields(self.fields, self.schema)
        record.type, record.type_confidence = self.schema.name, self.type_confidence
        record.notices = msgspec.convert(self.notices, tuple[Notice, ...])
        return record


class ChangedDocument(models.Model):
    """A document whose values or state have changed since its outcome was stored."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")


class StoredEnclosure(models.Model):
    """What came with a document and is none itself: a cover note, terms, an e-invoice's PDF."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="enclosures")
    name = models.TextField()
    media_type = models.CharField(max_length=100)
    file = models.CharField(max_length=100, db_index=True)


class StoredPage(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="stored_pages")
    number = models.PositiveIntegerField()
    # Repeated from `data`, so that a long document is laid out without loading its words.
    width = models.FloatField()
    height = models.FloatField()
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "number"], name="one_page_per_number")
        ]

    @cached_property
    def page(self) -> Page:
        return msgspec.msgpack.decode(self.data, type=Page)
