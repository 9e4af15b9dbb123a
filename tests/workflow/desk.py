"""What the tests of this folder do again and again, through the API."""

import json
from pathlib import Path

from django.apps import apps
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from documents.models import Document
from tests.samples import text_pdf

SUPPLIERS = ("Alder Timber Ltd", "Brook Marine Ltd", "Cedar Paints Ltd")


def invoice_page(supplier, number):
    return [
        *(supplier, f"{number} Harbour Road, Bristol", "", "INVOICE"),
        *(f"Invoice number: N-{number}", f"Invoice date: 2024-03-{number % 28 + 1:02}", ""),
        *(f"Total {number}.00", "Page 1 of 1"),
    ]


PAGES = [invoice_page(supplier, 101 + at) for at, supplier in enumerate(SUPPLIERS)]
STACK = text_pdf(*PAGES)


def claim(client, name=None):
    url = f"/api/v1/reviews/{named(name).pk}/claim/" if name else "/api/v1/reviews/next/"
    response = client.post(url)
    assert response.status_code == 200, response.content
    return response.json()


def act(client, review, action, **body):
    url = f"/api/v1/reviews/{review['id']}/{action}/"
    response = client.post(url, {"version": review["version"], **body})
    assert response.status_code < 300, response.content
    return response


def approve(client, name=None, **fields):
    review = claim(client, name)
    act(client, review, "submit", fields=fields, reason="Checked.")
    return review


def attach(client, batch, records):
    gold = SimpleUploadedFile("gold.jsonl", "\n".join(map(json.dumps, records)).encode())
    return client.post(f"/api/v1/batches/{batch['id']}/gold/", {"gold": gold}, "multipart")


def named(name):
    return Document.objects.filter(name=name).latest("pk")


def content_of(response):
    return b"".join(response.streaming_content)


def delivered(client):
    return [entry["data"]["file"] for entry in client.get("/api/v1/feed/").json()["results"]]


def stored_files():
    return sorted(path for path in Path(default_storage.location).rglob("*") if path.is_file())


def tables_holding(text):
    def as_text(cell):
        return str(bytes(cell) if isinstance(cell, memoryview) else cell).casefold()

    return [
        model.__name__
        for model in apps.get_models()
        if any(
            text.casefold() in as_text(cell)
            for row in model._base_manager.values_list()
            for cell in row
        )
    ]
