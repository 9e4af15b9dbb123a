"""Estimates for everything that was delivered, from the part of it that was checked."""

from itertools import chain
from typing import NamedTuple

from documents.models import Truth
from metrics.analysis import groups
from metrics.analysis.selection import OutcomeSelection
from metrics.models import AuditResult
from scoring.measures import blocks
from scoring.measures.blocks import Block
from scoring.measures.document import FINAL, MACHINE, OBSERVED, tallies
from scoring.measures.estimates import Stratum, allow_for_skew, checking_rates, level_kinds
from scoring.measures.outcomes import OUTCOMES, Evaluation
from scoring.measures.summary import REVIEWERS
from scoring.measures.totals import Measure

# With fewer audits of reviewed documents, the reviews themselves are the machine's better measure.
AUDITS_TO_REPLACE_REVIEWS = 20

Samples = list[tuple[OutcomeSelection, float]]
"""Checked documents, with the rate at which their like were checked."""


class Route(NamedTuple):
    """The documents that were delivered in one way, and the audits that stand for them."""

    documents: OutcomeSelection
    audits: Samples

    @classmethod
    def of(cls, documents: OutcomeSelection) -> "Route":
        parts = documents[groups.audited].split(
            lambda part: (part.audit_rate or 1, part.audit == AuditResult.SETTLED)
        )
        strata = [Stratum(len(own), *key) for key, own in parts.items()]
        rates = checking_rates(strata, len(documents), len(documents[groups.unsettled]))
        return cls(documents, list(zip(parts.values(), rates, strict=True)))

    @property
    def audited(self) -> int:
        return sum(len(documents) for documents, _ in self.audits)


def routes(documents: OutcomeSelection) -> tuple[Route, Route]:
    """The reviewed and the auto-approved, of those that say how well the extractor does."""
    delivered = documents[groups.delivered][groups.unseen]
    return Route.of(delivered[groups.opened]), Route.of(delivered[groups.straight])


def estimate(documents: OutcomeSelection, convention: str, evaluation: str) -> Block | None:
    """None unless every way of delivering has been checked: one way says nothing of the other."""
    reviewed, automatic = routes(documents)
    if automatic.documents and not automatic.audits:
        return None
    audited = [reviewed.audits, automatic.audits]
    if reviewed.documents and not reviewed.audits:
        audited = []
    machine = audited
    if reviewed.audited < AUDITS_TO_REPLACE_REVIEWS:
        machine = [[(reviewed.documents[groups.scored], 1)], automatic.audits]
    block = _accuracy(machine, tallies(MACHINE, evaluation), convention)
    return block and {
        "machine": block,
        "machine_plus_human": _accuracy(audited, tallies(FINAL, evaluation), convention),
        "efficiency": _efficiency(reviewed, automatic),
        "documents": block["documents"],
        "represents": len(reviewed.documents) + len(automatic.documents),
        "truth": block["truth"],
    }


def _accuracy(kinds: list[Samples], measure: Measure, convention: str) -> Block | None:
    truth = ", ".join(sorted({name for own, _ in chain(*kinds) for name in own.truth_counts()}))
    moments = [[(own.moments(measure), rate) for own, rate in kind] for kind in kinds]
    block, levelled = (
        blocks.estimate_block(samples, convention, truth)
        for samples in (chain(*moments), level_kinds(moments, OUTCOMES))
    )
    if not block or not levelled:
        return block
    intervals = {
        name: allow_for_skew(block[name], ends) for name, ends in levelled["intervals"].items()
    }
    return block | {"intervals": intervals}


def _efficiency(reviewed: Route, automatic: Route) -> Block | None:
    """The reviewers' points, and those that the audits show auto-approved documents to deserve."""
    points = reviewed.documents.moments(OBSERVED)
    for documents, rate in automatic.audits:
        deserved = blocks.expected_points(documents.moments(tallies(MACHINE, Evaluation.VALUE)))
        points += deserved.scaled(1 / rate)
    truth = f"{Truth.AUDIT}, {REVIEWERS}" if automatic.audits else REVIEWERS
    if (block := blocks.efficiency_block(points, truth)) is None:
        return None
    return {key: block.get(key) for key in ("value", "interval", "documents", "truth")}
