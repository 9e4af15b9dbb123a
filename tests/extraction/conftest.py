import pytest

from tests.extraction.papers import ORDER, gold, letters, orders


@pytest.fixture
def order_type(manager):
    assert manager.post("/api/v1/document-types/", ORDER).status_code == 201


@pytest.fixture
def send(upload, order_type):
    """`send(numbers, ...)` uploads those orders."""
    return lambda numbers, **options: upload(orders(numbers), document_type="order", **options)


@pytest.fixture
def teach(send):
    return lambda numbers, **changes: send(numbers, mode="teach", gold=gold(numbers, **changes))


@pytest.fixture
def teach_letters(manager, upload):
    for kind in ("complaint", "enquiry"):
        assert manager.post("/api/v1/document-types/", {"name": kind}).status_code == 201

    def teach_them(counts, start=0):
        files, records = letters(counts, start)
        return upload(files, mode="teach", gold=records)

    return teach_them
