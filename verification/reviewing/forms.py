"""A draft as the API gives it, and so as the review screen draws it."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec

from documents.models import Document
from documents.page_images import page_image_url
from scoring.records import Record, dump_record
from scoring.schema import Field, Schema
from verification.auto_approval.deciding import TOO_LITTLE_EVIDENCE
from verification.models import Action, Draft, Review
from verification.reviewing.concerns import Concern, Kind, concerns_about
from verification.reviewing.drafts import LEASE
from verification.reviewing.reviews import draft_of, schema_of

# Concerns are given as they stand now, and a want of evidence is a manager's matter.
_NOT_TOLD = {*Kind, TOO_LITTLE_EVIDENCE}


def review_form(review: Review) -> dict[str, Any]:
    document = review.document
    schema, record = schema_of(document), draft_of(review)
    described = form(review, document, schema, record, concerns_about(document, schema, record))
    described |= {"batch": document.batch_id, "reopened": document.final_id is not None}
    decision = getattr(document, "decision", None)
    reasons = decision.reasons if decision and not decision.passed else []
    described["stopped"] = [each["message"] for each in reasons if each["kind"] not in _NOT_TOLD]
    if review.for_manager:
        passed = document.review_events.filter(action=Action.PASSED).latest("pk")
        described["comment"] = {"by": passed.person.username, "text": passed.note}
    return described


def review_state(review: Review) -> dict[str, Any]:
    schema, record = schema_of(review.document), draft_of(review)
    return state(review, schema, record, concerns_about(review.document, schema, record))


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
            "choices": field.choices,
            "columns": [describe(column) for column in field.columns],
        }

    fields = [describe(field) for field in schema.fields]
    return {"title": schema.title, "locale": schema.locale, "fields": fields}
