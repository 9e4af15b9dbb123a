"""E-invoices through the running service: how many come out wholly right, and how fast.

python -m benchmarks.einvoices FOLDER [--first N | --after N]
"""

import argparse
import json
import tempfile
import time
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from scoring.builtin_types import BUILTIN_TYPES
from scoring.comparison import compare_records, mentioned_paths
from scoring.record_input import read_record
from scoring.schema import FieldRole
from tests.service import Service

_INVOICE = BUILTIN_TYPES["invoice"]
_LOOSE = (FieldRole.SUPPLIER, FieldRole.BUYER, FieldRole.SUPPLIER_TAX_ID, FieldRole.BANK_ACCOUNT)
SCORED = replace(
    _INVOICE,
    fields=tuple(replace(f, compare="loose") if f.role in _LOOSE else f for f in _INVOICE.fields),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds documents/ and gold.jsonl")
    parser.add_argument("--first", type=int, metavar="N")
    parser.add_argument("--after", type=int, metavar="N")
    options = parser.parse_args()
    lines = (options.folder / "gold.jsonl").read_text().splitlines()[options.after : options.first]
    golds = [read_record(json.loads(line), [SCORED], strict=True) for line in lines]
    files = {gold.file: (options.folder / "documents" / gold.file).read_bytes() for gold in golds}
    with tempfile.TemporaryDirectory() as folder, Service(folder) as service:
        api = service.add_user("manager", "manager")
        started = time.perf_counter()
        batch = api.upload(files, document_type="invoice", mode="machine_only")
        seconds = time.perf_counter() - started
        exported = api.get(f"batches/{batch['id']}/export.jsonl?stage=machine").text.splitlines()
    records = (read_record(json.loads(line), [SCORED], strict=False) for line in exported)
    machine = {record.file: record for record in records}
    right, all_files = Counter[str](), Counter(Path(file).suffix for file in files)
    for gold in golds:
        compared = compare_records(
            gold, machine.get(gold.file), SCORED, scope=mentioned_paths([gold])
        )
        right[Path(gold.file).suffix] += compared.correct
        if not compared.correct:
            print(gold.file, [path for path, tally in compared.by_field.items() if tally.edits])
    for suffix, count in all_files.items():
        print(f"{suffix}: {right[suffix]} of {count} wholly right")
    print(f"{len(files)} files in {seconds:.1f} s. Problems: {batch['problems']}")


if __name__ == "__main__":
    main()
