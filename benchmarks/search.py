"""Times searches of the document list: `python -m benchmarks.search FOLDER [DOCUMENTS]`.

With DATABASE_URL set it fills that database, which must be empty, instead of SQLite in FOLDER.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Iterator
from itertools import islice

import django

WORDS = [f"{a}{b}{c}{d}" for a in "bdfgklmnprst" for b in "aeiou" for c in "lmnrst" for d in "aeo"]
SUPPLIERS = 20_000
AT_ONCE = 20_000


def invoice(number: int) -> dict[str, str]:
    """Its values depend on its number alone, so a query can be made for any one of them."""
    chance, supplier = random.Random(number), number % SUPPLIERS
    first, second = (WORDS[at] for at in divmod(supplier, len(WORDS)))
    return {
        "supplier": f"{first}{second} trading ltd",
        "number": f"INV-{number:07}",
        "tax_id": f"DE {100 + supplier % 900} {100 + supplier // 900} {chance.randrange(100, 103)}",
        "total": f"{chance.randrange(10_000)}.{chance.randrange(1, 10)}{chance.randrange(1, 10)}",
        "day": f"202{chance.randrange(7)}{chance.randint(1, 12):02}{chance.randint(1, 28):02}",
        "items": " ".join(chance.choices(WORDS, k=9)),
        "amounts": " ".join(f"x{chance.randrange(3000)}x{chance.randrange(99)}" for _ in range(8)),
    }


def terms(number: int) -> str:
    """As `document_terms` gives them, which would take most of the time if it were called."""
    values = invoice(number)
    code = values["tax_id"].lower().split()
    return " ".join(
        [
            f"scan{number}pdf {number}pdf pdf eur inv{number:07} inv {number:07} {number}",
            *("".join(code[at:]) for at in range(3)),
            *code,
            "x" + values["total"].replace(".", "x"),
            *(values[name] for name in ("supplier", "day", "items", "amounts")),
        ]
    )


def queries(number: int) -> Iterator[tuple[str, str]]:
    values = invoice(number)
    total = f"{float(values['total']):,.2f}"
    yield "An invoice number", values["number"]
    yield "An amount", total
    yield "A tax ID with spaces", values["tax_id"]
    yield "A supplier and an amount", f"{values['supplier']} {total}"
    yield "Nothing found", f"missing{number}"
    yield "A word on every document", "trading"


def fill(count: int) -> None:
    from django.core.management import call_command
    from django.db import connection, transaction

    from accounts.models import User
    from documents.models import Batch, Document, SearchEntry, State

    call_command("migrate", verbosity=0)
    manager, is_new = User.objects.get_or_create(username="manager", role="manager")
    if not is_new:
        return
    first = Document.objects.create(
        batch=Batch.objects.create(created_by=manager), state=State.APPROVED
    )
    columns = ", ".join(f'"{f.column}"' for f in Document._meta.fields if not f.primary_key)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            f"""WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
            INSERT INTO documents_document (id, {columns})
            SELECT i, {columns} FROM n, documents_document WHERE id = {first.pk}"""
        )
    numbers = iter(range(1, count + 1))
    while some := list(islice(numbers, AT_ONCE)):
        SearchEntry.objects.bulk_create(SearchEntry(document_id=n, terms=terms(n)) for n in some)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")


def main(folder: str, count: int) -> None:
    os.environ |= {"TOUCHPOINT_DATA": folder, "DJANGO_SETTINGS_MODULE": "touchpoint.settings"}
    django.setup()
    from django.test import Client

    from accounts.models import User

    fill(count)
    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get())
    seconds: dict[str, list[float]] = {}
    for number in random.Random(0).sample(range(1, count), 9):
        for name, query in queries(number):
            start = time.perf_counter()
            page = client.get("/documents/", {"q": query}).text
            seconds.setdefault(name, []).append(time.perf_counter() - start)
            assert ("No document matches" in page) == (name == "Nothing found"), query
    for name, times in seconds.items():
        print(f"{name}: median {statistics.median(times) * 1000:.0f} ms")
    print(f"Load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time the search of generated documents.")
    parser.add_argument("folder")
    parser.add_argument("count", type=int, nargs="?", default=1_000_000)
    main(**vars(parser.parse_args()))
