"""Finding entries as someone types."""

from typing import Any

from lists.matching import active
from lists.models import ListEntry, ReferenceList
from scoring.parsing.characters import letters_and_digits

MOST_FOUND = 20
MOST_TERMS = 8


def search(target: ReferenceList, text: str | None) -> Any:
    """The best few, or with None every entry. Keys and names that begin with the text are first."""
    entries = active(target)
    if text is None:
        return entries.order_by("key")
    terms = list(filter(None, map(letters_and_digits, text[:200].split())))[:MOST_TERMS]
    start = "".join(terms)
    anywhere = entries
    for term in terms:
        anywhere = anywhere.filter(search_text__contains=term)
    beginning = (
        entries.filter(**{f"{key}__range": (start, start + "zzzz")}).order_by(key)
        for key in ("lead_key", "name_key")
    )
    found: dict[int, ListEntry] = {}
    # The last reads the whole list, and so only if the indexes give too few.
    for some in (*beginning, anywhere):
        if len(found) < MOST_FOUND:
            found |= {entry.pk: entry for entry in some[:MOST_FOUND]}
    return list(found.values())[:MOST_FOUND]
