"""What is known of senders. It holds keyed digests, which can be compared and never read."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from documents.models import Document


def _digest(**options: bool) -> "models.CharField[str, str]":
    return models.CharField(max_length=32, blank=True, **options)


class Sender(models.Model):
    """A name without its legal form, and a tax ID, as documents give them together.

    Rows that share either may be one company. They are never merged, because anyone can print
    another company's name or tax ID beside their own.
    """

    key = models.CharField(max_length=32, primary_key=True)
    name = _digest(db_index=True)
    tax_id = _digest(db_index=True)

    @property
    def is_named(self) -> bool:
        return bool(self.name or self.tax_id)

    def namesakes(self) -> Q:
        """Rows whose `sender` has this one's tax ID or name."""
        shared = Q(name=self.name) if self.name else Q()
        if self.tax_id:
            shared |= Q(tax_id=self.tax_id)
        return Q(sender__in=Sender.objects.filter(shared or Q(key=self.key)))


class ConfirmedAccount(models.Model):
    """A bank account that a person approved for a sender."""

    sender = models.ForeignKey(Sender, models.PROTECT, related_name="accounts")
    account = _digest()
    # The first on which it was approved. Withdrawing or correcting that one takes it back.
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sender", "account"], name="one_confirmation")
        ]


class DocumentKeys(models.Model):
    """What tells a document when it comes again in another file."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="+")
    sender = models.ForeignKey(Sender, models.PROTECT, related_name="+")
    number = _digest(db_index=True)
    day = _digest()
    total = _digest(db_index=True)
