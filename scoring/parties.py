"""Telling whether two names, tax IDs or bank accounts are the same, however they are written."""

import re
from functools import cache, lru_cache

from babel import Locale

from scoring.languages import phrases
from scoring.parsing.characters import fold_accents, letters_and_digits, plain

_WORD = re.compile(r"[^\W_]+")
_UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
# Letters with a stroke have no accent to drop, and yet capitals in an ERP lose it.
_STROKES = str.maketrans("łøđħ", "lodh")
_MOST_WORDS_IN_A_FORM = 7
_PREFIXED_TAX_ID = re.compile(r"([A-Z]{2})([A-Z]{0,2}\d{5}.*)")
# Switzerland and Norway write the tax's name after the number.
_TAX_ID_ENDING = re.compile(r"(?<=\d)(?:MWST|TVA|IVA|VAT|MVA)+$")


@lru_cache(maxsize=1 << 14)
def company_key(name: str) -> str:
    """A name without its legal form, case, accents, spaces and punctuation.

    "Acme Ltd" and "ACME LIMITED" have one key. "Fund II Ltd" and "Fund III Ltd" have two.
    """
    words = _words(_unspaced_forms().sub(" ", plain(name)))
    if not words:
        return letters_and_digits(name)
    words = words[_form_length(words, "words.legal_prefixes", at_end=False) :]
    while length := _form_length(words, "words.legal_forms", at_end=True):
        words = words[:-length]
        if len(words) > 1 and len(words[-1]) > 2 and words[-1] in _folded("words.and"):
            words.pop()
    return "".join(_without_and(words))


def name_words(name: str) -> list[str]:
    """A name's words as `company_key` spells them, but with the legal form."""
    return _without_and(_words(plain(name)))


def begins_legal_form(letters: str) -> bool:
    """For a name that a system has cut short, as in "ACME TRADING LIMI"."""
    return any(form.startswith(letters) for form in _folded("words.legal_forms"))


def same_company(one: str, other: str) -> bool:
    return company_key(one) == company_key(other) != ""


def tax_id_key(text: str) -> str:
    """A tax ID without punctuation, and the same with or without its country's letters."""
    return _split_tax_id(text)[1]


def same_tax_id(one: str, other: str) -> bool:
    """Unlike their keys, this tells apart equal numbers that name different countries."""
    (country, number), (other_country, other_number) = _split_tax_id(one), _split_tax_id(other)
    return number == other_number != "" and len({country, other_country} - {""}) < 2


def account_key(text: str) -> str:
    """An IBAN or another account number in capitals, without spaces and punctuation."""
    return letters_and_digits(text).upper().removeprefix("IBAN")


def _words(name: str) -> list[str]:
    return _WORD.findall(fold_accents(name).translate(_STROKES))


def _without_and(words: list[str]) -> list[str]:
    inner = [word for word in words[1:-1] if word not in _folded("words.and")]
    return [*words[:1], *inner, *words[1:][-1:]]


def _split_tax_id(text: str) -> tuple[str, str]:
    number = _TAX_ID_ENDING.sub("", letters_and_digits(text).upper())
    parts = _PREFIXED_TAX_ID.fullmatch(number)
    if parts is None or parts[1] not in _vat_prefixes():
        return "", number.lstrip("0")
    return {"EL": "GR", "XI": "GB"}.get(parts[1], parts[1]), parts[2].lstrip("0")


def _form_length(words: list[str], key: str, *, at_end: bool) -> int:
    """How many words at one end are a legal form. A name is never left empty."""
    for length in range(min(len(words) - 1, _MOST_WORDS_IN_A_FORM), 0, -1):
        if "".join(words[-length:] if at_end else words[:length]) in _folded(key):
            return length
    return 0


@cache
def _folded(key: str) -> frozenset[str]:
    return frozenset(letters_and_digits(each).translate(_STROKES) for each in phrases(key))


@cache
def _unspaced_forms() -> re.Pattern[str]:
    """Chinese and Japanese join the legal form to either end of the name."""
    forms = sorted(filter(_UNSPACED_SCRIPT.search, phrases("words.legal_forms")), key=len)
    return re.compile("|".join(map(re.escape, reversed(forms))))


@cache
def _vat_prefixes() -> frozenset[str]:
    return frozenset(Locale("en").territories) | {"EL", "XI"}
