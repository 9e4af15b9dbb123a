"""Where no label names a value, takes it from a related one.

`bank_name` is the name at the head of a statement, as a supplier's is at the head of an invoice. An
address follows its party's name, and a brand stands for the legal name that begins with it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from rapidfuzz.distance.Levenshtein import distance

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.candidates.shortlist import Shortlist, shortlist_for
from extraction.engine.evidence.labels import ADDRESS, TITLE, akin_to, labels_of
from extraction.engine.evidence.names import has_contact, has_legal_form, is_address, is_legal_name
from extraction.engine.evidence.parties import brand_of, is_a_firm
from extraction.engine.evidence.vocabulary import words
from extraction.engine.layout import Layout, TextRun
from extraction.engine.sources import Source
from extraction.engine.structure import block_of
from extraction.engine.text import terms
from scoring.schema import Field, FieldRole, FieldType

# In log-odds: how far such a value is put ahead, which leaves it unsure.
_LEAD = 0.8
# What the name that a supplier would have loses as a buyer's.
_OTHER_PARTY = 2.0
_PLAINLY_LABELLED = 0.7
_TITLES = words("titles")


@dataclass(frozen=True)
class _KinSource:
    candidate: Candidate

    def candidates(self, search: FieldSearch) -> list[Candidate]:
        return [self.candidate]

    def rows(self, table: Field, locale: str) -> None:
        """No table has kin."""


def with_kin(
    search: FieldSearch, sources: Sequence[Source], shortlists: Mapping[Field, Shortlist]
) -> Shortlist:
    """The field's shortlist, led by its kin's value unless a label or a source gives one."""
    own, labels = shortlists[search.field], search.labels
    is_address_of = labels.role == ADDRESS and labels.topics
    if search.history.summaries or not (
        labels.akin or (labels.shape and labels.topics) or is_address_of
    ):
        return own
    best = int(own.prior.argmax())
    labelled = max(own.feature(name)[best] for name in ("label_best", "label_heading"))
    if labelled >= _PLAINLY_LABELLED or own.candidates[best].source:
        return own
    if labels.role == ADDRESS:
        value = _address_under(_party_of(search, shortlists))
    elif labels.shape:
        fitting = zip(own.candidates, own.feature("right_shape"), strict=True)
        shaped = [c.value for c, fits in fitting if fits and c.value]
        longest = max(shaped, key=len, default="")
        value = longest if len(labels.topics[0]) == 1 else None
    elif labels.akin == TITLE:
        value = _title(search.document.layout)
    else:
        found = _as_role(search, labels.akin)
        value = found.value if found else None
    if not value:
        return own
    kin = Candidate(value, text=value)
    joined = shortlist_for(search, [*sources, _KinSource(kin)])
    joined.prior[joined.candidates.index(kin)] = joined.prior.max() + _LEAD
    return joined


def prefer_legal_name(field: Field, shortlist: Shortlist) -> None:
    """What speaks for "Acme" in the logo speaks for "Acme Tools Ltd" in the small print."""
    best, prior = int(shortlist.prior.argmax()), shortlist.prior
    name = shortlist.candidates[best].text
    if field.role is FieldRole.SUPPLIER and (brand := brand_of(name)) and not is_legal_name(name):
        # A logo of one word may be any word of the name.
        reach = None if len(terms(name)) == 1 else 1
        firms = (c if c.span and is_a_firm(c) else None for c in shortlist.candidates)
        # A logo's letters are often misread.
        slips = len(brand) // 7
        is_its_firm = [
            bool(firm and any(distance(brand, word) <= slips for word in terms(firm.text)[:reach]))
            for firm in firms
        ]
        if any(is_its_firm):
            prior[np.where(is_its_firm, prior, -np.inf).argmax()] = prior[best] + _LEAD


def _best(shortlist: Shortlist) -> Candidate | None:
    best = shortlist.candidates[int(shortlist.prior.argmax())]
    return best if best.span else None


def _as_role(search: FieldSearch, akin: str) -> Candidate | None:
    """What a field of that role would take, unless the type has one, or an earlier one like it."""
    schema = search.document.schema
    if akin not in tuple(FieldRole) or schema.field_with(FieldRole(akin)):
        return None
    first = next((field for field in schema.scalars if labels_of(field).akin == akin), search.field)
    if search.labels.role != ADDRESS and first is not search.field:
        return None

    def listed(role: FieldRole) -> Shortlist:
        return shortlist_for(
            FieldSearch(search.document, Field(role, search.field.type, role=role))
        )

    found = listed(FieldRole(akin))
    if akin == FieldRole.BUYER and (sender := _best(listed(FieldRole.SUPPLIER))):
        found.prior[[each.text == sender.text for each in found.candidates]] -= _OTHER_PARTY
    return _best(found)


def _title(layout: Layout) -> str | None:
    """Of the first phrases, one that names a kind of document, or else the largest."""
    phrases = [
        c for c in layout.cells[:25] if c.terms and len(c.words) < 9 and not has_legal_form(c.text)
    ]
    best = max(
        phrases, key=lambda c: c.size * (1 + (not _TITLES.isdisjoint(c.terms)) / 2), default=None
    )
    return best.text if best and best.size > 1.1 * layout.size else None


def _party_of(search: FieldSearch, shortlists: Mapping[Field, Shortlist]) -> Candidate | None:
    """The name that `shipper_address` goes with: that of `shipper_name`, or else of a role."""
    whose = search.labels.name[:-1]
    akin = akin_to(whose, FieldType.TEXT)
    for field, shortlist in shortlists.items():
        own = labels_of(field)
        is_named = own.name in (whose, (*whose, "name")) or (akin and field.role == akin)
        if is_named and field.type is FieldType.TEXT and (name := _best(shortlist)):
            return name
    return _as_role(search, akin)


def _address_under(name: Candidate | None) -> str | None:
    if name is None:
        return None
    cell = name.span[-1].cell
    block = block_of(cell)
    lines = list(takewhile(_may_be_of_an_address, block[block.index(cell) + 1 :]))[:4]
    return " ".join(line.text for line in lines) if any(is_address(c.text) for c in lines) else None


def _may_be_of_an_address(cell: TextRun) -> bool:
    return ":" not in cell.text and (is_address(cell.text) or not has_contact(cell.text))
