"""Loads stored values as the entries that exports, the feed and webhooks all give out."""

from collections.abc import Iterator, Sequence

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast

from documents.families import sent_file
from documents.models import Definition, Document, State, ValueSet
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
            "created_at", "document__state", "document__split_from",
        )  # fmt: skip
        by_id = {row[0]: row for row in rows}
        definitions |= Definition.objects.in_bulk({row[1] for row in rows} - definitions.keys())
        parts = _places_of_parts([row[5] for row in rows if row[-1]])
        for pk, definition, fields, name, confidence, *about, at, state, whole in filter(
            None, map(by_id.get, chunk)
        ):
            schema = definitions[definition].schema
            about += at.isoformat(timespec="seconds"), state in UNSEEN
            details = dict(zip(ABOUT, about, strict=True))
            if whole:
                details["part_of"] = parts[details["document"]]
            yield pk, Entry(name, schema, msgspec.json.decode(fields), details, confidence)


def schemas_of(ids: Sequence[int]) -> list[Schema]:
    """The versions of types that these value sets are stored under, each type's latest first."""
    used: set[int] = set()
    for start in range(0, len(ids), 10 * CHUNK):
        chunk = ValueSet.objects.filter(pk__in=ids[start : start + 10 * CHUNK])
        used.update(chunk.values_list("definition", flat=True).distinct())
    definitions = Definition.objects.filter(pk__in=used).order_by("document_type", "-version")
    return [each.schema for each in definitions]


def _places_of_parts(ids: list[int]) -> dict[int, dict[str, str | int]]:
    return {
        part.pk: {
            "file": sent_file(part).name,
            "first_page": part.first_page,
            "last_page": part.first_page + part.page_count - 1,
        }
        for part in Document.objects.filter(pk__in=ids).select_related("split_from")
    }
