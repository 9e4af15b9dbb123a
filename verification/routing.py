"""Where a document goes once the machine has its values: through unseen, or to a person."""

from typing import NamedTuple

from documents.leases import Lease
from documents.lifecycle import advance
from documents.models import Document, Mode, State
from lists.duplicates import note_keys
from lists.filling import remember_choices
from lists.senders import confirm_accounts
from verification.auto_approval.deciding import auto_approve, weigh_evidence
from verification.auto_approval.evidence import Assessment, record_evidence
from verification.policies import policy_of
from verification.reviewing.queue import enqueue, reuse_definition


class RoutingPlan(NamedTuple):
    may_pass: bool = False
    assessment: Assessment | None = None


def prepare_routing(document: Document) -> RoutingPlan:
    """The slow part, which writes nothing."""
    reuse_definition(document)
    if not (document.machine and document.batch.is_real_work):
        return RoutingPlan()
    policy = policy_of(document.machine.definition.document_type_id)
    return RoutingPlan(policy.approves, weigh_evidence(document.machine, policy))


def route(document: Document, plan: RoutingPlan) -> None:
    """Call in a transaction that has locked the document's family."""
    if document.truth_id:
        record_evidence(document)
    if document.batch.mode == Mode.MACHINE_ONLY:
        advance(document, State.EXTRACTED)
    elif not (plan.may_pass and auto_approve(document, plan.assessment)):
        enqueue(document)
        if (machine := document.machine) and document.batch.is_real_work:
            note_keys(document, machine.schema, machine.record)
        advance(document, State.REVIEW)


def confirm_taught_sender(lease: Lease) -> None:
    """A job: a manager vouches for the gold that they teach with, its accounts included."""
    with lease.finishing():
        if truth := lease.document.truth:
            note_keys(lease.document, truth.schema, truth.record)
            remember_choices(lease.document, truth.schema, truth.record)
            confirm_accounts(lease.document, truth.schema, truth.record)
