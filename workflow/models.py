from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.secrets import EncryptedTextField
from documents.models import DocumentType

PRIORITIES = [(10, "High"), (0, "Normal"), (-10, "Low")]


class Inbox(models.Model):
    """A place that documents arrive in, and how they are taken."""

    name = models.CharField(max_length=100)
    # None: each document is classified.
    document_type = models.ForeignKey(
        DocumentType, models.PROTECT, null=True, blank=True, related_name="+"
    )
    priority = models.SmallIntegerField(choices=PRIORITIES, default=0)
    split = models.BooleanField(default=True)
    is_active = models.BooleanField(default=True)
    # Its batches count as this person's.
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    next_check_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(null=True)
    # Why the last check failed.
    problem = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(self.kind, args=[self.pk])

    @property
    def kind(self) -> str:
        return str(self._meta.model_name)


class Mailbox(Inbox):
    class SignIn(models.TextChoices):
        PASSWORD = "password", "Any IMAP server, with a password"
        MICROSOFT = "microsoft", "Microsoft 365"
        GOOGLE = "google", "Gmail"

    class Security(models.TextChoices):
        TLS = "tls", "TLS (port 993)"
        STARTTLS = "starttls", "STARTTLS (port 143)"
        NONE = "none", "None (a server on this machine)"

    sign_in = models.CharField(max_length=16, choices=SignIn, default=SignIn.PASSWORD)
    username = models.CharField(max_length=320)

    host = models.CharField(max_length=255, blank=True)
    port = models.PositiveIntegerField(null=True, blank=True)
    security = models.CharField(max_length=8, choices=Security, default=Security.TLS)
    password = EncryptedTextField(blank=True)

    tenant = models.CharField(max_length=255, blank=True)
    client_id = models.CharField(max_length=255, blank=True)
    client_secret = EncryptedTextField(blank=True)
    refresh_token = EncryptedTextField(blank=True)
    access_token = EncryptedTextField(blank=True)
    token_expires_at = models.DateTimeField(null=True)

    folder = models.CharField(max_length=255, default="INBOX")
    # Empty: a message that was taken is marked as read, and stays.
    move_to = models.CharField(max_length=255, blank=True)
    since = models.DateField(default=timezone.localdate)

    # Grows when a change means that every message has to be looked at again.
    revision = models.PositiveIntegerField(default=0)
    # How far the folder has been read. It only saves work: receipts are what prevent repeats.
    uid_validity = models.BigIntegerField(null=True)
    last_uid = models.BigIntegerField(default=0)
    # Messages below this were there at the first look, and only to them does `since` apply.
    first_new_uid = models.BigIntegerField(default=0)


class MailRule(models.Model):
    """The first rule that matches a message decides. An empty condition matches any."""

    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="rules")
    sender = models.CharField(max_length=320, blank=True)
    subject = models.CharField(max_length=255, blank=True)
    ignore = models.BooleanField(default=False)
    # None: as the mailbox says.
    document_type = models.ForeignKey(
        DocumentType, models.PROTECT, null=True, blank=True, related_name="+"
    )
    priority = models.SmallIntegerField(choices=PRIORITIES, null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def matches(self, address: str, subject: str) -> bool:
        """`sender` is an address, or a domain with its subdomains."""
        wanted, address = self.sender.casefold().removeprefix("@"), address.casefold()
        endings = () if "@" in wanted else (f"@{wanted}", f".{wanted}")
        is_from = address == wanted or address.endswith(endings)
        return (is_from or not wanted) and self.subject.casefold() in subject.casefold()


class WatchedFolder(Inbox):
    # Under settings.WATCH_ROOT.
    path = models.CharField(max_length=255, unique=True)
    # When each waiting file was first seen as it is now, by a hash of its name, size and date.
    first_seen = models.JSONField(default=dict)


class ArrivalReceipt(models.Model):
    """A hash of a message or file that was taken. It outlives erasure, or that would come back."""

    key = models.CharField(max_length=64, primary_key=True)
