"""Fields and languages that the built-in types do not have, with nothing taught."""

import pytest
from msgspec.structs import replace

from tests.extraction.engine.desk import Desk, bill, schema_of
from tests.extraction.tables.printing import typed

NOTE = schema_of(
    "en_GB", note_number="code", delivery_date="date", carrier="text", gross_weight="number"
)


@pytest.mark.parametrize(
    "text",
    [
        "Delivery note no.: DN-4000\nDelivered on: 08/12/2026\nShipped by: Swift Haulage\n"
        "Net weight: 300 kg\nWeight (gross): 340 kg",
        "Note #        Date           Carrier name        Gross wt.\n"
        "DN-4000       8 Dec 2026     Swift Haulage       340",
        "Lieferschein Nr. DN-4000\nBestelldatum: 01.12.2026\nLieferdatum: 08.12.2026\n"
        "Spedition: Swift Haulage\nNettogewicht: 300 kg\nBruttogewicht: 340 kg",
    ],
)
def test_a_field_is_found_under_other_words_for_its_name(text):
    assert Desk(NOTE).values(text) == {
        "note_number": "DN-4000",
        "delivery_date": "2026-12-08",
        "carrier": "Swift Haulage",
        "gross_weight": "340",
    }


@pytest.mark.parametrize(
    ("name", "kind", "text", "value"),
    [
        ("certificate_number", "code", "Cert. No: C26/0441", "C26/0441"),
        ("zaehlernummer", "code", "Zähler-Nr.: 1ESY1160", "1ESY1160"),
        ("numero_client", "code", "N° de client : C-0098", "C-0098"),
        (
            "closing_balance",
            "amount",
            "Balance at opening  10.44\nBalance at close  16.34",
            "16.34",
        ),
        ("closing_balance", "amount", "Balance at opening  10.44", None),
        ("contract_number", "code", "Contact no: 5512-77", None),
        ("visit_date", "date", "Leeds, 4 May 2026", "2026-05-04"),
        ("visit_date", "date", "Date of birth: 4 May 1996", None),
        ("visit_date", "date", "Leeds, 4 May 2026\nYork, 9 May 2026", None),
    ],
)
def test_a_label_must_say_all_that_the_name_does(name, kind, text, value):
    assert Desk(schema_of(**{name: kind})).values(text).get(name) == value


def test_the_only_date_is_not_given_to_two_fields():
    desk = Desk(schema_of(visit_date="date", review_date="date"))

    assert desk.values("Leeds, 4 May 2026") == {}


def test_a_choice_that_is_printed_in_passing_is_not_chosen():
    desk = Desk(schema_of(category={"type": "choice", "choices": ["Office", "Travel"]}))

    assert desk.values("Regd. office: 4 Bay Road\nOffice Chair     120.00") == {}
    assert desk.values("Category: Travel expenses") == {"category": "Travel"}


@pytest.mark.parametrize(
    "labels",
    [
        "Fakturanummer, Fakturadatum, Förfallodatum, Summa exkl. moms, Moms, Att betala",
        "Faktura VAT nr, Data wystawienia, Termin płatności, Wartość netto, Kwota VAT, Do zapłaty",
        "Fatura No, Fatura Tarihi, Son Ödeme Tarihi, Ara Toplam, KDV, Genel Toplam",
        "請求書番号, 発行日, お支払期限, 小計, 消費税, 合計",
    ],
)
def test_an_invoices_main_labels_are_known_in_further_languages(labels):
    values = {
        "invoice_number": "A-10442",
        "issue_date": "2026-02-11",
        "due_date": "2026-03-13",
        "subtotal": "900.00",
        "tax": "225.00",
        "total": "1125.00",
    }
    lines = zip(labels.split(", "), values.values(), strict=True)

    found = Desk().values("\n".join(f"{label}:    {value}" for label, value in lines))

    assert {name: found.get(name) for name in values} == values


def test_two_equal_taxes_are_added_up():
    text = "Taxable value   1,000.00\nCGST 9%   90.00\nSGST 9%   90.00\nGrand total   1,180.00"

    assert Desk().values(text)["tax"] == "180.00"


def test_on_a_page_that_is_read_from_the_right_a_label_stands_on_the_right():
    (page,) = typed('מספר חשבונית:   104880\n\nמע"מ   36.72\nסה"כ   240.72')
    # As reading gives them: phrases from left to right, and each phrase's words as they are read.
    words = sorted(page.words, key=lambda word: (word.line, not word.text[0].isdigit()))
    mirrored = (replace(w, box=(1 - w.box[2], w.box[1], 1 - w.box[0], w.box[3])) for w in words)

    fields = Desk().record([replace(page, words=tuple(mirrored))]).fields

    assert (fields["invoice_number"].value, fields["total"].value) == ("104880", "240.72")
    assert fields["total"].box[0] > 0.8


def test_a_description_gives_a_label_and_an_example():
    form = {"type": "text", "description": "The kind of cover (Vertragsart), e.g. 'HO-3'"}

    assert Desk(schema_of(form=form)).values("Kunde: Ada Kern\nVertragsart: HO-5") == {
        "form": "HO-5"
    }


def test_a_vendor_number_is_not_the_invoice_number():
    desk = Desk(schema_of(vendor_no="code"))

    assert desk.values(bill()) == {}
    assert desk.values(bill(extra="Vendor no: V-2210")) == {"vendor_no": "V-2210"}


def test_parties_with_no_label_are_found_by_where_they_stand():
    statement = schema_of(bank_name="text", account_holder="text", account_holder_address="text")
    text = """First Harbor Bank Inc.                          Statement
1000 Walnut Street
Kansas City, MO 64106




    Mr James Morrison
    1765 Sheridan Drive
    Tampa, FL 33602"""

    record = Desk(statement).record(text)

    assert {name: value.value for name, value in record.fields.items()} == {
        "bank_name": "First Harbor Bank Inc.",
        "account_holder": "James Morrison",
        "account_holder_address": "1765 Sheridan Drive Tampa, FL 33602",
    }
    assert all(value.box and value.confidence < 0.9 for value in record.fields.values())


@pytest.mark.parametrize(
    ("name", "kind", "text", "value"),
    [
        ("meter_number", "code", "Compteur n° 041876\nContrat n° 77120", "041876"),
        ("expiry_date", "date", "Made: 2023-09-14\nBest before: 2026-09-13", "2026-09-13"),
        ("employer_name", "text", "Employee: Priya Raman\nEmployer: Northwind", "Northwind"),
        ("deductible_amount", "number", "Deductible      2%      $3,200", "3200"),
        (
            "box5_wages",
            "number",
            "5 Wages          6 Tax withheld\n  48736.35         706.68",
            "48736.35",
        ),
        (
            "total_cartons",
            "number",
            "Item     Cartons\nNails        100\nTape          60\nTotal        160",
            "160",
        ),
        ("email", "text", "Ana Kovac\nana@example.org      +385 91 555 0100", "ana@example.org"),
    ],
)
def test_a_name_says_what_its_value_is_like(name, kind, text, value):
    assert Desk(schema_of(**{name: kind})).values(text).get(name) == value
