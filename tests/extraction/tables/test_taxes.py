import random
from decimal import Decimal

import pytest

from extraction.engine.tables import extract_table, learn_layout
from scoring.builtin_types import BUILTIN_TYPES
from tests.extraction.tables.printing import read, rows, typed

TAXES = BUILTIN_TYPES["invoice"].field("taxes")
ITEMS = """Description          Qty      Price     VAT      Amount
Guide book             2      50.00      7%      100.00
Walking boots          1     200.00     19%      200.00
                                   Subtotal      300.00
"""
BOTH = [("7", "100.00", "7.00"), ("19", "200.00", "38.00")]


@pytest.mark.parametrize(
    "summary",
    [
        "VAT 7% of 100.00      7.00\nVAT 19% of 200.00    38.00",
        "VAT (7%):      7.00\nVAT (19%):    38.00",
        "zzgl. 7 % MwSt.      7.00\nzzgl. 19 % MwSt.    38.00",
        "Rate   Net    VAT    Gross\n7    100.00   7.00   107.00\n19   200.00   38.00   238.00",
        "Kwota VAT    Stawka    Netto\n7.00           7%     100.00\n38.00         19%     200.00",
        "Net at 7% VAT    100.00\nVAT 7%    7.00\nNet at 19% VAT    200.00\nVAT 19%   38.00",
    ],
    ids=["sentence", "brackets", "rate first", "grid", "tax first", "base on its own line"],
)
def test_each_rate_is_a_row(summary):
    assert read(f"{ITEMS}{summary}\nTotal    345.00", table=TAXES) == BOTH


def test_tax_that_is_included_in_the_prices_has_no_printed_base():
    page = "Soup    12.00\nBread    6.00\nTotal    18.00\nincl. 20% VAT    3.00"

    assert read(page, table=TAXES) == [("20", None, "3.00")]


def test_two_taxes_on_one_base_are_two_rows_but_a_repeated_line_is_one():
    page = "Subtotal   1,000.00\n{}\nTotal    {}".format

    halves = read(page("CGST 9%    90.00\nSGST 9%    90.00", "1,180.00"), table=TAXES)
    repeated = read(page("VAT 9%    90.00\nVAT 9%    90.00", "1,090.00"), table=TAXES)

    assert (len(halves), len(repeated)) == (2, 1)


def test_a_credit_note_keeps_its_signs():
    page = "Net   -100.00\nVAT 20%    -20.00\nTotal   -120.00"

    assert read(page, table=TAXES) == [("20", "-100.00", "-20.00")]


@pytest.mark.parametrize(
    "line", ["Discount 10%    30.00", "2% Skonto    6.00", "Tip 15%    45.00", "VAT 7%   0.00", ""]
)
def test_other_percentages_and_the_items_rates_are_no_tax_lines(line):
    assert read(f"{ITEMS}{line}", table=TAXES) == []


def test_tax_that_does_not_multiply_is_doubted():
    def confidence(tax):
        page = typed(f"Net    100.00\nVAT 20%    {tax}\nTotal    120.00")
        return extract_table(TAXES, page, "en_US").rows[0].cells["amount"].confidence

    assert confidence("26.00") < 0.6 < 0.9 < confidence("20.00")


@pytest.mark.parametrize("seed", range(20))
def test_any_rates_give_their_rows(seed):
    chance = random.Random(seed)
    rates = chance.sample([5, 6, 7, 10, 13, 19, 21, 25], chance.randint(1, 4))
    bases = [Decimal(chance.randrange(1000, 99999)) / 100 for _ in rates]
    taxes = [round(base * rate / 100, 2) for rate, base in zip(rates, bases, strict=True)]
    lines = [f"{r}%    {b:.2f}    {t}" for r, b, t in zip(rates, bases, taxes, strict=True)]
    page = "\n".join(["VAT     Base     Tax", *lines, f"Total    {sum(bases) + sum(taxes)}"])

    assert read(page, table=TAXES) == [
        (str(r), f"{b:.2f}", str(t)) for r, b, t in zip(rates, bases, taxes, strict=True)
    ]


def test_a_summary_may_have_its_rates_across_the_page():
    page = "VAT rate      7%      19%\nBase      100.00   200.00\nTax         7.00    38.00"

    assert read(page, table=TAXES) == BOTH


def test_a_confirmed_tax_line_teaches_its_label():
    page = "Goods    {}\nCess 4%    {}".format
    confirmed = rows(("4", None, "3.00"), table=TAXES)
    layout = learn_layout(TAXES, typed(page("80.00", "3.00")), confirmed, "en_US")

    assert read(page("90.00", "2.00"), table=TAXES) == []
    assert read(page("90.00", "2.00"), table=TAXES, senders_own=[layout]) == [("4", None, "2.00")]
