"""Which writing system a character belongs to."""

import unicodedata
from functools import cache


@cache
def script_of(character: str) -> str:
    """Empty for what any page may hold: plain letters, digits and signs."""
    if character.isascii() or character in "ªºµ":
        return ""
    if unicodedata.east_asian_width(character) in ("W", "F", "H"):
        return "EAST ASIAN"
    return unicodedata.name(character, "?").split()[0] if character.isalpha() else ""


def has_greek(text: str) -> bool:
    return "GREEK" in map(script_of, text)
