"""One document, with the candidates that all its fields of a type have in common."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from extraction.engine.candidates.amounts import amount_candidates, settle_marks
from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.codes import code_candidates
from extraction.engine.candidates.dates import date_candidates, find_dates, settle_order
from extraction.engine.evidence.arithmetic import add_arithmetic
from extraction.engine.evidence.names import Wording
from extraction.engine.evidence.places import Place, Surveyor
from extraction.engine.evidence.vocabulary import CREDIT_NOTES
from extraction.engine.layout import Sheet
from extraction.engine.memory import Neighbour
from extraction.engine.text import fold
from reading.pages import Page
from scoring.schema import Schema

MAX_PAGES = 6
_MAX_POOL = 400
_ALIKE = 3
_OUTSTANDING = ("largest", "sum_of_rows", "labelled_gross")


@dataclass
class Pool:
    """Candidates in print, each with its place."""

    candidates: list[Candidate]
    places: list[Place]

    def __add__(self, other: "Pool") -> "Pool":
        return Pool(self.candidates + other.candidates, self.places + other.places)

    def only(self, kept: Sequence[int]) -> "Pool":
        return Pool([self.candidates[at] for at in kept], [self.places[at] for at in kept])

    def thinned(self, wanted: Callable[[Place], bool]) -> "Pool":
        """Without the middle of each long run of like candidates, such as a column of a table."""
        alike = defaultdict(list)
        for at, place in enumerate(self.places):
            alike[place.left, place.skipped, place.above if place.depth else ""].append(at)
        ends = {at for run in alike.values() for at in (*run[:_ALIKE], *run[-_ALIKE:])}
        kept = [
            at
            for at, candidate in enumerate(self.candidates)
            if at in ends or len(self.places) < 60 or any(map(candidate.traits.get, _OUTSTANDING))
        ]
        if len(kept) > _MAX_POOL:
            middle = len(self.places) / 2
            kept.sort(key=lambda at: (wanted(self.places[at]), abs(at - middle)), reverse=True)
        return self.only(sorted(kept[:_MAX_POOL]))

    def traits(self) -> dict[str, np.ndarray]:
        columns: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(self.candidates))
        for at, candidate in enumerate(self.candidates):
            for name, value in candidate.traits.items():
                if value:
                    columns[name][at] = value
        return {name: np.array(column) for name, column in columns.items()}


class Survey:
    """`clues` are folded words by which the pages of a long document are chosen."""

    def __init__(
        self,
        pages: Sequence[Page],
        schema: Schema,
        neighbours: Sequence[Neighbour],
        clues: Callable[[], Sequence[Collection[str]]],
    ) -> None:
        self.schema, self.locale, self.neighbours = schema, schema.locale, neighbours
        chosen = pages if len(pages) <= MAX_PAGES else _choose_pages(pages, clues())
        self.sheet = Sheet(chosen, len(pages))
        self._surveyor = Surveyor(self.sheet)
        self.wording = Wording(self.sheet)
        self.date_parts = find_dates(self.sheet, self.locale)

    def with_neighbours(self, neighbours: Sequence[Neighbour]) -> "Survey":
        """The same pages under another memory, sharing all the work that memory has no part in."""
        other = copy(self)
        other.neighbours = neighbours
        for settled_by_habit in ("dates", "amounts"):
            vars(other).pop(settled_by_habit, None)
        return other

    def pool(self, candidates: list[Candidate]) -> Pool:
        return Pool(candidates, [self._surveyor.place(c.span, c.text) for c in candidates])

    @cached_property
    def dates(self) -> Pool:
        order, sure = settle_order(self.sheet, self.date_parts, self.locale, self.neighbours)
        return self.pool(date_candidates(self.date_parts, self.locale, order, sure))

    @cached_property
    def amounts(self) -> Pool:
        marks = settle_marks(self.sheet, self.neighbours)
        pool = self.pool(amount_candidates(self.sheet, self.date_parts, self.locale, marks))
        add_arithmetic(pool.candidates, pool.places)
        return pool

    @cached_property
    def codes(self) -> Pool:
        return self.pool(code_candidates(self.sheet, self.date_parts))

    @cached_property
    def is_credit_note(self) -> bool:
        return any(text.startswith(CREDIT_NOTES) for text in self.sheet.folded[:60])


def _choose_pages(pages: Sequence[Page], clues: Sequence[Collection[str]]) -> list[Page]:
    """The first and last pages, and for each field the page that has most of its rare clues."""
    printed = [page for page in pages if page.words]
    wanted = set().union(*clues)
    present = [
        wanted.intersection(map(fold, {word.text for word in page.words})) for page in printed
    ]
    spread = Counter(word for words in present for word in words)
    merit = [0.0] * len(printed)
    for words in clues:
        scores = [sum(1 / spread[word] for word in found if word in words) for found in present]
        if best := max(scores, default=0):
            merit = [
                old + score / best * min(best, 1) for old, score in zip(merit, scores, strict=True)
            ]
    last = len(printed) - 1
    order = sorted(
        range(len(printed)), key=lambda at: (at not in (0, last), -merit[at], min(at, last - at))
    )
    return [printed[at] for at in sorted(order[:MAX_PAGES])]
