"""Whether a document is an invoice or a credit note."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.vocabulary import REFERRING, words
from extraction.engine.layout import Layout, TextSlice
from extraction.engine.text import fold, is_unspaced, terms
from scoring.schema import Field

_CREDIT_NOTES, _INVOICES = words("credit_note"), words("invoice", "receipt")
_HEAD_CELLS = 70
_LONGEST_TITLE = 4


@lru_cache(maxsize=4)
def credit_note_titles(layout: Layout) -> list[TextSlice]:
    return _titles(layout, _CREDIT_NOTES)


def kind_candidates(layout: Layout, field: Field, amounts: Sequence[Candidate]) -> list[Candidate]:
    """Each title in print, and either kind for a document whose title does not say."""
    if not layout.cells:
        return []
    credit = next((c for c in field.choices if fold(c) in _CREDIT_NOTES or "credit" in fold(c)), "")
    others = [choice for choice in field.choices if choice != credit]
    invoice = next((c for c in others if fold(c) in _INVOICES), others[0] if others else "")
    largest = [c.value or "" for c in amounts if c.traits.get("largest_total")]
    is_negative = bool(largest) and all(value.startswith("-") for value in largest)
    credits = credit_note_titles(layout)
    taken = {title.cell for title in credits}
    invoices = [title for title in _titles(layout, _INVOICES) if title.cell not in taken]
    candidates = [
        Candidate(
            invoice, traits={"usual_kind": 1, "against_sign": is_negative}, source="computed"
        ),
        Candidate(credit, traits={"credit": 1, "by_sign": is_negative}, source="computed"),
    ]
    for kind, titles in ((credit, credits), (invoice, invoices)):
        for title in titles:
            traits: dict[str, float] = {
                "credit_title": kind == credit,
                "whole_cell": len(title.text) + 1 >= len(title.cell.text),
                "in_sentence": len(title.cell.words) > 6,
                "among_headings": len(title.cell.line.cells) > 3,
                "referred_to": not REFERRING.isdisjoint(terms(title.cell.text[: title.start])),
                "against_sign": is_negative and kind == invoice,
            }
            candidates.append(Candidate(kind, (title,), title.text, traits))
    return [candidate for candidate in candidates if candidate.value]


@cache
def _any_of(titles: frozenset[str]) -> re.Pattern[str]:
    return re.compile("|".join(titles))


def _titles(layout: Layout, known: frozenset[str]) -> list[TextSlice]:
    found = []
    for cell in layout.cells[:_HEAD_CELLS]:
        if not _any_of(known).search("".join(cell.terms)):
            continue
        tokens = cell.tokens[:8]
        spans = (
            (start, end)
            for at, (start, _) in enumerate(tokens)
            for _, end in reversed(tokens[at : at + _LONGEST_TITLE])
        )
        for start, end in spans:
            text = "".join(terms(cell.text[start:end]))
            if text in known or (is_unspaced(text) and any(title in text for title in known)):
                found.append(TextSlice(cell, start, end))
                break
    return found
