import random
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from documents.models import Batch, Document, DocumentType, SearchEntry, Stage
from documents.search.index import purge_erased_terms
from documents.search.queries import search_documents
from documents.values import add_revision
from scoring.records import load_fields

ACME = {
    "supplier": "Müller & Söhne GmbH",
    "invoice_number": "INV-0042/B",
    "issue_date": "2022-09-08",
    "supplier_tax_id": "DE 123 456 789",
    "iban": "GB82WEST12345698765432",
    "subtotal": "1939",
    "total": {"value": "4094.94", "alternatives": [{"value": "777.77"}]},
    "items": [{"description": "50% off_cut 東京都の地図"}],
}
OTHER = {"supplier": "Northwind", "invoice_number": "B-88", "total": "193900.00"}


@pytest.fixture
def add(manager):
    batch = Batch.objects.create(created_by=manager.user)
    definition = DocumentType.objects.get(name="invoice").definition

    def store(name, fields, **columns):
        document, _ = Document.objects.get_or_create(batch=batch, name=name, defaults=columns)
        record = load_fields(fields, definition.schema)
        add_revision(document, Stage.FINAL, definition, record, source="review")
        return document

    return store


def found(query):
    return sorted(search_documents(Document.objects.all(), query).values_list("name", flat=True))


def test_values_are_found_however_they_are_written(add):
    add("one.pdf", ACME, sender="billing@example.com")
    add("two.pdf", OTHER)
    amounts = ["4,094.94", "4.094,94", "4 094,94 €", "£4094.94", "4094", "1939.00", "1.939,00"]
    codes = ["DE123456789", "de 123 456 789", "123456789", "GB82 WEST 1234 5698 7654 32"]
    numbers = ["inv-0042/b", "INV 0042", "42"]
    dates = ["2022-09-08", "8.9.2022", "9/8/2022", "8 September 2022", "2022-09"]
    words = ["MULLER", "Müller & Söhn", "example.com", "ONE.pdf", "50% OFF_c", "京都"]
    mixed = ["müller 4,094.94", "1939.00 DE 123 456 789 gmbh"]

    for query in [*amounts, *codes, *numbers, *dates, *words, *mixed]:
        assert found(query) == ["one.pdf"], query


def test_every_word_must_be_in_a_present_value(add):
    add("one.pdf", ACME)
    add("two.pdf", OTHER | {"invoice_number": "A-77"})
    add("two.pdf", OTHER)

    assert found("b-88") == ["two.pdf"]
    for query in ["A-77", "777.77", "4094.95", "northwind 4,094.94", "total", "%", '(["', "大阪"]:
        assert found(query) == [], query


def test_any_text_is_found_by_itself_and_no_query_is_a_syntax_error(add):
    chance = random.Random(1)
    signs = "ab Zé9 0.,-'\"*:&|!()\\^東ßİ٣½ที่"
    for _ in range(60):
        text = "x" + "".join(chance.choices(signs, k=chance.randint(1, 60)))
        add("one.pdf", {"supplier": text})
        assert found(text) == ["one.pdf"], text


@pytest.mark.parametrize("count", [2, 5])
def test_a_word_s_beginning_finds_it_among_few_or_many(add, monkeypatch, count):
    for limit in ("MOST_COMPLETIONS", "MOST_HITS_LISTED"):
        monkeypatch.setattr(f"documents.search.queries.{limit}", 3)
    names = [f"{number}.pdf" for number in range(count)]
    for name, ending in zip(names, ["", "s", "smith", "ä", "0"], strict=False):
        add(name, {"supplier": f"Northwind{ending}"})
    add("other.pdf", {"supplier": "Nortia"})

    assert found("north") == found("northwind") == names


def test_the_migration_indexes_what_was_there(add):
    add("one.pdf", ACME)
    before = list(SearchEntry.objects.values())
    SearchEntry.objects.all().delete()
    assert found("4,094.94") == []

    import_module("documents.migrations.0006_search").fill(apps, None)

    assert list(SearchEntry.objects.values()) == before
    assert found("4,094.94") == ["one.pdf"]


def test_purging_leaves_no_erased_term_in_the_index(transactional_db, add, monkeypatch):
    monkeypatch.setattr("documents.search.index.PAGES_MERGED_AT_ONCE", 1)
    add("one.pdf", {"supplier": "Zebedee"})
    filler = " ".join(f"w{number * 7919}" for number in range(3000))
    add("two.pdf", {"supplier": f"Northwind {filler}"})
    add("one.pdf", {"supplier": "Quixote"}).search_entry.delete()

    purge_erased_terms()

    assert (found("quixote"), found("northwind")) == ([], ["two.pdf"])
    if connection.vendor == "sqlite":
        blocks = connection.cursor().execute("SELECT block FROM documents_search_data").fetchall()
        stored = b"".join(block for (block,) in blocks)
        assert b"orthwind" in stored
        assert b"ebedee" not in stored
        assert b"uixote" not in stored
