"""Dates in the calendars that business documents use besides the Gregorian."""

import re
from datetime import date, timedelta

from hijridate import Hijri

from scoring.parsing.characters import fold_accents

# From 1987 on, so that 2025 misread as 2525 is no date.
BUDDHIST_YEARS = range(2530, 2600)
BUDDHIST_OFFSET = 543

# The Gregorian year before each era's first.
_ERAS = {
    "令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "昭和": 1925, "S": 1925,
    "中華民國": 1911, "民國": 1911, "民国": 1911,
}  # fmt: skip
_ERA = f"({'|'.join(_ERAS)})"
_NUMBER = r" ?(\d{1,4}|[〇零一二三四五六七八九十元]{1,4}) ?"
_EAST_ASIAN = re.compile(f"(?:{_ERA}|西暦)?{_NUMBER}[年년]{_NUMBER}[月월]{_NUMBER}[日일号]?")
_ERA_AND_NUMBERS = re.compile(_ERA + r" ?(\d{1,3})[./](\d\d?)[./](\d\d?)")
_TAIWANESE = re.compile(r"()(1\d\d)[./-](\d\d?)[./-](\d\d?)")
_HAN_DIGITS = str.maketrans("〇零一二三四五六七八九元", "001234567891")

_PERSIAN_MONTHS = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند"
_PERSIAN_EPOCH = date(622, 3, 21)
# No solar year is this high before 2041, and no lunar year has been lower since 1999.
_FIRST_LUNAR_YEAR = 1420
_HIJRI_MARK = re.compile(r" ?(?:هـ|ه|\bah|h)\.?$")
_HIJRI_NUMBERS = re.compile(r"(\d{1,4})[ ./-]+(\d\d?)[ ./-]+(\d{1,4})")
_LETTER_FORMS = str.maketrans("يك", "یک")


def east_asian_date(text: str, locale: str) -> tuple[tuple[str, str, str], str] | None:
    """The Gregorian year, month and day that start the text, and what follows them."""
    in_taiwan = locale.endswith("TW")
    parts = _EAST_ASIAN.match(text) or _ERA_AND_NUMBERS.match(text)
    parts = parts or (_TAIWANESE.match(text) if in_taiwan else None)
    if parts is None:
        return None
    year, month, day = map(_from_han, parts.groups()[1:])
    if era := parts[1] or ("民國" if len(year) == 3 else None):
        year = str(_ERAS[era] + int(year))
    return (year, month, day), text[parts.end() :]


def hijri_date(text: str, locale: str) -> date | None:
    """A Persian (solar) or Umm al-Qura (lunar) date, in text that `fold_accents` gave.

    Bare numbers count only under an Arabic or Persian locale, since a code can look the same.
    """
    text, marked = _HIJRI_MARK.subn("", text.translate(_LETTER_FORMS))
    is_solar = None
    for name, (number, solar) in _HIJRI_MONTHS.items():
        if f" {name} " in text:
            text, is_solar = text.replace(name, str(number)), solar
    parts = _HIJRI_NUMBERS.fullmatch(text)
    if not parts or not (marked or is_solar is not None or locale[:2] in ("ar", "fa", "ps")):
        return None
    year, month, day = map(int, parts.groups() if len(parts[1]) == 4 else parts.groups()[::-1])
    if not 1300 <= year < 1500:
        return None
    if is_solar or (is_solar is None and not marked and year < _FIRST_LUNAR_YEAR):
        return _persian(year, month, day)
    try:
        return date(*Hijri(year, month, day).to_gregorian().datetuple())
    except (ValueError, OverflowError):
        return None


def _persian(year: int, month: int, day: int) -> date | None:
    """By the cycle of 33 years, eight of them leap years. Six months have 31 days."""

    def new_year(year: int) -> date:
        return _PERSIAN_EPOCH + timedelta(365 * (year - 1) + (8 * year + 21) // 33)

    if not (1 <= month <= 12 and 1 <= day <= 30 + (month <= 6)):
        return None
    found = new_year(year) + timedelta(30 * (month - 1) + min(month - 1, 6) + day - 1)
    return found if found < new_year(year + 1) else None


def _from_han(number: str) -> str:
    tens, ten, units = number.translate(_HAN_DIGITS).partition("十")
    return f"{tens or 1}{units.strip('十') or 0}" if ten else tens


_HIJRI_MONTHS = {
    fold_accents(name).translate(_LETTER_FORMS): (number, is_solar)
    for is_solar, names in (
        (True, _PERSIAN_MONTHS.split()),
        (False, [Hijri(1440, month, 1).month_name("ar") for month in range(1, 13)]),
    )
    for number, name in enumerate(names, 1)
}
