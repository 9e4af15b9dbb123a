import random

import pytest
from msgspec.structs import replace

from extraction.engine.splitting import find_cuts, remember_cuts
from reading.pages import Fact
from tests.extraction.tables.printing import typed

PROSE = "The seller keeps the title to all goods until the buyer has paid for them in full.\n"
TERMS = "General terms and conditions\n" + PROSE * 30
COVER = "Dear Ann,\nplease find enclosed our invoice for March.\nKind regards"
MORE_ROWS = "Nuts       4     1.00     4.00\nTotal                    14.00"


def invoice(number, sender="Acme Ltd", foot="Total                    10.00"):
    return f"""{sender}                          INVOICE
12 Harbour Road, Bristol BS1 4DB       Invoice no: {number}
Bill to: Larch Hotels                  Date: 01/05/2024

Bolts      2     5.00    10.00
{foot}"""


def cuts(*texts, remembered=()):
    return [(cut.page, cut.sure) for cut in find_cuts(typed(*texts), remembered).cuts]


def test_another_number_cuts_even_between_one_senders_invoices():
    plan = find_cuts(typed(invoice("A-1001"), invoice("A-1002"), invoice("77", "Birch GmbH")))

    assert [(cut.page, cut.sure) for cut in plan.cuts] == [(2, True), (3, True)]
    assert plan.cuts[0].reason.startswith("It has another document number")


@pytest.mark.parametrize(
    "second",
    [
        MORE_ROWS,
        invoice("A-1001"),
        invoice("A-1OO1"),
        "Acme Ltd     Seite 2 von 2\n" + MORE_ROWS,
        "Acme Ltd     INVOICE     Page 2/2\n" + MORE_ROWS,
    ],
    ids=["bare", "head repeated", "number misread", "numbered in German", "numbered"],
)
def test_a_later_page_stays_with_its_invoice(second):
    assert cuts(invoice("A-1001", foot=""), second) == []


def test_page_numbers_alone_cut():
    pages = [f"Minutes of the meeting     Page {at} of 2\n{PROSE}" for at in (1, 2, 1, 2)]

    assert [page for page, _ in cuts(*pages)] == [3]


def test_blank_backs_and_separator_sheets_are_set_aside():
    pages = typed(invoice("11"), ". ,", MORE_ROWS, "Document separator", MORE_ROWS, "", MORE_ROWS)
    pages[5] = replace(pages[5], facts=(Fact("barcode", "PATCHT"),))

    plan = find_cuts(pages)

    assert [(cut.page, cut.probability) for cut in plan.cuts] == [(5, 1.0), (7, 1.0)]
    assert plan.set_aside == [2, 4, 6]


def test_a_file_with_nothing_legible_keeps_its_pages():
    assert find_cuts(typed("", "")).set_aside == []


def test_terms_go_with_the_invoice_before_and_a_cover_note_with_the_one_after():
    plan = find_cuts(typed(COVER, invoice("11"), TERMS, COVER, invoice("12"), TERMS))

    assert [cut.page for cut in plan.cuts] == [4]
    assert plan.kinds == {1: "cover", 3: "terms", 4: "cover", 6: "terms"}


def slip(name):
    return f"Weighbridge slip for the yard\nDriver {name}\nGross and tare as weighed\nSigned"


def test_a_split_teaches_and_a_later_join_takes_it_back():
    first, second = (typed(slip(a), slip(b)) for a, b in (("Ann", "Bo"), ("Cy", "Di")))
    split, joined = remember_cuts(first, {1, 2}), remember_cuts(second, {1})
    pages = slip("Ed"), slip("Flo")

    assert cuts(*pages) == []
    assert cuts(*pages, remembered=[split]) == [(2, True)]
    assert cuts(*pages, remembered=[joined, split]) == []
    assert cuts(invoice("11", foot=""), MORE_ROWS, remembered=[split]) == []
    assert b"Driver" not in split


def test_a_join_teaches_that_a_numbered_annex_belongs_to_its_invoice():
    def file(number):
        return invoice(number), invoice(number + 500).replace("INVOICE", "Delivery note")

    joined = remember_cuts(typed(*file(1001)), {1})

    assert cuts(*file(1002)) == [(2, True)]
    assert cuts(*file(1002), remembered=[joined]) == []


@pytest.mark.parametrize("seed", range(10))
def test_any_stack_is_cut_where_its_invoices_begin(seed):
    chance = random.Random(seed)
    texts, starts = [], []
    for number in chance.sample(range(1000, 9999), 6):
        starts.append(len(texts) + 1)
        texts.append(invoice(number, chance.choice(["Acme Ltd", "Birch GmbH"])))
        texts += chance.choices([MORE_ROWS, "", TERMS], k=chance.randrange(3))

    assert cuts(*texts) == [(page, True) for page in starts[1:]]
