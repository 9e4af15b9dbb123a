"""The one way to add outcomes up: whole-number sums that can be joined and taken apart again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from operator import add, sub
from typing import Any, NamedTuple

from scoring.measures.confidence import confidence_bin
from scoring.measures.intervals import Moments

MILLIONTHS = 10**6
CONFIDENCE = "confidence"
"""The section whose measures have no counts, and keys that begin with a confidence."""

MAX_EXACT = 200_000
"""Up to this many different confidences are kept as given. Beyond it, all are put in bins."""


class Measure(NamedTuple):
    """Some counts that a document has, under any number of keys such as the paths of its fields.

    With `spread`, their products are summed too, which intervals need. Fractions are kept as whole
    multiples of 1 / `scale`, so no sum depends on the order of the documents.
    """

    section: str
    name: str
    counts: tuple[str, ...] = ()
    spread: bool = False
    scale: int = 1


Entry = tuple[Measure, Iterable[tuple[Any, tuple[float, ...]]]]
"""What one document adds to a measure: pairs of a key and its counts."""

Sums = dict[Any, Sequence[int]]
"""By key: how many were added, the sum of each count, and then the sum of each product."""


class OutcomeTotals:
    """The sums of some documents, by section and then by the measure's name."""

    def __init__(self, *, binned: bool = False) -> None:
        self.sections: dict[str, dict[str, Sums]] = defaultdict(dict)
        self.binned = binned

    @staticmethod
    def of(entries: Iterable[Entry]) -> "OutcomeTotals":
        # Most rows repeat, so each distinct one is multiplied out only once.
        rows: dict[Measure, Counter[Any]] = defaultdict(Counter)
        for measure, pairs in entries:
            rows[measure].update(pairs)
        totals = OutcomeTotals()
        for measure, counted in rows.items():
            sums = totals.sections[measure.section][measure.name] = {}
            for (key, row), times in counted.items():
                terms = _terms(row, measure.spread, measure.scale)
                terms = terms if times == 1 else [term * times for term in terms]
                sums[key] = list(map(add, sums[key], terms)) if key in sums else terms
        return totals

    def add(self, other: "OutcomeTotals", *, remove: bool = False) -> "OutcomeTotals":
        """Take in the other's documents, or `remove` them again."""
        if other.binned:
            self.bin_confidences()
        elif self.binned:
            other.bin_confidences()
        combine = sub if remove else add
        for section, measures in other.sections.items():
            for name, theirs in measures.items():
                ours = self.sections[section].setdefault(name, {})
                for key, terms in theirs.items():
                    ours[key] = list(map(combine, ours[key], terms)) if key in ours else terms
                    if not ours[key][0]:
                        del ours[key]
        if sum(map(len, self.sections[CONFIDENCE].values())) > MAX_EXACT:
            self.bin_confidences()
        return self

    def bin_confidences(self) -> "OutcomeTotals":
        """Each bin also sums its confidences, so that calibration stays exact."""
        if self.binned:
            return self
        for name, exact in self.sections[CONFIDENCE].items():
            bins: Sums = {}
            for (level, *rest), (times,) in exact.items():
                key = (None if level is None else confidence_bin(level), *rest)
                count, total = bins.get(key, (0, 0))
                bins[key] = (count + times, total + times * round((level or 0) * MILLIONTHS))
            self.sections[CONFIDENCE][name] = bins
        self.binned = True
        return self

    def sums(self, measure: Measure) -> Sums:
        return self.sections[measure.section].get(measure.name, {})

    def by_key(self, measure: Measure) -> dict[Any, Moments]:
        return {key: _moments(measure, terms) for key, terms in self.sums(measure).items()}

    def moments(self, measure: Measure, key: Any = None) -> Moments:
        """Of one key, or of all of them together."""
        sums = self.sums(measure)
        terms = _summed(sums.values()) if key is None else sums.get(key)
        return _moments(measure, terms) if terms else Moments()

    def histogram(self, measure: Measure) -> Counter[Any]:
        """For a measure of confidence. A bin stands at the mean of the confidences in it."""
        sums = self.sums(measure)
        if not self.binned:
            return Counter({key: terms[0] for key, terms in sums.items()})
        bins = defaultdict(list)
        for key, terms in sums.items():
            bins[key[0]].append(terms)
        means = {}
        for level, members in bins.items():
            count, total = _summed(members)
            mean = total / count / MILLIONTHS
            # Rounding must not carry a bin across a threshold.
            means[level] = mean if level is not None and confidence_bin(mean) == level else level
        return Counter({(means[level], *rest): terms[0] for (level, *rest), terms in sums.items()})


def join_sums(parts: Iterable[Mapping[Any, Sequence[int]]]) -> Sums:
    """One measure over many sets of documents: quicker than adding them one at a time."""
    members = defaultdict(list)
    for sums in parts:
        for key, terms in sums.items():
            members[key].append(terms)
    return {key: _summed(each) for key, each in members.items()}


def _summed(members: Iterable[Sequence[int]]) -> list[int]:
    return list(map(sum, zip(*members, strict=True)))


@lru_cache(maxsize=4096)
def _terms(row: tuple[float, ...], spread: bool, scale: int) -> Sequence[int]:
    counts = [round(count * scale) for count in row]
    pairs = combinations_with_replacement(counts, 2) if spread else ()
    return (1, *counts, *(left * right for left, right in pairs))


def _moments(measure: Measure, terms: Sequence[int]) -> Moments:
    names, scale = _term_names(measure.counts), measure.scale
    sums = {
        name: total if scale == 1 else total / scale ** len(name)
        for name, total in zip(names, terms[1:], strict=False)
    }
    return Moments(terms[0], sums)


@lru_cache
def _term_names(counts: tuple[str, ...]) -> list[tuple[str, ...]]:
    pairs = combinations_with_replacement(counts, 2)
    return [*((name,) for name in counts), *(tuple(sorted(pair)) for pair in pairs)]
