from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.records import Record, Row, Value
from scoring.rules import RuleCell, check_rules, failed_rules
from scoring.schema import SchemaError, parse_schema

SCALARS = {
    "subtotal": "amount", "tax": "amount", "total": "amount", "pre-paid": "amount",
    "issue_date": "date", "due_date": "date", "number": "code", "iban": "code",
    "tax_id": "code", "currency": "text",
}  # fmt: skip
LEAP_MONTH = {"issue_date": "2024-02-01", "due_date": "2024-03-01"}
COLUMNS = {"description": "text", "quantity": "number", "price": "amount", "amount": "amount"}


def schema_with(*rules):
    def fields(types):
        return [{"name": name, "type": type_} for name, type_ in types.items()]

    tables = [{"name": n, "type": "table", "columns": fields(COLUMNS)} for n in ("items", "fees")]
    return parse_schema({"name": "bill", "fields": fields(SCALARS) + tables, "rules": rules})


def failures(rule, items=(), **fields):
    record = Record(
        fields={name: Value(text) for name, text in fields.items()},
        tables={"items": [Row({k: Value(v) for k, v in row.items()}) for row in items]},
    )
    return failed_rules(schema_with(rule), record)


def test_a_failed_sum_shows_its_numbers_and_places():
    items = [{"amount": "70.00"}, {"amount": "50.00"}]

    [failure] = failures("sum(items.amount) == subtotal", items, subtotal="100.00")

    assert failure.message == (
        "The sum of Amount in Items (120.00) should equal Subtotal (100.00); they differ by 20.00."
    )
    assert failure.fields == ("subtotal",)
    assert failure.cells == (RuleCell("items", 0, "amount"), RuleCell("items", 1, "amount"))


def test_a_row_rule_fails_for_the_wrong_row_only():
    items = [
        {"quantity": "3", "price": "0.333", "amount": "1.00"},
        {"quantity": "2", "price": "4.50", "amount": "9.01"},
        {"description": "Carriage", "amount": "5"},
    ]

    [failure] = failures("items.quantity * items.price == items.amount", items)

    assert failure.message == (
        "Items, row 2: Quantity × Price (2 × 4.50 = 9.00) should equal Amount (9.01); "
        "they differ by 0.01."
    )
    assert {cell.row for cell in failure.cells} == {1}


def test_only_the_failed_half_of_a_rule_is_shown():
    [failure] = failures(
        "total > 0 and due_date >= issue_date",
        total="5", issue_date="2024-03-02", due_date="2024-03-01",
    )  # fmt: skip

    assert failure.message == "Due date (2024-03-01) should be on or after Issue date (2024-03-02)."
    assert failure.fields == ("due_date", "issue_date")


@pytest.mark.parametrize(
    ("rule", "values", "fails"),
    [
        ("subtotal + tax == total", {"subtotal": "0.1", "tax": "0.2", "total": "0.30"}, False),
        ("subtotal + tax == total", {"subtotal": "1", "total": "3"}, False),
        ("subtotal + tax == total", {"subtotal": "1", "tax": "1O", "total": "3"}, False),
        ("subtotal + default(tax, 0) = total", {"subtotal": "1", "total": "3"}, True),
        ("subtotal + default(tax, 0) = total", {"subtotal": "1", "tax": "?", "total": "3"}, False),
        ("total-pre-paid == 2", {"total": "3", "pre-paid": "2"}, True),
        ("total - tax - 1 == 2 + 2 * 3", {"total": "10", "tax": "1"}, False),
        ("total / tax > 1", {"total": "1", "tax": "0"}, False),
        ("near(total, subtotal, 0.05)", {"total": "1.05", "subtotal": "1"}, False),
        ("near(total, subtotal, 0.05)", {"total": "1.06", "subtotal": "1"}, True),
        ("round(subtotal, 1) == total", {"subtotal": "0.25", "total": "0.3"}, False),
        ("due_date - issue_date <= 28", LEAP_MONTH, True),
        ("due_date <= issue_date + 29", LEAP_MONTH, False),
        ("issue_date >= 2020-01-01", {"issue_date": "2019-12-31"}, True),
        ("issue_date >= 2020-01-01", {"issue_date": "2019-02-31"}, False),
        ("issue_date <= today()", {"issue_date": "2999-01-01"}, True),
        ("currency in ['EUR', 'GBP']", {"currency": "gbp"}, False),
        ("currency in ['EUR', 'GBP']", {"currency": "USD"}, True),
        ("currency != 'EUR' or filled(iban)", {"currency": "EUR"}, True),
        ("not total < 0", {"total": "-1"}, True),
        ("not total < 0", {}, False),
        (r"matches(number, 'INV-\d{4}')", {"number": "INV-2024"}, False),
        (r"matches(number, 'INV-\d{4}')", {"number": "INV-20245"}, True),
        ("matches(number, '(a+)+')", {"number": "a" * 5000 + "!"}, True),
        ("iban(iban)", {"iban": "gb82 WEST 1234 5698 7654 32"}, False),
        ("iban(iban)", {"iban": "GB82 WEST 1234 5698 7654 33"}, True),
        ("vat(tax_id)", {"tax_id": "DE 136.695.976"}, False),
        ("vat(tax_id)", {"tax_id": "DE136695978"}, True),
        ("vat(tax_id)", {"tax_id": "12-3456789"}, False),
        ("vat(tax_id, 'de')", {"tax_id": "136695978"}, True),
        ("vat(tax_id, 'FR')", {"tax_id": "DE136695976"}, False),
        ("sum(items.amount) == total", {"total": "3"}, False),
        ("count(items) > 0", {}, True),
    ],
)  # fmt: skip
def test_verdicts(rule, values, fails):
    assert bool(failures(rule, **values)) is fails


def test_a_sum_passes_over_empty_cells_but_not_unreadable_ones():
    rule = "sum(items.amount) == total"

    assert failures(rule, [{"amount": "1"}, {"description": "Parts"}], total="3")
    assert not failures(rule, [{"amount": "1"}, {"amount": "2,O"}], total="3")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("totl > 0", "no field called 'totl' (did you mean 'total'?)"),
        ("sum(amount) > 0", "no field called 'amount' (did you mean 'items.amount'?)"),
        ("items.cost > 0", "no column of items called 'cost'"),
        ("total", "it gives a number"),
        ("total >", "a value is expected at the end"),
        ("total > issue_date", "but has a number and a date"),
        ("sum(total) > 0", "needs a table's column"),
        ("items.amount == fees.amount", "mixes the rows of items and fees"),
        ("__import__('os')", "no function called '__import__'"),
        ("total.real > 0", "total has no list"),
        ("matches(number, '[')", "the pattern is not valid"),
        ("matches(number, currency)", "must be written in quotes"),
        ("vat(tax_id, 'ZZ')", "no VAT check is known"),
        ("(" * 200 + "total" + ")" * 200 + " > 0", "nested more than 40"),
        ("1+" * 200 + "1 > 0", "nested more than 40"),
        ("total > " + "1" * 500, "the limit is 500"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(rule, cause):
    with pytest.raises(SchemaError) as refusal:
        check_rules(schema_with(rule))

    assert cause in str(refusal.value)
    assert rule[:100] in str(refusal.value)


NUMBERS = st.recursive(
    st.sampled_from(["total", "tax", "0.5", "items.amount", "sum(items.price)", "len(number)"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["{} + {}", "({}) * {}", "{} / {}", "-{}", "round({}, {})", "default(tax, {})",
             "max(items.price - {})", "(issue_date + {} - due_date)", "abs({})"]
        ),
        inner, inner,
    ),
    max_leaves=6,
)  # fmt: skip
RULES = st.builds(
    str.format,
    st.sampled_from(
        ["{} == {}", "not {} < {}", "{} in ({}, 1)", "near({}, {}, 1) or iban(number)",
         "not ({} > 0 and {} > 0)", "vat(number) and {} != {}"]
    ),
    NUMBERS, NUMBERS,
)  # fmt: skip
TEXTS = st.sampled_from(["", "0", "-1.5", "9" * 28, "2024-01-31", "9999-12-31"]) | st.text()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(RULES, st.lists(TEXTS, min_size=6, max_size=6))
def test_a_sound_rule_never_raises_whatever_the_values(rule, texts):
    total, tax, number, day, amount, price = texts
    found = failures(
        rule, [{"amount": amount, "price": price}],
        total=total, tax=tax, number=number, issue_date=day, due_date="2024-01-01",
    )  # fmt: skip

    assert all(" should " in failure.message for failure in found)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"()[],.'\"-+*=<1 ", "total", "items", "sum(", " in ", "not "])))
def test_any_text_is_a_rule_or_a_schema_error(pieces):
    with suppress(SchemaError):
        assert isinstance(failures("".join(pieces), total="1"), list)
