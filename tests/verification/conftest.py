import pytest

from tests.verification.desk import BILL, Desk, bills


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
