"""What business documents call things: a TOML file for each language, named by its CLDR code.

`en.toml` explains each key. An entry is a list of phrases parted by commas, spelled as they are
printed, with the best first. A language may leave any key out.
"""

import re
import tomllib
from functools import cache
from pathlib import Path

from scoring.parsing.characters import fold_accents

_FOLDER = Path(__file__).parent
_FIRST = ("en", "de", "fr", "es", "it", "nl", "pt")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")

# Where two languages give one phrase different meanings, callers take the earlier language's.
LANGUAGES = tuple(dict.fromkeys((*_FIRST, *sorted(path.stem for path in _FOLDER.glob("*.toml")))))


def phrases(key: str, language: str | None = None) -> tuple[str, ...]:
    """The phrases under a key such as "labels.total", in one language or in all."""
    name, _, entry = key.partition(".")
    return section(name, language).get(entry, ()) if language else section(name)[entry]


@cache
def section(name: str, language: str | None = None) -> dict[str, tuple[str, ...]]:
    """Each key of a section such as "labels", with its phrases in one language or in all."""
    found: dict[str, list[str]] = {}
    for code in (language,) if language else LANGUAGES:
        for key, text in _load(code).get(name, {}).items():
            found.setdefault(key, []).extend(" ".join(each.split()) for each in text.split(","))
    return {key: tuple(dict.fromkeys(each)) for key, each in found.items()}


@cache
def pattern(key: str) -> tuple[re.Pattern[str], ...]:
    """The phrases as expressions to search `fold_accents` text with, the longest first.

    Each `{name}` becomes a group that takes a number. Spaces are optional, since OCR drops them.
    """
    found = []
    for phrase in sorted(phrases(key), key=len, reverse=True):
        words = r"\s*".join(map(re.escape, fold_accents(phrase).replace("{", " {").split()))
        words = words.replace(r"\{", "{").replace(r"\}", r"}\s*").removesuffix(r"\s*")
        numbered = _PLACEHOLDER.sub(r"(?<!\\d)(?P<\1>\\d{1,3})(?![.,]?\\d)", words)
        found.append(re.compile(rf"(?<![a-z]){numbered}(?![a-z])"))
    return tuple(found)


@cache
def _load(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text(encoding="utf-8"))
