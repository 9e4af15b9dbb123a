"""One document, with the candidates and the evidence that all its fields have in common."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import cached_property

from extraction.engine.candidates.amounts import amount_candidates, decimal_marks
from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.codes import code_candidates
from extraction.engine.candidates.dates import (
    PaymentTerm,
    date_candidates,
    dates_in,
    payment_terms,
    settle_order,
)
from extraction.engine.candidates.kinds import credit_note_titles
from extraction.engine.candidates.misreadings import mended_amounts
from extraction.engine.candidates.pool import CandidatePool
from extraction.engine.candidates.senders import SenderCheck
from extraction.engine.evidence.arithmetic import add_arithmetic
from extraction.engine.evidence.features import PageEvidence
from extraction.engine.evidence.names import TextEvidence
from extraction.engine.evidence.parties import PartyEvidence
from extraction.engine.evidence.places import PlaceFinder
from extraction.engine.layout import MAX_WORDS_ON_PAGE, layout_of
from extraction.engine.memory import Neighbour
from extraction.engine.own_company import OwnCompany
from extraction.engine.text import fold
from reading.pages import Page
from scoring.records import Notice
from scoring.schema import FieldType, Schema

MAX_PAGES = 10


class DocumentIndex:
    """`clues` are folded words by which the pages of a long document are chosen."""

    def __init__(
        self,
        pages: Sequence[Page],
        schema: Schema,
        neighbours: Sequence[Neighbour] = (),
        clues: Callable[[], Sequence[Collection[str]]] = tuple,
        own_company: OwnCompany | None = None,
    ) -> None:
        self.schema, self.locale, self.neighbours = schema, schema.locale, neighbours
        self.pages, self.own_company = pages, own_company or OwnCompany()
        self.layout = layout_of(pages if len(pages) <= MAX_PAGES else _choose_pages(pages, clues()))
        self.places = PlaceFinder(self.layout)
        self.is_same_sender = SenderCheck(schema, self.places)
        self.text_evidence = TextEvidence(self.layout)
        self.party_evidence = PartyEvidence(self.layout)
        dates = dates_in(self.layout, self.locale)
        self.date_parts = [part for part in dates if part.cell.line not in self.layout.inner_rows]
        self._evidence: dict[tuple[Candidate, ...], PageEvidence] = {}

    def with_neighbours(self, neighbours: Sequence[Neighbour]) -> "DocumentIndex":
        """The same pages under another memory, sharing all the work that memory has no part in."""
        other = copy(self)
        other.neighbours = neighbours
        for settled_by_habit in ("dates", "_amounts"):
            vars(other).pop(settled_by_habit, None)
        return other

    def pool(self, candidates: list[Candidate]) -> CandidatePool:
        places = []
        for candidate in candidates:
            candidate.place = candidate.place or self.places.place(candidate.span, candidate.text)
            places.append(candidate.place)
        return CandidatePool(candidates, places)

    def evidence(self, pool: CandidatePool, kind: FieldType) -> PageEvidence:
        if (key := tuple(pool.candidates)) not in self._evidence:
            self._evidence[key] = PageEvidence(self.layout, pool, kind)
        return self._evidence[key]

    @cached_property
    def terms(self) -> list[PaymentTerm]:
        return payment_terms(self.layout)

    @cached_property
    def dates(self) -> CandidatePool:
        parts, locale = self.date_parts, self.locale
        order, sure = settle_order(self.layout, parts, self.terms, locale, self.neighbours)
        return self.pool(date_candidates(parts, self.terms, locale, order, sure))

    @property
    def amounts(self) -> CandidatePool:
        return self._amounts[0]

    @property
    def summed_taxes(self) -> list[Candidate]:
        return self._amounts[1]

    @cached_property
    def _amounts(self) -> tuple[CandidatePool, list[Candidate]]:
        marks = decimal_marks(self.layout, self.neighbours)
        dates = dates_in(self.layout, self.locale)
        pool = self.pool(amount_candidates(self.layout, dates, self.locale, marks))
        summed = add_arithmetic(pool.candidates, pool.places)
        return self.pool(pool.candidates + mended_amounts(pool)), summed

    @cached_property
    def codes(self) -> CandidatePool:
        return self.pool(code_candidates(self.layout, self.date_parts))

    @cached_property
    def is_credit_note(self) -> bool:
        return any(title.start == 0 for title in credit_note_titles(self.layout))

    def notices(self) -> list[Notice]:
        """What the limits kept from being searched."""
        notices = []
        printed = sum(bool(page.words) for page in self.pages)
        if printed > MAX_PAGES and self.schema.scalars:
            message = (
                f"Fields are looked for on at most {MAX_PAGES} pages, and this document has "
                f"{printed}. These were searched: "
                f"{', '.join(str(page.number) for page in self.layout.pages)}."
            )
            notices.append(Notice("page-limit", message))
        if crowded := [str(p.number) for p in self.pages if len(p.words) > MAX_WORDS_ON_PAGE]:
            message = (
                f"At most {MAX_WORDS_ON_PAGE:,} words of a page are searched, so the middle of "
                f"page {', '.join(crowded)} was left out."
            )
            notices.append(Notice("word-limit", message))
        return notices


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
