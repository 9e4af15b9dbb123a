"""Estimates for a whole flow, from samples that were checked at different rates."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from scoring.measures.intervals import Interval, Moments, student

# With no event in n trials, 3.69 / n is the upper end of the 95% interval for their rate.
_NONE_SEEN = 3.69

Samples = Sequence[tuple[Moments, float]]
"""The moments of some checked documents, with the rate at which their like were checked."""


class Stratum(NamedTuple):
    """Some checked documents: how many, and the chance that each had of being drawn."""

    checked: int
    rate: float
    disputed: bool = False


def checking_rates(strata: Sequence[Stratum], flow: int, unsettled: int = 0) -> list[float]:
    """The rate at which each stratum of one kind of document was really checked.

    Between them, the strata then stand for exactly the kind's `flow` of documents. An audit that
    finds no difference settles itself, while one that finds an error waits for a manager. So the
    settled disputes stand for the `unsettled` ones too, or the wait would flatter the estimate.
    """
    disputes = sum(stratum.checked for stratum in strata if stratum.disputed)
    weights = [
        ((disputes + unsettled) / disputes if stratum.disputed else 1) / stratum.rate
        for stratum in strata
    ]
    drawn = sum(weight * stratum.checked for weight, stratum in zip(weights, strata, strict=True))
    return [drawn / (weight * flow) for weight in weights]


def level_kinds(kinds: Sequence[Samples], names: Sequence[str]) -> list[tuple[Moments, float]]:
    """Samples with the same weighted totals, and without the spread that lies between the kinds.

    How many documents of each kind there were is known, so which kinds the sample happened to
    draw adds no doubt. Each kind's mix of outcomes moves towards the flow's, leaving only the
    spread that the flow itself has.
    """
    samples = [sample for kind in kinds for sample in kind]
    if not samples:
        return []
    overall, levelled = _mix(samples, names), []
    pull = 1 - sqrt(min(1.0, max(rate for _, rate in samples)))
    for kind in kinds:
        own = _mix(kind, names)
        forms = {
            name: {each: (each == name) - pull * (own[name] - overall[name]) for each in names}
            for name in names
        }
        levelled += [(moments.derive(**forms), rate) for moments, rate in kind]
    return levelled


def allow_for_skew(share: float | None, interval: Sequence[float] | None) -> list[float] | None:
    """Wilson's interval, leaning half as far again towards more errors.

    Errors gather in a few documents, and a sample that misses those looks both better and surer
    than it should. A sample with no error already counts each document as one value.
    """
    if share is None or interval is None:
        return None
    low, high = interval
    lean = max(0.0, (share - low) - (high - share)) if share < 1 else 0
    return [max(0.0, low - lean / 2), high]


def _mix(samples: Samples, names: Sequence[str]) -> dict[str, float]:
    totals = {name: sum(each.total({name: 1}) / rate for each, rate in samples) for name in names}
    return {name: total / (sum(totals.values()) or 1) for name, total in totals.items()}


def mean_per_document(samples: Samples, name: str) -> tuple[float, Interval] | None:
    """The flow's mean of a count, and its interval, from moments and their checking rates.

    A rare count is often zero in a whole sample, which does not make it certain to be zero.
    """
    checked = sum(moments.documents for moments, _ in samples)
    if not checked:
        return None
    form = {name: 1}
    flow = sum(moments.documents / rate for moments, rate in samples)
    mean = sum(moments.total(form) / rate for moments, rate in samples) / flow
    squares = sum(
        (moments.product(form, form) - 2 * mean * moments.total(form) + moments.documents * mean**2)
        / rate**2
        for moments, rate in samples
    )
    freedom = max(1, checked - 1)
    reach = student(freedom) * sqrt(max(0.0, squares) * checked / freedom) / flow
    size = flow**2 / sum(moments.documents / rate**2 for moments, rate in samples)
    return mean, (mean - reach, mean + max(reach, _NONE_SEEN / size))
