"""Dates as people print and type them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from itertools import product
from typing import Any

from babel import Locale
from babel.dates import tokenize_pattern

from scoring.languages import LANGUAGES
from scoring.parsing.calendars import BUDDHIST_OFFSET, BUDDHIST_YEARS, east_asian_date, hijri_date
from scoring.parsing.characters import fold_accents, plain

MAX_LENGTH = 80
YEARS = range(1800, 2200)

# Abbreviations count only in the first group: across many languages they collide with words.
_LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt")
_FURTHER_LANGUAGES = tuple(
    sorted({*LANGUAGES, "ca", "hi", "is", "sr", "th", "uk", "vi"}.difference(_LANGUAGES))
)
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
_FULL_YEAR = re.compile(r"(?<!\d)(?:19|2[015])\d\d(?!\d)")
_PUNCTUATION = r"[\s.,،/'()-]*"
_WORD = re.compile(r"[^\d\s.,/'()°-]+")
_DIGITS = re.compile(r"\d+")
_FALLBACKS = {"DMY": ("DMY", "MDY"), "MDY": ("MDY", "DMY"), "YMD": ("YMD", "DMY", "MDY")}


@lru_cache(maxsize=65_536)
def parse_date(text: str, locale: str, order: str | None = None) -> str | None:
    """A day in ISO form, or None. A weekday or a time of day may stand beside it.

    `order` ("DMY", "MDY" or "YMD") replaces the locale's. Either gives way where the text
    allows only one reading.
    """
    if len(text) > MAX_LENGTH or not (_DIGITS.search(text) or "年" in text):
        return None
    text = plain(text)
    if eastern := east_asian_date(text, locale):
        return None if _DIGITS.search(_TIME.sub("", eastern[1])) else _day(*eastern[0])
    text = _TIME.sub(" ", fold_accents(text)).strip(" ,.-()").removesuffix(" г")
    if ("13" in text or "14" in text) and (day := hijri_date(text, locale)):
        return day.isoformat()
    if not (words := _WORD.findall(text)):
        return _numeric(text, locale, order)
    if not _FULL_YEAR.search(text):
        return _with_words(text, words, locale, order)
    return (
        _in_own_formats(text, locale)
        or _with_words(text, words, locale, order)
        or next(filter(None, (_in_own_formats(text, each) for each in _FURTHER_LANGUAGES)), None)
    )


@cache
def date_order(locale: str) -> str:
    """The order in which the locale writes a numeric date: "DMY", "MDY" or "YMD"."""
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
        if len(named["Y"]) == 2 and named["Y"] >= "50" and locale.startswith("th"):
            named["Y"] = f"25{named['Y']}"  # Of the Buddhist era.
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


def _in_own_formats(text: str, locale: str) -> str | None:
    formats, months = _formats(locale)
    for parts in filter(None, (each.fullmatch(text) for each in formats)):
        month = parts["M"] if parts["M"].isdigit() else months[re.sub(_PUNCTUATION, "", parts["M"])]
        return _day(parts["y"], str(month), parts["d"])
    return None


@cache
def _formats(locale: str) -> tuple[tuple[re.Pattern[str], ...], dict[str, int]]:
    """CLDR's worded formats for the locale as expressions, and the months that they can hold."""
    known = Locale.parse(locale)

    def pieces(name: str) -> list[str]:
        return re.findall(r"[^\s.,،/'()-]+", fold_accents(plain(name)))

    def any_of(names: Iterable[str]) -> str:
        spelled = (_PUNCTUATION.join(map(re.escape, pieces(name))) for name in names)
        return f"(?:{'|'.join(dict.fromkeys(spelled))})"

    def named(table: Any) -> list[tuple[int, str]]:
        widths = product(("format", "stand-alone"), ("wide", "abbreviated"))
        return [each for context, width in widths for each in table[context][width].items()]

    months = named(known.months)
    fields = {
        "y": r"(?<!\d)(?P<y>\d{4})(?!\d)",
        "d": r"(?<!\d)(?P<d>\d\d?)(?!\d)",
        "E": any_of(name for _, name in named(known.days)),
        "G": any_of([*known.eras["abbreviated"].values(), "พ.ศ."]) + "?",
    }
    fields["c"] = fields["E"]
    found = []
    for style in ("full", "long", "medium", "short"):
        parts: list[str] = []
        for kind, token in tokenize_pattern(known.date_formats[style].pattern):
            if kind == "chars":
                parts += map(re.escape, pieces(str(token)))
            elif token[0] in "ML":
                spelled = any_of(name for _, name in months) if int(token[1]) > 2 else r"\d\d?"
                parts.append(f"(?P<M>{spelled})")
            else:
                parts.append(fields[token[0]])
        found.append(_PUNCTUATION.join(parts))
    return (
        tuple(map(re.compile, dict.fromkeys(found))),
        {"".join(pieces(name)): number for number, name in months},
    )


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
    elif number in BUDDHIST_YEARS:
        number -= BUDDHIST_OFFSET
    try:
        return date(number, int(month), int(day)).isoformat() if number in YEARS else None
    except ValueError:
        return None


@cache
def _names(locale: str) -> tuple[dict[str, int], frozenset[str]]:
    """Month numbers by name, and weekday names. The locale's own language wins a clash."""
    months = dict(_EVERYDAY_MONTHS)
    weekdays = {"tues", "thur", "thurs", "weds"}
    beginnings = defaultdict(set)
    for language in (*_FURTHER_LANGUAGES, *reversed(_LANGUAGES), locale):
        known = Locale.parse(language)
        common = language == locale or language in _LANGUAGES
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated") if common else ("wide",):
                for number, name in known.months[context][width].items():
                    # Catalan's "de març" is a word, and Irish's "Meán Fómhair" is for `_formats`.
                    word, *others = sorted(_WORD.findall(fold_accents(name)) or [""], key=len)[::-1]
                    if not _DIGITS.search(name) and all(len(other) < 3 for other in others):
                        months[word] = number
                        for end in range(3, len(word) if common else 0):
                            beginnings[word[:end]].add(number)
                for name in known.days[context][width].values():
                    weekdays.update(_WORD.findall(fold_accents(name)))
    short = {word: min(found) for word, found in beginnings.items() if len(found) == 1}
    return short | months, frozenset(weekdays)
