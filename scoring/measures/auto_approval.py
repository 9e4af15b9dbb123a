"""How sure a document must be to go unchecked, if a target is still to be met.

The document is the unit throughout. docs/reference/auto-approval.md explains the method.
"""

import random
from bisect import bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from math import ceil, log
from typing import Any, NamedTuple

import numpy as np

from scoring.comparison import Scope, compare_records
from scoring.records import Record, filled_values
from scoring.schema import Schema

CONFIDENCE_LEVEL = 0.95
# Audits of sure reviews are few, and a lucky run among them would soon be met by asking again.
SLIPS_LEVEL = 0.99
MOST_THRESHOLDS = 100
# Sure documents of its own that a model version needs before earlier versions' evidence counts.
PROBATION = 20
# The first so many reviewed documents that are less sure than this are all audited.
REVIEWER_CHECKS, DOUBTFUL = 50, 0.5
# The other reviewed documents are audited at this rate, until so many have been.
SURE_CHECKS, SURE_CHECK_RATE = 100, 0.15
# A replay weighs its evidence again after this many documents, or this share of them if more.
REWEIGH_AFTER, REWEIGH_SHARE = 10, 0.02


class Target(NamedTuple):
    """The share that must be right: of the values in `fields`, or of documents as a whole.

    No `fields` is all of them, and a table stands for its columns.
    """

    share: float
    fields: frozenset[str] = frozenset()
    whole_documents: bool = False

    def covers(self, path: str) -> bool:
        return not self.fields or path in self.fields or path.partition(".")[0] in self.fields

    def add_up(self, by_path: Mapping[str, Sequence[int]]) -> tuple[int, int]:
        """All the paths' values and errors, in this target's unit."""
        values = errors = 0
        for path, (its_values, its_errors) in by_path.items():
            if self.covers(path):
                values, errors = values + its_values, errors + its_errors
        return (min(values, 1), min(errors, 1)) if self.whole_documents else (values, errors)

    def lowest(self, confidences: Mapping[str, float | None]) -> float | None:
        """None if no confidence was given, or a value came without one."""
        given = [confidence for path, confidence in confidences.items() if self.covers(path)]
        known = [confidence for confidence in given if confidence is not None]
        return min(known, default=None) if len(known) == len(given) else None


class CheckedDocument(NamedTuple):
    """A prediction's filled values and the errors among them, by gold, an audit or a review.

    `missed` counts the errors that a reviewer let through, where gold or an audit shows that.
    """

    values: int
    errors: int
    confidence: float = 1.0
    by_review: bool = False
    sender: Hashable = None
    version: int | None = None
    missed: int | None = None


class ThresholdChoice(NamedTuple):
    """`threshold` is None where nothing may pass. The rest then describes the nearest miss.

    `more_needed` is None where more evidence of the same kind would not help. It counts audits of
    sure reviews if `needs_audits`. `catch_rate` is the share of errors that reviewers are shown
    to find, or None where reviews do not count.
    """

    threshold: float | None
    documents: int = 0
    right: float | None = None
    lower_bound: float | None = None
    share: float = 0.0
    catch_rate: float | None = None
    more_needed: int | None = 0
    on_probation: bool = False
    needs_audits: bool = False


class ReplayedAutoApproval(NamedTuple):
    """`first_passed` counts from 1, and `right` is the share right in what passed."""

    documents: int
    passed: int
    first_passed: int | None
    right: float | None


class SenderRecords:
    """The confidences of each sender's checked documents since its last error."""

    def __init__(self) -> None:
        self._clean: defaultdict[Hashable, list[float]] = defaultdict(list)

    def note(self, document: CheckedDocument) -> None:
        if document.errors:
            self._clean.pop(document.sender, None)
        elif document.sender is not None:
            insort(self._clean[document.sender], document.confidence)

    def credited(self, sender: Hashable, confidence: float) -> float:
        """The confidence, with its doubt divided among the sender's clean documents and this one.

        Only those count that were at least half as doubtful, so a changed layout gets no credit.
        """
        doubt = 1 - confidence
        clean = bisect_right(self._clean.get(sender, ()), 1 - doubt / 2)
        return 1 - doubt / (clean + 1) if clean else confidence


def confidences_by_path(record: Record) -> dict[str, float | None]:
    """The least in each field or column, and for empty fields and sets of rows. None is unknown."""
    least: dict[str, float | None] = dict(record.empty_confidence)
    for path, value in filled_values(record):
        so_far = least.get(path, 1.0)
        if so_far is not None:
            least[path] = None if value.confidence is None else min(so_far, value.confidence)
    return least


def counts_by_path(
    schema: Schema, published: Record, truth: Record, scope: Scope | None = None
) -> dict[str, tuple[int, int]]:
    """Each path's values and errors. One that is empty on both sides is no evidence."""
    tallies = compare_records(truth, published, schema, scope=scope).by_field
    return {
        path: (tally.correct + tally.edits, tally.edits)
        for path, tally in tallies.items()
        if tally.correct or tally.edits
    }


def checked(
    schema: Schema,
    machine: Record,
    truth: Record,
    *,
    sender: Hashable = None,
    version: int | None = None,
    scope: Scope | None = None,
) -> CheckedDocument:
    """A prediction against gold, over all its values."""
    everything = Target(1)
    values, errors = everything.add_up(counts_by_path(schema, machine, truth, scope))
    confidence = everything.lowest(confidences_by_path(machine)) or 0.0
    return CheckedDocument(values, errors, confidence, sender=sender, version=version)


def weigh(
    evidence: Iterable[CheckedDocument], target: float, version: int | None = None
) -> tuple[ThresholdChoice, SenderRecords]:
    """The threshold for this model version's credited confidences. Give the oldest first."""
    records, credited = SenderRecords(), []
    for each in evidence:
        if each.values:
            # Each is ranked by the record before it, as it would have been on arrival.
            confidence = records.credited(each.sender, each.confidence)
            credited.append(each._replace(confidence=confidence))
        records.note(each)
    own = [each for each in credited if each.version == version]
    choice = choose_threshold(credited, target)
    if len(own) == len(credited):
        return choice, records
    if choice.threshold is not None:
        sure = [each for each in own if each.confidence >= choice.threshold]
        if len(sure) >= PROBATION and _share_wrong(sure, choice.catch_rate) <= 1 - target:
            return choice, records
        wanted = PROBATION - len(sure) if len(sure) < PROBATION else None
        choice = choice._replace(threshold=None, more_needed=wanted, on_probation=True)
    alone = choose_threshold(own, target)
    return choice if alone.threshold is None else alone, records


def choose_threshold(evidence: Sequence[CheckedDocument], target: float) -> ThresholdChoice:
    evidence = [document for document in evidence if document.values]
    independent = [document for document in evidence if not document.by_review]
    ladders = [_Ladder(independent)] if independent else []
    if len(evidence) > len(independent) and (caught := _catch_rate(independent)):
        ladders.append(_Ladder(evidence, *caught))
    if not ladders:
        return ThresholdChoice(None, more_needed=documents_needed(target))

    # Trying thresholds until one passes would spend the 5% many times over. So the first to try
    # is picked without looking at errors, and the walk down from it ends at the first failure.
    allowed = 1 - target
    ladder = min(ladders, key=lambda each: each.start(allowed)[0])
    start = ladder.start(allowed)[1]
    passing = np.logical_and.accumulate(ladder.bounds[start:] <= allowed).sum()
    at = start + max(int(passing) - 1, 0)
    return ThresholdChoice(
        threshold=ladder.thresholds[at].item() if passing else None,
        documents=int(ladder.documents[at]),
        right=max(0.0, 1 - ladder.errors[at].item()),
        lower_bound=max(0.0, 1 - ladder.bounds[at].item()),
        share=(ladder.documents[at] / ladder.documents[-1]).item(),
        catch_rate=ladder.catch_rate,
        more_needed=0 if passing else ladder.more_needed(at, target),
        needs_audits=ladder.needs_audits(at, target),
    )


def audit_chance(rate: float, confidence: float | None, drawn: Counter[float]) -> float:
    """For a reviewed document. `drawn` counts the audits so far, by the chance that each had.

    Doubtful documents soon show what share of errors reviewers catch. Only sure ones can show
    that reviewers do not wave such documents through.
    """
    if confidence is None:
        return rate
    is_doubtful = confidence < DOUBTFUL
    chance, wanted = (1.0, REVIEWER_CHECKS) if is_doubtful else (SURE_CHECK_RATE, SURE_CHECKS)
    return max(chance, rate) if drawn[chance] < wanted else rate


def documents_needed(target: float) -> int:
    """How many documents without an error it takes to show that the target is met."""
    return ceil(log(1 - CONFIDENCE_LEVEL) / log(target))


def shows_target_missed(audited: Sequence[CheckedDocument], target: float) -> bool:
    counted = [(each.values, each.values - each.errors) for each in audited if each.values]
    # It is asked after every audit, so one bad document among the first would soon be found.
    if sum(each.errors > 0 for each in audited) < 2:
        return False
    values, right = np.array(counted, float).T
    return bool(_estimate(values, right)[1] < target)


def replay_auto_approval(
    documents: Sequence[CheckedDocument], target: Target, audit_rate: float = 0.05
) -> ReplayedAutoApproval:
    """What would have passed of these documents, in order, with reviewers who miss nothing."""
    draw = random.Random(0)
    evidence: list[CheckedDocument] = []
    passed: dict[int, CheckedDocument] = {}
    drawn: Counter[float] = Counter()
    due, version = 0, None
    for number, each in enumerate(documents, 1):
        if number > due or each.version != version:
            version, due = each.version, number + max(REWEIGH_AFTER, int(number * REWEIGH_SHARE))
            choice, records = weigh(evidence, target.share, version)
        confidence = records.credited(each.sender, each.confidence)
        passes = choice.threshold is not None and confidence >= choice.threshold
        chance = audit_rate if passes else audit_chance(audit_rate, each.confidence, drawn)
        by_review = draw.random() >= chance
        drawn[chance] += not by_review
        if passes:
            passed[number] = each
        if not (passes and by_review):
            evidence.append(each._replace(by_review=by_review, missed=None if passes else 0))
            records.note(each)
    right = 1 - _share_wrong(list(passed.values()), None) if passed else None
    return ReplayedAutoApproval(len(documents), len(passed), min(passed, default=None), right)


class _Ladder:
    """For each threshold, from the highest down, the figures of the documents that reach it."""

    def __init__(
        self,
        evidence: Sequence[CheckedDocument],
        catch_rate: float | None = None,
        least_catch_rate: float = 1.0,
    ) -> None:
        rows = np.array([(*each[:4], each.missed) for each in evidence], float)
        ranked = rows[np.argsort(-rows[:, 2], kind="stable")]
        values, errors, confidence, by_review, missed = ranked.T
        last_of_each = np.flatnonzero(np.append(confidence[1:] != confidence[:-1], True))
        # Evenly spread, and always ending with the lowest.
        last_of_each = last_of_each[:: -ceil(len(last_of_each) / MOST_THRESHOLDS)][::-1]
        self.catch_rate = catch_rate
        self.thresholds = confidence[last_of_each]
        self.documents = last_of_each + 1

        # The share of all errors that the checks would have found: as estimated, and at the least.
        reviewed = (np.cumsum(values * by_review) / np.cumsum(values))[last_of_each]
        found = 1 - reviewed * (1 - (catch_rate or 1.0))
        found_margin = np.log(found / (1 - reviewed * (1 - least_catch_rate)))

        def bounds(counts: Any) -> Any:
            mean, bound = _estimate(values, counts, last_of_each)
            # The margins of a quotient's two sides add as squares, on a logarithmic scale.
            return mean / found * np.exp(np.hypot(np.log(bound / mean), found_margin))

        # Reviewers may wave sure documents through, so reviews never outweigh what audits found.
        audited = np.cumsum(errors * (1 - by_review)) / np.cumsum(values * (1 - by_review)).clip(1)
        overall = np.cumsum(errors) / np.cumsum(values)
        self.errors = np.maximum(overall[last_of_each] / found, audited[last_of_each])
        self.bounds = np.maximum(bounds(errors), audited[last_of_each])
        self._at_best = bounds(np.zeros(len(values)))
        self._values = np.cumsum(values)[last_of_each] / self.documents
        # Doubtful documents are audited far more often, and must not stand in for the usual ones.
        missed[confidence < min(DOUBTFUL, np.median(confidence))] = np.nan
        self._audits = np.cumsum(~np.isnan(missed))[last_of_each]
        self._by_catch_rate = self.bounds
        if catch_rate:
            by_audits = partial(_with_slips, values, last_of_each, reviewed)
            self.bounds = np.maximum(self.bounds, by_audits(errors, missed))
            self._at_best = np.maximum(self._at_best, by_audits(0 * errors, 0 * missed))
        # A document's errors lie between its least sure value's and that for all its values.
        self._expected = bounds((1 - confidence) * np.sqrt(values))

    def start(self, allowed: float) -> tuple[float, int]:
        """How likely the best threshold is to fail, going by confidences alone, and its place."""
        ranks = self._expected + (self._at_best > allowed)
        return ranks.min().item(), int(ranks.argmin())

    def needs_audits(self, at: int, target: float) -> bool:
        return bool(self._by_catch_rate[at] <= 1 - target < self.bounds[at])

    def more_needed(self, at: int, target: float) -> int | None:
        room = 1 - target - self.errors[at]
        if room <= 0:
            return None
        if self.needs_audits(at, target):
            shrink = (self.bounds[at] - self.errors[at]) / room
            least = -log(1 - SLIPS_LEVEL) / room / self._values[at]
            return max(1, ceil(max(least, self._audits[at] * shrink) - self._audits[at]))
        # Without errors the margin shrinks in step with the evidence; with many, as its root.
        shrink = (self._by_catch_rate[at] - self.errors[at]) / room
        growth = shrink ** (1 + self.errors[at] / (1 - target))
        enough = max(self.documents[at] * growth, documents_needed(target))
        return max(1, ceil(self.documents[-1] * (enough / self.documents[at] - 1)))


def _with_slips(values: Any, ends: Any, reviewed: Any, errors: Any, missed: Any) -> Any:
    """A bound that takes no catch rate on trust: the errors found, and those that got past.

    The second part comes from the audits of reviews at each threshold. Wholly wrong documents are
    left to the other bound, so the document that is added here has one error.
    """
    estimate = partial(_estimate, added_errors=1, level=SLIPS_LEVEL)
    found, most_found = estimate(values, errors, ends)
    is_audited = ~np.isnan(missed)
    audits = np.cumsum(is_audited)[ends]
    if not is_audited.any():
        return np.where(reviewed > 0, 1.0, 0.0)
    slips, most_slips = estimate(values[is_audited], missed[is_audited], audits - 1)
    margin = np.hypot(most_found - found, reviewed * (most_slips - slips))
    return np.where(audits > 0, found + reviewed * slips + margin, reviewed > 0)


def _catch_rate(independent: Sequence[CheckedDocument]) -> tuple[float, float] | None:
    """The share of the machine's errors that reviewers found, and its lower bound."""
    tried = [
        (each.errors, min(each.missed, each.errors))
        for each in independent
        if each.errors and each.missed is not None
    ]
    if not tried:
        return None
    missed, most_missed = _estimate(*np.array(tried, float).T)
    return (float(1 - missed), float(1 - most_missed)) if most_missed < 0.99 else None


def _share_wrong(documents: Sequence[CheckedDocument], catch_rate: float | None) -> float:
    found = sum(each.values * ((catch_rate or 1.0) if each.by_review else 1) for each in documents)
    return sum(each.errors for each in documents) / found if found else 0.0


def _estimate(
    values: Any,
    counts: Any,
    ends: Any = -1,
    added_errors: float = np.inf,
    level: float = CONFIDENCE_LEVEL,
) -> tuple[Any, Any]:
    """The share counts / values and its one-sided upper bound, up to each of `ends`.

    One document that counts in full is added, since a sample cannot rule such documents out.
    It counts for no more than `added_errors`. The ratio's mean and its variance between documents
    then fix a beta distribution. For documents of one value each this is Clopper-Pearson's bound.
    """
    # SciPy takes most of a second to load, and the web process starts without it.
    from scipy.special import betaincinv

    added = np.cumsum(values**2) / np.cumsum(values)
    total = np.cumsum(values) + added
    wrong = np.minimum(added, added_errors)
    mean = (np.cumsum(counts) + wrong) / total
    squares = (
        np.cumsum(counts**2)
        - 2 * mean * np.cumsum(counts * values)
        + mean**2 * np.cumsum(values**2)
    )
    documents = np.arange(len(values)) + 2
    variance = (squares + (wrong - added * mean) ** 2) / total**2 * documents / (documents + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        size = np.maximum(mean * (1 - mean) / variance - 1, 1)
        bounds = betaincinv((mean * size)[ends], ((1 - mean) * size)[ends], level)
    return mean[ends], np.nan_to_num(bounds, nan=1.0)
