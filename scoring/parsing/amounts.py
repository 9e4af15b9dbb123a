"""Amounts and numbers as people print and type them."""

import re
import unicodedata
from functools import cache, lru_cache

from babel import Locale, numbers
from babel.core import get_global

from scoring.languages import phrases
from scoring.parsing.characters import plain

MAX_LENGTH = 64

_PARTS = re.compile(r"(\D*?)((?:(?<![^\W\d_])[.,])?\d(?:[\d.,' ]*\d)?)(\D*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])(?:\d{3}(?:\1\d{3})*|(?:\d\d\1)+\d{3})")
_SPACED_MARK = re.compile(r" ?([.,]) ?")
_NO_CENTS = re.compile(r"^ ?(?:[.,:/] ?(?:-{1,2}|=)|\.(?!\w))")
_LEDGER_SIDE = re.compile(r"(?<![a-z])(cr|dr)\.?$")
_UNIT = re.compile(r"[%‰×@]|°?[^\W\d_]{1,12}(?:\(s\)|/[^\W\d_]{1,6})?")

# CLDR gives some of these cents, which nobody prints. Yuan have cents, but never three digits.
_WHOLE_CURRENCIES = frozenset(
    {"rp", "rupiah", "idr", "cop", "huf", "ft", "¥", "円", "₩", "원", "₫", "đ"}
)
_YEN = re.compile("[¥円]|jpy")
_JAPANESE_FRAME = re.compile(r"^金|也$")
_JAPANESE_SIGNS = str.maketrans("▲△ー", "---")


@lru_cache(maxsize=65_536)
def parse_amount(text: str, locale: str) -> str | None:
    """A sum of money as a canonical decimal, or None. A currency may stand beside it."""
    return _parse(text, locale, money=True)


@lru_cache(maxsize=65_536)
def parse_number(text: str, locale: str) -> str | None:
    """A quantity as a canonical decimal, or None. A unit or a percent sign may follow it."""
    return _parse(text, locale, money=False)


def _parse(text: str, locale: str, *, money: bool) -> str | None:
    if len(text) > MAX_LENGTH:
        return None
    if not text.isascii():
        text = text.replace("m²", "m").replace("m³", "m")
        text = _JAPANESE_FRAME.sub("", text).translate(_JAPANESE_SIGNS)
        # Normalising would turn 12² into 122, and 1½ into 11/2.
        if any(unicodedata.category(sign) == "No" for sign in text):
            return None
    parts = _PARTS.fullmatch(plain(text))
    if parts is None:
        return None
    before, digits, after = parts.groups()
    negative, currency = False, ""
    if before or after:
        before, after = before.lower(), after.lower()
        is_yen = _YEN.search(before + after) or locale.startswith("ja")
        if money and is_yen and digits[-3:-2] != ".":
            after = after.rstrip("-")  # It closes the amount, so that no digit can be added.
        surroundings = _read_surroundings(before, after, locale, money=money)
        if surroundings is None:
            return None
        negative, currency = surroundings
    split = _split_decimal(digits, locale, currency if money else None)
    if split is None:
        return None
    whole, fraction = split
    number = (whole.lstrip("0") or "0") + (f".{fraction}" if fraction else "")
    return f"-{number}" if negative and number.strip("0.") else number


def _read_surroundings(
    before: str, after: str, locale: str, *, money: bool
) -> tuple[bool, str] | None:
    """Whether the number is negative, and its currency. None if anything else stands there."""
    after = _NO_CENTS.sub("", after)
    negative = False
    if "(" in before and ")" in after:
        negative, before, after = True, before.replace("(", "", 1), after.replace(")", "", 1)
    if money and (side := _LEDGER_SIDE.search(after)):
        negative, after = negative or side[1] == "cr", after[: side.start()]
    minuses = before.count("-") + after.count("-")
    if minuses > 1:
        return None
    before, after = before.strip(" -+*="), after.strip(" -*")
    currency = ""
    for words, follows in ((before, False), (after, True)):
        for word in words.split():
            word = word.rstrip(".:") or word
            if _is_currency(word, locale):
                currency = word
            elif money or not _is_unit(word, words, follows=follows):
                return None
    return negative or minuses == 1, currency


def _is_unit(word: str, words: str, *, follows: bool) -> bool:
    if follows:
        return " " not in words and _UNIT.fullmatch(word) is not None
    return word in ("x", "×", "%")


def _is_currency(word: str, locale: str) -> bool:
    if any(unicodedata.category(sign) == "Sc" for sign in (word[0], word[-1])):
        return len(word) <= 4 and sum(not letter.isalpha() for letter in word) == 1
    return word in _currency_names(locale)


def _split_decimal(digits: str, locale: str, currency: str | None) -> tuple[str, str] | None:
    """The digits before and after the decimal mark."""
    if digits.isdigit():
        return digits, ""
    if " " in digits:
        digits = _SPACED_MARK.sub(r"\1", digits)
    at = max(digits.rfind("."), digits.rfind(","))
    if grouped := _GROUPED.fullmatch(digits):
        mark = grouped[1]
        ambiguous = at >= 0 and digits.count(mark) == 1
        if not (ambiguous and _marks_decimals(mark, locale, currency)):
            return digits.replace(mark, ""), ""
    whole, fraction = digits[:at], digits[at + 1 :]
    if at < 0 or not fraction.isdigit():
        return None
    if not whole or whole.isdigit():
        return whole, fraction
    grouped = _GROUPED.fullmatch(whole)
    if grouped is None or grouped[1] == digits[at]:
        return None
    return whole.replace(grouped[1], ""), fraction


def _marks_decimals(mark: str, locale: str, currency: str | None) -> bool:
    """Settle `1,234`. Money that has no cents is never written to three decimal places."""
    decimal_mark, has_cents = _conventions(locale)
    if not has_cents and currency in ("", "$"):
        return False
    places = _decimal_places(currency.rstrip("$")) if currency else 2
    return places > 0 and (mark == decimal_mark or (places == 3 and mark == "."))


def _decimal_places(currency: str) -> int:
    return 0 if currency in _WHOLE_CURRENCIES else numbers.get_currency_precision(currency.upper())


@cache
def _conventions(locale: str) -> tuple[str, bool]:
    """The locale's decimal mark, and whether its currency is written with cents."""
    known = Locale.parse(locale)
    likely = get_global("likely_subtags").get(known.language, "")
    currencies = numbers.get_territory_currencies(known.territory or likely.rpartition("_")[2])
    has_cents = all(_decimal_places(code.lower()) for code in currencies)
    return numbers.get_decimal_symbol(known), has_cents


@cache
def _currency_names(locale: str) -> frozenset[str]:
    """ISO codes, the locale's own abbreviations, and those in everyday use."""
    names = [*numbers.list_currencies(), *Locale.parse(locale).currency_symbols.values()]
    names += (*phrases("words.currencies"), *_WHOLE_CURRENCIES, "บาท")
    return frozenset(plain(name).lower().rstrip(".") for name in names)
