import json

import pytest

from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_files import Notes, read_records
from scoring.records import RecordError
from scoring.schema import parse_schema
from tests.samples import zip_of
from tests.scoring.formats import responses
from tests.scoring.formats.reading import plain, read, saved

INVOICE, RECEIPT = BUILTIN_TYPES["invoice"], BUILTIN_TYPES["receipt"]
FAILED = {"JobStatus": "FAILED", "StatusMessage": "Too blurred"}
EACH = [
    ("textract", responses.textract()),
    ("azure", responses.azure()),
    ("azure", responses.azure(sdk=True)),
    ("google", responses.google()),
    ("google", responses.google()["document"]),
]
DELIVERY_NOTE = parse_schema(
    {
        "name": "delivery_note",
        "fields": [
            {"name": "truck", "type": "code"},
            {"name": "carrier", "type": "text"},
            {"name": "goods", "type": "table", "columns": [{"name": "what", "type": "text"}]},
        ],
    }
)


@pytest.mark.parametrize(("vendor", "response"), EACH)
def test_a_response_maps_onto_the_built_in_invoice(tmp_path, vendor, response):
    path, notes = saved(tmp_path, json.dumps(response, indent=1), "out.json"), Notes()

    [record] = read_records(path, [RECEIPT, INVOICE], strict=False, files=["a.pdf"], notes=notes)

    assert {name: value for name, value in plain(record).items() if value} == {
        "supplier": "Acme Ltd",
        "invoice_number": "007",
        "issue_date": "2024-03-01",
        "currency": "USD",
        "total": "1200.50",
        "items": [{"description": "Brake pads", "quantity": "2", "amount": "1200.50"}],
    }
    total = record.fields["total"]
    assert (total.text, total.confidence) == ("$1,200.50", 0.9)
    assert (total.page, total.box) == (2, responses.BOX)
    assert (record.file, record.type, notes) == ("a.pdf", "invoice", Notes({"a.pdf": vendor}))


def test_a_less_sure_candidate_becomes_an_alternative(tmp_path):
    path = saved(tmp_path, responses.textract(), "a.json")

    [record] = read_records(path, [RECEIPT], strict=False)

    assert [other.value for other in record.fields["merchant"].alternatives] == ["ACME"]


@pytest.mark.parametrize("zipped", [False, True])
def test_each_response_finds_its_document_and_a_failed_job_is_noted(tmp_path, zipped):
    sharded = responses.google()["document"] | {"shardInfo": {"shardCount": "2"}}
    files = {
        "out/a.pdf.json": responses.textract(),
        "out/B.json": responses.azure(),
        "out/c-0.json": sharded,
        "out/c-1.json": sharded,
        "out/d/response.json": responses.textract(),
        "out/e.json": FAILED,
    }
    for name, response in files.items():
        saved(tmp_path / "saved", response, name)
    packed = zip_of({name: json.dumps(response).encode() for name, response in files.items()})
    path, notes = saved(tmp_path, packed, "saved.zip") if zipped else tmp_path / "saved", Notes()

    values = read(path, INVOICE, strict=False, notes=notes, files=[f"{n}.pdf" for n in "abcde"])

    rows = {file: len(fields["items"]) for file, fields in values.items()}
    assert rows == {"a.pdf": 1, "b.pdf": 1, "c.pdf": 2, "d.pdf": 1}
    assert notes.problems == [
        (f"{path.name}, out/e.json", "The Textract job is FAILED: Too blurred.")
    ]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda one: "\n".join(json.dumps({"file": f, "response": one}) for f in ("a", "b")),
        lambda one: [one | {"file": "a"}, one | {"file": "b"}],
        lambda one: {"a": one, "b": [one | {"NextToken": "x"}, one]},
    ],
)
def test_one_file_may_hold_many_named_responses(tmp_path, wrap):
    values = read(saved(tmp_path, wrap(responses.textract()), "all.json"), RECEIPT, strict=False)

    assert {file: each["total"] for file, each in values.items()} == dict.fromkeys("ab", "1200.50")


@pytest.mark.parametrize(
    "mapping",
    [
        {"truck": "label:Truck no", "carrier": ["NONE", "VENDOR_NAME"], "goods.what": "ITEM"},
        {
            "delivery_note": {
                "truck": "label:Truck no",
                "carrier": "VENDOR_NAME",
                "goods": {"what": "LineItems.ITEM"},
            }
        },
    ],
)
def test_a_mapping_fills_a_users_own_type(tmp_path, mapping):
    path, mapped = saved(tmp_path, responses.textract(), "a.json"), saved(tmp_path, mapping, "m")

    assert read(path, INVOICE, DELIVERY_NOTE, strict=False, mapping=mapped) == {
        "a": {"truck": "T-9", "carrier": "Acme Ltd", "goods": [{"what": "Brake pads"}]}
    }


@pytest.mark.parametrize(
    ("content", "mapping", "cause"),
    [
        (FAILED, {}, "The Textract job is FAILED: Too blurred"),
        ({"status": "running", "createdDateTime": "x"}, {}, "The Azure job is running"),
        (responses.textract() | {"NextToken": "x"}, {}, "has a NextToken"),
        ([responses.azure(), responses.azure()], {}, "nothing names their documents"),
        ({"ExpenseDocuments": [{"SummaryFields": 3}]}, {}, "not as its maker describes it"),
        (responses.textract(), {}, "Nothing in the responses is mapped"),
        (responses.textract(), {"lorry": "X"}, "'lorry' is not among the fields"),
        (responses.textract(), {"truck": 3}, "This mapping cannot be used"),
    ],
    ids=range(8),
)
def test_a_refusal_names_the_cause(tmp_path, content, mapping, cause):
    path, mapped = saved(tmp_path, content, "a.json"), saved(tmp_path, mapping, "m")

    with pytest.raises(RecordError, match=rf"^a\.json.*{cause}"):
        read(path, DELIVERY_NOTE, strict=False, mapping=mapped)


def test_azures_javascript_dump_keeps_the_vendors_own_parsing(tmp_path):
    line = {"kind": "object", "properties": {"Quantity": {"kind": "number", "value": 1.5}}}
    fields = {
        "InvoiceDate": {"kind": "date", "value": "2024-03-01T00:00:00.000Z", "content": "01/03/24"},
        "InvoiceTotal": {"kind": "currency", "value": {"amount": 2500}, "content": "2.500 €"},
        "Items": {"kind": "array", "values": [line]},
    }
    dump = responses.azure(sdk=True) | {"documents": [{"docType": "invoice", "fields": fields}]}

    assert read(saved(tmp_path, dump, "a.json"), RECEIPT, strict=False)["a"] == {
        "merchant": None,
        "date": "2024-03-01",
        "total": "2500",
        "items": [{"quantity": "1.5"}],
    }


def test_two_azure_documents_are_never_mixed(tmp_path):
    response, notes = responses.azure(sdk=True), Notes()
    surer = {"value_type": "float", "value": 9, "content": "9", "confidence": 1}
    response["documents"].append({"fields": {"InvoiceTotal": surer, "SubTotal": surer}})

    [values] = read(saved(tmp_path, response), INVOICE, strict=False, notes=notes).values()

    assert (values["total"], values["subtotal"]) == ("1200.50", None)
    assert "Azure found 2 documents" in notes.problems[0][1]


def test_a_textract_job_that_lost_pages_says_so(tmp_path):
    partial = {"JobStatus": "PARTIAL_SUCCESS", "Warnings": [{"ErrorCode": "X", "Pages": [3, 4]}]}
    notes = Notes()

    assert read(saved(tmp_path, responses.textract() | partial), INVOICE, strict=False, notes=notes)
    assert notes.problems[0][1].endswith("PARTIAL_SUCCESS, and lacks these pages: 3, 4.")
