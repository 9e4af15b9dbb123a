"""Estimates for everything that was delivered, from the part of it that was checked."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from documents.models import State, Truth
from metrics.analysis import figures, groups
from metrics.analysis.audits import AuditLog
from metrics.analysis.selection import Selection, moments_of
from metrics.analysis.study import Study
from scoring.measures import blocks
from scoring.measures.blocks import POINTS, Block
from scoring.measures.estimates import (
    Stratum,
    allow_for_skew,
    checking_rates,
    level_kinds,
    mean_per_document,
)
from scoring.measures.intervals import Interval
from scoring.measures.outcomes import OUTCOMES

# With fewer audits of reviewed documents, the reviews themselves are the machine's better measure.
AUDITS_TO_REPLACE_REVIEWS = 20

Samples = list[tuple[Selection, float]]
"""Checked documents, with the rate at which their like were checked."""


class Kind(NamedTuple):
    """The documents that were delivered in one way, and the audits that stand for them."""

    documents: Selection
    audits: Samples

    @property
    def audited(self) -> int:
        return sum(len(documents) for documents, _ in self.audits)


class Escapes(NamedTuple):
    """Errors a document, in what was delivered and in keying by hand, for `covered` documents."""

    covered: int
    audits: int
    delivered: float
    manual: float
    excess_interval: Interval


def kinds_of(delivered: Selection, log: AuditLog) -> tuple[Kind, Kind]:
    """The reviewed and the auto-approved."""
    automatic = delivered.in_state(State.AUTO_APPROVED)
    return _kind(delivered.where(~automatic), log), _kind(delivered.where(automatic), log)


def estimate(study: Study) -> Block | None:
    """None unless every way of delivering has been checked: one way says nothing of the other."""
    delivered = groups.delivered(study.documents)
    reviewed, automatic = kinds_of(delivered.where(~delivered["seen_in_training"]), study.audits)
    if len(automatic.documents) and not automatic.audits:
        return None
    audited = [reviewed.audits, automatic.audits]
    if len(reviewed.documents) and not reviewed.audits:
        audited = []
    machine = audited
    if reviewed.audited < AUDITS_TO_REPLACE_REVIEWS:
        machine = [[(groups.scored(reviewed.documents), 1)], automatic.audits]
    block = _accuracy(study, machine, "machine")
    return block and {
        "machine": block,
        "machine_plus_human": _accuracy(study, audited, "final"),
        "efficiency": _efficiency(reviewed, automatic),
        "documents": block["documents"],
        "represents": len(reviewed.documents) + len(automatic.documents),
        "truth": block["truth"],
    }


def auto_approved(study: Study) -> Block | None:
    """Nobody looked at them, so all that is known of them comes from gold and audits."""
    documents = groups.auto_approved(study.documents)
    if not len(documents):
        return None
    checked = groups.auto_checked(documents)
    return {
        "documents": len(documents),
        "checked": len(checked),
        "machine": figures.accuracy(checked, "machine", study.filters),
        "expected_efficiency": figures.expected_efficiency(checked),
    }


def unsettled_audits(study: Study) -> int:
    return len(study.audits.waiting().of(study.documents))


def escapes(study: Study) -> Escapes | None:
    kinds = [k for k in kinds_of(groups.delivered(study.documents), study.audits) if k.audits]
    samples = []
    for documents, rate in (sample for kind in kinds for sample in kind.audits):
        ours = figures.errors_in(documents, "final")
        manual = study.audits.column_for(documents, "own_errors", 0)
        samples.append(
            (moments_of({"ours": ours, "manual": manual, "excess": ours - manual}), rate)
        )
    means = [
        found for n in ("ours", "manual", "excess") if (found := mean_per_document(samples, n))
    ]
    if not means:
        return None
    (ours_each, _), (manual_each, _), (_, interval) = means
    covered, audits = sum(len(k.documents) for k in kinds), sum(k.audited for k in kinds)
    return Escapes(covered, audits, ours_each, manual_each, interval)


def _kind(documents: Selection, log: AuditLog) -> Kind:
    audited = groups.audited(documents)
    disputed = log.column_for(audited, "disputed", 0) > 0
    rates = log.column_for(audited, "rate", 1)
    # One key for both, with the sign for a dispute.
    parts = list(audited.split(np.where(disputed, -rates, rates)))
    strata = [Stratum(len(part), abs(key), key < 0) for key, part in parts]
    unsettled = len(log.where(log["settled"] == 0).of(documents))
    realised = checking_rates(strata, len(documents), unsettled)
    return Kind(documents, [(part, rate) for (_, part), rate in zip(parts, realised, strict=True)])


def _accuracy(study: Study, kinds: list[Samples], side: str) -> Block | None:
    prefix = f"{side}_{study.filters.evaluation}_"
    truth = ", ".join(
        sorted({name for kind in kinds for own, _ in kind for name in figures.truth_counts(own)})
    )
    moments = [[(own.moments(prefix, OUTCOMES), rate) for own, rate in kind] for kind in kinds]
    block, levelled = (
        blocks.estimate_block(samples, study.filters.convention, truth)
        for samples in (chain(*moments), level_kinds(moments, OUTCOMES))
    )
    if not block or not levelled:
        return block
    intervals = {
        name: allow_for_skew(block[name], ends) for name, ends in levelled["intervals"].items()
    }
    return block | {"intervals": intervals}


def _efficiency(reviewed: Kind, automatic: Kind) -> Block | None:
    """The reviewers' points, and those that the audits show auto-approved documents to deserve."""
    points = groups.reviewed(reviewed.documents).moments("", POINTS)
    for documents, rate in automatic.audits:
        deserved = blocks.expected_points(documents.moments("machine_value_", OUTCOMES))
        points += deserved.scaled(1 / rate)
    truth = f"{Truth.AUDIT}, {figures.REVIEWERS}" if automatic.audits else figures.REVIEWERS
    block = blocks.efficiency_block(points, truth)
    return block and {key: block[key] for key in ("value", "interval", "documents", "truth")}
