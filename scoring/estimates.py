"""Estimates for a whole flow, from samples that were checked at different rates."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from scoring.intervals import Interval, Moments, student

# With no event in n trials, 3.69 / n is the upper end of the 95% interval for their rate.
_NONE_SEEN = 3.69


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


def mean_per_document(
    samples: Sequence[tuple[Moments, float]], name: str
) -> tuple[float, Interval] | None:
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
