"""The lowest confidence at which whole documents can go unchecked and still meet a target.

The document is the unit throughout. docs/auto-approval.md explains the method.
"""

from collections.abc import Sequence
from math import ceil, log
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaincinv

CONFIDENCE_LEVEL = 0.95
FEWEST_AUDITS = 20
MOST_THRESHOLDS = 100


class Checked(NamedTuple):
    """A document's filled values and the errors among them, by gold, an audit or a review."""

    values: int
    errors: int
    lowest_confidence: float = 1.0
    by_review: bool = False


class Choice(NamedTuple):
    """`threshold` is None where nothing may pass. The rest then describes the nearest miss.

    `more_needed` is None where more evidence of the same kind would not help.
    """

    threshold: float | None
    documents: int = 0
    right: float | None = None
    lower_bound: float | None = None
    share: float = 0.0
    uses_reviews: bool = False
    more_needed: int | None = 0


def choose_threshold(
    evidence: Sequence[Checked], let_through: Sequence[Checked], target: float
) -> Choice:
    """`let_through` holds the errors that audits found in what reviewers had approved."""
    evidence = [document for document in evidence if document.values]
    let_through = [document for document in let_through if document.values]
    independent = [document for document in evidence if not document.by_review]
    ladders = [_Ladder(independent, [])] if independent else []
    if len(let_through) >= FEWEST_AUDITS and len(evidence) > len(independent):
        ladders.append(_Ladder(evidence, let_through))
    if not ladders:
        return Choice(None, more_needed=documents_needed(target))

    # Trying thresholds until one passes would spend the 5% many times over. So the first to try
    # is picked without looking at errors, and the walk down from it ends at the first failure.
    allowed = 1 - target
    ladder = min(ladders, key=lambda each: each.start(allowed)[0])
    start = ladder.start(allowed)[1]
    passing = np.logical_and.accumulate(ladder.bounds[start:] <= allowed).sum()
    at = start + max(int(passing) - 1, 0)
    return Choice(
        threshold=ladder.thresholds[at].item() if passing else None,
        documents=int(ladder.documents[at]),
        right=1 - ladder.errors[at].item(),
        lower_bound=max(0.0, 1 - ladder.bounds[at].item()),
        share=(ladder.documents[at] / ladder.documents[-1]).item(),
        uses_reviews=ladder.uses_reviews,
        more_needed=0 if passing else ladder.more_needed(at, target),
    )


def documents_needed(target: float) -> int:
    """How many documents without an error it takes to show that the target is met."""
    return ceil(log(1 - CONFIDENCE_LEVEL) / log(target))


def shows_target_missed(audited: Sequence[Checked], target: float) -> bool:
    counted = [
        (document.values, document.values - document.errors)
        for document in audited
        if document.values
    ]
    if not counted:
        return False
    values, right = np.array(counted, float).T
    return bool(_upper_bounds(values, right) < target)


class _Ladder:
    """For each threshold, from the highest down, the figures of the documents that reach it."""

    def __init__(self, evidence: Sequence[Checked], let_through: Sequence[Checked]) -> None:
        rows = np.array(sorted(evidence, key=lambda each: -each.lowest_confidence), float)
        values, errors, confidence, by_review = rows.T
        last_of_each = np.flatnonzero(np.append(confidence[1:] != confidence[:-1], True))
        # Evenly spread, and always ending with the lowest.
        last_of_each = last_of_each[:: -ceil(len(last_of_each) / MOST_THRESHOLDS)][::-1]
        self.uses_reviews = bool(let_through)
        self.thresholds = confidence[last_of_each]
        self.documents = last_of_each + 1

        unseen = unseen_margin = np.zeros(len(last_of_each))
        if let_through:
            audited, missed = np.array(let_through, float).T[:2]
            rate = missed.sum() / audited.sum()
            reviewed = (np.cumsum(values * by_review) / np.cumsum(values))[last_of_each]
            unseen = reviewed * rate
            unseen_margin = reviewed * (_upper_bounds(audited, missed) - rate)

        def rates_and_bounds(counts: Any) -> tuple[Any, Any]:
            seen = (np.cumsum(counts) / np.cumsum(values))[last_of_each]
            margin = np.hypot(_upper_bounds(values, counts, last_of_each) - seen, unseen_margin)
            return seen + unseen, seen + unseen + margin

        self.errors, self.bounds = rates_and_bounds(errors)
        self._at_best = rates_and_bounds(np.zeros(len(values)))[1]
        # A document's errors lie between its least sure value's and that for all its values.
        self._expected = rates_and_bounds((1 - confidence) * np.sqrt(values))[1]

    def start(self, allowed: float) -> tuple[float, int]:
        """How likely the best threshold is to fail, going by confidences alone, and its place."""
        ranks = self._expected + (self._at_best > allowed)
        return ranks.min().item(), int(ranks.argmin())

    def more_needed(self, at: int, target: float) -> int | None:
        room = 1 - target - self.errors[at]
        if room <= 0:
            return None
        # Without errors the margin shrinks in step with the evidence; with many, as its root.
        shrink = (self.bounds[at] - self.errors[at]) / room
        growth = shrink ** (1 + self.errors[at] / (1 - target))
        enough = max(self.documents[at] * growth, documents_needed(target))
        return max(1, ceil(self.documents[-1] * (enough / self.documents[at] - 1)))


def _upper_bounds(values: Any, counts: Any, ends: Any = -1) -> Any:
    """The one-sided upper bound on counts / values, over the documents up to each of `ends`.

    One document that counts in full is added, since a sample cannot rule such documents out.
    The ratio's mean and its variance between documents then fix a beta distribution. For
    documents of one value each this is the Clopper-Pearson bound.
    """
    added = np.cumsum(values**2) / np.cumsum(values)
    total = np.cumsum(values) + added
    mean = (np.cumsum(counts) + added) / total
    squares = (
        np.cumsum(counts**2)
        - 2 * mean * np.cumsum(counts * values)
        + mean**2 * np.cumsum(values**2)
    )
    documents = np.arange(len(values)) + 2
    variance = (squares + (added * (1 - mean)) ** 2) / total**2 * documents / (documents + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        size = np.maximum(mean * (1 - mean) / variance - 1, 1)
        bounds = betaincinv((mean * size)[ends], ((1 - mean) * size)[ends], CONFIDENCE_LEVEL)
    return np.nan_to_num(bounds, nan=1.0)
