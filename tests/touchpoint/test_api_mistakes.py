"""The mistakes of a first client: each works, or gets JSON that says what to do."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from documents.models import Batch
from tests.samples import invoice_pdf


def post_batch(client, address="batches/", **parts):
    form = {"files": SimpleUploadedFile("a.pdf", invoice_pdf()), **parts}
    return client.post(f"/api/v1/{address}", form, format="multipart")


def gold():
    return SimpleUploadedFile("gold.csv", b"file,total\na.pdf,1")


def test_the_last_slash_may_be_left_out(manager):
    assert post_batch(manager, "batches").status_code == 202
    assert manager.get("/api/v1/batches?page_size=1").json()["count"] == 1


@pytest.mark.parametrize("address", ["batches/", "batches/1/export.csv", "schema/"])
def test_another_scheme_is_told_of_the_right_header(installation, address):
    answer = APIClient().get(f"/api/v1/{address}", headers={"Authorization": "Bearer tp_1"})

    assert (answer.status_code, "Authorization: Token" in answer.json()["detail"]) == (401, True)


@pytest.mark.parametrize(
    ("method", "address", "status", "advice"),
    [
        ("get", "/api/v1/batch/", 404, "/api/v1/docs/"),
        ("post", "/api/batches/", 404, "/api/v1/docs/"),
        ("get", "/api/v1/batches/1/export.json", 404, "/api/v1/docs/"),
        ("get", "/api/v1/batches/9/", 404, "does not exist, or is not yours"),
        ("get", "/api/v1/reviews/next/", 405, "Use POST."),
        ("post", "/api/v1/batches/", 415, "Send it as multipart/form-data."),
    ],
)
def test_a_wrong_request_says_what_is_right(manager, method, address, status, advice):
    answer = getattr(manager, method)(address, {"_": 1})

    assert (answer.status_code, advice in answer.json()["detail"]) == (status, True)


def test_a_fault_of_ours_is_json_too(manager, monkeypatch):
    monkeypatch.setattr("delivery.feed.last_position", lambda: 1 / 0)
    manager.raise_request_exception = False

    answer = manager.get("/api/v1/feed/")

    assert (answer.status_code, list(answer.json())) == (500, ["detail"])


@pytest.mark.parametrize(
    ("address", "name", "advice"),
    [
        ("export.csv?type=invoice", "type", "Did you mean document_type?"),
        ("documents/?status=review", "status", "state"),
        ("feed/?since=3", "since", "cursor"),
        ("batches/?limit=1", "limit", "page, page_size"),
        ("reports/summary/?Batch=1", "Batch", "Did you mean batch?"),
    ],
)
def test_an_unknown_filter_is_refused_rather_than_selecting_everything(
    manager, address, name, advice
):
    answer = manager.get(f"/api/v1/{address}")

    assert (answer.status_code, advice in answer.json()[name][0]) == (400, True)


@pytest.mark.parametrize(
    ("address", "parts", "name", "advice"),
    [
        ("batches/", lambda: {"type": "invoice"}, "type", "Did you mean document_type?"),
        ("batches/", lambda: {"golds": gold()}, "golds", "Did you mean gold?"),
        ("batches/", lambda: {"gold": [gold(), gold()]}, "gold", "only once"),
        ("batches/", lambda: {"gold": "gold.csv"}, "gold", "put @ before"),
        ("batches/", lambda: {"mode": "machine-only"}, "mode", "machine_only"),
        ("batches/?mode=machine_only", dict, "mode", "not known here"),
    ],
)
def test_an_upload_with_a_part_astray_stores_nothing(manager, address, parts, name, advice):
    answer = post_batch(manager, address, **parts())

    assert (answer.status_code, advice in answer.json()[name][0]) == (400, True)
    assert not Batch.objects.exists()


def test_a_mistyped_key_does_not_export_every_type(manager):
    assert list(manager.post("/api/v1/exports/", {"type": "invoice"}).json()) == ["type"]


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"fields": [{"name": "a", "type": "string"}]}, "The types are: text, code, date"),
        ({"fields": [{"name": "a", "kind": "text"}]}, "The keys are: name, type, label"),
        ({"feilds": []}, "The keys are: name, label, locale, hints, fields, rules"),
    ],
)
def test_a_wrong_type_is_told_what_may_stand_there(manager, given, advice):
    answer = manager.post("/api/v1/document-types/", {"name": "note", **given})

    assert advice in answer.json()["detail"]


def test_the_description_comes_as_json_too_and_has_the_errors(manager):
    description = manager.get("/api/v1/schema/?format=json").json()

    assert set(description["paths"]["/api/v1/batches/"]["post"]["responses"]) == {"202", "default"}
