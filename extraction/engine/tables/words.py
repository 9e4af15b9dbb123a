"""What tables and page furniture print, in every language."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def phrase_lists(key: str) -> list[list[str]]:
    return [words[key] for words in _languages().values() if key in words]


def phrases(key: str) -> list[str]:
    return [phrase for own in phrase_lists(key) for phrase in own]
