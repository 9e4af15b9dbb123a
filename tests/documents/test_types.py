import pytest

from documents.models import Document
from tests.samples import invoice_pdf

NOTE = {
    "name": "note",
    "locale": "en_GB",
    "fields": [{"name": "total", "type": "amount", "role": "total"}],
}
URL = "/api/v1/document-types/"


def test_invoice_and_receipt_are_built_in(manager):
    assert [kind["name"] for kind in manager.get(URL).json()["results"]] == ["invoice", "receipt"]


def test_a_type_reads_back_as_it_was_made(manager):
    assert manager.post(URL, NOTE).status_code == 201

    assert manager.get(f"{URL}note/").json() == NOTE


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "Invoice"}, "exists already"),
        ({"name": "a b"}, "must start with a letter"),
        ({"locale": "xx_YY"}, "'xx_YY' is not known"),
        ({"fields": [{"name": "a", "type": "money"}]}, "fields[0].type"),
        ({"fields": [{"name": "a", "type": "table"}]}, "'a' needs columns"),
        ({"fields": NOTE["fields"] * 2}, "'total' is defined twice"),
        ({"rules": ["tax == total"]}, "tax"),
    ],
)
def test_a_bad_type_is_refused_with_its_cause(manager, change, cause):
    response = manager.post(URL, NOTE | change)

    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_changing_a_type_leaves_earlier_values_and_figures_readable(manager, upload):
    manager.post(URL, NOTE)
    records = [{"file": "a.pdf", "fields": {"total": "120.00"}}]
    options = {
        "document_type": "note",
        "mode": "machine_only",
        "gold": records,
        "predictions": records,
    }
    upload({"a.pdf": invoice_pdf()}, **options)

    changed = manager.put(f"{URL}note/", NOTE | {"fields": [{"name": "day", "type": "date"}]})

    assert changed.status_code == 200
    assert Document.objects.get().machine.record.fields["total"].value == "120.00"
    assert manager.get("/api/v1/reports/summary/").json()["machine"]["tp"] == 1


def test_a_limited_manager_sees_the_type_that_they_make(client_as):
    limited = client_as("manager", only_types=["receipt"])

    limited.post(URL, NOTE)

    assert [kind["name"] for kind in limited.get(URL).json()["results"]] == ["note", "receipt"]


def delete(client, name):
    return client.post(f"/types/{name}/edit/", {"delete": ""}, format="multipart", follow=True).text


def test_a_type_that_nothing_has_used_can_be_deleted(manager, client_as):
    manager.post(URL, NOTE)
    manager.put(f"{URL}note/", NOTE | {"label": "Memo"})
    limited = client_as("reviewer", only_types=["note", "receipt"]).user

    assert "The type note is deleted" in delete(manager, "note")

    assert manager.get(f"{URL}note/").status_code == 404
    limited.refresh_from_db()
    assert limited.only_types == ["receipt"]


def test_a_type_that_a_batch_has_used_stays_whole(manager, upload):
    manager.post(URL, NOTE)
    upload({"a.txt": b"text"}, document_type="note")

    assert "has been used" in delete(manager, "note")
    assert manager.get(f"{URL}note/").json() == NOTE


def test_deleting_a_type_never_opens_the_others_to_anyone(manager, client_as):
    manager.post(URL, NOTE)
    client_as("reviewer", "rita", only_types=["note"])

    assert "the only one that rita may see" in delete(manager, "note")
    assert manager.get(f"{URL}note/").status_code == 200


def test_a_built_in_type_cannot_be_deleted(manager):
    assert "is built in" in delete(manager, "receipt")
