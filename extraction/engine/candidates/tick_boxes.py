"""Flags and choices, from the boxes that reading found ticked or empty."""

from collections import Counter
from collections.abc import Sequence

from extraction.engine.candidates.candidate import PROPOSED_BY, Candidate
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.text import fold, terms
from reading.pages import Fact, Page
from scoring.schema import FieldType
from scoring.values import parse_value

_SOURCE = "tick-box"
_LEAST_MATCH = 0.55
# How far above its boxes a question may stand, as a fraction of the page.
_QUESTION_REACH = 0.08


class TickBoxes:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._boxes = [
            (p.number, fact) for p in pages for fact in p.facts if fact.source == _SOURCE
        ]
        self._captions = Counter(fold(fact.label) for _, fact in self._boxes)

    def candidates(self, search: FieldSearch) -> list[Candidate]:
        found = []
        for page, fact in self._boxes if search.field.options else ():
            value, match = self._reading(search, page, fact)
            if match >= _LEAST_MATCH:
                traits = {PROPOSED_BY + _SOURCE: 1.0, "encoded": 1.0, "caption": match - 1}
                found.append(
                    Candidate(value, (), "", traits, _SOURCE, fact.box and (page, fact.box))
                )
        # With all its boxes empty the field is, although their captions print every choice.
        return [candidate for candidate in found if candidate.value] or found[:1]

    def _reading(self, search: FieldSearch, page: int, fact: Fact) -> tuple[str | None, float]:
        """What the box says of the field, and how surely it is about that field."""
        field, words = search.field, f" {' '.join(terms(fact.label))} "
        if field.type is FieldType.FLAG:
            answer, match = parse_value(field, fact.label, search.document.locale), 0.0
            if answer is None:
                return fact.value, search.labels.match(words.strip())[0]
        else:
            whole = [choice for choice in field.choices if fold(choice) == fold(fact.label)]
            named = [c for c in field.choices if terms(c) and f" {' '.join(terms(c))} " in words]
            if (answer := max(whole or named, key=len, default=None)) is None:
                return None, 0.0
            match = 0.6 + 0.3 * len(fold(answer)) / len(fold(fact.label))
        # "Yes" answers many questions, and only the one beside it says which.
        if self._captions[fold(fact.label)] > 1:
            match = 0.0
        match = max(match, _question_match(search, page, fact))
        return answer if fact.value == "true" else None, match


def _question_match(search: FieldSearch, page: int, fact: Fact) -> float:
    """How well the nearest print before the box, other than captions, names the field."""
    if fact.box is None:
        return 0.0
    left, top, _, bottom = fact.box
    field, locale = search.field, search.document.locale
    before = [
        cell
        for cell in search.document.layout.cells_at_height(page, top, _QUESTION_REACH)
        if cell.top < (top + bottom) / 2 and cell.left < left
        if cell.terms and not parse_value(field, " ".join(cell.terms), locale)
    ]
    nearest = max(before, key=lambda cell: (cell.line.number, cell.left), default=None)
    return search.labels.match(" ".join(nearest.terms[:8]))[0] if nearest else 0.0
