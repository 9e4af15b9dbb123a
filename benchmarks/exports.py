"""How long exports, polls and backups take, on a real server with SQLite.

python -m benchmarks.exports [--documents 10000] [--rows 5] [--runs 3]
"""

import argparse
import os
import random
import tempfile
import time
from pathlib import Path
from statistics import median

import django

from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_files import read_records
from scoring.records import Record, Row, Value, dump_fields
from scoring.schema import Field, FieldType
from tests.service import Api, Service

INVOICE = BUILTIN_TYPES["invoice"]
WORDS = ["Steel", "bolt", "Brake", "pads", "Oak", "desk", "Copper", "pipe", "Müller", "& Sons"]


def invented(field: Field, chance: random.Random) -> Value:
    """With its text, confidence, page and box, as extraction gives it."""
    if field.type is FieldType.DATE:
        text = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    elif field.type is FieldType.TEXT:
        text = " ".join(chance.sample(WORDS, 3))
    elif field.type is FieldType.CODE:
        text = f"A{chance.randrange(10**9):09}"
    else:
        text = f"{chance.uniform(-50, 5000):.2f}"
    left, top = round(chance.random() * 0.8, 4), round(chance.random() * 0.9, 4)
    box = (left, top, round(left + 0.1, 4), round(top + 0.02, 4))
    return Value(text, text, round(chance.random(), 4), 1, box)


def fill(count: int, rows: int) -> int:
    """Store approved invoices, and return their batch's id."""
    from django.db import transaction
    from django.db.models import OuterRef, Subquery
    from django.utils import timezone

    from accounts.models import User
    from documents.models import Batch, Document, DocumentType, Event, FeedEntry, ValueSet

    chance, kind, items = random.Random(0), DocumentType.objects.get(name="invoice"), INVOICE.tables

    def record() -> Record:
        lines = [
            Row({column.name: invented(column, chance) for column in items[0].columns}, f"r{n}")
            for n in range(rows)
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
    return batch.pk


def server_cpu(service: Service) -> float:
    """Linux only; elsewhere it shows as nan."""
    stat = Path(f"/proc/{service.processes[0].pid}/stat")
    if not stat.exists():
        return float("nan")
    return sum(map(int, stat.read_text().rpartition(")")[2].split()[11:13])) / 100


def measure(service: Service, api: Api, url: str, runs: int) -> tuple[bytes, str]:
    walls, cpus, firsts = [], [], []
    for _ in range(runs):
        cpu, start = server_cpu(service), time.perf_counter()
        response = api.get(url, stream=True)
        firsts.append(time.perf_counter() - start)
        content = b"".join(response.iter_content(1 << 20))
        walls.append(time.perf_counter() - start)
        cpus.append(server_cpu(service) - cpu)
        response.raise_for_status()
    figures = f"{median(walls):.2f} s, server CPU {median(cpus):.2f} s"
    return content, f"{figures}, first byte {median(firsts):.2f} s, {len(content) / 1e6:.1f} MB"


def poll(service: Service, api: Api, url: str, times: int = 200) -> str:
    api.get(url).raise_for_status()
    cpu, start = server_cpu(service), time.perf_counter()
    for _ in range(times):
        api.get(url).raise_for_status()
    wall, cpu = time.perf_counter() - start, server_cpu(service) - cpu
    return f"{wall / times * 1000:.1f} ms, server CPU {cpu / times * 1000:.1f} ms"


def command(service: Service, *arguments: str | Path) -> str:
    before = os.times()
    service.run(*arguments)
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    return f"{after.elapsed - before.elapsed:.2f} s, CPU {cpu:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--rows", type=int, default=5)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        service = Service(folder)
        api = service.add_user("benchmark", "manager")
        os.environ.update(service.environment, DJANGO_SETTINGS_MODULE="touchpoint.settings")
        django.setup()
        batch = fill(options.documents, options.rows)
        try:
            service.start("web")
            for extension in ("jsonl", "csv", "xlsx"):
                url = f"batches/{batch}/export.{extension}"
                content, figures = measure(service, api, url, options.runs)
                path = Path(folder) / f"export.{extension}"
                path.write_bytes(content)
                start = time.process_time()
                count = sum(1 for _ in read_records(path, [INVOICE], strict=True))
                assert count == options.documents
                print(
                    f"{extension}: {figures}; read back in {time.process_time() - start:.1f} s CPU"
                )
            start = time.perf_counter()
            made = api.post("exports/", json={}).json()
            print(f"marking {made['documents']} as exported: {time.perf_counter() - start:.2f} s")
            print(
                "feed, 1,000 entries:", measure(service, api, "feed/?limit=1000", options.runs)[1]
            )
            print("feed, nothing new:", poll(service, api, f"feed/?cursor={options.documents}"))
            print("the batch's progress:", poll(service, api, f"batches/{batch}/"))
            backup = Path(folder) / "backup.zip"
            print("backup:", command(service, "backup", backup))
            print("restore:", command(Service(Path(folder) / "restored"), "restore", backup))
        finally:
            service.stop()


if __name__ == "__main__":
    main()
