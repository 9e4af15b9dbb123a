"""How often a listed supplier is found, and how quickly.

    python -m benchmarks.lists CORPORA [--size 20000]

Half of the senders of `invoices` are listed, as an ERP would spell them, among made-up suppliers
whose names share their words. Then the other half is. Nothing is taught.
"""

import argparse
import gc
import json
import os
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import django

from benchmarks.corpora import load_corpus
from extraction.engine.extract import extract
from extraction.engine.memory import Memory
from scoring.builtin_types import BUILTIN_TYPES
from scoring.parsing.characters import fold_accents
from scoring.parties import company_key

INVOICE = BUILTIN_TYPES["invoice"]
OTHER_FORM = {"LTD": "LIMITED", "LIMITED": "LTD", "INC": "INCORPORATED", "GMBH": "GMBH CO KG"}
ROLES = ("supplier", "supplier_tax_id", "iban")


def as_in_an_erp(name: str) -> str:
    words = re.sub(r"[^\w ]", "", fold_accents(name)).upper().split()
    return " ".join([*words[:-1], OTHER_FORM.get(words[-1], words[-1])])[:35].strip()


def made_up(count: int, real: list[str]) -> list[list[str]]:
    draw = random.Random(0)
    words = sorted({word for name in real for word in as_in_an_erp(name).split() if len(word) > 3})
    syllables = [first + second for first in "BDFGKLMNPRSTV" for second in "AEIOU"]

    def row(number: int) -> list[str]:
        parts = ["".join(draw.choices(syllables, k=3)), *draw.choices(words, k=draw.randint(0, 3))]
        draw.shuffle(parts)
        name = " ".join([*parts, draw.choice(["GMBH", "LTD", "BV", "SARL", "INC"])])[:35].strip()
        digits = draw.randrange(10**8, 10**9), draw.randrange(10**19, 10**20)
        return [f"X{number}", name, f"DE{digits[0]}", f"DE{digits[1]}"]

    return [row(number) for number in range(count)]


def measure(corpora: Path, size: int) -> None:
    from django.core.management import call_command

    from accounts.models import User
    from lists import entries
    from lists.filling import fill_from_lists
    from lists.reading import ListRow

    call_command("migrate", verbosity=0)
    manager = User.objects.create(username="manager", role="manager")
    lines = (corpora / "invoices" / "gold.jsonl").read_text().splitlines()
    gold = {record["file"]: record["fields"] for record in map(json.loads, lines)}
    senders: dict[str, list[str]] = {}
    for fields in gold.values():
        name, *ids = (fields.get(role) or "" for role in ROLES)
        if name:
            known = senders.setdefault(company_key(name), [as_in_an_erp(name), "", ""])
            known[1:] = [old or new for old, new in zip(known[1:], ids, strict=True)]
    others = made_up(size, [name for name, *_ in senders.values()])
    documents = [
        it
        for it in load_corpus(corpora / "invoices").documents
        if gold[it.path.name].get("supplier")
    ]
    counts, times = Counter(), {"match": [], "match and search of the pages": []}
    for half in (0, 1):
        listed = dict(list(senders.items())[half::2])
        columns = ["ID", "Name", "Tax ID", "IBAN"]
        rows = [*others, *([key, *cells] for key, cells in listed.items())]
        given = [ListRow("", dict(zip(columns, row, strict=True))) for row in rows]
        started = time.process_time()
        target = entries.open_for_change("suppliers", manager)
        entries.apply_changes(entries.plan_import(target, columns, given), manager)
        print(f"{'second' if half else 'first'} import: {time.process_time() - started:.1f} s")
        # Otherwise a collection of the imported rows would be timed as part of a match.
        gc.freeze()
        for document in documents:
            record = extract(INVOICE, document.pages, Memory())
            for name, pages in zip(times, ((), document.pages), strict=True):
                started = time.process_time()
                fill_from_lists(INVOICE, record, pages)
                times[name].append(1000 * (time.process_time() - started))
            key, found = (
                company_key(gold[document.path.name]["supplier"]),
                record.fields["supplier_id"],
            )
            outcome = "none" if found is None else "right" if found.value == key else "wrong"
            counts["listed" if key in listed else "unlisted", outcome] += 1
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{kind} senders, {outcome}: {count} of {len(documents)}")
    for name, each in times.items():
        print(f"{name}: median {statistics.median(each):.1f} ms, most {max(each):.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--size", type=int, default=20_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(TOUCHPOINT_DATA=folder, DJANGO_SETTINGS_MODULE="touchpoint.settings")
        django.setup()
        measure(arguments.corpora, arguments.size)


if __name__ == "__main__":
    main()
