"""A draft as the API gives it, and so as the review screen draws it."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec

from documents.lifecycle import DELIVERED
from documents.models import Document
from documents.page_images import page_image_url
from lists.filling import explain_matches
from scoring.records import Record, dump_record
from scoring.schema import Field, Schema
from verification.models import Draft, Review, ReviewAction
from verification.reviewing.concerns import Concern
from verification.reviewing.drafts import LEASE
from verification.reviewing.edits import Edit
from verification.reviewing.reviews import draft_concerns, draft_of, draft_schema
from verification.reviewing.suggestions import suggestions_for

# Concerns are given as they stand now, and a want of evidence is a manager's matter.
_STOPS_TOLD = ("confidence", "coverage", "ceiling", "empty", "sender")


def review_form(review: Review) -> dict[str, Any]:
    document, record = review.document, draft_of(review)
    described = form(review, document, draft_schema(review), record, draft_concerns(review, record))
    decision = getattr(document, "decision", None)
    reasons = decision.reasons if decision and not decision.passed else []
    described |= {
        "batch": document.batch_id,
        "reopened": document.state in DELIVERED,
        "stopped": [each["message"] for each in reasons if each["kind"] in _STOPS_TOLD],
        "suggestions": suggestions_for(review),
        "matches": explain_matches(draft_schema(review), record),
        "enclosures": list(document.enclosures.order_by("pk").values("id", "name")),
        "cuts": document.proposed_cuts,
        "split_from": document.split_from_id,
    }
    passes = document.review_events.filter(action=ReviewAction.PASSED)
    if review.for_manager and (passed := passes.last()):
        described["comment"] = {"by": str(passed.person), "text": passed.note}
    return described


def review_state(review: Review, record: Record, only: Sequence[Edit] | None) -> dict[str, Any]:
    concerns = draft_concerns(review, record)
    described = state(review, draft_schema(review), rows_of(record, only), concerns)
    matches = explain_matches(draft_schema(review), record)
    return described | {"suggestions": suggestions_for(review), "matches": matches}


def rows_of(record: Record, edits: Sequence[Edit] | None) -> Record:
    """The record with only the rows that these edits name. With None, all of it."""
    if edits is None:
        return record
    named = {edit.row for edit in edits}
    tables = {
        name: [row for row in rows if row.id in named] for name, rows in record.tables.items()
    }
    return msgspec.structs.replace(record, tables=tables)


def form(
    draft: Draft, document: Document, schema: Schema, record: Record, concerns: Sequence[Concern]
) -> dict[str, Any]:
    """All that the screen needs. Of the document it gives the name and the pages, no more."""
    return {
        **state(draft, schema, record, concerns),
        **page_layout(document),
        "file": document.name,
        "type": schema.name or None,
        "schema": _layout(schema),
        "sender": document.sender,
        "subject": document.subject,
    }


def page_layout(document: Document) -> dict[str, Any]:
    """What the viewer needs to lay out every page before it has fetched any."""
    sizes = document.stored_pages.order_by("number").values_list("width", "height")
    return {**preview(document), "pages": list(sizes)}


def preview(document: Document) -> dict[str, Any]:
    """Enough to fetch a document's pictures and words before it is claimed."""
    return {"document": document.pk, "first_image": page_image_url(document, 1)}


def state(
    draft: Draft, schema: Schema, record: Record, concerns: Sequence[Concern]
) -> dict[str, Any]:
    """The part of the form that edits change."""
    empty: dict[str, Any] = {field.name: [] if field.is_table else None for field in schema.fields}
    dumped = dump_record(record)
    return {
        "id": draft.pk,
        "version": draft.version,
        "shape": _shape(schema),
        "fields": empty | dumped["fields"],
        "table_confidence": dumped.get("table_confidence", {}),
        "concerns": msgspec.to_builtins(concerns),
        "seconds": draft.seconds,
        "lease_seconds": int(LEASE.total_seconds()),
    }


@lru_cache(maxsize=512)
def _shape(schema: Schema) -> int:
    return zlib.crc32(msgspec.json.encode(_layout(schema)))


@lru_cache(maxsize=512)
def _layout(schema: Schema) -> dict[str, Any]:
    def describe(field: Field) -> dict[str, Any]:
        return {
            "name": field.name,
            "title": field.title,
            "type": field.type,
            "required": field.required,
            "role": field.role,
            "list": field.list_name,
            "computed": bool(field.formula),
            "description": field.description,
            "choices": field.options,
            "columns": [describe(column) for column in field.columns],
        }

    fields = [describe(field) for field in schema.fields]
    return {"title": schema.title, "locale": schema.locale, "fields": fields}
