"""Which of a document's value sets are compared with which."""

from collections.abc import Sequence
from typing import NamedTuple

from documents.models import Document, Mode, Stage, State, Truth, ValueSet
from documents.values import RevisionSource
from scoring.comparison import Scope

_MENDED = (RevisionSource.REPAIR, RevisionSource.CORRECTION)
_UNSCORED = (State.TAUGHT, State.DUPLICATE, State.SPLIT)


class ComparedSets(NamedTuple):
    """With a `truth`, a side that is None was all missed.

    `delivered` counts only where `final_checked`. `approval` is what earns touch points.
    """

    basis: Truth = Truth.NONE
    truth: ValueSet | None = None
    machine: ValueSet | None = None
    approval: ValueSet | None = None
    delivered: ValueSet | None = None
    final_checked: bool = False

    @property
    def scope(self) -> Scope | None:
        paths = self.truth.scope if self.truth else None
        return None if paths is None else frozenset(paths)


def choose_sides(document: Document, value_sets: Sequence[ValueSet]) -> ComparedSets:
    """`value_sets` are all of the document's, oldest first."""
    if document.batch.mode == Mode.TEACH or document.state in _UNSCORED:
        return ComparedSets()
    by_id: dict[int | None, ValueSet] = {values.pk: values for values in value_sets}
    failed = document.state == State.FAILED
    machine = None if failed else by_id.get(document.machine_id)
    # A repair or a correction mends what was delivered, so scoring it would hide the error.
    finals = [v for v in value_sets if v.stage == Stage.FINAL and v.source not in _MENDED]
    approved = (
        document.state == State.APPROVED and finals and finals[-1].source == RevisionSource.REVIEW
    )
    approval = finals[-1] if approved else None
    truth = by_id.get(document.truth_id)
    if truth is None:
        if approval is None:
            return ComparedSets(machine=machine)
        return ComparedSets(Truth.REVIEW, by_id.get(document.final_id), machine, approval)
    if truth.source == Truth.AUDIT:
        # Whatever was approved after the audit had its help.
        audited = [final for final in finals if final.pk < truth.pk]
        delivered = audited[-1] if audited else None
        return ComparedSets(Truth.AUDIT, truth, machine, approval, delivered, delivered is not None)
    rejected = document.state == State.REJECTED and document.reviewer_id is not None
    dropped = document.batch.mode == Mode.REVIEW and (failed or rejected)
    finished = document.state in (State.APPROVED, State.AUTO_APPROVED)
    delivered = finals[-1] if finals and finished else None
    return ComparedSets(
        Truth.GOLD, truth, machine, approval, delivered, dropped or delivered is not None
    )
