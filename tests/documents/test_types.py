import importlib
import json

import pytest
from django.apps import apps

from documents.models import Definition, Document, DocumentType
from scoring.builtin_types import ADDED_FIELDS, BUILTIN_TYPES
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

    assert manager.get(f"{URL}note/").json() == NOTE | {"version": 1}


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
    assert manager.get(f"{URL}note/").json() == NOTE | {"version": 1}


def test_deleting_a_type_never_opens_the_others_to_anyone(manager, client_as):
    manager.post(URL, NOTE)
    client_as("reviewer", "rita", only_types=["note"])

    assert "the only one that rita may see" in delete(manager, "note")
    assert manager.get(f"{URL}note/").status_code == 200


def test_a_built_in_type_cannot_be_deleted(manager):
    assert "is built in" in delete(manager, "receipt")


def names(kind):
    return [field["name"] for field in kind["fields"]]


def with_field(kind, name, **more):
    return kind | {"fields": [*kind["fields"], {"name": name, "type": "code", **more}]}


def test_two_managers_who_save_one_type_both_keep_their_changes(manager):
    opened = manager.post(URL, NOTE).json()

    manager.put(f"{URL}note/", with_field(opened, "first") | {"label": "Memo"})
    saved = manager.put(
        f"{URL}note/", with_field(opened, "second") | {"rules": ["total > 0"]}
    ).json()

    assert names(saved) == ["total", "first", "second"]
    assert (saved["label"], saved["rules"], saved["version"]) == ("Memo", ["total > 0"], 3)


def test_a_save_with_no_version_keeps_the_fields_that_others_have_added(manager, client_as):
    program, url = client_as("manager", "program"), f"{URL}invoice/"
    own = program.get(url).json()
    del own["version"]
    theirs = with_field(manager.get(url).json(), "desk")
    items = next(field for field in theirs["fields"] if field["name"] == "items")
    items["columns"].append({"name": "account", "type": "code"})
    manager.put(url, theirs)

    assert names(program.put(url, with_field(own, "room")).json())[-2:] == ["desk", "room"]
    saved = program.put(url, own | {"fields": own["fields"][1:]}).json()

    assert names(saved) == [*names(own)[1:], "desk"]
    assert "items.account" in DocumentType.objects.get(name="invoice").schema.paths
    assert names(program.put(url, own | {"version": saved["version"]}).json()) == names(own)


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ({"label": "Memo"}, {"label": "Slip"}, "you both changed its label"),
        ({"fields": []}, {"rules": ["total > 0"]}, "The rule `total > 0` cannot be used"),
        ({"fields": []}, {"fields": [NOTE["fields"][0] | {"weight": 2}]}, "one of you removed"),
    ],
)
def test_a_stale_save_that_clashes_is_refused(manager, first, second, cause):
    opened = manager.post(URL, NOTE).json()
    saved = manager.put(f"{URL}note/", opened | first).json()

    response = manager.put(f"{URL}note/", opened | second)

    assert response.status_code == 409
    assert cause in response.json()["detail"]
    assert manager.get(f"{URL}note/").json() == saved


def test_a_role_is_guessed_only_once(manager):
    plain = {"name": "note", "fields": [{"name": "total", "type": "amount"}]}
    manager.post(URL, plain | {"fields": [plain["fields"][0] | {"role": "none"}]})

    assert manager.put(f"{URL}note/", plain).json()["fields"][0]["role"] == "none"


def test_renaming_a_field_keeps_what_a_reviewer_typed(manager, upload):
    opened = manager.post(URL, with_field(NOTE, "desk")).json()
    upload({"a.pdf": invoice_pdf()}, document_type="note")
    review = manager.post("/api/v1/reviews/next/").json()
    url = f"/api/v1/reviews/{review['id']}/"
    manager.post(f"{url}submit/", {"version": review["version"], "fields": {"desk": "B-12"}})
    opened["fields"][1]["name"] = "room"

    manager.put(f"{URL}note/", opened)

    assert manager.post(f"{url}reopen/").json()["fields"]["room"]["value"] == "B-12"


def as_released():
    """Leave the built-in types as version 0.1 made them, and then migrate them."""
    migration = importlib.import_module("documents.migrations.0004_roles")
    migration.drop_roles(apps, None)
    invoice = Definition.objects.get(document_type__name="invoice")
    stored, added = json.loads(invoice.json), [field.name for field in ADDED_FIELDS["invoice"]]
    stored["fields"] = [field for field in stored["fields"] if field["name"] not in added]
    assert '"role"' not in invoice.json
    invoice.json = json.dumps(stored)
    invoice.save()
    migration.guess_roles(apps, None)


def test_an_existing_installation_keeps_its_invoice_until_a_manager_accepts(manager):
    as_released()
    offered = manager.get(f"{URL}invoice/new-fields/").json()
    assert len(offered) == 5
    assert "buyer" not in names(manager.get(f"{URL}invoice/").json())
    assert "Add the new fields" in manager.get("/types/").text

    for _ in range(2):
        assert manager.post(f"{URL}invoice/new-fields/").json()["version"] == 2

    fields = DocumentType.objects.get(name="invoice").schema.fields
    assert set(fields) == set(BUILTIN_TYPES["invoice"].fields)
    assert "Add the new fields" not in manager.get("/types/").text


def test_a_removed_field_is_not_offered_again(manager):
    manager.put(f"{URL}invoice/", {"name": "invoice"})

    assert manager.get(f"{URL}invoice/new-fields/").json() == []


def test_a_json_schema_goes_in_and_comes_out(manager):
    given = {"properties": {"payer": {"properties": {"city": {"description": "Where they live"}}}}}

    assert manager.post(URL, given).status_code == 400
    assert names(manager.post(f"{URL}?name=claim", given).json()) == ["payer_city"]

    described = manager.get(f"{URL}claim/json-schema/").json()
    assert described["properties"]["payer_city"]["description"] == "Where they live"
