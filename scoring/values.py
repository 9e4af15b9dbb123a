"""From a field's text to its canonical value, and from a value to what it is compared by."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from functools import cache, lru_cache

from scoring.languages import phrases
from scoring.parsing.amounts import parse_amount, parse_number
from scoring.parsing.characters import fold_accents, fold_case
from scoring.parsing.dates import parse_date
from scoring.schema import Field, FieldType

__all__ = [
    "NUMERIC",
    "edit_key",
    "is_day",
    "is_decimal",
    "key_function",
    "match_key",
    "parse_amount",
    "parse_date",
    "parse_number",
    "parse_value",
    "record_reader",
    "record_value",
    "same_value",
    "spaced_key",
]

NUMERIC = (FieldType.AMOUNT, FieldType.NUMBER)

is_decimal = re.compile(r"-?(?:0|[1-9][0-9]{0,63})(?:\.[0-9]{1,63})?").fullmatch
_is_iso_day = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}").fullmatch
_LINE_BREAK = re.compile(r" ?[\r\n]+ ?")


def parse_value(field: Field, text: str, locale: str) -> str | None:
    """The canonical value of printed or typed text. None if it is blank or does not parse."""
    match field.type:
        case FieldType.AMOUNT:
            return parse_amount(text, locale)
        case FieldType.NUMBER:
            return parse_number(text, locale)
        case FieldType.DATE:
            return parse_date(text, locale)
        case FieldType.CHOICE:
            return text if text in field.choices else _choices(field).get(_choice_key(field, text))
        case FieldType.FLAG:
            return _flags().get(fold_accents(text.strip()))
        case _:
            return " ".join(text.split()) or None


def record_value(field: Field, text: str, locale: str) -> str | None:
    """As `parse_value`, but a canonical value is read as such under every locale."""
    return record_reader(field, locale)(text)


@lru_cache(maxsize=4096)
def record_reader(field: Field, locale: str) -> Callable[[str], str | None]:
    """`record_value` for one field, for loops that cannot afford to choose it each time."""

    def decimal(text: str) -> str | None:
        if is_decimal(text):
            return text
        return text.strip() if is_decimal(text.strip()) else parse_value(field, text, locale)

    if field.type in NUMERIC:
        return decimal
    if field.type is FieldType.DATE:
        return lambda text: text if is_day(text) else parse_date(text, locale)
    if field.options:
        return lambda text: parse_value(field, text, locale)
    # Inner spacing is kept, because the strict measures count it.
    return lambda text: text.strip() or None


def match_key(field: Field, value: str) -> str:
    """Two canonical values match under value evaluation exactly when their keys are equal."""
    return key_function(field)(value)


def key_function(field: Field) -> Callable[[str], str]:
    """`match_key` for one field."""
    if field.type in NUMERIC:
        return _decimal_key
    if field.type is FieldType.DATE or field.compare == "exact":
        return str
    return _loose_key if field.compare == "loose" else _text_key


def spaced_key(field: Field, value: str) -> str:
    """As `match_key`, but spacing counts. A line break is a space."""
    key = key_function(field)
    if key is _text_key or key is _loose_key:
        text = _LINE_BREAK.sub(" ", fold_case(value))
        return _without_punctuation(text) if key is _loose_key else text
    return key(value)


def edit_key(field: Field, value: str) -> str:
    """Equal where nobody had to make an edit: case and spacing count, `9.0` and `9.00` do not."""
    return _decimal_key(value) if field.type in NUMERIC else value


def same_value(field: Field, old: str | None, new: str | None) -> bool:
    """Whether going from one canonical value to the other is no touch point."""
    if old is None or new is None:
        return old == new
    return edit_key(field, old) == edit_key(field, new)


def is_day(text: str) -> bool:
    try:
        return bool(_is_iso_day(text) and date.fromisoformat(text))
    except ValueError:
        return False


def _decimal_key(value: str) -> str:
    if value[-1:] != "0" or not is_decimal(value):
        return value
    if "." in value:
        value = value.rstrip("0").rstrip(".")
    return "0" if value == "-0" else value


def _text_key(value: str) -> str:
    return "".join(fold_case(value).split())


def _loose_key(value: str) -> str:
    return _without_punctuation(_text_key(value))


def _without_punctuation(text: str) -> str:
    return "".join(sign for sign in text if unicodedata.category(sign)[0] != "P")


def _choice_key(field: Field, text: str) -> str:
    return key_function(field)(text.strip())


@lru_cache(maxsize=1024)
def _choices(field: Field) -> dict[str, str]:
    return {_choice_key(field, choice): choice for choice in reversed(field.choices)}


@cache
def _flags() -> dict[str, str]:
    ticked, clear = ("1", "x", *"✓✔☑☒✗✘"), ("0", "☐")
    spellings = {"false": (*phrases("words.no"), *clear), "true": (*phrases("words.yes"), *ticked)}
    return {fold_accents(word): value for value, words in spellings.items() for word in words}
