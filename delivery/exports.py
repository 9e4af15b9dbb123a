"""Choosing what to export, and streaming it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from accounts.models import User
from delivery.changes import Effect, Shipment, marked_entries, standing
from delivery.feed import visible_entries
from delivery.layouts.editing import spec_of
from delivery.layouts.rendering import layout_file, layout_workbook, named_rows, postings, year_of
from delivery.layouts.spec import LayoutSpec
from delivery.models import Export, ExportLayout, FeedEntry
from delivery.receipts import record_download
from delivery.stored import ABOUT, load_entries, schemas_of
from documents.errors import Conflict
from documents.lifecycle import DELIVERED
from documents.locks import take_turns
from documents.models import Document, Mode, Stage, State
from documents.visibility import visible_documents
from scoring.formats.writers import write_csv, write_json_lines, write_xlsx

MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_CHARSETS = {"utf-8-sig": "utf-8", "cp1252": "windows-1252"}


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
) -> list[Shipment]:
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
        return _values(
            documents.exclude(state__in=(State.DUPLICATE, State.SPLIT, State.JOINED)), Stage.MACHINE
        )
    # A machine-only batch ends with its machine values, and each record says that they are such.
    return _values(documents.filter(state__in=DELIVERED), Stage.FINAL) + _values(
        documents.filter(state=State.EXTRACTED), Stage.MACHINE
    )


def latest(user: User, count: int) -> list[Shipment]:
    """The last documents delivered."""
    delivered = visible_documents(user).filter(state__in=DELIVERED).order_by("-pk")
    return [Shipment(*row) for row in delivered.values_list("pk", "final")[:count]]


def unexported(user: User, document_type: str = "") -> QuerySet[FeedEntry]:
    entries = visible_entries(user).exclude(Exists(_held_by(user.exports.all())))
    if document_type:
        entries = entries.filter(document__document_type__name__iexact=document_type)
    return entries


def news(user: User, document_type: str = "") -> list[Shipment]:
    """What has changed since this person's last export."""
    return _shipments(unexported(user, document_type), user.exports.all())


def exported_by_others(user: User) -> list[tuple[str, int]]:
    """Who has exported how many of the documents that are new to this person."""
    entries = unexported(user).filter(exports__isnull=False).order_by("exports__user__username")
    by_person = entries.values_list("exports__user__username")
    return list(by_person.annotate(Count("document", distinct=True)))


@transaction.atomic
def export_new(user: User, document_type: str = "") -> Export | None:
    take_turns(f"exports of {user.pk}")
    if not news(user, document_type):
        return None
    entries = list(unexported(user, document_type).values_list("pk", flat=True))
    export = user.exports.create(type_name=document_type)
    link = Export.entries.through
    link.objects.bulk_create(link(export_id=export.pk, feedentry_id=pk) for pk in entries)
    counts = Counter(each.effect for each in contents(export))
    export.documents = counts.total()
    export.replaced, export.withdrawn = counts[Effect.REPLACED], counts[Effect.WITHDRAWN]
    export.save()
    return export


@transaction.atomic
def take_back(export: Export) -> None:
    """Forget an export that never reached the books, so that its documents are new again."""
    take_turns(f"exports of {export.user_id}")
    if export.user.exports.filter(pk__gt=export.pk).exists():
        raise Conflict("Your later exports build on this one. Take them back first.")
    export.delete()


def contents(export: Export) -> list[Shipment]:
    """Each document once, as it stood when the export was made."""
    entries = visible_entries(export.user).filter(exports=export)
    return _shipments(entries, export.user.exports.filter(pk__lt=export.pk))


def download(
    user: User,
    shipments: list[Shipment],
    extension: str,
    name: str,
    *,
    is_news: bool = False,
    layout: ExportLayout | None = None,
    year: int | None = None,
) -> StreamingHttpResponse:
    if layout:
        return _download_in_layout(user, shipments, extension, name, spec_of(layout), year)
    ids = [pk for each in shipments if (pk := each.values or each.undoes)]
    entries = marked_entries(shipments) if is_news else (entry for _, entry in load_entries(ids))
    if extension == "jsonl":
        chunks = write_json_lines(entries)
    else:
        write = write_csv if extension == "csv" else write_xlsx
        chunks = write(entries, schemas_of(ids), (*ABOUT, "change") if is_news else ABOUT)
    return attachment(recorded(user, shipments, chunks), name, extension)


def recorded(user: User, shipments: list[Shipment], chunks: Iterable[bytes]) -> Iterator[bytes]:
    given = [(each.document, each.values) for each in shipments]
    is_whole = False
    try:
        yield from chunks
        is_whole = True
    finally:
        record_download(user, given, is_whole=is_whole)


def attachment(chunks: Iterable[bytes], name: str, extension: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(chunks, content_type=MEDIA_TYPES[extension])
    response["Content-Disposition"] = content_disposition_header(True, f"{name}.{extension}") or ""
    response["Cache-Control"] = "private, no-store"
    return response


def _download_in_layout(
    user: User,
    shipments: list[Shipment],
    extension: str,
    name: str,
    spec: LayoutSpec,
    year: int | None,
) -> StreamingHttpResponse:
    entries = [entry for entry in postings(shipments) if not year or year_of(entry) in (year, None)]
    held = {entry.about["document"] for entry in entries}
    if extension == "csv":
        content = layout_file(spec, entries)
    elif extension == "jsonl":
        content = b"".join(msgspec.json.encode(row) + b"\n" for row in named_rows(spec, entries))
    else:
        content = layout_workbook(spec, entries)
    chunks = recorded(user, [each for each in shipments if each.document in held], [content])
    response = attachment(chunks, spec.file_prefix + name + (f"-{year}" if year else ""), extension)
    if extension == "csv":
        response["Content-Type"] = (
            f"text/csv; charset={_CHARSETS.get(spec.encoding, spec.encoding)}"
        )
    return response


def _values(documents: QuerySet[Document], stage: Stage) -> list[Shipment]:
    having = documents.exclude(**{stage.value: None}).order_by("pk")
    return [Shipment(*row) for row in having.values_list("pk", stage.value)]


def _held_by(exports: QuerySet[Export]) -> QuerySet[Any]:
    return Export.entries.through.objects.filter(feedentry=OuterRef("pk"), export__in=exports)


def _shipments(entries: QuerySet[FeedEntry], earlier: QuerySet[Export]) -> list[Shipment]:
    """Each document's last entry, against the last that the earlier exports held."""
    held = FeedEntry.objects.filter(Exists(_held_by(earlier)), document=OuterRef("document"))
    rows = entries.annotate(had=Subquery(standing(held)[:1])).order_by("pk")
    latest = {row[0]: Shipment(*row) for row in rows.values_list("document", "value_set", "had")}
    return [each for each in latest.values() if each.values != each.undoes]
