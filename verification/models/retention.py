from django.db import models


class Retention(models.Model):
    """How long finished documents are kept. There is one row, or none to keep them for ever."""

    days = models.PositiveIntegerField()
