"""What an invoice needs before it can be booked, with nothing taught."""

import pytest
from msgspec.structs import replace

from extraction.engine.candidates.document import MAX_PAGES
from extraction.engine.layout import MAX_WORDS_ON_PAGE
from extraction.engine.sources import OwnCompany
from tests.extraction.engine.desk import Desk, bill
from tests.extraction.engine.test_first_day import GERMAN, SPANISH
from tests.extraction.tables.printing import typed


def invoice(*lines, head="Acme Tools Ltd\n4 Mill Road\n\nINVOICE\nInvoice no: 1042"):
    return "\n".join((head, *lines))


def test_a_deposit_lowers_the_amount_due_and_not_the_total():
    values = Desk().values(
        invoice(
            "Subtotal      1,000.00",
            "VAT 20%         200.00",
            "Total         1,200.00",
            "Deposit        -300.00",
            "Balance due     900.00",
        )
    )

    assert [values[name] for name in ("subtotal", "tax", "total", "amount_due")] == [
        "1000.00", "200.00", "1200.00", "900.00",
    ]  # fmt: skip


def test_the_tax_is_that_of_all_the_rates():
    text = invoice(
        "Net total   496.00", "VAT 7%       11.20", "VAT 19%      63.84", "Total       571.04"
    )

    tax = Desk().record(text).fields["tax"]

    assert (tax.value, tax.source) == ("75.04", "computed")


@pytest.mark.parametrize(
    ("title", "extra", "kind"),
    [
        ("INVOICE", "", "invoice"),
        ("CREDIT NOTE", "", "credit_note"),
        ("Rechnungskorrektur", "", "credit_note"),
        ("INVOICE", "Goods that come back are refunded by a credit note within a week.", "invoice"),
    ],
)
def test_the_title_gives_the_kind(title, extra, kind):
    assert Desk().values(bill(title=title, extra=extra))["kind"] == kind


@pytest.mark.parametrize(
    ("terms", "due"),
    [
        ("Terms: 30 days net", "2024-04-13"),
        ("Zahlbar innerhalb von 14 Tagen", "2024-03-28"),
        ("Payment terms: 30 days end of month", "2024-04-30"),
        ("Due on receipt", "2024-03-14"),
        ("Terms: Net 30\nDue date: 20/04/2024", "2024-04-20"),
        ("Report any damage within 7 days", None),
    ],
)
def test_a_due_date_follows_from_the_terms_unless_it_is_printed(terms, due):
    assert Desk().values(bill(extra=terms)).get("due_date") == due


@pytest.mark.parametrize(
    ("sign", "day", "is_sure"),
    [
        ("Leeds LS1 4AP\nIBAN GB82 WEST 1234 5698 7654 32", "2026-09-03", True),
        ("Portland, OR 97205", "2026-03-09", True),
        ("Terms: Net 30\nDue date: 03/10/2026", "2026-09-03", True),
        ("", "2026-03-09", False),
    ],
)
def test_the_whole_document_settles_the_order_of_a_date(sign, day, is_sure):
    text = invoice("Invoice date: 03/09/2026", sign, "Total   120.00")

    issued = Desk().record(text).fields["issue_date"]

    assert (issued.value, issued.confidence > 0.8) == (day, is_sure)


@pytest.mark.parametrize(
    ("lines", "total", "currency"),
    [
        ("合計   ¥110,000-", "110000", "JPY"),
        ("Total   CLP 15.000", "15000", "CLP"),
        ("ABN 51 824 753 556\nTotal   $44.00", "44.00", "AUD"),
        ("RM 204\nTotal   $44.00", "44.00", "USD"),
    ],
)
def test_the_currency_is_read_with_its_amount(lines, total, currency):
    values = Desk().values(invoice(lines))

    assert (values["total"], values["currency"]) == (total, currency)


@pytest.mark.parametrize(
    ("printed", "name", "value"),
    [
        ("Invoice no./date:   88231 / 14.03.2024", "invoice_number", "88231"),
        ("Invoice #:   INV-2026-\n             1689", "invoice_number", "INV-2026-1689"),
        ("Invoice #4471", "invoice_number", "4471"),
        ("IBAN: DE89 37O4 0044 0532 0130 00", "iban", "DE89 3704 0044 0532 0130 00"),
    ],
)
def test_a_code_is_taken_whole_and_without_its_label(printed, name, value):
    pages = typed(invoice(printed, "Total   12.00", head="Acme Tools Ltd\n"), confidence=0.95)

    assert Desk().values(pages)[name] == value


def test_the_own_company_is_never_the_supplier():
    own = OwnCompany(("Suministros Ibericos",), ("ESB12345674",))

    values = Desk().values(SPANISH, own_company=own)

    assert values["buyer"] == "Suministros Ibéricos, S.L."
    assert "Suministros" not in values.get("supplier", "")
    assert values.get("supplier_tax_id") != "B12345674"
    assert "iban" not in Desk().values(
        GERMAN, own_company=OwnCompany(accounts=("DE89370400440532013000",))
    )


def test_pages_and_words_beyond_the_limits_leave_a_notice_that_names_them():
    def notices(pages):
        return {notice.kind: notice.message for notice in Desk().record(pages).notices}

    assert notices(typed(*[bill()] * MAX_PAGES)) == {}
    assert f"at most {MAX_PAGES} pages" in notices(typed(*[bill()] * 11))["page-limit"]
    assert f"{MAX_WORDS_ON_PAGE:,} words" in notices(typed(("a " * 60 + "\n") * 68))["word-limit"]


@pytest.mark.parametrize(("confidence", "total"), [(0.8, "78.30"), (0.995, "76.30")])
def test_arithmetic_mends_a_doubtful_digit_and_leaves_a_sure_one(confidence, total):
    (page,) = typed(invoice("Subtotal   72.50", "Tax   5.80", "Total   76.30"), confidence=0.999)
    words = (replace(w, confidence=confidence) if w.text == "76.30" else w for w in page.words)

    assert Desk().values([replace(page, words=tuple(words))])["total"] == total


def test_two_equal_taxes_in_columns_of_their_own_add_up():
    values = Desk().values(
        invoice(
            "Title        Qty    Taxable value      CGST      SGST       Total",
            "Keyboard       1          2118.64    190.68    190.68     2500.00",
            "Total          1          2118.64    190.68    190.68     2500.00",
            "",
            "Grand total                                               2500.00",
        )
    )

    assert (values["tax"], values["total"]) == ("381.36", "2500.00")


def test_a_currency_s_letter_may_touch_its_amount():
    text = invoice("Subtotal   10,800.00", "VAT         1,620.00", "Total     R12,420.00")

    assert Desk().values(text)["total"] == "12420.00"


def test_a_title_in_two_languages_is_no_part_of_the_number():
    text = "Hotel Seeblick GmbH\n\nRECHNUNG / INVOICE 418822\n\nTotal   326.00"

    assert Desk().values(text)["invoice_number"] == "418822"


def test_the_taxes_add_up_where_each_rate_shows_only_its_gross():
    text = invoice(
        "Total                        8.29",
        "Rate                 Gross    VAT",
        "Incl. VAT   5.00%     6.35   0.30",
        "Incl. VAT  16.00%     1.94   0.27",
    )

    assert Desk().values(text)["tax"] == "0.57"


def test_a_date_beside_the_title_is_no_number():
    assert "invoice_number" not in Desk().values(
        "Acme Ltd\n\nInvoice      24 January 2024\nTotal  9.50"
    )
