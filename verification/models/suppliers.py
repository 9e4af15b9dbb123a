from django.db import models

from documents.models import Document


class SupplierEntry(models.Model):
    """Whose a document is, its number and its IBAN, as digests that can only be compared."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="supplier_entry"
    )
    supplier = models.CharField(max_length=32)
    number = models.CharField(max_length=32, blank=True)
    iban = models.CharField(max_length=32, blank=True)
    # A person approved these values, or they came as gold to teach with.
    confirmed = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["supplier", "number"]),
            models.Index(fields=["supplier", "iban"]),
        ]
