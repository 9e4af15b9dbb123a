"""Rules that read a list's entry, and computed fields."""

from decimal import Decimal

import pytest

from scoring.record_input import read_fields
from scoring.rules import check_rules, failed_rules
from scoring.rules.formulas import compute_fields
from scoring.schema import SchemaError, parse_schema
from tests.scoring.formats.reading import plain

ENTRIES = {
    "PO-1": {"Status": "Open", "Order total": "1,000.00", "Ends": "30 June 2024"},
    "PO-1/1": {"Price": "10.00"},
}


class Orders:
    def entry(self, path, key):
        return ENTRIES.get(key)

    def earlier(self, path, key_path, key):
        return {("total", "order", "PO-1"): Decimal("700.00")}[path, key_path, key]


def bill(*rules, fields=(), columns=()):
    own = [{"name": "line", "type": "code", "list": "lines"}, {"name": "price", "type": "amount"}]
    usual = [
        {"name": "order", "type": "code", "list": "orders"},
        {"name": "day", "type": "date"},
        {"name": "total", "type": "amount"},
        {"name": "items", "type": "table", "columns": [*own, *columns]},
    ]
    schema = parse_schema({"name": "bill", "fields": [*fields, *usual], "rules": rules})
    check_rules(schema)
    return schema


def record(schema, **changes):
    items = [{"line": "PO-1/1", "price": "10.50"}, {"price": "2"}, {}]
    given = {"order": "PO-1", "day": "2024-07-01", "total": "400.00", "items": items}
    return read_fields(given | changes, schema, strict=True)


def messages(rule, **changes):
    schema = bill(rule)
    return [each.message for each in failed_rules(schema, record(schema, **changes), Orders())]


@pytest.mark.parametrize(
    ("rule", "fails"),
    [
        ("order.status == 'open'", False),
        ("order.status in ['closed']", True),
        ("total <= order.order_total", False),
        ("day <= order.ends", True),
        ("near(items.price, items.line.price, items.line.price * 0.05)", False),
        ("items.price == items.line.'Price'", True),
        ("listed(order)", False),
    ],
)
def test_a_rule_reads_the_matched_entry(rule, fails):
    assert len(messages(rule)) == fails


def test_earlier_invoices_count_against_an_order():
    assert messages("total + earlier(total, order) <= order.order_total") == [
        "Total + the Total of earlier documents with this Order (400.00 + 700.00 = 1100.00) "
        "should be at most the listed order_total of Order (1000.00)."
    ]


def test_a_value_that_is_not_listed_fails_only_listed():
    assert messages("order.status == 'open'", order="PO-9") == []
    assert messages("listed(order)", order="PO-9") == ["Order (PO-9) should be in its list."]


def test_a_column_that_the_list_lacks_is_never_passed_in_silence():
    [message] = messages("order.state == 'open'")

    assert "has no column 'state'. It has: Status, Order total, Ends." in message


def computed(name, kind, formula):
    return {"name": name, "type": kind, "formula": formula}


def test_formulas_are_computed_in_the_order_of_their_needs():
    schema = bill(
        fields=[
            computed("third", "amount", "sum(items.double) / 3"),
            computed("pay_by", "date", "day + 30"),
            computed("large", "flag", "total > 500"),
            computed("text", "text", "join(order, ' is ', if(total > 0, order.status, '-'))"),
            computed("none", "number", "1 / (total - 400)"),
        ],
        columns=[computed("double", "number", "default(items.price, 0) * 2")],
    )
    values = record(schema, none="5")

    compute_fields(schema, values, Orders())

    assert (
        plain(values).items()
        >= {
            "third": "8.33",
            "pay_by": "2024-07-31",
            "large": "false",
            "text": "PO-1 is Open",
            "none": None,
        }.items()
    )
    assert [row.get("double") for row in plain(values)["items"]] == ["21", "4", None]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ([computed("a", "date", "total")], "it gives a number, and the field holds a date"),
        ([computed("a", "amount", "items.price")], "put it inside sum"),
        ([computed("a", "text", "day.name")], "day has no list"),
        ([computed("a", "amount", "b"), computed("b", "amount", "a")], "in a circle"),
    ],
)
def test_a_formula_that_cannot_work_is_refused(fields, cause):
    with pytest.raises(SchemaError, match=cause):
        bill(fields=fields)
