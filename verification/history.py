"""What has happened to a document."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from documents.models import Document, Stage, ValueSet
from documents.values import RevisionSource
from scoring.records import Record
from verification.models import Audit, TouchPoint
from verification.reviewing.reviews import draft_of, schema_of

_REVISIONS = {
    RevisionSource.AUTO.value: "Approved automatically",
    RevisionSource.REPAIR.value: "Repaired",
    RevisionSource.CORRECTION.value: "Corrected",
}
_FROM_AN_INBOX = {"mailbox": "Received by email", "watchedfolder": "Taken from a watched folder"}
_NOT_FIELDS = {TouchPoint.TYPE_FIELD: "Type", "_cut": "Cut before page"}


class HistoryEntry(NamedTuple):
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


def history_of(document: Document) -> list[HistoryEntry]:
    """Oldest first."""
    entries = [_arrival(document), *_edits(document), *_steps(document), *_audit(document)]
    for values in revisions_of(document).filter(source__in=_REVISIONS).defer("fields"):
        author = values.author.username if values.author else None
        title = f"{_REVISIONS[values.source]}, as revision {values.revision}"
        entries.append(HistoryEntry(values.created_at, author, values.source, title))
    return sorted(entries, key=lambda entry: entry.at)


def revisions_of(document: Document) -> QuerySet[ValueSet]:
    final = document.value_sets.filter(stage=Stage.FINAL)
    return final.select_related("definition", "author").order_by("revision")


def _arrival(document: Document) -> HistoryEntry:
    at, batch = document.created_at, document.batch
    if document.split_from_id:
        return HistoryEntry(at, None, "uploaded", "Split from a longer file")
    if title := _FROM_AN_INBOX.get(batch.inbox_kind):
        return HistoryEntry(at, None, "uploaded", title)
    return HistoryEntry(at, batch.created_by.username, "uploaded", "Uploaded")


def _edits(document: Document) -> Iterator[HistoryEntry]:
    titles = {path: field.title for path, field in schema_of(document).paths.items()} | _NOT_FIELDS
    rows = {
        (table, row.id): f"row {number}"
        for table, table_rows in _on_screen(document).tables.items()
        for number, row in enumerate(table_rows, 1)
    }
    columns = ("at", "reviewer__username", "kind", "field", "row", "old", "new")
    points = document.touch_points.order_by("pk").values_list(*columns)
    for at, person, kind, field, row, old, new in points:
        title, table = titles.get(field, field), field.partition(".")[0]
        if row:
            title += f", {rows.get((table, row), 'a deleted row')} of {titles.get(table, table)}"
        yield HistoryEntry(at, person, kind, title, "", field, row, old, new)


def _on_screen(document: Document) -> Record:
    """The values that the review screen shows, or would if the document were reopened."""
    review = getattr(document, "review", None)
    if review and review.fields is not None:
        return draft_of(review)
    values = document.final or document.machine
    return values.record if values else Record()


def _steps(document: Document) -> Iterator[HistoryEntry]:
    for event in document.review_events.select_related("person").order_by("pk"):
        person = event.person.username if event.person else None
        yield HistoryEntry(event.at, person, event.action, event.get_action_display(), event.note)


def _audit(document: Document) -> Iterator[HistoryEntry]:
    audit = Audit.objects.select_related("auditor", "settled_by").filter(pk=document.pk).first()
    if audit and audit.keyed_at:
        yield HistoryEntry(
            audit.keyed_at, str(audit.auditor), "audited", "Keyed blind for an audit"
        )
    if audit and audit.settled_at and audit.settled_by:
        yield HistoryEntry(audit.settled_at, str(audit.settled_by), "settled", "Settled the audit")
