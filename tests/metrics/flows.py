"""Documents with chosen values, taken through the functions that the service itself uses."""

from itertools import count

from django.utils import timezone

from accounts.models import User
from documents.lifecycle import advance, mark_changed
from documents.models import Batch, Document, DocumentType, Stage, State
from documents.types import checked_schema, create_type
from documents.values import add_revision, store_machine
from scoring.measures.touches import count_touches
from scoring.record_input import read_fields
from verification.models import Audit

BILL = {
    "name": "bill",
    "fields": [
        {"name": "number", "type": "code"},
        {"name": "date", "type": "date"},
        {"name": "total", "type": "amount", "weight": 3},
        {"name": "supplier", "type": "text"},
        {"name": "sku", "type": "code"},
        {"name": "order", "type": "code"},
        {
            "name": "items",
            "type": "table",
            "columns": [{"name": "what", "type": "text"}, {"name": "amount", "type": "amount"}],
        },
    ],
}
# One value of each outcome, and a spurious `sku` that the reviewer lets through.
TRUTH = {
    "number": "A-1",
    "date": "2024-03-01",
    "total": "2734",
    "supplier": "Acme",
    "sku": None,
    "order": None,
}
MACHINE = {"number": "A-1", "date": "2024-03-01", "total": "52734", "sku": "12"}
FINAL = TRUTH | {"sku": "12"}

_numbers = count(1)


def person(name, role="reviewer"):
    return User.objects.get_or_create(username=name, defaults={"role": role})[0]


def kind(name="bill"):
    found = DocumentType.objects.filter(name=name).first()
    return found or create_type(checked_schema(BILL | {"name": name}), author=None)


def batch(document_type="bill", **columns):
    return Batch.objects.create(
        document_type=document_type and kind(document_type),
        created_by=person("sender", "uploader"),
        **columns,
    )


def record(fields, document_type):
    return read_fields(fields, document_type.schema, strict=False)


def arrive(into, machine=MACHINE, *, gold=None, state=State.REVIEW, **columns):
    """A document that has been extracted. `as_type` is the classifier's answer."""
    true_type = into.document_type or kind(columns.pop("true_type", "bill"))
    chosen = kind(columns.pop("as_type", true_type.name))
    made = {name: columns.pop(name) for name in ("source", "model_version") if name in columns}
    columns = {"name": f"{next(_numbers)}.pdf", "document_type": into.document_type, **columns}
    document = Document.objects.create(batch=into, **columns)
    if gold is not None:
        add_revision(
            document, Stage.TRUTH, true_type.definition, record(gold, true_type), source="gold"
        )
    if machine is not None:
        values = record(machine, chosen)
        values.type_confidence = document.type_confidence
        store_machine(document, chosen.definition, values, **made)
    advance(document, state)
    return document


def give(document, stage, fields, source):
    own = DocumentType.objects.get(pk=document.document_type_id)
    add_revision(document, stage, own.definition, record(fields, own), source=source)


def approve(document, fields=FINAL, *, by="rita", seconds=None, **columns):
    give(document, Stage.FINAL, fields, "review")
    advance(document, State.APPROVED, reviewer=person(by), review_seconds=seconds, **columns)
    return document


def auto_approve(document):
    give(document, Stage.FINAL, document.machine.fields, "auto")
    advance(document, State.AUTO_APPROVED)
    return document


def settle(document, truth=TRUTH):
    """As an audit ends: the truth arrives, and what was delivered is repaired."""
    give(document, Stage.TRUTH, truth, "audit")
    give(document, Stage.FINAL, truth, "repair")
    mark_changed(document)
    return document


def report(client, name="summary", **query):
    response = client.get(f"/api/v1/reports/{name}/", query)
    assert response.status_code == 200, response.content
    return response.json()


def counts(block):
    return tuple(block[name] for name in ("tp", "fp", "fn", "tn"))


def audit(document, truth=TRUTH, *, seconds=None, rate=0.05, own_errors=0, by="audrey"):
    """A keyed audit. With no `truth` it is a dispute that still waits for a manager."""
    delivered = document.final.record
    Audit.objects.create(
        document=document,
        definition=document.final.definition,
        rate=rate,
        auditor=person(by),
        seconds=seconds,
        is_open=False,
        disputed=truth is None
        or bool(count_touches(delivered, record(truth, kind()), kind().schema).changes),
        own_errors=None if truth is None else own_errors,
        settled_at=None if truth is None else timezone.now(),
    )
    mark_changed(document)
    return document if truth is None else settle(document, truth)


def sure(fields, confidence):
    return {name: {"value": value, "confidence": confidence} for name, value in fields.items()}
