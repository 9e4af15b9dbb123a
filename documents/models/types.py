from functools import cached_property, lru_cache

import msgspec
from django.conf import settings
from django.db import models

from scoring.schema import Schema


class DocumentType(models.Model):
    name = models.CharField(max_length=64, unique=True)
    current = models.ForeignKey("Definition", models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def definition(self) -> "Definition":
        assert self.current is not None, "set in the transaction that makes the type"
        return self.current

    @property
    def schema(self) -> Schema:
        return self.definition.schema


class Definition(models.Model):
    """One version of a type. It is never changed, so values stored under it stay readable."""

    document_type = models.ForeignKey(DocumentType, models.PROTECT, related_name="definitions")
    version = models.PositiveIntegerField()
    json = models.TextField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document_type", "version"], name="one_definition_per_version"
            )
        ]

    @cached_property
    def schema(self) -> Schema:
        return _decode(self.json)


@lru_cache(maxsize=512)
def _decode(json: str) -> Schema:
    return msgspec.json.decode(json, type=Schema)
