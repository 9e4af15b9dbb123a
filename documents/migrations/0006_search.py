"""The search entries, their full-text index, and an entry for each document that there is."""

from typing import Any
from itertools import islice

import django.db.models.deletion
import msgspec
from django.db import migrations, models

from documents.search.index import SEARCHED_COLUMNS, entry_columns
from scoring.records import load_fields
from scoring.schema import Schema

ADD = "INSERT INTO documents_search(rowid, terms) VALUES (new.document_id, new.terms);"
REMOVE = """INSERT INTO documents_search(documents_search, rowid, terms)
    VALUES ('delete', old.document_id, old.terms);"""
CREATE_INDEX = {
    "sqlite": [
        """CREATE VIRTUAL TABLE documents_search USING fts5(terms, content=documents_searchentry,
            content_rowid=document_id, tokenize=ascii, detail=none, columnsize=0)""",
        "CREATE VIRTUAL TABLE documents_search_terms USING fts5vocab(documents_search, instance)",
        f"CREATE TRIGGER documents_search_insert AFTER INSERT ON documents_searchentry BEGIN {ADD} END",
        f"CREATE TRIGGER documents_search_delete AFTER DELETE ON documents_searchentry BEGIN {REMOVE} END",
        f"""CREATE TRIGGER documents_search_update AFTER UPDATE ON documents_searchentry
            WHEN old.terms != new.terms BEGIN {REMOVE} {ADD} END""",
    ],
    "postgresql": [
        """CREATE INDEX documents_search ON documents_searchentry
            USING gin (array_to_tsvector(string_to_array(terms, ' ')))
            WITH (gin_pending_list_limit = 256)""",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in CREATE_INDEX[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_index(apps: Any, schema_editor: Any) -> None:
    # The triggers, and PostgreSQL's index, go with the entries' table.
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("DROP TABLE documents_search_terms")
        schema_editor.execute("DROP TABLE documents_search")


def fill(apps: Any, schema_editor: Any) -> None:
    SearchEntry = apps.get_model("documents", "SearchEntry")
    definitions = apps.get_model("documents", "Definition").objects.values_list("pk", "json")
    schemas = {pk: msgspec.json.decode(json, type=Schema) for pk, json in definitions}
    documents = (
        apps.get_model("documents", "Document").objects.filter(erased_at=None).order_by("pk")
    )
    stages = ("final__definition", "final__fields", "machine__definition", "machine__fields")
    rows = documents.values_list("pk", *stages, *SEARCHED_COLUMNS).iterator(500)

    def entry(*row: Any) -> Any:
        pk, final, final_fields, machine, machine_fields, *texts = row
        schema = schemas.get(final or machine, Schema(""))
        record = load_fields(final_fields if final else machine_fields, schema)
        return SearchEntry(document_id=pk, **entry_columns(texts, schema, record))

    while some := list(islice(rows, 500)):
        SearchEntry.objects.bulk_create(entry(*row) for row in some)


class Migration(migrations.Migration):
    dependencies = [("documents", "0005_cuts_and_enclosures")]

    operations = [
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="search_entry",
                        serialize=False,
                        to="documents.document",
                    ),
                ),
                ("supplier", models.TextField(blank=True)),
                ("number", models.TextField(null=True)),
                ("date", models.DateField(null=True)),
                ("total", models.FloatField(null=True)),
                ("total_text", models.TextField(blank=True)),
                ("currency", models.TextField(blank=True)),
                ("terms", models.TextField()),
            ],
        ),
        migrations.RunPython(create_index, drop_index),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
