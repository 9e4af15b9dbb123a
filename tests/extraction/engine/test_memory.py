"""What a confirmed document teaches the next one, with no training."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from extraction.engine.digests import remember
from extraction.engine.fingerprints import SIZE, fingerprint, similarity
from extraction.engine.memory import Memory
from tests.extraction.engine.desk import Desk, bill, schema_of
from tests.extraction.engine.test_first_day import GERMAN
from tests.extraction.tables.printing import typed

NEXT = bill(ours="HM-1002", job="77555", total="84.50")


def numbered(at):
    return bill(ours=f"HM-20{at:02}", job=f"880{at:02}", total=f"{at + 10}.00")


def test_one_correction_overrules_the_hints_for_that_sender_only():
    desk = Desk()
    desk.confirm(bill(), invoice_number="77120")

    assert desk.values(NEXT)["invoice_number"] == "77555"
    assert desk.values(GERMAN)["invoice_number"] == "RE-2024-0815"


@pytest.mark.parametrize(
    ("printed", "kept", "following", "expected"),
    [
        ("HM-1001", "1001", "HM-1002", "1002"),
        ("4410/2024", "4410", "4411/2024", "4411"),
        ("4410 / B", "4410 / B", "4411 / C", "4411 / C"),
    ],
)
def test_the_part_of_a_code_that_people_keep_is_learned(printed, kept, following, expected):
    desk = Desk()
    desk.confirm(bill(ours=printed), invoice_number=kept)

    assert desk.values(bill(ours=following))["invoice_number"] == expected


def test_a_value_that_was_deleted_is_not_proposed_again():
    desk = Desk()
    desk.confirm(bill(extra="Order number: 5001"), order_number=None)

    assert "order_number" not in desk.values(bill(extra="Order number: 5002"))


def test_a_field_that_was_absent_is_found_once_it_is_printed():
    desk = Desk()
    desk.confirm(bill(), order_number=None)

    assert desk.values(bill(extra="Order number: 5002"))["order_number"] == "5002"


def test_a_field_that_was_printed_is_empty_once_it_is_absent():
    desk = Desk()
    desk.confirm(bill(extra="Order number: 5001"), order_number="5001")

    assert "order_number" not in desk.values(NEXT)


def test_the_hints_take_over_when_a_sender_moves_a_field():
    desk = Desk()
    desk.confirm(bill(extra="Order number: 5001"), order_number="5001")

    assert desk.values(NEXT + "                    Your order  A-77")["order_number"] == "A-77"


def test_one_careless_review_is_outvoted():
    desk = Desk()
    for at in range(3):
        desk.confirm(numbered(at), invoice_number=f"880{at:02}")
    desk.confirm(bill(), invoice_number="HM-1001")

    assert desk.values(NEXT)["invoice_number"] == "77555"


def test_a_careless_first_review_is_undone_by_the_next():
    desk = Desk()
    desk.confirm(bill(), invoice_number="77120", supplier="Plymouth")
    desk.confirm(numbered(1), invoice_number="HM-2001", supplier="Harbour Marine Supplies Ltd")

    values = desk.values(NEXT)
    assert (values["invoice_number"], values["supplier"]) == (
        "HM-1002",
        "Harbour Marine Supplies Ltd",
    )


def test_mending_a_misread_digit_does_not_turn_the_place_down():
    desk = Desk()
    desk.confirm(bill(total="128.00"), total="120.00", invoice_number="typed in haste")

    values = desk.values(NEXT)
    assert (values["total"], values["invoice_number"]) == ("84.50", "HM-1002")


def test_three_corrections_change_a_long_habit():
    desk = Desk()
    for at in range(43):
        desk.confirm(numbered(at), invoice_number=f"HM-20{at:02}" if at < 40 else f"880{at:02}")

    assert desk.values(NEXT)["invoice_number"] == "77555"


def test_a_senders_date_order_is_learned():
    desk = Desk()
    desk.confirm(bill(day="05/03/2024"), issue_date="2024-03-05")

    assert desk.values(bill(day="07/04/2024"))["issue_date"] == "2024-04-07"


def test_a_senders_separators_are_learned():
    desk = Desk()
    desk.confirm(bill(total="1.250"), total="1250")

    assert desk.values(bill(total="3.400"))["total"] == "3400"


def test_credit_notes_printed_without_a_sign_are_booked_as_people_book_them():
    desk = Desk()
    desk.confirm(bill(title="CREDIT NOTE"), total="-120.00")

    assert desk.values(bill(title="CREDIT NOTE", total="30.00"))["total"] == "-30.00"
    assert desk.values(bill(total="30.00"))["total"] == "30.00"


def test_a_text_that_wraps_is_learned_whatever_its_length():
    desk = Desk(schema_of(site="text"))
    desk.confirm(
        bill(extra="Moored at: North Pontoon\n           Sutton Harbour\nTide: high"),
        site="North Pontoon Sutton Harbour",
    )

    longer = bill(
        extra="Moored at: Visitors Quay\n           Queen Anne\n           Battery\nTide: low"
    )
    assert desk.values(longer) == {"site": "Visitors Quay Queen Anne Battery"}
    assert desk.values(bill(extra="Moored at: Dry dock\nTide: low")) == {"site": "Dry dock"}


def test_a_value_that_is_not_in_print_comes_from_memory_and_says_so():
    desk = Desk(schema_of(account={"type": "choice", "choices": ["Boats", "Office"]}))
    desk.confirm(bill(), account="Boats")

    account = desk.record(NEXT).fields["account"]

    assert (account.value, account.source, account.box) == ("Boats", "memory", None)
    assert desk.values(GERMAN) == {}


def test_a_name_from_the_books_is_not_given_to_another_sender_with_the_same_template():
    desk = Desk()
    desk.confirm(bill(), supplier="V-0042 Chandlers")

    assert desk.values(NEXT)["supplier"] == "V-0042 Chandlers"
    assert desk.values(bill(sender="Tamar Rigging Ltd"))["supplier"] == "Tamar Rigging Ltd"


def test_a_misread_name_takes_the_confirmed_spelling_and_says_so():
    desk = Desk()
    desk.confirm(bill(), supplier="Harbour Marine Supplies Ltd")

    scan = typed(bill(sender="Harbour Marlne Suppiies Ltd"), confidence=0.7)
    supplier = desk.record(scan).fields["supplier"]

    assert (supplier.value, supplier.source) == ("Harbour Marine Supplies Ltd", "memory")
    assert supplier.text == "Harbour Marlne Suppiies Ltd"


@pytest.mark.parametrize(("confidence", "read_as"), [(0.99, "Harbour Mart"), (1.0, "Harbour Nart")])
def test_an_n_for_an_m_is_a_slip_in_a_scan_however_sure_reading_was(confidence, read_as):
    desk = Desk()
    desk.confirm(bill(sender="Harbour Mart"), supplier="Harbour Mart")

    pages = typed(bill(sender="Harbour Nart"), confidence=confidence)

    assert desk.values(pages)["supplier"] == read_as


@pytest.mark.parametrize("confidence", [1.0, 0.99, 0.9])
@pytest.mark.parametrize(
    ("known", "printed"),
    [
        ("Harbour Store 114 Ltd", "Harbour Store 115 Ltd"),
        ("Harbour Marine North Ltd", "Harbour Marine South Ltd"),
        ("Harbour Marine Supplies Depot A Ltd", "Harbour Marine Supplies Depot B Ltd"),
        ("Harbour Marine Supplies Ltd", "Harbour Marine Supplies UK Ltd"),
    ],
)
def test_a_name_that_really_differs_is_kept(known, printed, confidence):
    desk = Desk()
    for _ in range(3):
        desk.confirm(bill(sender=known), supplier=known)

    supplier = desk.record(typed(bill(sender=printed), confidence=confidence)).fields["supplier"]

    assert (supplier.value, supplier.source) == (printed, None)


def test_exact_print_that_was_confirmed_is_not_offered_a_sister_company_s_name():
    desk = Desk()
    for letter in "ABC":
        desk.confirm(bill(sender=f"Firm {letter} Ltd"), supplier=f"Firm {letter} Ltd")

    supplier = desk.record(bill(sender="Firm B Ltd")).fields["supplier"]

    assert supplier.value == "Firm B Ltd"
    assert not {"Firm A Ltd", "Firm C Ltd"} & {other.value for other in supplier.alternatives}


def test_a_value_is_learned_from_the_middle_of_a_long_document():
    def pages(at, amount):
        texts = [bill(), *(f"Delivery {number}\nCrates   {number}.00" for number in range(30))]
        texts[at] += f"\nHarbour dues   {amount}"
        return typed(*texts)

    desk = Desk(schema_of(levy="amount"))
    desk.confirm(pages(12, "1,410.50"), levy="1410.5")

    assert desk.values(pages(19, "77.25")) == {"levy": "77.25"}


def test_a_type_may_gain_lose_and_retype_fields():
    desk = Desk(schema_of(ticket="code", gone="amount", day="text"))
    desk.confirm(bill(), ticket="77120", gone="120.00", day="Plymouth")
    desk.train()
    desk.schema = schema_of(ticket="code", day={"type": "date", "hints": ["Date"]}, total="amount")

    assert desk.values(NEXT) == {"ticket": "77555", "day": "2024-03-14", "total": "84.50"}


def test_digests_are_fetched_only_for_neighbours_and_a_damaged_one_is_passed_over():
    desk, asked = Desk(), []
    desk.confirm(bill(), invoice_number="77120")
    stored = {500: remember(desk.schema, desk.examples[0]), 501: b"\xc1 damaged"}

    def fetch(keys):
        asked.extend(keys)
        return {key: stored[key] for key in keys if key in stored}

    desk.memory = Memory(fetch)
    for key in range(502):
        desk.memory.add(key, fingerprint(typed(bill() if key in stored else GERMAN)))

    assert desk.values(NEXT)["invoice_number"] == "77555"
    assert len(asked) == 24


def test_a_removed_document_teaches_nothing():
    desk = Desk()
    desk.confirm(bill(), invoice_number="77120")
    desk.memory.remove(0)

    assert desk.values(NEXT)["invoice_number"] == "HM-1002"


PRINTS = st.binary(min_size=4, max_size=4).map(lambda seed: seed * (SIZE // 4))


@given(st.lists(st.tuples(st.integers(0, 9), st.none() | PRINTS), max_size=30), PRINTS)
def test_search_agrees_with_comparing_one_by_one(changes, query):
    memory, kept = Memory(), {}
    for key, added in changes:
        if added is None:
            memory.remove(key)
            kept.pop(key, None)
        else:
            memory.add(key, added)
            kept[key] = added

    expected = sorted(((similarity(query, one), key) for key, one in kept.items()), reverse=True)

    assert memory.nearest(query, 3) == [(key, share) for share, key in expected[:3]]


@pytest.mark.parametrize("other", ["Tamar Rigging Ltd", "Harbour Marine Supplies UK Ltd"])
@pytest.mark.parametrize("supplier", [{"supplier": "Harbour Marine Supplies Ltd"}, {}])
def test_what_was_typed_for_one_sender_never_reaches_another_on_its_template(supplier, other):
    typed_in = {"iban": "GB82WEST12345698765432", "supplier_tax_id": "GB980780684"}
    desk = Desk(schema_of(**dict.fromkeys([*typed_in, *supplier], "text")))
    desk.confirm(bill(), **typed_in, **supplier)

    assert desk.values(NEXT).items() >= typed_in.items()
    everything = repr(desk.record(bill(sender=other)))
    assert not any(value in everything for value in typed_in.values())


@pytest.mark.parametrize("confidence", [1.0, 0.99, 0.9])
def test_a_sister_fund_is_not_respelled_as_the_one_that_was_confirmed(confidence):
    name = "Harbour Marine Infrastructure Growth Fund {} Ltd".format
    desk = Desk()
    desk.confirm(bill(sender=name("II")), supplier=name("II"))

    assert desk.values(typed(bill(sender=name("III")), confidence=confidence))["supplier"] == name(
        "III"
    )


def test_a_computed_due_date_that_people_delete_is_not_proposed_again():
    desk, terms = Desk(), "Payment terms: Net 30"
    desk.confirm(bill(extra=terms), due_date=None)

    assert "due_date" not in desk.values(bill(day="15/03/2024", extra=terms))


@pytest.mark.parametrize(
    "read", ["Harbour Marlne Supplies Ltd", "Harbour Marine Supplies Lirnited"]
)
def test_a_scan_that_was_read_with_full_confidence_is_still_no_exact_print(read):
    name = read.replace("Marlne", "Marine").replace("rn", "m")
    desk = Desk()
    desk.confirm(bill(sender=name), supplier=name)

    scan = [replace(page, source="ocr") for page in typed(bill(sender=read))]

    assert desk.values(scan)["supplier"] == name


@pytest.mark.parametrize(
    ("read", "address"),
    [
        ("Obere Hauptstr. 12, 80331 München", "Obere Hauptstr. 12, 80331 München"),
        ("12 Harbour Road, Lakeside.57000 Dover", "12 Harbour Road, Lakeside,57000 Dover"),
    ],
)
def test_a_faint_comma_in_an_address_is_told_from_an_abbreviation(read, address):
    scan = typed(f"Kiosk Nord\nAddress: {read}\n\n\nTotal 4.50", confidence=0.9)

    assert Desk(schema_of(address="text")).values(scan) == {"address": address}


def test_a_doubted_digit_is_mended_by_the_sum_in_a_currency_without_cents():
    (page,) = typed("Kopi  36,364\nSubtotal  36,364\nTax  3,636\nTotal  40,800", confidence=0.99)
    words = [replace(w, confidence=0.8) if w.text == "40,800" else w for w in page.words]
    desk = Desk(schema_of("id_ID", subtotal="amount", tax="amount", total="amount"))

    assert desk.values([replace(page, words=tuple(words))])["total"] == "40000"
