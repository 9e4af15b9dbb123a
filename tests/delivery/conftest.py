import pytest

from tests.delivery.receiver import receiving
from tests.samples import text_pdf


@pytest.fixture
def approve(upload, manager):
    """`approve(name, total)` sends a receipt, approves it with that total and returns its batch."""

    def send(name, total="5.00", kind="receipt", **options):
        predictions = [{"file": name, "fields": {"total": "1.00"}}]
        files = {name: text_pdf([f"Receipt {name}", "Total 1.00"])}
        batch = upload(files, document_type=kind, predictions=predictions, **options)
        review = manager.post("/api/v1/reviews/next/").json()
        change = {"version": review["version"], "fields": {"total": total}}
        assert manager.post(f"/api/v1/reviews/{review['id']}/submit/", change).status_code == 200
        return batch

    return send


@pytest.fixture
def repair():
    from django.db import transaction

    from documents.models import Document
    from documents.values import RevisionSource
    from scoring.records import Record, Value
    from verification.finishing import finish

    @transaction.atomic
    def change(name, total):
        document = Document.objects.get(name=name)
        record = Record(fields={"total": Value(total)})
        finish(document, document.final.definition, record, source=RevisionSource.REPAIR)

    return change


@pytest.fixture
def receiver(monkeypatch):
    """A worker waits for its answers, however busy the machine is."""
    monkeypatch.setattr("delivery.sending.PATIENCE_SECONDS", 60)
    with receiving() as server:
        yield server


@pytest.fixture
def withdraw():
    from delivery.feed import publish
    from documents.models import Document

    def reject(name):
        Document.objects.filter(name=name).update(state="rejected", problem="Not ours")
        publish(Document.objects.get(name=name))

    return reject


@pytest.fixture
def export_new(manager):
    """`export_new(extension, **query)` makes an export of what is new, and gives its bytes."""

    def fetch(extension="jsonl", **query):
        made = manager.post("/api/v1/exports/", {})
        if made.status_code == 204:
            return b""
        file = manager.get(f"/api/v1/exports/{made.json()['id']}.{extension}", query)
        assert file.status_code == 200, file.content
        return b"".join(file.streaming_content)

    return fetch
