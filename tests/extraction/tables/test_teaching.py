import random

import msgspec
import pytest
from msgspec.structs import replace

from extraction.engine.tables import (
    TableExample,
    TableLayout,
    TableModel,
    extract_table,
    learn_layout,
    propose_rows,
    train_tables,
)
from scoring.schema import Field, FieldType
from tests.extraction.tables.printing import ITEMS, plain, read, rows, typed

WORDS = ["oak", "shelf", "steel", "hinge", "large", "grey", "lamp", "cable", "glass", "door"]
NET_AND_GROSS = """Description               Qty     Price       Net     Gross
{:<24}{:>5}{:>10}{:>10}{:>10}""".format


def taught(page, *values, table=ITEMS, locale="en_US"):
    layout = learn_layout(table, typed(page), rows(*values, table=table), locale)
    return msgspec.msgpack.decode(msgspec.msgpack.encode(layout), type=TableLayout)


def foreign_invoice(layout_seed, content_seed):
    """A table in Polish, with columns in any order and alignment, and some that are not wanted."""
    style, content = random.Random(layout_seed), random.Random(content_seed)
    headings = ["Nazwa towaru", "Ilosc", "Cena jedn.", "Wartosc", "Indeks", "Stawka"]
    order = style.sample(range(6), 6)
    widths = [32, 7, 12, 12, 9, 8]
    cell_sides = ["<", *(style.choice("<>^") for _ in range(5))]
    heading_sides = [style.choice([side, "^"]) for side in cell_sides]
    margin, spacing = " " * content.randrange(8), style.choice([0, 1])

    def line(cells, sides):
        return margin + "   ".join(f"{cells[at]:{sides[at]}{widths[at]}}" for at in order)

    lines, values = ["Faktura 17/2024", "", line(headings, heading_sides)], []
    for _ in range(content.randint(2, 6)):
        name = content.sample(WORDS, content.choice([1, 2, 3, 7]))
        count, price = content.randint(2, 30), content.randint(100, 9999) / 100
        row = (" ".join(name), str(count), f"{price:.2f}", f"{count * price:.2f}")
        code = f"K-{content.randrange(999)}"
        lines.append(line([" ".join(name[:4]), *row[1:], code, "23%"], cell_sides))
        lines += [line([" ".join(name[4:]), *[""] * 5], cell_sides)] * (len(name) > 4)
        lines += [""] * spacing
        values.append(row)
    total = sum(float(row[3]) for row in values)
    lines += ["", line(["Razem", "", "", f"{total:.2f}", "", ""], cell_sides), "", "Konto 12 3456"]
    return "\n".join(lines), values


@pytest.mark.parametrize("seed", range(40))
def test_one_corrected_table_teaches_its_layout(seed):
    page, values = foreign_invoice(seed, seed + 1000)
    next_page, next_values = foreign_invoice(seed, seed + 2000)

    assert read(next_page, layouts=[taught(page, *values)]) == next_values


@pytest.mark.parametrize("seed", range(40))
def test_one_corrected_row_proposes_the_rest(seed):
    page, values = foreign_invoice(seed, seed + 3000)
    corrected = values.pop(seed % len(values))

    assert plain(propose_rows(ITEMS, typed(page), "en_US", rows(corrected))) == values


def test_a_row_that_is_not_on_the_page_teaches_and_proposes_nothing():
    pages, absent = typed(foreign_invoice(1, 1)[0]), rows(("Kettle", "777", "0.07", "54.39"))

    assert learn_layout(ITEMS, pages, absent, "en_US") is None
    assert propose_rows(ITEMS, pages, "en_US", absent) == []


def test_a_correction_outweighs_the_headings():
    first = NET_AND_GROSS("Lamp", 2, "50.00", "100.00", "120.00")
    second = NET_AND_GROSS("Desk", 3, "10.00", "30.00", "36.00")
    layout = taught(first, ("Lamp", "2", "50.00", "120.00"))

    assert read(second) == [("Desk", "3", "10.00", "30.00")]
    assert read(second, layouts=[layout]) == [("Desk", "3", "10.00", "36.00")]


def test_one_careless_review_is_outvoted():
    page = NET_AND_GROSS("Lamp", 2, "50.00", "100.00", "120.00")
    careless = taught(page, ("Lamp", "2", "120.00", "50.00"))
    careful = taught(page, ("Lamp", "2", "50.00", "100.00"))

    assert read(page, layouts=[careless, careful, careful]) == [("Lamp", "2", "50.00", "100.00")]


def test_another_senders_layout_is_not_forced_on_a_table():
    page, values = foreign_invoice(1, 1)
    other = NET_AND_GROSS("Desk", 3, "10.00", "30.00", "36.00")

    assert read(other, layouts=[taught(page, *values)]) == [("Desk", "3", "10.00", "30.00")]


def test_codes_and_notes_that_people_drop_are_dropped():
    page = NET_AND_GROSS("[{}] {}         ", 2, "50.00", "100.00", "120.00") + "\nSerial number {}"
    layout = taught(page.format("L7", "Table lamp", "X1"), ("Table lamp", "2", "50.00", "100.00"))

    assert read(page.format("D2", "Small desk", "Y9"), layouts=[layout])[0][0] == "Small desk"


def test_the_order_of_dates_and_a_value_on_the_second_line_are_learned():
    columns = [("booked", FieldType.DATE), ("mandate", FieldType.CODE), ("sum", FieldType.AMOUNT)]
    table = Field("entries", FieldType.TABLE, columns=tuple(Field(*c) for c in columns))
    page = """Ksiegowanie     Tytul                 Kwota
{}      Direct debit          12.00
                {}
04/05/2024      Direct debit          30.50
                M-200""".format
    values = [("2024-05-03", "M-100", "12.00"), ("2024-05-04", "M-200", "30.50")]
    layout = taught(page("03/05/2024", "M-100"), *values, table=table)

    found = read(page("01/06/2024", "M-777"), table=table, layouts=[layout])

    assert found == [("2024-06-01", "M-777", "12.00"), values[1]]


@pytest.mark.parametrize(
    ("printed", "value", "source"),
    [
        ("Cable 20 metrcs", "Cable 20 metres", "memory"),
        ("Cable 30 metres", "Cable 30 metres", None),
    ],
)
def test_a_misread_name_takes_the_confirmed_spelling_but_no_digit_changes(printed, value, source):
    figures = (2, "50.00", "100.00", "120.00")
    layout = taught(
        NET_AND_GROSS("Cable 20 metres", *figures), ("Cable 20 metres", "2", None, None)
    )
    pages = typed(NET_AND_GROSS(printed, *figures), confidence=0.8)

    cell = extract_table(ITEMS, pages, "en_US", [layout]).rows[0].cells["description"]

    assert (cell.value, cell.text, cell.source) == (value, printed, source)


def test_a_scans_surest_word_is_not_taken_for_exact_print():
    figures = (2, "50.00", "100.00", "120.00")
    layout = taught(NET_AND_GROSS("Cable reel", *figures), ("Cable reel", "2", None, None))
    scan = [replace(page, source="ocr") for page in typed(NET_AND_GROSS("Cab1e reel", *figures))]

    (row,) = extract_table(ITEMS, scan, "en_US", [layout]).rows

    assert row.cells["description"].value == "Cable reel"


def receipts(count, confirmed_amount="9.00"):
    page = "Kawa               9.00\nNapiwek            1.00\nTOTAL             10.00"
    return [TableExample(typed(page), rows(("Kawa", "1", None, confirmed_amount)))] * count


def test_training_learns_what_is_no_item_and_what_goes_without_saying():
    model = train_tables(ITEMS, receipts(3), "en_US")
    model = msgspec.msgpack.decode(msgspec.msgpack.encode(model), type=TableModel)
    page = "Sernik            14.00\nNapiwek            2.00\nTOTAL             16.00"

    found = extract_table(ITEMS, typed(page), "en_US", model=model)

    assert plain(found.rows) == [("Sernik", "1", None, "14.00")]
    assert found.rows[0].cells["quantity"].source == "memory"


def test_confidence_follows_how_often_people_had_to_correct():
    def confidence(examples):
        model = train_tables(ITEMS, examples, "en_US")
        found = extract_table(ITEMS, examples[0].pages, "en_US", model=model)
        return found.rows[0].cells["amount"].confidence

    assert confidence(receipts(40)) > 0.9
    assert confidence(receipts(100) + receipts(100, "8.00")) == pytest.approx(0.5, abs=0.1)


def test_a_sender_twice_confirmed_without_rows_gets_none():
    table = NET_AND_GROSS("Lamp", 2, "50.00", "100.00", "120.00")
    page, other = (
        f"{name}\nHarbour Road\nBristol\nInvoice\n{table}" for name in ("Acme", "Z" * 30)
    )
    emptied = taught(page)

    assert read(page, layouts=[emptied, emptied]) == []
    assert len(read(page, layouts=[emptied])) == len(read(other, layouts=[emptied, emptied])) == 1


def test_one_row_deleted_by_mistake_does_not_ban_its_name():
    page = "Kawa               9.00\nSernik             1.00\nTOTAL             10.00"
    both = [("Kawa", None, None, "9.00"), ("Sernik", None, None, "1.00")]

    assert read(page, layouts=[taught(page, both[0]), taught(page, *both)]) == both


def test_a_row_of_equal_numbers_still_tells_its_columns_apart():
    page = """Lp   Nazwa          Ilosc      Cena    Wartosc
1    Lampa              1     50.00      50.00
2    Stol               3     10.00      30.00"""
    corrected = rows(("Lampa", "1", None, "50.00"))

    proposed = propose_rows(ITEMS, typed(page), "en_US", corrected)

    assert plain(proposed) == [("Stol", "3", None, "30.00")]


SHOP = """Artikel                                  Aantal    Prijs    Bedrag
Apple iPad Air Wifi 16 GB                     1   399.00    399.00
  Incl. heffing: Thuiskopie                   1               4.24
Nintendo AC-adapter                           1    14.99     14.99
Mario Kart 7 3DS                              1    44.99     44.99"""


@pytest.mark.parametrize("typed_in", ["Thuiskopie", "heffing: Thuiskopie", "Incl. heffing", "Levy"])
def test_a_shortened_text_cuts_no_other_rows_text(typed_in):
    added = rows((typed_in, "1", None, "4.24"))

    proposed = plain(propose_rows(ITEMS, typed(SHOP), "en_US", added))

    assert proposed == [
        ("Apple iPad Air Wifi 16 GB", "1", "399.00", "399.00"),
        ("Nintendo AC-adapter", "1", "14.99", "14.99"),
        ("Mario Kart 7 3DS", "1", "44.99", "44.99"),
    ]


def test_a_model_holds_no_documents_text():
    assert b"apiwek" not in msgspec.msgpack.encode(train_tables(ITEMS, receipts(3), "en_US"))


def test_no_rows_is_sure_where_the_sender_had_none_before():
    pages = typed("Acme\nHarbour Road\nThank you for your order")
    emptied = learn_layout(ITEMS, pages, [], "en_US")

    first, second = (extract_table(ITEMS, pages, "en_US", own) for own in ([], [emptied]))

    assert first.confidence < 0.5 < 0.9 < second.confidence


def test_what_version_0_1_stored_still_teaches():
    edges = {"description": (0, 0.09), "qty": (0.22, 0.24), "price": (0.28, 0.33)}
    edges |= {"net": (0.38, 0.41), "gross": (0.45, 0.49)}
    stored = {
        "bands": [
            [0.0, 0.03, "prose", "description", "description", "description", 0],
            [0.23, 0.24, "numbers", "quantity", "quantity", "qty", 0],
            [0.28, 0.33, "numbers", "unit_price", "price", "price", 0],
            [0.36, 0.41, "numbers", None, None, "net", 0],
            [0.44, 0.49, "numbers", "amount", "amount", "gross", 0],
        ],
        "landmarks": [[word, *span] for word, span in edges.items()],
    }
    layout = msgspec.convert(stored, TableLayout)
    model = msgspec.convert(
        {"left_out": ["napiwek"], "implied": [["quantity", "1", False]]}, TableModel
    )

    invoice = read(NET_AND_GROSS("Desk", 3, "10.00", "30.00", "36.00"), layouts=[layout])
    receipt = read("Sernik        14.00\nNapiwek        2.00\nTOTAL         16.00", model=model)

    assert invoice == [("Desk", "3", "10.00", "36.00")]
    assert receipt == [("Sernik", "1", None, "14.00")]


def test_what_was_left_out_of_other_senders_tables_stays_a_row_under_a_header():
    model = train_tables(ITEMS, receipts(3), "en_US")
    page = "Description   Qty   Amount\nKawa            2     9.00\nNapiwek         1     1.00"

    assert [row[0] for row in read(page, model=model)] == ["Kawa", "Napiwek"]
