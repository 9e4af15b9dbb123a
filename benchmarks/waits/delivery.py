"""Fetching approved invoices with line items: exports, the feed and polling."""

import random
from functools import partial
from pathlib import Path

from benchmarks.waits.bench import Bench, Installation, download, show
from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_files import read_records
from scoring.records import Record, Row, Value, dump_fields
from scoring.schema import Field, FieldType

INVOICE = BUILTIN_TYPES["invoice"]
WORDS = ["Steel", "bolt", "Brake", "pads", "Oak", "desk", "Copper", "pipe", "Müller", "& Sons"]
ROWS = 5


def run(bench: Bench) -> None:
    for count in bench.sizes(1_000):
        size, service = f"{count:,} invoices", Installation(bench.folder())
        service.add_manager()
        service.manage("shell", "-c", f"from {__name__} import fill; fill({count})")
        exports = [f"batches/1/export.{extension}" for extension in ("jsonl", "csv", "xlsx")]
        with service:
            service.settle()
            for address in (*exports, "feed/?limit=1000", f"feed/?cursor={count}", "batches/1/"):
                figure = service.meter.measure(partial(download, service.api, address), 3)
                show(f"`{address}`", "API", size, figure)
            for address in exports:
                path = service.folder / Path(address).name
                path.write_bytes(service.api.get(address).content)
                assert sum(1 for _ in read_records(path, [INVOICE], strict=True)) == count


def invented(field: Field, chance: random.Random) -> Value:
    """With its text, confidence, page and box, as extraction gives it."""
    if field.type is FieldType.DATE:
        text = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    elif field.type is FieldType.TEXT:
        text = " ".join(chance.sample(WORDS, 3))
    elif field.type is FieldType.CODE:
        text = f"A{chance.randrange(10**9):09}"
    elif field.choices:
        text = chance.choice(field.choices)
    else:
        text = f"{chance.uniform(-50, 5000):.2f}"
    left, top = round(chance.random() * 0.8, 4), round(chance.random() * 0.9, 4)
    box = (left, top, round(left + 0.1, 4), round(top + 0.02, 4))
    return Value(text, text, round(chance.random(), 4), 1, box)


def fill(count: int) -> None:
    """Store one batch of approved invoices. It runs in the installation's own shell."""
    from django.db import transaction
    from django.db.models import OuterRef, Subquery
    from django.utils import timezone

    from accounts.models import User
    from delivery.models import Event, FeedEntry
    from documents.models import Batch, Document, DocumentType, ValueSet

    chance, kind, items = random.Random(0), DocumentType.objects.get(name="invoice"), INVOICE.tables

    def record() -> Record:
        lines = [
            Row({column.name: invented(column, chance) for column in items[0].columns}, f"r{n}")
            for n in range(ROWS)
        ]
        fields = {field.name: invented(field, chance) for field in INVOICE.scalars}
        return Record(fields=dict(fields), tables={"items": lines})

    with transaction.atomic():
        batch = Batch.objects.create(created_by=User.objects.get(), document_type=kind)
        done = {"batch": batch, "document_type": kind, "finished_at": timezone.now()}
        documents = Document.objects.bulk_create(
            Document(name=f"{n}.pdf", state="approved", **done) for n in range(count)
        )
        final = {"stage": "final", "definition": kind.definition, "source": "review"}
        sets = ValueSet.objects.bulk_create(
            ValueSet(document=each, fields=dump_fields(record()), **final) for each in documents
        )
        own = ValueSet.objects.filter(document=OuterRef("pk")).values("pk")
        batch.documents.update(final=Subquery(own))
        FeedEntry.objects.bulk_create(
            FeedEntry(event=Event.APPROVED, document=each.document, value_set=each) for each in sets
        )
