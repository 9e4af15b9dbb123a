import itertools

import pytest

from documents.models import Document
from tests.samples import text_pdf
from tests.verification.desk import BILL, OLD_IBAN, Desk, bills


@pytest.fixture
def send_bills(manager, upload):
    """`send_bills({"a": fields})` queues a.pdf as a `bill` with those machine values."""
    assert manager.post("/api/v1/document-types/", BILL).status_code == 201

    def send(fields_by_name, **options):
        files, predictions = bills(**fields_by_name)
        return upload(files, **{"document_type": "bill", "predictions": predictions, **options})

    return send


@pytest.fixture
def ann(client_as):
    return Desk(client_as("reviewer", "ann"))


@pytest.fixture
def bob(client_as):
    return Desk(client_as("reviewer", "bob"))


@pytest.fixture
def screen(live_server, transactional_db, ann, page):
    from tests.verification.screen import Screen

    yield Screen(page, live_server.url, ann.client)
    page.goto("about:blank")


@pytest.fixture
def arrive(manager, upload):
    """`arrive(**values)` sends one sure invoice while auto-approval is on, and returns it."""
    numbers = itertools.count(1)

    def send(document_type="invoice", **changes):
        policy = {"auto_approval": "fixed", "thresholds": {"*": 0.9}}
        manager.patch(f"/api/v1/document-types/{document_type}/policy/", policy)
        name = f"N{next(numbers)}"
        usual = {"supplier": "Acme Ltd", "invoice_number": name, "issue_date": "2026-03-01"}
        usual |= {"iban": OLD_IBAN, "total": f"1{name[1:]}.00"}
        values = (usual if document_type == "invoice" else {}) | changes
        fields = {key: it and {"value": it, "confidence": 0.99} for key, it in values.items()}
        upload(
            {f"{name}.pdf": text_pdf([name])},
            document_type=document_type,
            predictions=[{"file": f"{name}.pdf", "fields": fields}],
        )
        return Document.objects.latest("pk")

    return send


@pytest.fixture
def approved(arrive, ann):
    """An invoice of Acme that Ann has approved, and with it Acme's account."""
    document = arrive()
    ann.next()
    assert ann.submit(seconds=10).status_code == 200
    document.refresh_from_db()
    return document


@pytest.fixture
def boss(manager):
    return Desk(manager)
