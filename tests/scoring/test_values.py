from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.schema import Field, FieldType
from scoring.values import (
    match_key,
    parse_amount,
    parse_date,
    parse_number,
    parse_value,
    record_value,
)

AMOUNT, DATE, TEXT = (Field("x", FieldType(kind)) for kind in ("amount", "date", "text"))
LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "es_ES", "it_IT", "nl_NL"]
LOCALES += ["pt_BR", "pl_PL", "sv_SE", "ru_RU", "tr_TR", "cs_CZ", "fi_FI", "hu_HU", "ko_KR"]
seeded = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize(
    ("text", "locale", "value"),
    [
        ("£9,876.05", "de_DE", "9876.05"),
        ("9.876,05 €", "en_GB", "9876.05"),
        ("9,876", "en_GB", "9876"),
        ("9,876", "de_DE", "9.876"),
        ("9.876", "de_DE", "9876"),
        ("0.876", "de_DE", "0.876"),
        ("45,000", "id_ID", "45000"),
        ("Rp 45.000", "en_US", "45000"),
        ("7’500.25", "de_CH", "7500.25"),
        ("3,45,678", "en_IN", "345678"),
        ("Rs.80/-", "en_IN", "80"),
        ("99,– €", "de_DE", "99"),
        ("US$ (3.10)", "en_US", "-3.10"),
        ("3.10 CR", "en_GB", "-3.10"),
        ("EUR -0.00", "en_GB", "0.00"),
        ("٤٢٫٥", "ar_EG", "42.5"),
        ("$.07", "en_US", "0.07"),
        ("1,23,4", "en_US", None),
        ("4 5", "fr_FR", None),
        ("--4", "en_US", None),
        ("INV 42", "en_US", None),
        ("1e5", "en_US", None),
        ("20%", "en_US", None),
        ("12²", "en_US", None),
        ("$", "en_US", None),
    ],
)
def test_amounts(text, locale, value):
    assert parse_amount(text, locale) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [("3 kg", "3"), ("x2", "2"), ("17.5%", "17.5"), ("4 m²", "4"), ("1½", None), ("2 of 3", None)],
)
def test_a_number_may_have_a_unit(text, value):
    assert parse_number(text, "en_GB") == value


@pytest.mark.parametrize(
    ("text", "locale", "value"),
    [
        ("05/06/2023", "en_US", "2023-05-06"),
        ("05/06/2023", "fr_FR", "2023-06-05"),
        ("5.30.23", "de_DE", "2023-05-30"),
        ("23/06/05", "ja_JP", "2023-06-05"),
        ("20230605", "en_US", "2023-06-05"),
        ("Mon, 5 Jun 2023 09:15:00 +0200", "en_US", "2023-06-05"),
        ("2023-06-05T23:59:59Z", "en_US", "2023-06-05"),
        ("6/5/2023 9:15 PM", "en_US", "2023-06-05"),
        ("the 3rd of Sept. 1999", "en_GB", "1999-09-03"),
        ("mar. 6 juin 2023", "en_US", "2023-06-06"),
        ("2 fevrier 2021", "en_US", "2021-02-02"),
        ("1º de outubro de 2020", "de_DE", "2020-10-01"),
        ("07DEC21", "en_US", "2021-12-07"),
        ("令和5年6月5日", "ja_JP", "2023-06-05"),
        ("29/02/2023", "en_GB", None),
        ("June 2023", "en_GB", None),
        ("5 June", "en_GB", None),
        ("1 12.50", "en_GB", None),
        ("Total 12 13", "en_GB", None),
    ],
)
def test_dates(text, locale, value):
    assert parse_date(text, locale) == value


def test_an_order_replaces_the_locales():
    assert parse_date("05/06/07", "en_US", "DMY") == "2007-06-05"
    assert parse_date("05/06/07", "en_US", "YMD") == "2005-06-07"


@seeded
@given(
    st.dates(date(1970, 1, 1), date(2060, 1, 1)),
    st.sampled_from([*LOCALES, "ja_JP", "zh_CN"]),
    st.sampled_from(["short", "medium", "long", "full"]),
)
def test_a_day_printed_in_a_locale_is_read_back(day, locale, form):
    assert parse_date(format_date(day, form, locale), locale) == day.isoformat()


@seeded
@given(
    st.decimals(-(10**9), 10**9, places=2),
    st.sampled_from(LOCALES),
    st.sampled_from(["EUR", "USD", "CHF", "PLN", "SEK", "BRL"]),
)
def test_an_amount_printed_in_a_locale_is_read_back(amount, locale, currency):
    assert Decimal(parse_amount(format_currency(amount, currency, locale=locale), locale)) == amount


@seeded
@given(st.text("0123456789.,-/ ()$€:'mar²٣", max_size=14), st.sampled_from([AMOUNT, DATE, TEXT]))
def test_whatever_parses_is_canonical_in_any_locale(text, field):
    value = parse_value(field, text, "en_US")

    assert value is None or record_value(field, value, "de_DE") == value


def test_a_record_reads_canonical_values_before_the_locale():
    assert record_value(AMOUNT, "1.234", "de_DE") == "1.234"
    assert record_value(AMOUNT, "1.234 €", "de_DE") == "1234"


def test_a_choice_takes_the_schemas_spelling():
    field = Field("x", FieldType.CHOICE, choices=("Credit card", "Cash"))

    assert parse_value(field, " creditCARD", "en_US") == "Credit card"
    assert parse_value(field, "Cheque", "en_US") is None


@pytest.mark.parametrize(
    ("field", "a", "b", "same"),
    [
        (AMOUNT, "10", "10.00", True),
        (AMOUNT, "10", "100", False),
        (AMOUNT, "-0.0", "0", True),
        (TEXT, "Straße １", "STRASSE1", True),
        (TEXT, "A-1", "A1", False),
        (Field("x", FieldType.CODE, compare="loose"), "A-1", "a 1", True),
        (Field("x", FieldType.CODE, compare="exact"), "a1", "A1", False),
    ],
)
def test_matching(field, a, b, same):
    assert (match_key(field, a) == match_key(field, b)) is same
