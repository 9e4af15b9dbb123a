"""The words of `scoring.languages`, folded as the engine compares them, and country conventions."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from extraction.engine.text import fold, terms
from scoring.languages import phrases

CONVENTIONS = tomllib.loads((Path(__file__).parents[1] / "conventions.toml").read_text("utf-8"))


def words(*keys: str) -> frozenset[str]:
    """The phrases under these keys of the languages' `words`, each folded into one word."""
    return frozenset(fold(phrase) for key in keys for phrase in phrases(f"words.{key}")) - {""}


def joined(phrase: str) -> str:
    return "".join(terms(phrase))


def shape_pattern(name: str) -> re.Pattern[str]:
    return re.compile(CONVENTIONS["shapes"][name])


CURRENCY_SIGNS: dict[str, list[str]] = CONVENTIONS["currency_signs"]
CURRENCY_CODES = frozenset(CONVENTIONS["currencies"]["common"].split())
# They stand between a label and its value without being part of either.
FILLERS = frozenset(joined(sign) for sign in (*CURRENCY_CODES, *CURRENCY_SIGNS) if sign.isalpha())

NUMBER_WORDS = words("number")
RANGE_STARTS, RANGE_ENDS = words("range_starts"), words("range_ends")
JOINERS = words("joiners", "and")
DATE_LEADS, REFERRING = words("date_leads"), words("referring")
REGISTRY_WORDS, HEADINGS = words("registry"), words("headings")
LEGAL_FORMS, TRADES, PERSON_TITLES = words("legal_forms"), words("trades"), words("person_titles")
STREETS, STREET_ENDINGS = words("streets"), tuple(words("street_endings"))
NAME_JOINERS, HONORIFICS = words("name_joiners"), phrases("words.honorifics")


@lru_cache(maxsize=1 << 13)
def is_legal_form(word: str) -> bool:
    """In lower case, "as", "is" and "company" are plain words, though "bv" and "s.a." are not."""
    letters = fold(word)
    is_plain = word.rstrip(".,").isalpha() and word.islower() and not 2 < len(letters) < 6
    return letters in LEGAL_FORMS and not (is_plain and set(letters) & set("aeiou"))
