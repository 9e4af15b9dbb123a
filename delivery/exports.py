"""Choosing what to export, and streaming it."""

from collections.abc import Iterator
from datetime import date

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from accounts.models import User
from delivery.feed import visible_entries
from delivery.models import Export, FeedEntry
from delivery.stored import ABOUT, load_entries
from documents.locks import take_turns
from documents.models import Definition, Document, Mode, Stage, State
from documents.visibility import visible_documents
from scoring.formats.writers import write_csv, write_json_lines, write_xlsx

MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
DELIVERED = (State.APPROVED, State.AUTO_APPROVED)

Chosen = list[tuple[int, int]]
"""The ids of each value set and of its definition."""


def choose(
    user: User,
    stage: str,
    *,
    batch: int | None = None,
    document_type: str = "",
    state: str = "",
    reviewer: str = "",
    reference: str = "",
    first_day: date | None = None,
    last_day: date | None = None,
) -> Chosen:
    """Without a batch, only real work: test sets must not reach the books by accident."""
    documents = visible_documents(user)
    if batch is None:
        documents = documents.filter(batch__mode=Mode.REVIEW, batch__is_test=False)
    wanted = {
        "batch": batch,
        "document_type__name__iexact": document_type,
        "state": state,
        "reviewer__username__iexact": reviewer,
        "reference": reference,
        "finished_at__date__gte": first_day,
        "finished_at__date__lte": last_day,
    }
    documents = documents.filter(**{key: value for key, value in wanted.items() if value})
    if stage == Stage.MACHINE:
        return _values(documents.exclude(state__in=(State.DUPLICATE, State.SPLIT)), Stage.MACHINE)
    # A machine-only batch ends with its machine values, and each record says that they are such.
    return _values(documents.filter(state__in=DELIVERED), Stage.FINAL) + _values(
        documents.filter(state=State.EXTRACTED), Stage.MACHINE
    )


def new_entries(user: User, document_type: str = "") -> QuerySet[FeedEntry]:
    """What none of this person's exports has held."""
    held = Export.entries.through.objects.filter(feedentry=OuterRef("pk"), export__user=user)
    entries = visible_entries(user).filter(~Exists(held), document__state__in=DELIVERED)
    if document_type:
        entries = entries.filter(document__document_type__name__iexact=document_type)
    return entries.exclude(value_set=None)


@transaction.atomic
def export_new(user: User, document_type: str = "") -> Export | None:
    take_turns(f"exports of {user.pk}")
    entries = dict(new_entries(user, document_type).values_list("pk", "document"))
    if not entries:
        return None
    export = user.exports.create(type_name=document_type, documents=len(set(entries.values())))
    link = Export.entries.through
    link.objects.bulk_create(link(export_id=export.pk, feedentry_id=pk) for pk in entries)
    return export


def contents(export: Export) -> Chosen:
    """Each document once, as it stood when the export was made."""
    entries = visible_entries(export.user).filter(exports=export).exclude(value_set=None)
    rows = entries.order_by("pk").values_list("document", "value_set", "value_set__definition")
    return list({document: (values, definition) for document, values, definition in rows}.values())


def download(chosen: Chosen, extension: str, name: str) -> StreamingHttpResponse:
    entries = (entry for _, entry in load_entries([pk for pk, _ in chosen]))
    if extension == "jsonl":
        return attachment(write_json_lines(entries), name, extension)
    definitions = Definition.objects.filter(pk__in={definition for _, definition in chosen})
    schemas = [each.schema for each in definitions.order_by("document_type", "-version")]
    write = write_csv if extension == "csv" else write_xlsx
    return attachment(write(entries, schemas, ABOUT), name, extension)


def attachment(chunks: Iterator[bytes], name: str, extension: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(chunks, content_type=MEDIA_TYPES[extension])
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{extension}") or ""
    response["Cache-Control"] = "private, no-store"
    return response


def _values(documents: QuerySet[Document], stage: Stage) -> Chosen:
    having = documents.exclude(**{stage.value: None}).order_by("pk")
    return list(having.values_list(stage.value, f"{stage.value}__definition"))
