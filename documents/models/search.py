from django.db import models

from documents.models.documents import Document


class SearchEntry(models.Model):
    """What the document list shows of a document's present values, and the terms that find it.

    On SQLite, triggers copy `terms` into an FTS5 table. A migration that rebuilds this table
    drops them, and must create them again.
    """

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="search_entry"
    )
    supplier = models.TextField(blank=True)
    number = models.TextField(null=True)  # noqa: DJ001
    date = models.DateField(null=True)
    # For sorting. `total_text` keeps the digits as they were given.
    total = models.FloatField(null=True)
    total_text = models.TextField(blank=True)
    currency = models.TextField(blank=True)
    terms = models.TextField()
