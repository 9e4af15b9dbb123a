from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from documents.models import Definition, Document
from verification.models.reviews import Draft


class Audit(Draft):
    """A finished document, keyed again from nothing. It is open until it has been keyed."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="audit"
    )
    # The form that the auditor fills in.
    definition = models.ForeignKey(Definition, models.PROTECT, related_name="+")
    # The chance with which the document was drawn.
    rate = models.FloatField()
    auditor = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    disputed = models.BooleanField(default=False)
    # The auditor's errors against the settled truth: what keying by hand lets through.
    own_errors = models.PositiveIntegerField(null=True)
    settled_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now)
    keyed_at = models.DateTimeField(null=True)
    settled_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["document"], condition=Q(settled_at=None), name="unsettled_audits")
        ]


class Recusal(models.Model):
    """Someone who is not offered a document's audit: they saw its values, or only skipped it.

    It names the document, because its values can be seen before it is drawn for audit.
    """

    document = models.ForeignKey(Document, models.CASCADE, related_name="recusals")
    person = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    saw_values = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "person", "saw_values"], name="one_recusal")
        ]
