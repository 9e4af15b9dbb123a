"""What has happened to a document."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from documents.models import Document, Stage, ValueSet
from verification.finishing import Source
from verification.models import Audit, TouchPoint
from verification.reviewing.reviews import schema_of

_REVISIONS = {Source.AUTO.value: "Approved automatically", Source.REPAIR.value: "Repaired"}


class Entry(NamedTuple):
    """One line of a history. With no `person` it was the service. `field` marks an edit."""

    at: datetime
    person: str | None
    action: str
    title: str
    note: str = ""
    field: str = ""
    row: str = ""
    old: str | None = None
    new: str | None = None


def history_of(document: Document) -> list[Entry]:
    """Oldest first."""
    uploaded = Entry(
        document.created_at, document.batch.created_by.username, "uploaded", "Uploaded"
    )
    entries = [uploaded, *_edits(document), *_steps(document), *_audit(document)]
    for values in revisions_of(document).filter(source__in=_REVISIONS):
        author = values.author.username if values.author else None
        title = f"{_REVISIONS[values.source]}, as revision {values.revision}"
        entries.append(Entry(values.created_at, author, values.source, title))
    return sorted(entries, key=lambda entry: entry.at)


def revisions_of(document: Document) -> QuerySet[ValueSet]:
    final = document.value_sets.filter(stage=Stage.FINAL)
    return final.select_related("definition", "author").order_by("revision")


def _edits(document: Document) -> Iterator[Entry]:
    titles = {path: field.title for path, field in schema_of(document).paths.items()}
    titles[TouchPoint.TYPE_FIELD] = "Type"
    records = [values.record for values in (document.machine, document.final) if values]
    tables = (rows for record in records for rows in record.tables.values())
    places = {row.id: f", row {at}" for rows in tables for at, row in enumerate(rows, 1)}
    for point in document.touch_points.select_related("reviewer").order_by("pk"):
        title = titles.get(point.field, point.field) + places.get(point.row, "")
        edit = (point.field, point.row, point.old, point.new)
        yield Entry(point.at, point.reviewer.username, point.kind, title, "", *edit)


def _steps(document: Document) -> Iterator[Entry]:
    for event in document.review_events.select_related("person").order_by("pk"):
        title = event.get_action_display()
        yield Entry(event.at, event.person.username, event.action, title, event.note)


def _audit(document: Document) -> Iterator[Entry]:
    audit = Audit.objects.select_related("auditor", "settled_by").filter(pk=document.pk).first()
    if audit and audit.keyed_at:
        yield Entry(audit.keyed_at, str(audit.auditor), "audited", "Keyed blind for an audit")
    if audit and audit.settled_at and audit.settled_by:
        yield Entry(audit.settled_at, str(audit.settled_by), "settled", "Settled the audit")
