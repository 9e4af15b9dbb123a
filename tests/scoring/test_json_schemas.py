import json

import pytest

from scoring.builtin_types import BUILTIN_TYPES
from scoring.json_schemas import to_json_schema
from scoring.record_files import Notes
from scoring.records import RecordError
from scoring.schema import SchemaError, parse_schema
from scoring.schema_files import read_schemas
from tests.scoring.formats.reading import read, saved

TEXT = {"type": "string"}
ORDER = {
    "title": "Sales Order",
    "$defs": {
        "Party": {"properties": {"name": TEXT, "address": {"properties": {"city": TEXT}}}},
        "Line": {
            "properties": {
                "description": TEXT,
                "price": {"properties": {"value": {"type": "number"}, "unit": TEXT}},
                "colours": {"type": "array", "items": TEXT},
                "parts": {"type": "array", "items": {"properties": {"serial": TEXT}}},
            }
        },
    },
    "required": ["total", "Sent on"],
    "properties": {
        "vendor": {"anyOf": [{"$ref": "#/$defs/Party"}, {"type": "null"}]},
        "Sent on": {"type": ["string", "null"], "format": "date", "description": "When it left"},
        "total": {"type": "number"},
        "urgent": {"type": "boolean"},
        "terms": {"enum": ["cash", "credit", None]},
        "tags": {"type": "array", "items": TEXT},
        "lines": {"type": "array", "items": {"$ref": "#/$defs/Line"}},
    },
}
ANSWER = {
    "vendor": {"name": "Acme", "address": None},
    "Sent on": "2024-03-01",
    "total": 12.5,
    "urgent": False,
    "tags": ["a", "b"],
    "lines": [
        {
            "price": {"value": 2, "unit": "kg"},
            "colours": ["red", "tan"],
            "parts": [{"serial": "7"}],
        },
        {"description": "Nut", "parts": [{"serial": "8"}]},
    ],
}
VALUES = {
    "vendor_name": "Acme",
    "vendor_address_city": None,
    "Sent_on": "2024-03-01",
    "total": "12.5",
    "urgent": "false",
    "tags": [{"value": "a"}, {"value": "b"}],
    "lines": [
        {"price_value": "2", "price_unit": "kg", "colours": "red, tan"},
        {"description": "Nut"},
    ],
    "lines_parts": [{"serial": "7"}, {"serial": "8"}],
}


def test_nested_objects_become_flat_fields():
    schema = parse_schema(ORDER)

    assert schema.name == "sales_order"
    assert " ".join(f"{path}:{field.type}" for path, field in schema.paths.items()) == (
        "vendor_name:text vendor_address_city:text Sent_on:date total:amount urgent:flag "
        "terms:choice tags:table tags.value:text lines:table lines.description:text "
        "lines.price_value:amount lines.price_unit:text lines.colours:text "
        "lines_parts:table lines_parts.serial:text"
    )
    assert [field.name for field in schema.fields if field.required] == ["total"]
    assert schema.field("Sent_on").description == "When it left"
    assert schema.field("vendor_name").role == "supplier"


def test_a_schema_is_named_by_its_request_or_its_file(tmp_path):
    bare = {"properties": {"a": TEXT}}
    request = {"type": "json_schema", "json_schema": {"name": "memo", "schema": bare}}

    assert parse_schema(request).name == "memo"
    assert read_schemas(saved(tmp_path, bare, "pay slip.schema.json"))[0].name == "pay_slip"


@pytest.mark.parametrize(
    ("properties", "cause"),
    [
        ({"next": {"$ref": "#"}}, "refers to itself"),
        ({"a": {"$ref": "https://example.com/a.json"}}, "points to nothing inside"),
        ({"a_b": TEXT, "a": {"properties": {"b": TEXT}}}, "'a_b' is defined twice"),
        ({"a": 3}, "not a valid JSON Schema"),
        ({}, "must describe an object"),
    ],
)
def test_a_schema_that_cannot_be_a_type_is_refused(properties, cause):
    with pytest.raises(SchemaError, match=cause):
        parse_schema({"title": "x", "properties": properties})


def test_a_type_comes_back_from_its_json_schema_with_its_roles():
    invoice = BUILTIN_TYPES["invoice"]

    again = parse_schema(to_json_schema(invoice))

    assert [(path, each.role, each.choices) for path, each in again.paths.items()] == [
        (path, each.role, each.choices) for path, each in invoice.paths.items()
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pdf.json", ANSWER),
        ("answer.json", f"```json\n{json.dumps(ANSWER, indent=1)}\n```\n"),
        ("all.jsonl", ANSWER | {"file": "a.pdf"}),
        ("all.jsonl", {"file": "a.pdf", "fields": ANSWER}),
        ("all.jsonl", {"file": "a.pdf", "output": ANSWER}),
        ("all.json", {"a.pdf": ANSWER}),
    ],
)
def test_a_plain_answer_is_a_prediction(tmp_path, name, content):
    path = saved(tmp_path, content, name)

    assert read(path, parse_schema(ORDER), strict=False, files=["a.pdf"]) == {"a.pdf": VALUES}


def test_keys_that_a_model_made_up_are_noted_and_in_gold_refused(tmp_path):
    saved(tmp_path / "out", {"total": 1, "mood": "glad", "lines": [{"size": 2}]}, "b.json")
    schema, notes = parse_schema(ORDER), Notes()

    values = read(tmp_path / "out", schema, strict=False, files=["a.pdf", "b.pdf"], notes=notes)

    assert values["b.pdf"]["total"] == "1"
    assert notes.problems[0][1].endswith("passed over: mood, lines.size.")
    with pytest.raises(RecordError, match="'mood' is not in the type"):
        read(tmp_path / "out", schema)


def test_a_field_of_the_wrong_shape_costs_an_answer_only_that_field(tmp_path):
    saved(tmp_path / "out", {"total": 1, "lines": "none"}, "a.json")
    saved(tmp_path / "out", {"total": [1, 2], "lines": [{"description": "Oil"}]}, "b.json")
    schema, notes = parse_schema(ORDER), Notes()

    values = read(tmp_path / "out", schema, strict=False, files=["a.pdf", "b.pdf"], notes=notes)

    assert values["a.pdf"] == {"total": "1"}
    assert list(values["b.pdf"]) == ["lines"]
    assert [cause.endswith("It counts as empty.") for _, cause in notes.problems] == [True, True]
    with pytest.raises(RecordError, match="must be a list of rows"):
        read(tmp_path / "out", schema)


def test_remarks_around_an_answer_are_passed_over(tmp_path):
    path = tmp_path / "a.json"
    path.write_text('Here it is:\n```json\n{"total": 1}\n```\nI hope that helps.')

    values = read(path, parse_schema(ORDER), strict=False, files=["a.pdf"])

    assert values == {"a.pdf": {"total": "1"}}


def test_a_lone_value_in_place_of_an_inner_table_is_its_one_row(tmp_path):
    lots = {"type": "array", "items": {"properties": {"value": TEXT}}}
    lines = {"type": "array", "items": {"properties": {"name": TEXT, "lots": lots}}}
    schema = parse_schema({"title": "Note", "type": "object", "properties": {"lines": lines}})
    path = saved(tmp_path, {"lines": [{"name": "Oil", "lots": 7}]}, "a.json")

    values = read(path, schema, strict=False, files=["a.pdf"])

    assert values["a.pdf"]["lines_lots"] == [{"value": "7"}]


@pytest.mark.parametrize("files", [["a.pdf", "b.pdf"], []])
@pytest.mark.parametrize(
    "text",
    [
        *("{}", "[]", "null", "", "I am sorry, but I cannot help.", '"No."', '{"total": 1, "li'),
        *('{"refusal": "No."}', '{"error": {"message": "Overloaded"}}', "```json\n{}\n```"),
    ],
)
def test_an_answer_that_is_none_misses_all_and_is_named(tmp_path, text, files):
    saved(tmp_path / "out", {"total": 1}, "a.pdf.json")
    (tmp_path / "out" / "b.pdf.json").write_text(text)
    notes = Notes()

    values = read(tmp_path / "out", parse_schema(ORDER), strict=False, files=files, notes=notes)

    assert values == {"a.pdf": {"total": "1"}, "b.pdf": {}}
    assert [place for place, _ in notes.problems] == ["out, b.pdf"]


def test_a_line_with_a_refusal_is_named(tmp_path):
    path, notes = saved(tmp_path, {"file": "a.pdf", "output": "I cannot."}, "all.jsonl"), Notes()

    assert read(path, parse_schema(ORDER), strict=False, notes=notes) == {"a.pdf": {}}
    assert "count as missed" in notes.problems[0][1]
