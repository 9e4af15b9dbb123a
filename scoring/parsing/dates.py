"""Dates as people print and type them."""

import re
from collections import defaultdict
from datetime import date
from functools import cache, lru_cache

from scoring.parsing.characters import fold_accents, plain

MAX_LENGTH = 80
YEARS = range(1800, 2200)

# Abbreviations count only in the first group: across many languages they collide with words.
_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
_FURTHER_LANGUAGES = ("id", "ms", "pl", "sv", "da", "nb", "tr", "ro", "cs", "hu", "fi", "ru")
_EVERYDAY_MONTHS = {"mrz": 3, "maerz": 3, "janner": 1, "feber": 2, "setiembre": 9}
_FILLERS = frozenset(
    "st nd rd th er re o e ste de del of the day on le el il den dem am op r г".split()  # noqa: SIM905
)

_TIME = re.compile(
    r"(?:(?<=\d)t|\b(?:at|um|a|a las|as|alle|om) |(?<![\d:]))"
    r"(?:[01]?\d|2[0-4])[:h][0-5]\d(?::[0-6]\d(?:[.,]\d{1,9})?)?(?!\d)"
    r"(?: ?[ap]\.?m\b\.?)?(?: ?(?:z|uhr|hrs?|h|utc|gmt|[a-z]{1,2}[sde]t)\b)?"
    r"(?: ?[+-]\d\d:?\d\d$)?"
)
_NUMERIC = re.compile(r"(\d{1,4}) ?([-./ ]) ?(\d{1,2}) ?([-./ ]) ?(\d{1,4})")
_EAST_ASIAN = re.compile(r"(令和|平成)? ?(\d{1,4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]?")
_ERAS = {"令和": 2018, "平成": 1988}
_WORD = re.compile(r"[^\d\s.,/'()°-]+")
_DIGITS = re.compile(r"\d+")
_FALLBACKS = {"DMY": ("DMY", "MDY"), "MDY": ("MDY", "DMY"), "YMD": ("YMD", "DMY", "MDY")}


@lru_cache(maxsize=65_536)
def parse_date(text: str, locale: str, order: str | None = None) -> str | None:
    """A day in ISO form, or None. A weekday or a time of day may stand beside it.

    `order` ("DMY", "MDY" or "YMD") replaces the locale's. Either gives way where the text
    allows only one reading.
    """
    if len(text) > MAX_LENGTH or not _DIGITS.search(text):
        return None
    text = plain(text)
    if parts := _EAST_ASIAN.match(text):
        era, year, month, day = parts.groups()
        if _DIGITS.search(_TIME.sub("", text[parts.end() :])):
            return None
        return _day(str(_ERAS[era] + int(year)) if era else year, month, day)
    text = _TIME.sub(" ", fold_accents(text)).strip(" ,.-()")
    if words := _WORD.findall(text):
        return _with_words(text, words, locale, order)
    return _numeric(text, locale, order)


@cache
def date_order(locale: str) -> str:
    """The order in which the locale writes a numeric date: "DMY", "MDY" or "YMD"."""
    from babel import Locale

    pattern = Locale.parse(locale).date_formats["short"].pattern.upper()
    return {"D": "DMY", "M": "MDY", "Y": "YMD"}[min("DMY", key=pattern.find)]


def month_names(locale: str) -> dict[str, int]:
    """Every month name and abbreviation that is understood, as `fold_accents` spells it."""
    return _names(locale)[0]


def _numeric(text: str, locale: str, order: str | None) -> str | None:
    if len(text) == 8 and text.isdigit():
        return _day(text[:4], text[4:6], text[6:]) or _numeric(
            f"{text[:2]}/{text[2:4]}/{text[4:]}", locale, order
        )
    parts = _NUMERIC.fullmatch(text)
    if parts is None:
        return None
    first, mark, second, other_mark, third = parts.groups()
    if len(first) == 4:
        return _day(first, second, third)
    # Without a full year, only a repeated mark tells a date from neighbouring numbers.
    if len(third) != 4 and (mark != other_mark or mark == " "):
        return None
    for reading in _FALLBACKS[order or date_order(locale)]:
        named = dict(zip(reading, (first, second, third), strict=True))
        if day := _day(named["Y"], named["M"], named["D"]):
            return day
    return None


def _with_words(text: str, words: list[str], locale: str, order: str | None) -> str | None:
    numbers = _DIGITS.findall(text)
    if len(numbers) not in (2, 3):
        return None
    months, weekdays = _names(locale)
    words = [word for word in words if word not in _FILLERS]
    if len(numbers) == 3:
        if words and all(word in weekdays for word in words):
            return _numeric(_WORD.sub(" ", text).strip(" ,.-()"), locale, order)
        return None
    if not all(word in weekdays for word in _but_month(words, months)):
        return None
    month = next((months[word] for word in reversed(words) if word in months), None)
    if month is None:
        return None
    day, year = numbers
    if len(day) == 4 or (order == "YMD" and len(year) <= 2):
        day, year = year, day
    return _day(year, str(month), day)


def _but_month(words: list[str], months: dict[str, int]) -> list[str]:
    """All but the last month name: "mar" may be a Tuesday in front of the real month."""
    at = max((index for index, word in enumerate(words) if word in months), default=-1)
    return [word for index, word in enumerate(words) if index != at]


def _day(year: str, month: str, day: str) -> str | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900  # The POSIX rule.
    try:
        return date(number, int(month), int(day)).isoformat() if number in YEARS else None
    except ValueError:
        return None


@cache
def _names(locale: str) -> tuple[dict[str, int], frozenset[str]]:
    """Month numbers by name, and weekday names. The locale's own language wins a clash."""
    from babel import Locale

    months = dict(_EVERYDAY_MONTHS)
    weekdays = {"tues", "thur", "thurs", "weds"}
    beginnings = defaultdict(set)
    for language in (*_FURTHER_LANGUAGES, *reversed(_LANGUAGES), locale):
        known = Locale.parse(language)
        common = language == locale or language in _LANGUAGES
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated") if common else ("wide",):
                for number, name in known.months[context][width].items():
                    word = max(_WORD.findall(fold_accents(name)), key=len, default="")
                    if not _DIGITS.search(name):
                        months[word] = number
                        for end in range(3, len(word) if common else 0):
                            beginnings[word[:end]].add(number)
                for name in known.days[context][width].values():
                    weekdays.update(_WORD.findall(fold_accents(name)))
    short = {word: min(found) for word, found in beginnings.items() if len(found) == 1}
    return short | months, frozenset(weekdays)
