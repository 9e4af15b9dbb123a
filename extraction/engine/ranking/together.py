"""Chooses a document's values together, since each constrains the others.

Every field's candidates are first scored alone. Each then gains or loses by how well it goes with
the likely values of the other fields: amounts that add up, two different parties, a due date that
follows the issue date, and no print that serves two fields.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.document import DocumentIndex
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.candidates.shortlist import Shortlist, shortlist_for
from extraction.engine.evidence.labels import ADDRESS, labels_of
from extraction.engine.layout import TextRun
from extraction.engine.ranking.kin import prefer_legal_name, with_kin
from extraction.engine.sources import Source
from extraction.engine.structure import block_of
from extraction.engine.text import fold
from scoring.parties import company_key
from scoring.schema import Field, FieldRole, FieldType

_CONSIDERED = 4
# How much less likely a value is whose print another field has a better claim to.
_SHARED_PRINT = 0.08
# A real document shows its buyer less plainly than the generated ones that the scorer knows.
_NO_BUYER = 0.35
_MAY_SHARE = (FieldRole.SUBTOTAL, FieldRole.TOTAL, FieldRole.AMOUNT_DUE, FieldRole.CURRENCY)


def shortlists_for(document: DocumentIndex, sources: Sequence[Source]) -> dict[Field, Shortlist]:
    """Each field's shortlist, with priors that take the other fields into account."""
    asked = [field for field in document.schema.scalars if not field.formula]
    # These follow from other fields.
    fields = sorted(asked, key=lambda field: labels_of(field).role in (FieldRole.DUE_DATE, ADDRESS))
    shortlists: dict[Field, Shortlist] = {}
    of_new_sender = set()
    for field in fields:
        issued = next(
            (found for f, found in shortlists.items() if f.role is FieldRole.ISSUE_DATE), None
        )
        terms = [_TermSource(issued)] if issued and field.role is FieldRole.DUE_DATE else []
        search = FieldSearch(document, field)
        shortlists[field] = shortlist_for(search, [*sources, *terms])
        if search.history.trust < 0.5:
            shortlists[field] = with_kin(search, sources, shortlists)
            of_new_sender.add(field)
    chances = {field: _chances(shortlist.prior) for field, shortlist in shortlists.items()}
    gains = {field: np.zeros(len(own)) for field, own in chances.items()}
    for roles, describe, fit in _CONSTRAINTS:
        members = [document.schema.field_with(role) for role in roles]
        for field, gain in _messages(members, shortlists, chances, describe, fit).items():
            gains[field] += gain
    # A field has no claim to print that the constraints have turned it from.
    chances = {field: _chances(own.prior + gains[field]) for field, own in shortlists.items()}
    for field, loss in _exclusions(shortlists, chances).items():
        gains[field] += loss
    for field, shortlist in shortlists.items():
        shortlist.prior = shortlist.prior + gains[field]
        if field in of_new_sender:
            prefer_legal_name(field, shortlist)
        shortlist.add({"together": gains[field]})
    return {field: shortlists[field] for field in asked}


@dataclass(frozen=True)
class _TermSource:
    """The due date that the payment terms give. It takes the place of "empty"."""

    issued: Shortlist

    def candidates(self, search: FieldSearch) -> list[Candidate]:
        day = self.issued.candidates[int(self.issued.prior.argmax())].value
        if day is None or not (terms := search.document.terms):
            return []
        past = search.history
        deleted = past.trust * past.share(lambda summary: summary.value is None)
        traits = {"empty": 1.0, "from_terms": 1 - 2 * deleted}
        return [Candidate(terms[0].due_after(day), (), terms[0].cell.text, traits, "computed")]

    def rows(self, table: Field, locale: str) -> None:
        """Terms say nothing of rows."""


def _chances(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def _exclusions(
    shortlists: dict[Field, Shortlist], chances: dict[Field, np.ndarray]
) -> dict[Field, np.ndarray]:
    claims: dict[Hashable, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    keys = {}
    for field, shortlist in shortlists.items():
        shares = field.role in _MAY_SHARE or field.type is FieldType.CHOICE
        keys[field] = [
            c.span[0][:2] if c.span and not shares else None for c in shortlist.candidates
        ]
        for key, chance in zip(keys[field], chances[field].tolist(), strict=True):
            if key and chance > 0.02:
                claims[key][field.name] += chance

    def claimed(field: Field, key: Hashable) -> float:
        best = max(claims[key].values()) if key in claims else 0
        return best if best and best > claims[key].get(field.name, 0) else 0

    return {
        field: np.log1p([-(1 - _SHARED_PRINT) * claimed(field, key) for key in own])
        for field, own in keys.items()
    }


def _messages(
    members: Sequence[Field | None],
    shortlists: dict[Field, Shortlist],
    chances: dict[Field, np.ndarray],
    describe: Callable[[Candidate], Hashable],
    fit: Callable[..., float],
) -> dict[Field, np.ndarray]:
    """For each member's candidates, the log of their mean fit with the others' likely values."""
    if sum(map(bool, members)) < 2:
        return {}
    described, likely = {}, []
    for field in members:
        totals: dict[Hashable, float] = defaultdict(float)
        if field:
            described[field] = [c.value and describe(c) for c in shortlists[field].candidates]
            for one, chance in zip(described[field], chances[field].tolist(), strict=True):
                totals[one] += chance
        best = sorted(totals.items(), key=lambda pair: -pair[1])[:_CONSIDERED]
        likely.append([pair for pair in best if pair[1] > 0.005] or [(None, 1.0)])
    messages = {}
    for at, field in enumerate(members):
        if field:
            others = [
                ([one for one, _ in pairs], prod(chance for _, chance in pairs))
                for pairs in product(*likely[:at], *likely[at + 1 :])
            ]
            mass = sum(chance for _, chance in others)
            means = {
                one: sum(p * fit(*rest[:at], one, *rest[at:]) for rest, p in others) / mass
                for one in set(described[field])
            }
            messages[field] = np.log([means[one] for one in described[field]])
    return messages


def _amount(candidate: Candidate) -> float:
    return abs(float(candidate.value or 0))


def _amounts_fit(net: float | None, tax: float | None, total: float | None) -> float:
    if tax and tax > 0.4 * min(filter(None, (net, total)), default=np.inf):
        return 0.02
    if net is None or total is None:
        return 1.0
    if abs(net + (tax or 0) - total) <= 0.021:
        return 1.0 if tax is None else 3.5
    # Shipping, a discount or rounding may stand between them.
    return 0.5 if 0.7 * net <= total <= 1.6 * net else 0.08


def _balance_fits(total: float | None, due: float | None) -> float:
    return 0.25 if total is not None and due is not None and due > total + 0.5 else 1.0


def _day(candidate: Candidate) -> tuple[str, bool | None]:
    """The date, and whether it is read against the document's order, if it has two readings."""
    traits = candidate.traits
    return candidate.value or "", "other_order" in traits if traits.get("ambiguous") else None


def _dates_fit(
    issued: tuple[str, bool | None] | None, due: tuple[str, bool | None] | None
) -> float:
    if not issued or not due:
        return 1.0
    return 0.02 if {issued[1], due[1]} == {True, False} else 0.1 if due[0] < issued[0] else 1.0


class _Mention(NamedTuple):
    """A value as a company's key, its block, and the print that leads up to it there."""

    key: str
    block: TextRun | None = None
    lead: str = ""


def _mention(candidate: Candidate) -> _Mention:
    key = company_key(candidate.value or "")
    if not candidate.span:
        return _Mention(key)
    cell, start, _ = candidate.span[0]
    block = block_of(cell)
    upper = block[: block.index(cell)][-7:]
    return _Mention(key, block[0], "".join(near.folded for near in upper) + fold(cell.text[:start]))


def _parties_fit(
    supplier: _Mention | None, buyer: _Mention | None, tax_id: _Mention | None
) -> float:
    """The parties differ, and a tax ID belongs to the one that is named last before it."""
    own, other = (
        tax_id.lead.rfind(party.key) if party and tax_id and len(party.key) > 2 else -1
        for party in (supplier, buyer)
    )
    fit = 1.6 if own > other else 0.08 if other > own else 1.0
    if not buyer:
        return fit * _NO_BUYER
    if supplier:
        shorter, longer = sorted((supplier.key, buyer.key), key=len)
        is_same = shorter and longer.startswith(shorter)
        fit *= (0.03 if is_same else 1) * _differ(supplier.block, buyer.block)
    return fit


def _differ(one: Hashable, other: Hashable) -> float:
    return 0.15 if one and one == other else 1.0


_CONSTRAINTS: tuple[
    tuple[tuple[FieldRole, ...], Callable[[Candidate], Any], Callable[..., float]], ...
] = (
    ((FieldRole.SUBTOTAL, FieldRole.TAX, FieldRole.TOTAL), _amount, _amounts_fit),
    ((FieldRole.TOTAL, FieldRole.AMOUNT_DUE), _amount, _balance_fits),
    ((FieldRole.ISSUE_DATE, FieldRole.DUE_DATE), _day, _dates_fit),
    ((FieldRole.SUPPLIER, FieldRole.BUYER, FieldRole.SUPPLIER_TAX_ID), _mention, _parties_fit),
    ((FieldRole.DOCUMENT_NUMBER, FieldRole.ORDER_NUMBER), lambda c: c.value, _differ),
)
