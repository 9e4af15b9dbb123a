"""Values that do not come from print: a file's own data, and outside answers."""

import pytest
from msgspec.structs import replace

from extraction.engine.locating import locate_record
from extraction.engine.sources import RecordSource
from reading.pages import Fact
from scoring.builtin_types import BUILTIN_TYPES
from scoring.records import Record, Value
from scoring.schema import FieldRole
from tests.extraction.engine.desk import Desk, bill, schema_of
from tests.extraction.engine.test_first_day import ENGLISH, GERMAN
from tests.extraction.tables.printing import HIGH, WIDE, plain, rows, typed


def with_facts(text, *facts, source="text"):
    return [replace(page, facts=facts, source=source) for page in typed(text)]


def answer(**values):
    fields = {name: value and Value(value) for name, value in values.items()}
    return (RecordSource("oracle", Record(fields=fields)),)


def test_an_e_invoice_wins_over_its_print_and_a_difference_is_noticed():
    record = Desk().record(
        with_facts(
            ENGLISH,
            Fact("e-invoice", "10442", FieldRole.DOCUMENT_NUMBER),
            Fact("e-invoice", "9890.00", FieldRole.TOTAL),
            Fact("e-invoice", "Travel", FieldRole.DESCRIPTION, FieldRole.LINE_ITEMS),
        )
    )

    number, total = record.fields["invoice_number"], record.fields["total"]
    assert (number.source, number.confidence, number.page) == ("e-invoice", 1, 1)
    assert (total.value, total.box) == ("9890.00", None)
    assert record.fields["supplier"].value == "Northwind Traders, Inc."
    assert plain(record.tables["items"]) == [("Travel", None, None, None)]
    (notice,) = record.notices
    assert notice.fields == ("total",)
    assert "9890.00" in notice.message and "$1,890.00" in notice.message


def test_a_page_that_was_drawn_from_an_e_invoice_adds_nothing_to_it():
    pages = with_facts(ENGLISH, Fact("e-invoice", "1890.00", FieldRole.TOTAL), source="typeset")

    assert "order_number" not in Desk().values(pages)


def test_a_payment_code_that_pays_to_another_account_than_the_print_is_noticed():
    def notices(account):
        fact = Fact("payment-code", account, FieldRole.BANK_ACCOUNT)
        return [notice.kind for notice in Desk().record(with_facts(GERMAN, fact)).notices]

    assert notices("DE89370400440532013000") == []
    assert notices("DE02120300000000202051") == ["print-differs"]


FORM = """\
Smoker?         Yes       No

Driver?         Yes       No

Plan:     Basic     Full cover

   Send newsletter
"""


def tick(line, caption, value):
    column = FORM.splitlines()[line].index(caption) - 2
    box = (column / WIDE, line / HIGH, (column + 1) / WIDE, (line + 0.8) / HIGH)
    return Fact("tick-box", value, label=caption, box=box)


@pytest.mark.parametrize(("full_cover", "plan"), [("true", {"plan": "Full cover"}), ("false", {})])
def test_ticked_boxes_give_flags_and_choices(full_cover, plan):
    choice = {"type": "choice", "choices": ["Basic", "Full cover"]}
    desk = Desk(schema_of(smoker="flag", driver="flag", newsletter="flag", plan=choice))
    facts = (
        *(tick(0, "Yes", "false"), tick(0, "No", "true")),
        *(tick(2, "Yes", "true"), tick(2, "No", "false")),
        *(tick(4, "Basic", "false"), tick(4, "Full cover", full_cover)),
        tick(6, "Send newsletter", "false"),
    )

    flags = {"smoker": "false", "driver": "true", "newsletter": "false"}
    assert desk.values(with_facts(FORM, *facts)) == flags | plan


def test_what_only_an_outside_source_says_is_unsure_until_it_is_learned():
    desk = Desk(schema_of(mooring="code"))

    first = desk.record(bill(), sources=answer(mooring="77120")).fields["mooring"]
    for at in range(30):
        text = bill(sender=f"Yard {'abcdefghij'[at % 10]}", extra=f"{'x' * at} 5{at:03} 6{at:03}")
        code = f"{5 + at % 2}{at:03}"
        desk.confirm(text, answer(mooring=code), mooring=code)
    desk.train()
    later = desk.record(bill(extra="5999 6999"), sources=answer(mooring="6999")).fields["mooring"]

    assert (first.value, first.source, first.page) == ("77120", "oracle", 1)
    assert first.confidence <= 0.6
    assert (later.value, later.confidence > 0.85) == ("6999", True)


def test_an_outside_answer_does_not_displace_what_the_print_plainly_says():
    assert Desk().values(ENGLISH, sources=answer(total="12.00"))["total"] == "1890.00"


def test_values_without_boxes_get_them_where_they_are_in_print():
    fields = {"issue_date": Value("2024-03-04"), "total": Value("1890"), "iban": Value("XX00")}
    items = rows(("Travel", "1", "250.00", "250.00"), ("Consulting", "10", "150.00", "1500.00"))
    given = Record(fields=fields, tables={"items": items})

    record = locate_record(BUILTIN_TYPES["invoice"], typed(ENGLISH), given)

    assert [value.text for value in record.fields.values()] == ["03/04/2024", "$1,890.00", None]
    lines = [{round(c.box[1] * HIGH) for c in row.cells.values()} for row in record.tables["items"]]
    assert lines == [{13}, {12}]


def test_an_outside_answer_chooses_among_the_print_of_an_untaught_field():
    desk = Desk(schema_of(total_receipts="amount"))
    text = """Item                Receipts      Payments
Rates               2,000.00      1,500.00
Grants              1,000.00        900.00
Total               3,000.00      2,400.00

Carried to the reserve      600.00"""

    chosen = desk.record(text, sources=answer(total_receipts="600.00")).fields["total_receipts"]

    assert desk.values(text) == {"total_receipts": "3000.00"}
    assert (chosen.value, chosen.confidence <= 0.6) == ("600.00", True)
