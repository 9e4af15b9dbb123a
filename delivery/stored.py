"""Loads stored values as the entries that exports, the feed and webhooks all give out."""

from collections.abc import Iterator, Sequence

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast

from documents.models import Definition, State, ValueSet
from scoring.formats.writers import Entry
from scoring.schema import Schema

ABOUT = (
    "document", "batch", "reference", "stage", "source", "revision", "recorded_at", "auto_approved",
)  # fmt: skip
UNSEEN = (State.AUTO_APPROVED, State.EXTRACTED)
CHUNK = 500


def load_entries(ids: Sequence[int]) -> Iterator[tuple[int, Entry]]:
    """These value sets in their order, less any erased meanwhile.

    Each chunk is a query of its own, so that a slow download holds nothing open in the database.
    """
    definitions: dict[int, Definition] = {}
    for start in range(0, len(ids), CHUNK):
        chunk = ids[start : start + CHUNK]
        rows = ValueSet.objects.filter(pk__in=chunk, document__erased_at=None).values_list(
            "pk", "definition", Cast("fields", TextField()), "document__name", "type_confidence",
            "document", "document__batch", "document__reference", "stage", "source", "revision",
            "created_at", "document__state",
        )  # fmt: skip
        by_id = {row[0]: row for row in rows}
        definitions |= Definition.objects.in_bulk({row[1] for row in rows} - definitions.keys())
        for pk, definition, fields, name, confidence, *about, at, state in filter(
            None, map(by_id.get, chunk)
        ):
            schema = definitions[definition].schema
            about += at.isoformat(timespec="seconds"), state in UNSEEN
            details = dict(zip(ABOUT, about, strict=True))
            yield pk, Entry(name, schema, msgspec.json.decode(fields), details, confidence)


def schemas_of(ids: Sequence[int]) -> list[Schema]:
    """The versions of types that these value sets are stored under, each type's latest first."""
    used: set[int] = set()
    for start in range(0, len(ids), 10 * CHUNK):
        chunk = ValueSet.objects.filter(pk__in=ids[start : start + 10 * CHUNK])
        used.update(chunk.values_list("definition", flat=True).distinct())
    definitions = Definition.objects.filter(pk__in=used).order_by("document_type", "-version")
    return [each.schema for each in definitions]
