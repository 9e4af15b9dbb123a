from decimal import Decimal
from typing import Any

from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Sum
from django.utils import timezone

from accounts.secrets import EncryptedTextField
from documents.models import Batch, Document, DocumentType


class Provider(models.TextChoices):
    OPENAI = "openai", "OpenAI-compatible: OpenAI, Azure, Gemini, Ollama, vLLM, llama.cpp"
    ANTHROPIC = "anthropic", "Anthropic"


def _money(**options: Any) -> models.DecimalField:
    return models.DecimalField(
        max_digits=12, decimal_places=6, validators=[MinValueValidator(0)], **options
    )


class LanguageModel(models.Model):
    """A model at a service that an admin has connected. Prices are for a million tokens."""

    name = models.SlugField(max_length=40, unique=True)
    provider = models.CharField(max_length=16, choices=Provider, default=Provider.OPENAI)
    url = models.CharField(max_length=500)
    model = models.CharField(max_length=200)
    key = EncryptedTextField(blank=True)
    images = models.BooleanField(default=False)
    input_price = _money(default=0)
    output_price = _money(default=0)
    monthly_budget = _money(null=True, blank=True)
    piece_characters = models.PositiveIntegerField(
        default=24_000, validators=[MinValueValidator(500)]
    )
    reply_tokens = models.PositiveIntegerField(default=8_000, validators=[MinValueValidator(100)])
    from_settings = models.BooleanField(default=False)
    # Why its last call failed, until one succeeds.
    problem = models.TextField(blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def source(self) -> str:
        """The `source` of its values, under which training learns how far to trust it."""
        return f"model:{self.name}"

    def fee_for(self, input_tokens: int, output_tokens: int) -> Decimal:
        fee = input_tokens * self.input_price + output_tokens * self.output_price
        return round(Decimal(fee) / 1_000_000, 6)

    def spent_this_month(self) -> Decimal:
        start = timezone.localtime().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
        return self.calls.filter(at__gte=start).aggregate(all=Sum("fee"))["all"] or Decimal(0)


class When(models.TextChoices):
    UNSURE = "unsure", "When the engine is unsure"
    ALWAYS = "always", "Always"


class LanguageModelUse(models.Model):
    """A manager's choice for one type. Without a row, no model is ever asked."""

    document_type = models.OneToOneField(
        DocumentType, models.CASCADE, primary_key=True, related_name="+"
    )
    language_model = models.ForeignKey(LanguageModel, models.CASCADE, related_name="uses")
    when = models.CharField(max_length=8, choices=When)


class PaidCall(models.Model):
    """One call's tokens and fee. It holds no text, so it outlives an erasure."""

    language_model = models.ForeignKey(LanguageModel, models.CASCADE, related_name="calls")
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="+")
    input_tokens = models.PositiveIntegerField()
    output_tokens = models.PositiveIntegerField()
    fee = _money()
    seconds = models.FloatField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["language_model", "at"])]


class StoredReply(models.Model):
    """The reply about one piece of a document. Any document that asks the same reuses it."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    question = models.CharField(max_length=64, db_index=True)
    reply = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "question"], name="one_reply_per_question")
        ]


class StoredAnswer(models.Model):
    """A model's values for a whole document of one type, or why there are none."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    document_type = models.ForeignKey(DocumentType, models.CASCADE, related_name="+")
    source = models.CharField(max_length=64)
    # The `fields` object of the record format.
    fields = models.JSONField(null=True)
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document", "document_type"], name="one_answer_per_type"
            )
        ]


class ChoiceComparison(models.Model):
    """A test set, run on the engine, on each model, and on the engine with each."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")
    language_models = models.ManyToManyField(LanguageModel, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class ComparedDocument(models.Model):
    """Counts only. `results` is None while it waits, and empty where it could not be scored."""

    comparison = models.ForeignKey(ChoiceComparison, models.CASCADE, related_name="documents")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    results = models.JSONField(null=True)
