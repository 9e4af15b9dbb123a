import pytest

from scoring.builtin_types import BUILTIN_TYPES
from scoring.record_input import read_fields
from scoring.schema import parse_schema
from scoring.sums import check_sums

INVOICE = BUILTIN_TYPES["invoice"]


def failures(header, printed="", schema=INVOICE, **more):
    """`header` is net, tax and total, with "-" for an empty one."""
    amounts = [None if each == "-" else each for each in header.split()]
    fields = dict(zip(("subtotal", "tax", "total"), amounts, strict=True)) | more
    return check_sums(schema, read_fields(fields, schema, strict=False), printed.split())


def rows(*amounts):
    return [{"amount": amount} for amount in amounts]


@pytest.mark.parametrize(
    ("header", "more"),
    [
        ("87.39 16.61 104.00", {}),
        ("87.39 16.63 104.05", {}),
        ("1234.40 308.60 1543", {}),
        ("119.00 19.00 119.00", {}),
        ("-100.00 19.00 -119.00", {}),
        ("100.00 - 119.00", {}),
        ("- 19.00 119.00", {}),
        ("100.00 19.00 unreadable", {}),
        ("100.00 19.00 119.00", {"amount_due": "19.00"}),
        ("100.00 19.00 126.50", {"printed": "Shipping 7.50"}),
        ("100.00 17.10 107.10", {"printed": "Discount -10.00"}),
        ("100.00 17.10 107.10", {"taxes": [{"base": "90.00", "amount": "17.10"}]}),
        ("100.00 19.00 119.00", {"items": rows("60.00", "40.00")}),
        ("100.00 19.00 119.00", {"items": rows("71.40", "47.60")}),
        ("100.00 19.00 119.00", {"items": rows("60.00", "35.00"), "printed": "Freight 5.00"}),
        ("100.00 21.00 106.00", {"taxes": rows("21.00", "-15.00"), "printed": "-15.00"}),
    ],
)
def test_ordinary_invoices_add_up(header, more):
    assert failures(header, **more) == []


@pytest.mark.parametrize(
    ("header", "more", "fields"),
    [
        ("87.39 16.61 250000", {}, "subtotal tax total"),
        ("100.00 19.00 129.00", {"printed": "10 pieces 100.00 19.00 129.00"}, "subtotal tax total"),
        ("100.00 19.00 219.00", {"printed": "100.00"}, "subtotal tax total"),
        ("100.00 - 1190.00", {}, "subtotal tax total"),
        ("- 190.00 119.00", {}, "subtotal tax total"),
        ("100.00 19.00 119.00", {"taxes": rows("19.00", "7.00")}, "tax taxes"),
        ("100.00 19.00 119.00", {"items": rows("60.00", "4.00")}, "subtotal items"),
    ],
)
def test_a_sum_that_fails_names_its_fields(header, more, fields):
    [notice] = failures(header, **more)

    assert notice.fields == tuple(fields.split())


def test_the_notice_gives_the_amounts():
    [notice] = failures("87.39 16.61 250000")

    assert notice.message == "The amounts do not add up: net 87.39 and tax 16.61, but total 250000."


def test_a_types_own_charges_and_discounts_count():
    names = ("subtotal", "tax", "total", "freight", "rebate")
    own = parse_schema({"name": "bill", "fields": [{"name": n, "type": "amount"} for n in names]})

    assert not failures("100.00 19.00 122.00", schema=own, freight="8.00", rebate="5.00")
    assert failures("100.00 19.00 123.00", schema=own, freight="8.00", rebate="5.00")
