"""Mends an amount in a scan where one doubtful digit keeps the amounts from adding up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import product

from rapidfuzz.distance import Hamming

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.candidates.pool import CandidatePool
from extraction.engine.evidence.label_classes import announced
from extraction.engine.layout import span_confidence

# The first two add up to the third.
_SUMS = (("subtotal", "tax", "total"), ("total", "change", "tendered"))
# OCR is hardly ever wrong about a word that it is surer of.
_DOUBTFUL = 0.97
_LAST_FEW = 3


def mended_amounts(pool: CandidatePool) -> list[Candidate]:
    labelled = defaultdict(list)
    for candidate, place in zip(pool.candidates, pool.places, strict=True):
        # Some currencies have no cents, but money is still printed with a mark or a sign.
        if not any(map(candidate.traits.get, ("bare", "percent", "other_mark", "fragment"))):
            labelled[announced(place.left).name].append(candidate)
    mended = []
    for names in _SUMS:
        triples = list(product(*(labelled[name][-_LAST_FEW:] for name in names)))
        if all(_amount(one) + _amount(other) != _amount(whole) for one, other, whole in triples):
            mended += [candidate for triple in triples for candidate in _mended(*triple)]
    return mended


def _mended(one: Candidate, other: Candidate, whole: Candidate) -> Iterator[Candidate]:
    needed = {
        one: _amount(whole) - _amount(other),
        other: _amount(whole) - _amount(one),
        whole: _amount(one) + _amount(other),
    }
    weakest = min(needed, key=lambda candidate: span_confidence(candidate.span))
    value, read = str(needed[weakest]), weakest.value or ""
    # A last digit that is a little off is rounding.
    is_slip = (
        len(value) == len(read) and Hamming.distance(value, read) == 1 and value[-1] == read[-1]
    )
    if is_slip and span_confidence(weakest.span) < _DOUBTFUL:
        traits = weakest.traits | {"mended_by_sum": 1.0}
        yield replace(weakest, value=value, traits=traits, source="computed")


def _amount(candidate: Candidate) -> Decimal:
    return Decimal(candidate.value or 0)
