"""What is known of senders, as keyed digests that can only be compared, and a company's lists."""

from itertools import islice

from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.models import Document
from scoring.schema import FieldRole


def _digest(*, db_index: bool = False) -> "models.CharField[str, str]":
    return models.CharField(max_length=32, blank=True, db_index=db_index)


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


class ReferenceList(models.Model):
    """A company's own table, such as its suppliers or its orders, that fields are matched with."""

    name = models.CharField(max_length=64, unique=True)
    columns = models.JSONField(default=list)
    # Together they name an entry. An order's lines have two.
    key_columns = models.JSONField(default=list)
    # By role, the columns that tell a company: its name, tax ID and bank account.
    party_columns = models.JSONField(default=dict)
    size = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    changed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class ListEntry(models.Model):
    """A retired entry matches nothing more, and still explains the documents that name it."""

    list = models.ForeignKey(ReferenceList, models.CASCADE, related_name="entries", db_index=False)
    key = models.CharField(max_length=200)
    # Text by column.
    cells = models.JSONField()
    is_retired = models.BooleanField(default=False)
    # The cells in the forms that are compared. See `lists.entries.index_keys`.
    lead_key = models.CharField(max_length=200)
    name_key = models.CharField(max_length=200, blank=True)
    cut_name_key = models.CharField(max_length=200, blank=True)
    tax_key = models.CharField(max_length=200, blank=True)
    account_key = models.CharField(max_length=200, blank=True)
    search_text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["list", "key"], name="one_entry_per_key")]
        indexes = [
            models.Index(fields=["list", key], name=f"entries_by_{key}")
            for key in ("lead_key", "name_key", "cut_name_key", "tax_key", "account_key")
        ]

    def party(self, role: str) -> str:
        return self.cells.get(self.list.party_columns.get(role), "")

    @property
    def label(self) -> str:
        # By the list's own columns, since PostgreSQL does not keep the order of `cells`.
        name = self.list.party_columns.get(FieldRole.SUPPLIER)
        shown = sorted(self.list.columns, key=lambda column: column != name)
        others = (self.cells.get(each) for each in shown if each not in self.list.key_columns)
        return " · ".join([self.key, *islice(filter(None, others), 2)])


class ChosenEntry(models.Model):
    """What a reviewer chose where matching gave something else. No `key` is no entry at all."""

    list = models.ForeignKey(ReferenceList, models.CASCADE, related_name="+", db_index=False)
    # The digest of the values that it was matched on.
    asked = _digest()
    key = models.CharField(max_length=200, blank=True)
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["list", "asked"], name="one_choice")]


class EntryTotals(models.Model):
    """What one approved document adds to an entry, for rules such as an order's limit."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    entry = _digest(db_index=True)
    # Decimal text, by path.
    totals = models.JSONField()


class PendingImport(models.Model):
    """A file whose changes are on show, until the person who sent it applies them."""

    person = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    content = models.BinaryField()
