import re
from decimal import Decimal

import pytest
from msgspec.structs import replace

from extraction.engine.tables import extract_table
from reading.limits import Limits
from reading.media import identify
from reading.pages import Word
from reading.read import read_pages
from scoring.schema import Field, FieldType
from tests import samples
from tests.extraction.tables.printing import HIGH, ITEMS, plain, read, typed

HEADER = "Description                     Qty     Unit price       Amount"
NO_ITEMS = """Terminal           5315
Card               2825
Invoice date       15 March 2026
Total              1001.00"""


@pytest.mark.parametrize(
    "headings",
    [
        ("Item", "Quantity", "Rate", "Amount"),
        ("Bezeichnung", "Menge", "Einzelpreis", "Gesamtpreis"),
        ("Désignation", "Qté", "P.U. HT", "Montant HT"),
        ("Concepto", "Cantidad", "Precio", "Importe"),
        ("Descrizione", "Q.tà", "Prezzo unit.", "Importo"),
        ("Omschrijving", "Aantal", "Stukprijs", "Bedrag"),
        ("DESCRIÇÃO", "QTD.", "PREÇO UNIT.", "VALOR"),
    ],
)
def test_columns_come_from_headings_in_seven_languages(headings):
    line = "{:<8}{:<24}{:>12}{:>16}{:>16}".format
    page = [line("Ref.", *headings), line("A-17", "Oak shelf 80 cm", "2", "1.250,00", "2.500,00")]

    assert read("\n".join(page)) == [("Oak shelf 80 cm", "2", "1250.00", "2500.00")]


@pytest.mark.parametrize("make", [bytes, samples.scan], ids=["text", "scan"])
def test_a_file_gives_its_items_with_their_places(make):
    content = make(samples.invoice_pdf(subtotal="100.00", tax="20.00"))

    found = extract_table(ITEMS, read_pages(content, identify(content), Limits()), "en_US")

    assert plain(found.rows) == list(samples.ITEMS)
    amount = found.rows[0].cells["amount"]
    assert (amount.page, amount.box[0]) == (1, pytest.approx(470 / samples.WIDTH, abs=0.01))


def test_a_wrapped_description_keeps_its_spaces_and_its_row():
    page = f"""{HEADER}
Consulting on the new            10          90.00       900.00
warehouse, phase 2
Travel                            1          35.00        35.00

Total                                                    935.00"""

    assert read(page) == [
        ("Consulting on the new warehouse, phase 2", "10", "90.00", "900.00"),
        ("Travel", "1", "35.00", "35.00"),
    ]


def test_descriptions_may_stand_above_their_figures():
    page = f"""{HEADER}
Brake pads
                                  2          30.00        60.00
Wiper blades
                                  1          12.00        12.00"""

    assert [row[0] for row in read(page)] == ["Brake pads", "Wiper blades"]


@pytest.mark.parametrize("repeated", [HEADER, ""], ids=["header repeated", "header once"])
def test_a_table_runs_over_pages_without_the_sum_carried(repeated):
    first = f"""{HEADER}
Bolts                             2           5.00        10.00
Nuts                              4           1.00         4.00
Transport                                                 14.00




Acme Ltd, 12 Harbour Road, Bristol                  Page 1 of 2"""
    second = f"""Acme Ltd                                           Invoice 2041

{repeated}
Transport                                                 14.00
Washers                           3           2.00         6.00
Total                                                     20.00"""

    assert [row[0] for row in read(first, second)] == ["Bolts", "Nuts", "Washers"]


def test_rows_go_on_after_a_section_subtotal_but_not_into_the_tax_summary():
    page = f"""{HEADER}
Bolts                             2           5.00        10.00
                                          Subtotal        10.00
Total Care shampoo                3           2.00         6.00
                                             Total        16.00
                               Rate           Base          Tax
Standard                         20          16.00         3.20"""

    assert [row[0] for row in read(page)] == ["Bolts", "Total Care shampoo"]


@pytest.mark.parametrize("printed", ["-60.00", "60.00-", "(60.00)", "- 60.00", "-€60.00"])
def test_a_credit_keeps_its_sign(printed):
    page = f"{HEADER}\nReturned pads                    -2          30.00{printed:>13}"

    assert read(page) == [("Returned pads", "-2", "30.00", "-60.00")]


def test_stacked_headings_and_a_gross_column():
    page = """Description              Qty       Unit       Amount       Amount
                                  price    incl. VAT    excl. VAT
Lamp                       2      50.00       120.00       100.00"""

    assert read(page) == [("Lamp", "2", "50.00", "100.00")]


def test_a_users_columns_start_from_their_names_and_hints():
    table = Field(
        "stays",
        FieldType.TABLE,
        columns=(
            Field("guest", FieldType.TEXT),
            Field("arrival", FieldType.DATE, hints=("Check-in",)),
            Field("nights", FieldType.NUMBER),
        ),
    )
    page = """Room    Guest              Check-in       Nights
12      Ana Silva          03/04/2024          2
14      Joe Bloggs         05/04/2024         11"""

    assert read(page, table=table, locale="en_GB") == [
        ("Ana Silva", "2024-04-03", "2"),
        ("Joe Bloggs", "2024-04-05", "11"),
    ]


def test_arithmetic_moves_confidence():
    def confidence(amount):
        page = f"{HEADER}\nBolts   {2:>27}{'5.00':>15}{amount:>13}\nTotal{'10.00':>58}"
        found = extract_table(ITEMS, typed(page), "en_US")
        return found.rows[0].cells["amount"].confidence, found.confidence

    assert min(confidence("10.00")) > 0.8
    assert max(confidence("70.00")) < 0.8


@pytest.mark.parametrize(
    "texts", [(), ("",), ("Dear Ann,\nthank you for your order of 3 May.",), (NO_ITEMS,)]
)
def test_pages_without_a_table_give_no_rows(texts):
    assert read(*texts) == []


GLUED = """
Description              Unit price    Amount
Copy paper A4 3          {}         15.00
Desk lamp 2              {}         40.00
"""


def test_a_quantity_that_is_glued_to_its_description_is_parted_by_arithmetic():
    assert read(GLUED.format(" 5.00", "20.00")) == [
        ("Copy paper A4", "3", "5.00", "15.00"),
        ("Desk lamp", "2", "20.00", "40.00"),
    ]


def test_descriptions_that_all_end_in_an_unexplained_number_are_doubted():
    def confidence(text):
        rows = extract_table(ITEMS, typed(text), "en_US", totals=[Decimal(55)]).rows
        return rows[0].cells["description"].confidence

    unpriced = GLUED.format(*["     "] * 2)

    assert confidence(unpriced) < 0.6 < confidence(re.sub(r" [23] ", "   ", unpriced))


@pytest.mark.parametrize("header", ["Aaa      Bbb            Ccc      Ddd     Eee       Fff", ""])
def test_arithmetic_names_columns_whose_headings_are_unknown_or_missing(header):
    page = f"""{header}
1        Oak shelf     30.00       10       2     54.00
2        Lamp          12.50        0       4     50.00
3        Cable          2.00       50      15     15.00"""

    assert read(page) == [
        ("Oak shelf", "2", "30.00", "54.00"),
        ("Lamp", "4", "12.50", "50.00"),
        ("Cable", "15", "2.00", "15.00"),
    ]


def test_a_hotel_bill_has_its_charges_and_taxes_but_not_its_payments():
    page = """Date        Description       Room      Debit     Credit    Balance
06/05/24    Deposit             16                 50.00     -50.00
06/05/24    Room                16     200.00                150.00
06/05/24    Tax                 16      28.00                178.00
07/05/24    Visa                16                178.00       0.00"""

    assert read(page) == [("Room", None, None, "200.00"), ("Tax", None, None, "28.00")]


@pytest.mark.parametrize(("subtotal", "names"), [("110.00", 3), ("100.00", 2)])
def test_a_charge_that_stands_apart_is_a_row_if_the_subtotal_needs_it(subtotal, names):
    page = f"""{HEADER}
Bolts                             2          30.00        60.00
Nuts                              4          10.00        40.00







Packing                                                   10.00
Subtotal{subtotal:>55}"""

    assert [row[0] for row in read(page)] == ["Bolts", "Nuts", "Packing"][:names]


def test_a_long_code_does_not_run_into_the_description():
    page = """Item code  Description        Qty     Price    Amount
MA197      Wrap                 5      2.00     10.00
JF9912413B Bubble film          2      3.00      6.00"""

    assert [row[0] for row in read(page)] == ["Wrap", "Bubble film"]


def test_a_watermark_enters_no_cell():
    (page,) = typed(f"{HEADER}\nBolts{'2':>30}{'5.00':>15}{'10.00':>13}\nwith nuts")
    mark = Word("DUPLICATE", (0.05, 0.0, 0.3, 0.15), 1)
    at = next(at for at, word in enumerate(page.words) if word.text == "Bolts")
    marked = replace(page, words=(*page.words[: at + 1], mark, *page.words[at + 1 :]))

    assert plain(extract_table(ITEMS, [marked], "en_US").rows)[0][0] == "Bolts with nuts"


def test_a_rows_figures_may_stand_on_its_first_and_last_lines():
    page = f"""{HEADER}
Consulting on the new            10
warehouse                                    90.00       900.00
Travel to and from                1
the site                                     35.00        35.00"""

    assert read(page) == [
        ("Consulting on the new warehouse", "10", "90.00", "900.00"),
        ("Travel to and from the site", "1", "35.00", "35.00"),
    ]


def test_a_paragraph_may_end_beside_its_amount():
    page = """Description                                   Amount
Services rendered in March according to
our agreement, 12 hours at 100.00           1,200.00"""

    assert read(page) == [
        (
            "Services rendered in March according to our agreement, 12 hours at 100.00",
            None,
            None,
            "1200.00",
        )
    ]


def test_a_groups_title_is_no_part_of_the_row_above():
    page = f"""{HEADER}
Design
  Logo                            3          50.00       150.00
Development
  Backend                        20          60.00     1,200.00"""

    assert [row[0] for row in read(page)] == ["Logo", "Backend"]


def test_rules_say_to_which_row_a_line_belongs():
    (page,) = typed(f"""{HEADER}
Oak
shelf                             2          30.00        60.00
Steel
hinge                             1          12.00        12.00""")
    rules = tuple((0, (row - 0.1) / HIGH, 0.6, (row - 0.1) / HIGH) for row in (1, 3, 5))

    found = extract_table(ITEMS, [replace(page, rules=rules)], "en_US")

    assert [row[0] for row in plain(found.rows)] == ["Oak shelf", "Steel hinge"]


def test_right_to_left_text_keeps_the_order_in_which_it_is_read():
    (page,) = typed(
        "סכום      מחיר              תיאור   כמות\n60.00    30.00          אלון מדף      2"
    )
    *others, second, first, count = page.words

    found = extract_table(ITEMS, [replace(page, words=(*others, first, second, count))], "he_IL")

    assert plain(found.rows) == [("מדף אלון", "2", "30.00", "60.00")]


def test_the_amount_is_the_one_that_goes_with_the_price():
    page = """Description       Qty     Price     Before levy     VAT %       Total
Cleaning            2    240.00          480.00        24      595.20
Windows             4     40.00          160.00        24      198.40"""

    assert [row[3] for row in read(page)] == ["480.00", "160.00"]


def test_a_column_of_words_may_be_headed_charge():
    page = """Charge                 Qty     Cur        Rate        Amount
Ocean freight            1     USD    1,850.00      1,850.00
Documentation fee        3     USD       65.00        195.00"""

    assert [row[0] for row in read(page)] == ["Ocean freight", "Documentation fee"]
