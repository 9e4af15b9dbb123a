import pytest

from lists.filling import fill_from_lists
from lists.keys import has_account
from reading.read import read_pages
from scoring.builtin_types import BUILTIN_TYPES
from scoring.records import Record, Row, Value
from scoring.schema import parse_schema
from tests.samples import invoice_pdf, text_pdf
from tests.verification.desk import NEW_IBAN, Desk

INVOICE = BUILTIN_TYPES["invoice"]
SUPPLIERS = """ID,Name,Tax ID,IBAN
1,ACME LIMITED,GB123456782,GB82WEST12345698765432
2,MUELLER UND SOEHNE GMBH,DE136695976,
3,INTERNATIONAL PAPER AND PACKAGING S,,
4,NORDDEUTSCHE WERKZEUGE GESELLSCHAFT,,
5,TWIN LTD,GB111111111,
6,TWIN LTD,GB222222222,
7,FUND II LTD,,DE02
8,NORTHWIND SUPPLIES,,GB82WEST12345698765432
"""


def matched(pages=(), **values):
    record = Record(fields={name: Value(text, confidence=0.9) for name, text in values.items()})
    fill_from_lists(INVOICE, record, pages)
    return {name: value and value.value for name, value in record.fields.items()}


def test_a_supplier_is_found_as_an_erp_spells_it_or_not_at_all(load):
    load(SUPPLIERS)
    cases = [
        ({"supplier": "Acme Ltd."}, "1"),
        ({"supplier": "Misread", "supplier_tax_id": "123 4567 82"}, "1"),
        ({"supplier": "Müller & Söhne KG"}, "2"),
        ({"supplier": "International Paper & Packaging Services plc"}, "3"),
        ({"supplier": "Norddeutsche Werkzeuge GmbH"}, "4"),
        ({"supplier": "Twin Ltd", "supplier_tax_id": "GB222222222"}, "6"),
        ({"supplier": "Northwind Supplies", "iban": "GB82 WEST 1234 5698 7654 32"}, "8"),
        ({"supplier": "Twin Ltd"}, None),
        ({"supplier": "Fund III Ltd"}, None),
        ({"supplier": "International Paper"}, None),
        ({"supplier": "Acme Ltd", "supplier_tax_id": "GB999999973"}, None),
        ({"supplier": "Fund II Ltd", "supplier_tax_id": "GB123456782"}, None),
        ({"iban": "GB82WEST12345698765432"}, None),
        ({"supplier": "Shares A Factor", "iban": "DE02"}, None),
        ({"supplier": "Acme Ltd", "supplier_tax_id": "12/345/67890"}, "1"),
    ]

    assert [matched(**values)["supplier_id"] for values, _ in cases] == [key for _, key in cases]


def test_a_listed_tax_id_anywhere_tells_the_sender_unless_it_is_the_buyer_s(load, settings):
    load(SUPPLIERS)
    lines = ["Thank you", "For Acme Ltd, GB 123 4567 82", "Müller & Söhne GmbH | DE 136 695 976"]
    pages = read_pages(text_pdf(lines), "application/pdf", settings.LIMITS)

    found = matched(pages, supplier="Thank you", buyer="Acme Ltd")

    assert (found["supplier"], found["supplier_id"]) == ("Müller & Söhne GmbH", "2")
    assert found["supplier_tax_id"] == "DE 136 695 976"
    assert matched(pages, supplier="Thank you")["supplier_id"] is None
    assert matched(pages, supplier="Fund II Ltd")["supplier_id"] == "7"


def test_the_list_mends_a_name_that_was_misread_and_keeps_one_that_was_not(load, settings):
    load(SUPPLIERS + "9,RAPID FACTORING LTD,,DE89370400440532013000\n")
    long_name, factor = "International Paper & Packaging Services plc", "Rapid Factoring Ltd"
    paid_to = f"Pay to {factor} at DE89 3704 0044 0532 0130 00 within a week"

    def found(line, read, *alternatives):
        pages = read_pages(text_pdf([read, line]), "application/pdf", settings.LIMITS)
        others = tuple(Value(text, page=1, box=(0, 0, 1, 1)) for text in alternatives)
        record = Record(fields={"supplier": Value(read, confidence=0.6, alternatives=others)})
        fill_from_lists(INVOICE, record, pages)
        return record.fields["supplier_id"] and record.fields["supplier_id"].value

    assert found(long_name, "Packaging Services plc") == "3"
    assert found(paid_to, "Thank you") == "9"
    assert found("Sent by Acme Ltd today", "Thank you", "Acme Ltd") == "1"
    assert found(f"Sold by {long_name}, of Leeds", "International Paper") == "3"
    assert found(paid_to, "Unlisted Traders Ltd") is None
    assert found("Acme Ltd", "Unlisted Traders Ltd", "Acme Ltd") is None
    assert found("Acme Ltd", "Thank you") is None


def test_an_order_and_its_lines_are_matched_on_any_fields(load):
    load("Order,Supplier\nPO-1,1\n", name="orders")
    load(
        "Order,Line,Description\nPO-1,1,Paper\nPO-1,2,Ink\nPO-2,1,Ink\n", "lines", key="Order, Line"
    )
    line = {"name": "order_line", "type": "code", "list": "lines"}
    columns = [
        {"name": "description", "type": "text"},
        line | {"match_on": ["po", "items.description"]},
    ]
    fields = [
        {"name": "po", "type": "code", "list": "orders"},
        {"name": "items", "type": "table", "columns": columns},
    ]
    rows = [Row({"description": Value(text)}) for text in ("ink", "Glue")]
    record = Record(fields={"po": Value("po 1")}, tables={"items": rows})

    fill_from_lists(parse_schema({"name": "bill", "fields": fields}), record)

    assert record.fields["po"].value == "PO-1"
    assert [row.cells.get("order_line") and row.cells["order_line"].value for row in rows] == [
        "PO-1/2",
        None,
    ]


@pytest.fixture
def desk(load, upload, client_as):
    """A reviewer who has opened an invoice of Northwind, which came before the list did."""
    upload({"a.pdf": invoice_pdf()}, document_type="invoice")
    load(SUPPLIERS)
    desk = Desk(client_as("reviewer"))
    desk.next()
    return desk


def test_the_reviewer_sees_why_and_the_id_follows_a_corrected_name(desk):
    assert (desk.value("supplier_id"), desk.form["matches"]["supplier_id"]["why"]) == (
        "8",
        "Same name",
    )

    desk.edit({"field": "supplier", "value": "Fund II Ltd"})

    assert desk.value("supplier_id") == "7"
    assert desk.log()[-1] == ("supplier_id", "8", "7", "update")


def test_a_reviewer_s_choice_is_remembered(desk):
    name = desk.value("supplier")
    desk.submit({"supplier_id": "3"})

    assert matched(supplier=name)["supplier_id"] == "3"
    desk.reopen()
    desk.submit({"supplier_id": "8"})
    assert matched(supplier=name)["supplier_id"] == "8"


def test_another_account_or_an_unlisted_id_is_a_concern(desk):
    desk.edit({"field": "iban", "value": NEW_IBAN})
    assert "unlisted_account" in desk.concerns()
    assert desk.submit().status_code == 400

    desk.edit({"field": "supplier_id", "value": "99"})
    assert "unlisted" in desk.concerns()


def test_a_rule_counts_earlier_invoices_against_an_order(load, manager, upload):
    load("Order,Total,Centre\nPO-1,100,Sales\n", name="orders")
    fields = [
        {"name": "po", "type": "code", "list": "orders"},
        {"name": "total", "type": "amount"},
        {"name": "centre", "type": "text", "formula": "po.centre"},
    ]
    rules = ["total + earlier(total, po) <= po.total"]
    manager.post("/api/v1/document-types/", {"name": "bill", "fields": fields, "rules": rules})
    files = {f"{name}.pdf": text_pdf([name]) for name in "ab"}
    predictions = [{"file": name, "fields": {"po": "PO-1", "total": "60"}} for name in files]
    upload(files, document_type="bill", predictions=predictions)
    desk = Desk(manager)

    assert (desk.next(), desk.concerns(), desk.submit().status_code) == ("a.pdf", [], 200)
    assert desk.document()["values"]["final"]["fields"]["centre"]["value"] == "Sales"
    assert (desk.next(), desk.concerns()) == ("b.pdf", ["rule"])
    assert desk.edit({"field": "centre", "value": "x"}).status_code == 400
    desk.edit({"field": "total", "value": "40"})
    assert desk.concerns() == []


@pytest.mark.parametrize(
    ("listed", "printed", "is_same"),
    [
        ("12-34-56 98765432", "GB82 WEST 1234 5698 7654 32", True),
        ("DE02; GB82WEST12345698765432", "98765432", True),
        ("5432", "GB82WEST12345698765432", False),
        ("98765432", "1198765432", False),
        ("GB82WEST12345698765432", "", False),
    ],
)
def test_a_domestic_account_number_is_the_iban_that_ends_in_it(listed, printed, is_same):
    assert has_account(listed, printed) is is_same
