"""Each json block of the manual is given to the part of the product that takes or gives it."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_input import read_record
from scoring.schema import dump_schema
from tests.samples import invoice_pdf
from tests.scoring.formats import responses
from tests.touchpoint.manual import blocks_in

INVOICE = BUILTIN_TYPES["invoice"]


def values_in(text):
    """One value, JSON Lines, or some keys of an object."""
    text = "{" + text + "}" if text.startswith('"') else text
    while text := text.strip():
        value, end = json.JSONDecoder().raw_decode(text)
        text = text[end:]
        yield value


def check_record(record, manager, upload):
    assert read_record(record, [INVOICE], strict=True).fields


def check_type(definition, manager, upload):
    answer = manager.post("/api/v1/document-types/", definition)
    assert answer.status_code == 201, answer.content


def check_field(field, manager, upload):
    """Among the invoice's fields, which it may refer to."""
    others = [each for each in dump_schema(INVOICE)["fields"] if each["name"] != field["name"]]
    check_type({"name": f"with_{field['name']}", "fields": [*others, field]}, manager, upload)


def check_rules(rules, manager, upload):
    check_type(dump_schema(INVOICE) | {"name": "example"} | rules, manager, upload)


def check_edits(edits, manager, upload):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    review = manager.post("/api/v1/reviews/next/").json()
    answer = manager.post(f"/api/v1/reviews/{review['id']}/edits/", edits)
    assert answer.status_code == 200, answer.content


def check_feed(shown, manager, upload):
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    review = manager.post("/api/v1/reviews/next/").json()
    manager.post(f"/api/v1/reviews/{review['id']}/submit/", {"version": review["version"]})

    def within(part, whole):
        if isinstance(part, dict):
            return all(key in whole and within(part[key], whole[key]) for key in part)
        return within(part[0], whole[0]) if isinstance(part, list) else type(part) is type(whole)

    assert within(shown, manager.get("/api/v1/feed/").json())


def check_mapping(mapping, manager, upload):
    """On a type made to fit it, each field that it maps is filled from a saved response."""
    paths = [path.partition(".") for path in mapping]
    fields = [
        {"name": name, "type": "table", "columns": [{"name": column, "type": "text"}]}
        if column
        else {"name": name, "type": "text"}
        for name, _, column in paths
    ]
    check_type({"name": "example", "fields": fields}, manager, upload)
    files = {
        name: SimpleUploadedFile(f"{name}.json", json.dumps(content).encode())
        for name, content in {"mapping": mapping, "predictions": responses.textract()}.items()
    }
    batch = upload({"a.pdf": invoice_pdf()}, document_type="example", **files)
    export = manager.get(f"/api/v1/batches/{batch['id']}/export.jsonl?stage=machine")
    found = json.loads(b"".join(export.streaming_content))["fields"]
    assert [bool(found[name]) for name, *_ in paths] == list(map(bool, mapping.values()))


# By the keys that a value has. The first that fits is taken.
CHECKS = [
    ({"file", "fields"}, check_record),
    ({"name", "type"}, check_field),
    ({"name", "fields"}, check_type),
    ({"title", "properties"}, check_type),
    ({"rules"}, check_rules),
    ({"version", "edits"}, check_edits),
    ({"results", "cursor"}, check_feed),
    ({"carrier"}, check_mapping),
]


@pytest.mark.parametrize("block", blocks_in("json"), ids=str)
def test_json(block, manager, upload):
    for value in values_in(block.text):
        check = next((check for keys, check in CHECKS if keys <= value.keys()), None)
        assert check, f"Add a check to CHECKS for a value with the keys {list(value)}."
        check(value, manager, upload)
