from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.languages import LANGUAGES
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


@pytest.mark.parametrize(
    ("locale", "text", "value"),
    [
        ("en_US", "¥110,000-", "110000"),
        ("de_DE", "￥110,000ー", "110000"),
        ("ja_JP", "110,000-", "110000"),
        ("en_US", "金110,000円也", "110000"),
        ("en_US", "-¥500-", "-500"),
        ("ja_JP", "▲1,200", "-1200"),
        ("zh_CN", "¥75.00-", "-75.00"),
        ("en_US", "$110,000-", "-110000"),
        ("en_US", "CLP 15.000", "15000"),
        ("en_US", "15.000 ISK", "15000"),
        ("en_US", "15.000 Ft", "15000"),
        ("es_CL", "$15.000", "15000"),
        ("de_DE", "KWD 15.250", "15.250"),
    ],
)
def test_an_amount_is_read_as_its_currency_is_written(locale, text, value):
    assert parse_amount(text, locale) == value


@pytest.mark.parametrize("language", [*LANGUAGES, "ko", "th", "vi", "eu", "fa", "cy"])
def test_cldr_dates_read_back_in_their_own_locale_and_written_out_in_any(language):
    for month in range(1, 13):
        day = date(2024, month, month + 3)
        for style in ("full", "long", "medium"):
            assert parse_date(format_date(day, style, language), language) == day.isoformat()
        # Croatian's October is Polish's November.
        if language in LANGUAGES and (language, month) != ("hr", 10):
            assert parse_date(format_date(day, "long", language), "en_GB") == day.isoformat()


@pytest.mark.parametrize(
    ("locale", "text", "value"),
    [
        ("en_US", "令和元年5月1日", "2019-05-01"),
        ("en_US", "R6.3.4", "2024-03-04"),
        ("en_US", "二〇二四年十二月二十一日", "2024-12-21"),
        ("en_US", "中華民國113年3月4日", "2024-03-04"),
        ("zh_Hant_TW", "113/03/04", "2024-03-04"),
        ("en_US", "4 มีนาคม พ.ศ. 2567", "2024-03-04"),
        ("th_TH", "04/03/67", "2024-03-04"),
        ("fa_IR", "۱۴۰۳/۰۱/۰۱", "2024-03-20"),
        ("fa_IR", "1403/12/30", "2025-03-20"),
        ("fa_IR", "1402/12/30", None),
        ("en_US", "۱۴ اسفند ۱۴۰۲", "2024-03-04"),
        ("ar_SA", "1445/09/01", "2024-03-11"),
        ("en_US", "1 رمضان 1445 هـ", "2024-03-11"),
        ("en_US", "1445/09/01", None),
    ],
)
def test_other_calendars_give_gregorian_days(locale, text, value):
    assert parse_date(text, locale) == value
