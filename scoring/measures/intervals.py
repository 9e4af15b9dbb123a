"""95% intervals that treat the document as the unit, from sums that add up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from math import prod, sqrt
from typing import Any

import scipy  # It loads `scipy.special` on first use, which keeps every process quick to start.

Z = 1.959963984540054

Interval = tuple[float, float]
Form = Mapping[str, float]
"""A weighted sum of a document's counts, such as `{"correct": 1, "wrong": 1}`."""


def _terms(names: Sequence[str]) -> list[tuple[str, ...]]:
    """What is summed over documents: each count, and the product of each pair of counts."""
    return [*((name,) for name in names), *combinations_with_replacement(sorted(names), 2)]


@dataclass(frozen=True)
class Moments:
    """Sums, and sums of products, of some counts that each document has. They add up."""

    documents: int = 0
    sums: Mapping[tuple[str, ...], float] = field(default_factory=dict)

    @classmethod
    def from_counts(cls, names: Sequence[str], documents: Mapping[Any, int]) -> "Moments":
        """From how many documents had each tuple of counts, as GROUP BY or a Counter gives."""
        # Sorted, so that rounding does not depend on the order of the documents.
        rows = sorted(documents.items())
        sums = {}
        for term in _terms(names):
            places = [names.index(name) for name in term]
            sums[term] = sum(times * prod([row[at] for at in places]) for row, times in rows)
        return cls(sum(documents.values()), sums)

    def __add__(self, other: "Moments") -> "Moments":
        sums = Counter(self.sums)
        sums.update(other.sums)
        return Moments(self.documents + other.documents, dict(sums))

    def scaled(self, weight: float) -> "Moments":
        """As if each document's counts were multiplied by `weight`."""
        sums = {term: total * weight ** len(term) for term, total in self.sums.items()}
        return Moments(self.documents, sums)

    def derive(self, **forms: Form) -> "Moments":
        """The moments of new counts, each a weighted sum of these."""
        sums = {
            term: self.total(forms[term[0]])
            if len(term) == 1
            else self.product(forms[term[0]], forms[term[1]])
            for term in _terms(list(forms))
        }
        return Moments(self.documents, sums)

    def total(self, form: Form) -> float:
        return sum(times * self.sums.get((name,), 0) for name, times in form.items())

    def product(self, left: Form, right: Form) -> float:
        total: float = 0
        for a, left_times in left.items():
            for b, right_times in right.items():
                total += left_times * right_times * self.sums.get((a, b) if a <= b else (b, a), 0)
        return total


def ratio_interval(
    moments: Moments, above: Form, below: Form, *, values: float | None = None
) -> Interval | None:
    """Wilson's interval at the effective sample size that the spread between documents implies.

    That size is never more than the number of `values` (by default, the total below the line).
    With one document, or at 0% or 100%, the spread is unknown, and each document counts as one.
    """
    total, n = moments.total(below), moments.documents
    if total <= 0:
        return None
    share = min(1.0, moments.total(above) / total)
    squares = moments.product(below, below)
    as_documents = total**2 / squares
    if n < 2 or share * (1 - share) < 1e-12:
        return wilson(share, as_documents)
    residual = (
        moments.product(above, above)
        - 2 * share * moments.product(above, below)
        + share**2 * squares
    )
    size = total if values is None else values
    if residual > 0:
        size = min(size, share * (1 - share) * total**2 / residual)
    # The spread is itself an estimate, so few documents shrink the size; but documents that are
    # each wholly right or wholly wrong are the worst case, and it need not shrink below that.
    cautious = size * (n - 1) / n * (Z / student(n - 1)) ** 2
    return wilson(share, max(cautious, min(size, as_documents)))


def mean_interval(moments: Moments, form: Form) -> Interval | None:
    """Student's interval for the mean per document. None with fewer than two documents."""
    n = moments.documents
    if n < 2:
        return None
    mean = moments.total(form) / n
    variance = max(0.0, moments.product(form, form) - n * mean**2) / (n - 1)
    reach = student(n - 1) * sqrt(variance / n)
    return mean - reach, mean + reach


def wilson(share: float, size: float) -> Interval:
    centre = share + Z**2 / (2 * size)
    reach = Z * sqrt(share * (1 - share) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    low, high = (centre - reach) / scale, (centre + reach) / scale
    return (0.0 if share == 0 else max(0.0, low)), (1.0 if share == 1 else min(1.0, high))


def student(freedom: int) -> float:
    """The 97.5th percentile of Student's t."""
    return float(scipy.special.stdtrit(freedom, 0.975))
