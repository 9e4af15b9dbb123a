import pytest

from scoring.builtin_types import BUILTIN_TYPES
from scoring.schema import SchemaError, dump_schema, parse_schema


def fields(text):
    """From "total:amount name", where the type is text unless it is given."""
    pairs = (word.partition(":") for word in text.split())
    return [{"name": name, "type": kind or "text"} for name, _, kind in pairs]


def roles(text, name="note"):
    schema = parse_schema({"name": name, "fields": fields(text)})
    return " ".join(field.role for field in schema.fields)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("vendor_address vendor_name", "none supplier"),
        ("customer company", "buyer supplier"),
        ("company vendorName", "none supplier"),
        ("customer_company customer_vat customer_no", "buyer none none"),
        ("vendor_no:code number:code", "supplier_id document_number"),
        ("account_number:code po_number:code invoice_no", "none order_number document_number"),
        ("vendor_iban vendor_vat_number", "bank_account supplier_tax_id"),
        ("delivery_date:date date:date payment_due:date", "none issue_date due_date"),
        ("payment_date:date", "none"),
        ("amount:amount total_amount:amount balance_due:amount", "none total amount_due"),
        ("net_amount:amount vat_amount:amount gross_amount:amount", "subtotal tax total"),
        ("vat_rate:number tax_code:code", "none none"),
        ("lieferant rechnungsnummer:code betrag:amount", "supplier document_number total"),
        ("total:date supplier:amount", "none none"),
    ],
)
def test_roles_are_guessed_from_names(names, expected):
    assert roles(names) == expected


def test_a_number_named_after_its_type_is_the_documents_own():
    assert roles("contract_number:code", "contract") == "document_number"
    assert roles("contract_number:code", "invoice") == "none"


@pytest.mark.parametrize(
    ("table", "columns", "expected"),
    [
        ("items", "name qty:number price:amount", "line_items description quantity unit_price"),
        ("lines", "what cost_centre:code eur:amount", "line_items description none line_amount"),
        ("work", "task unit_price:amount", "line_items description unit_price"),
        ("vat", "rate:number net:amount amount:amount", "tax_lines tax_rate tax_base tax_amount"),
        ("guests", "surname age:number", "none none none"),
    ],
)
def test_tables_and_their_columns_get_roles(table, columns, expected):
    given = {"name": table, "type": "table", "columns": fields(columns)}

    [field] = parse_schema({"name": "note", "fields": [given]}).fields

    assert " ".join(each.role for each in (field, *field.columns)) == expected


@pytest.mark.parametrize("name", BUILTIN_TYPES)
def test_the_guess_agrees_with_the_built_in_types(name):
    data = dump_schema(BUILTIN_TYPES[name])
    for field in data["fields"]:
        for each in (field, *field.get("columns", ())):
            del each["role"]

    assert parse_schema(data) == BUILTIN_TYPES[name]


def test_a_given_role_is_kept_and_not_guessed_for_another_field():
    given = fields("supplier agent total:amount")
    given[1]["role"], given[2]["role"] = "supplier", "none"

    schema = parse_schema({"name": "note", "fields": given})

    assert [field.role for field in schema.fields] == ["none", "supplier", "none"]
    assert (
        parse_schema({"name": "note", "fields": fields("supplier agent total:amount")}, schema)
        == schema
    )


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([{"name": "a", "type": "date", "role": "total"}], "can have: none, issue_date, due_date"),
        ([{"name": "a", "type": "text", "role": "description"}], "cannot have the role"),
        ([{"name": "a", "type": "text", "role": "boss"}], "The roles are"),
        ([{"name": n, "type": "text", "role": "buyer"} for n in "ab"], "Both 'a' and 'b'"),
    ],
)
def test_a_role_that_cannot_hold_is_refused(given, cause):
    with pytest.raises(SchemaError, match=cause):
        parse_schema({"name": "note", "fields": given})
