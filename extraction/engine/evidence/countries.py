"""Where a document comes from, as far as its print shows. That settles dates and currency signs."""

import re
from collections import Counter
from datetime import date
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_territory_currencies

from extraction.engine.evidence.label_classes import languages_of
from extraction.engine.evidence.vocabulary import CONVENTIONS, shape_pattern
from extraction.engine.layout import Layout
from scoring.parsing.dates import date_order

_SIGNS = {country: re.compile(sign, re.M) for country, sign in CONVENTIONS["country_signs"].items()}
_SCRIPTS = {country: re.compile(script) for country, script in CONVENTIONS["scripts"].items()}
_IBAN = re.compile(r"\b([A-Z]{2}) ?\d\d ?(?:[A-Z\d]{4} ?)(?:\d ?){8,}")
_PREFIXED = re.compile(r"\b[A-Z]{2,3}[ -]?\d[\dA-Z .]{6,16}")
_DOMAIN = re.compile(r"(?:@|www\.)[\w.-]+\.([a-z]{2})\b(?!\.\w)")
_VAT_ID = shape_pattern("vat_id")
# Many countries write in these, each with its own money.
_WORLDWIDE = ("en", "ar")
_LEAST_WORDS = 2


@lru_cache(maxsize=4)
def countries_of(layout: Layout) -> Counter[str]:
    """The weight of evidence for each country. Each kind of sign counts once."""
    text = layout.text
    votes: Counter[str] = Counter()
    votes.update({country: 2 for country, sign in _SIGNS.items() if sign.search(text)})
    votes.update(dict.fromkeys(_IBAN.findall(text), 3))
    ids = (re.sub(r"[ .-]", "", found) for found in _PREFIXED.findall(text))
    votes.update({own[:2]: 2 for own in ids if _VAT_ID.match(own)})
    votes.update(dict.fromkeys(map(str.upper, _DOMAIN.findall(text)), 1))
    if script := _script_country(text):
        votes[script] += 1
    for language, count in languages_of(layout.terms).most_common(1):
        if language not in _WORLDWIDE and count >= _LEAST_WORDS:
            votes[get_global("likely_subtags").get(language, "").rpartition("_")[2]] += 3
    return Counter({country: weight for country, weight in votes.items() if order_in(country)})


def _script_country(text: str) -> str:
    found = (country for country, script in _SCRIPTS.items() if len(script.findall(text)) > 5)
    return "" if text.isascii() else next(found, "")


@cache
def order_in(country: str) -> str:
    """How the country orders a date, or nothing if there is no such country."""
    try:
        likely = get_global("likely_subtags").get(f"und_{country}", "en").partition("_")[0]
        return date_order(str(Locale.parse(f"{likely}_{country}", resolve_likely_subtags=True)))
    except (ValueError, UnknownLocaleError):
        return ""


@cache
def currency_in(country: str, year: str = "") -> str:
    """Its money today, or in the middle of that year."""
    day = date(int(year), 7, 1) if year else date.today()
    return next(iter(get_territory_currencies(country, day)), "")


@cache
def countries_paying_in(currency: str) -> tuple[str, ...]:
    return tuple(c for c in get_global("territory_currencies") if currency_in(c) == currency)
