import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from extraction.engine.tables import extract_table, learn_layout, propose_rows
from reading.pages import Word
from tests.extraction.tables.printing import HIGH, ITEMS, plain, read, rows, typed

TOP = "CORNER CAFE\n12 Harbour Road\nTel 0117 496 0000\n15/03/2024 12:41\n\n"
BOTTOM = (
    "\nTOTAL                   11.50\nCASH                    20.00\nCHANGE                   8.50"
)
BOUGHT = [("Flat white", "2", "3.50", "7.00"), ("Cheese roll", "3", "1.50", "4.50")]


@pytest.mark.parametrize(
    "lines",
    [
        "Flat white   2   3.50    7.00\nCheese roll  3   1.50    4.50",
        "2 Flat white   @3.50     7.00 A\n3 Cheese roll  @1.50     4.50 B",
        "Flat white\n  2 x 3.50               7.00\nCheese roll\n  3 x 1.50               4.50",
        "Flat white               7.00\n  2 x 3.50\nCheese roll              4.50\n  3x1.50",
        "  2 x 3.50\nFlat white               7.00\n  3 x 1.50\nCheese roll              4.50",
        "500123   2   3.50        7.00\nFlat white\n500456   3   1.50        4.50\nCheese roll",
        "Flat         2   3.50    7.00\nwhite\nCheese roll  3   1.50    4.50",
    ],
    ids=[
        "one line",
        "count first",
        "name above",
        "detail below",
        "detail above",
        "name below",
        "wrap",
    ],
)
def test_items_need_no_header(lines):
    assert read(TOP + lines + BOTTOM) == BOUGHT


def test_the_sum_of_rows_ends_a_receipt_in_an_unknown_language():
    page = """Kawa                     9,00
Sernik                  14,50
Razem                   23,50
Gotowka                 50,00
Reszta                  26,50"""

    assert read(page) == [("Kawa", None, None, "9.00"), ("Sernik", None, None, "14.50")]


def test_arithmetic_parts_a_quantity_from_a_price_one_space_away():
    page = "Stol        2 500,00    1 000,00\nTOTAL                   1 000,00"

    assert read(page, locale="fr_FR") == [("Stol", "2", "500.00", "1000.00")]


def test_a_lost_quantity_is_worked_out_and_marked():
    lines = "Flat white   2   3.50    7.00\nCheese roll      1.50    4.50"

    found = extract_table(ITEMS, typed(TOP + lines + BOTTOM, confidence=0.9), "en_US")

    quantity = found.rows[1].cells["quantity"]
    assert (quantity.value, quantity.source, quantity.box) == ("3", "computed", None)


def test_amounts_rejoin_their_names_on_sloping_paper():
    (page,) = typed("Soup\nBread\nTOTAL", confidence=0.9)
    amounts = [
        Word(text, (0.3, (row - 0.9) / HIGH, 0.34, (row - 0.1) / HIGH), row, 0.9)
        for row, text in enumerate(["4.00", "2.50", "6.50"])
    ]
    names = [replace(word, line=word.line + 1) for word in page.words]
    words = sorted([*names, *amounts], key=lambda word: (word.line, word.box[0]))

    found = extract_table(ITEMS, [replace(page, words=tuple(words))], "en_US")

    assert plain(found.rows) == [("Soup", None, None, "4.00"), ("Bread", None, None, "2.50")]


PRINT = ["Total", "Qty", "Price", "Amount", "Item", "x", "2", "0", "-", "3.50", "1 000,00", "-100%"]
PRINT += ["Tea", "€", "12:41", "+", "(0)", "9" * 40, "Tax", "Discount", "\n", "\n", "\n", "      "]


@given(st.lists(st.sampled_from(PRINT), max_size=60))
def test_any_print_gives_well_formed_rows(words):
    pages = typed(" ".join(words), confidence=0.9)
    taught = rows(("Tea", "2", "3.50", "0"))

    layout = learn_layout(ITEMS, pages, taught, "en_US")
    found = extract_table(ITEMS, pages, "en_US", [layout] if layout else [])

    for row in found.rows + propose_rows(ITEMS, pages, "en_US", taught):
        assert row.cells
        assert all(cell.value and 0 < cell.confidence < 1 for cell in row.cells.values())


def test_a_line_that_would_have_fitted_above_is_an_extra_and_no_wrapped_name():
    page = "Tea                     11.50\nno ice" + BOTTOM

    assert read(page) == [("Tea", None, None, "11.50"), ("no ice", None, None, None)]


@pytest.mark.parametrize(
    "figures", ["2 x 12.000  Rr24.000", "2 012.000   24.000", "2x 812.000  24.000"]
)
def test_a_misread_sign_is_no_part_of_a_figure(figures):
    page = f"Teh manis\n{figures}\nTOTAL         24.000"

    assert read(page, locale="id_ID", confidence=0.9) == [("Teh manis", "2", "12000", "24000")]


def test_deductions_are_rows_until_people_leave_them_out():
    page = "{:<24}12.50\n{:<24}-1.00".format
    first, second = page("Soup", "Happy hour") + BOTTOM, page("Stew", "Voucher") + BOTTOM
    layout = learn_layout(ITEMS, typed(first), rows(("Soup", None, None, "12.50")), "en_US")

    assert [row[3] for row in read(second)] == ["12.50", "-1.00"]
    assert [row[3] for row in read(second, layouts=[layout])] == ["12.50"]


def test_an_item_whose_amount_is_misread_stays_a_row():
    page = "Flat white               7.00\nCheese roll              4.5U" + BOTTOM

    assert read(page, confidence=0.9) == [
        ("Flat white", None, None, "7.00"),
        ("Cheese roll", None, None, None),
    ]


def test_a_long_name_does_not_swallow_the_quantity_column():
    page = "Tea           2          7.00\nCheese scones 3          4.50" + BOTTOM

    assert [row[:2] for row in read(page)] == [("Tea", "2"), ("Cheese scones", "3")]


def test_equal_prices_are_not_taken_for_a_subtotal_when_the_sum_fails():
    page = "\n".join(f"{name:<25}3.00" for name in ("Tea", "Coffee", "Juice", "Scone")) + BOTTOM

    assert [row[0] for row in read(page)] == ["Tea", "Coffee", "Juice", "Scone"]


@pytest.mark.parametrize(
    ("printed", "confidence", "name"),
    [
        ("»Iced Mi1k Tea", 0.8, "Iced Milk Tea"),
        ("Iced Tea 州", 0.8, "Iced Tea"),
        ("Iced Mi1k Tea", 1.0, "Iced Mi1k Tea"),
        ("Wire A1B B12", 0.8, "Wire A1B B12"),
    ],
)
def test_only_ocrs_own_slips_are_mended_in_a_name(printed, confidence, name):
    assert read(f"{printed:<24}11.50{BOTTOM}", confidence=confidence)[0][0] == name


def test_a_percentage_of_all_the_rows_is_no_row_whatever_it_is_called():
    page = "Soup        6.00\nStew        4.00\nLevy 15%    1.50\nTOTAL      11.50"

    assert [row[0] for row in read(page)] == ["Soup", "Stew"]


@pytest.mark.parametrize("rate", ["-40.000%", "-40.0002"])
def test_a_discount_on_an_item_is_no_header_and_does_not_end_the_items(rate):
    page = f"Tea{7:26.2f}\nDisc item{rate:>20}\nScone{4.5:24.2f}"

    assert read(page + BOTTOM, confidence=0.7) == [
        ("Tea", None, None, "7.00"),
        ("Scone", None, None, "4.50"),
    ]


def test_a_line_whose_amount_is_only_a_guess_is_no_wrapped_name():
    (page,) = typed("Tea                     11.50\nPaper bag 25                9" + BOTTOM)
    words = [replace(w, confidence=0.1 if w.text == "9" else 0.9) for w in page.words]

    found = extract_table(ITEMS, [replace(page, words=tuple(words), source="ocr")], "en_US")

    assert [(row[0], row[3]) for row in plain(found.rows)] == [
        ("Tea", "11.50"),
        ("Paper bag 25", None),
    ]


def test_a_name_with_units_in_it_is_no_header():
    page = (
        "Flat white\n  2 x 3.50               7.00\nTimer 3pcs 24hrs\n  3 x 1.50               4.50"
    )

    assert [row[0] for row in read(page + BOTTOM)] == ["Flat white", "Timer 3pcs 24hrs"]
