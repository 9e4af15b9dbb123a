import pytest

from scoring.record_input import read_fields, read_record
from scoring.records import (
    Record,
    RecordError,
    Row,
    Value,
    decode_fields,
    dump_fields,
    dump_record,
    encode_fields,
    load_fields,
)
from scoring.schema import parse_schema
from tests.scoring.builders import INVOICE

FULL = Record(
    type="invoice",
    fields={
        "total": Value("5.00", "£5", 0.9, 1, (0.1, 0.2, 0.3, 0.4), "memory", (Value("6"),)),
        "sku": None,
        "order": None,
    },
    tables={"items": [Row({"price": Value("1")}, "r1", ("name",)), Row({"name": Value("a")})]},
    empty_confidence={"sku": 0.7, "items": 0.6},
)


def test_stored_fields_come_back_the_same():
    assert load_fields(dump_fields(FULL), INVOICE) == FULL
    assert decode_fields(encode_fields(FULL), INVOICE) == FULL


def test_an_exported_record_is_read_back_the_same_and_has_only_real_fields():
    exported = dump_record(FULL) | {"file": "a.pdf"}
    again = read_record(exported, [INVOICE], strict=True)
    again.file = ""

    assert again == FULL
    assert set(exported["fields"]) == {"total", "sku", "order", "items"}


def test_a_stored_field_that_the_schema_has_lost_is_left_out():
    assert load_fields({"gone": {"value": "x"}}, INVOICE) == Record(type="invoice")


def test_values_become_canonical_and_keep_their_text():
    given = {"Total": "£1,200.50", "date": "1 Feb 2024", "number": 42, "sku": " "}

    assert read_fields(given, INVOICE, strict=True).fields == {
        "total": Value("1200.50", "£1,200.50"),
        "date": Value("2024-02-01", "1 Feb 2024"),
        "number": Value("42"),
        "sku": None,
    }


def test_a_prediction_that_does_not_parse_is_kept():
    assert read_fields({"total": "lots"}, INVOICE, strict=False).fields == {"total": Value("lots")}


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"total": "lots"}, "total", "not an amount"),
        ({"date": "2023-02-30"}, "date", "not a date"),
        ({"items": [{}, {"price": "x"}]}, "items.price", "row 2"),
        ({"colour": "red"}, "colour", "not in the type"),
        ({"items": [{"colour": "red"}]}, "items.colour", "not in the table"),
        ({"total": "1", "TOTAL": "2"}, "total", "twice"),
        ({"total": ["1"]}, "total", "must be text"),
        ({"total": {"text": "1"}}, "total", 'no "value"'),
        ({"total": {"value": "1", "confidence": 97}}, "total", "confidence"),
        ({"total": {"value": "1", "confidence": float("nan")}}, "total", "confidence"),
        ({"total": {"value": "1", "box": [10, 20, 30, 40]}}, "total", "fractions"),
        ({"total": {"value": "1", "box": [0.3, 0, 0.1, 1]}}, "total", "left, top"),
        ({"items": "none"}, "items", "list of rows"),
        ({"items": [{"_id": "a"}, {"_id": "a"}]}, "items", "two rows"),
        ({"items": [{}] * 5001}, "items", "5,000"),
        ({"sku": "x" * 100_001}, "sku", "100,000"),
    ],
)
def test_an_error_names_the_field_and_the_cause(fields, field, words):
    with pytest.raises(RecordError, match=words) as caught:
        read_fields(fields, INVOICE, strict=True)

    assert caught.value.field == field
    assert field in str(caught.value)


def test_a_field_outside_fields_is_not_taken_for_an_empty_record():
    with pytest.raises(RecordError, match="inside"):
        read_record({"file": "a.pdf", "total": "5"}, [INVOICE], strict=True)


def test_an_unknown_type_is_an_error_in_gold_and_an_answer_in_a_prediction():
    schemas = [INVOICE, parse_schema({"name": "letter"})]
    data = {"file": "a.pdf", "type": "memo"}

    assert read_record(data, schemas, strict=False).type == "memo"
    with pytest.raises(RecordError, match="invoice, letter"):
        read_record(data, schemas, strict=True)
