"""Whether one document may go through unseen, and why."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from documents.lifecycle import Move, check_move
from documents.locks import take_turns
from documents.models import Document, ValueSet
from documents.values import RevisionSource
from lists.senders import has_confirmed_account, sender_of
from scoring.measures.auto_approval import confidences_by_path
from scoring.printers.display import counted, percent
from scoring.records import filled_values
from scoring.schema import FieldType
from scoring.values import is_decimal
from verification.auto_approval.e_invoices import uncoded_paths, unsure_paths
from verification.auto_approval.evidence import (
    Assessment,
    Predictor,
    is_e_invoice,
    recent_assessment,
)
from verification.finishing import finish, name_machine_rows
from verification.models import AutoApproval, Decision, TypePolicy
from verification.policies import path_titles, policy_of
from verification.reviewing.concerns import concerns_about

# The kind of reason that says the target is not shown to be met.
TOO_LITTLE_EVIDENCE = "evidence"
PASSED = "passed"


class DecisionReason(NamedTuple):
    kind: str
    message: str


def weigh_evidence(machine: ValueSet, policy: TypePolicy) -> Assessment | None:
    """The slow part of deciding, for before the transaction. None where no target is set."""
    if policy.auto_approval != AutoApproval.TARGET:
        return None
    predictor = Predictor(machine.definition, machine.source, machine.model_version)
    return recent_assessment(predictor, policy.goal, policy.turned_on_at)


def auto_approve(document: Document, assessment: Assessment | None) -> bool:
    """Finish the document if it passes. Call it in a transaction that has locked its family."""
    check_move(document, Move.AUTO_APPROVE, None)
    # Two copies of an invoice must not each find itself the first.
    take_turns("auto-approval")
    machine = document.machine
    assert machine
    # It may have been turned off since the evidence was weighed.
    policy = policy_of(machine.definition.document_type_id)
    is_trusted = policy.trust_e_invoices and is_e_invoice(machine)
    if policy.auto_approval == AutoApproval.OFF and not is_trusted:
        return False
    grounds = list(_as_e_invoice(document, machine)) if is_trusted else []
    if policy.auto_approval != AutoApproval.OFF and not (grounds and grounds[0].kind == PASSED):
        grounds = list(_by_confidence(machine, policy, assessment))
    found = [*_hard_stops(document, machine, policy), *grounds]
    stops = [reason for reason in dict.fromkeys(found) if reason.kind != PASSED]
    recorded = {"passed": not stops, "reasons": [each._asdict() for each in stops or grounds]}
    Decision.objects.update_or_create(document=document, defaults=recorded)
    if stops:
        return False
    name_machine_rows(document)
    finish(document, machine.definition, machine.record, source=RevisionSource.AUTO)
    return True


def describe_shortfall(assessment: Assessment, policy: TypePolicy) -> str:
    choice, target = assessment.choice, percent(policy.target)
    if choice.on_probation and choice.more_needed:
        return (
            f"The model version is new. Its predecessors' evidence counts after "
            f"{counted(choice.more_needed, 'more sure document')} of its own."
        )
    if choice.on_probation:
        return f"This model version's own sure documents miss the target of {target}."
    if choice.more_needed is None:
        return (
            f"Even among the surest documents {percent(choice.right)} of {policy.unit} are right, "
            f"and the target is {target}."
        )
    checks = "reviewed documents" if choice.catch_rate else "documents with gold or an audit"
    if choice.needs_audits:
        checks = "audits of sure documents that people have reviewed"
    return (
        f"There is too little evidence for {target}. "
        f"It needs about {choice.more_needed:,} more {checks}."
    )


def _hard_stops(
    document: Document, machine: ValueSet, policy: TypePolicy
) -> Iterator[DecisionReason]:
    for concern in concerns_about(document, machine.schema, machine.record, policy):
        # A concern's own message may quote values, which a decision must outlive.
        yield DecisionReason(concern.kind, f"It has a concern: {concern.label.lower()}.")
    filled, ceiling = list(filled_values(machine.record)), policy.amount_ceiling
    if not filled:
        yield DecisionReason("empty", "The machine found no values.")
    if ceiling is None:
        return
    for path, value in filled:
        field = machine.schema.paths[path]
        is_amount = field.type is FieldType.AMOUNT and is_decimal(value.value)
        if is_amount and abs(Decimal(value.value)) > ceiling:
            yield DecisionReason("ceiling", f"{field.title} is above the ceiling of {ceiling:,}.")


def _as_e_invoice(document: Document, machine: ValueSet) -> Iterator[DecisionReason]:
    """Its sums and its own account are concerns, and are checked with the others."""
    titles = path_titles(machine.schema)
    if not has_confirmed_account(sender_of(machine.schema, machine.record)):
        yield DecisionReason("sender", "No account has been confirmed for this e-invoice's sender.")
    elif unsure := unsure_paths(machine):
        message = f"{titles[unsure[0]]} is not in the e-invoice's data, and is not sure."
        yield DecisionReason("confidence", message)
    elif uncoded := next(uncoded_paths(document, machine), None):
        message = f"{titles[uncoded]} is empty, and people fill it in for this sender."
        yield DecisionReason("confidence", message)
    else:
        message = "It is an e-invoice whose sums hold, from a sender whose account is confirmed."
        yield DecisionReason(PASSED, message)


def _by_confidence(
    machine: ValueSet, policy: TypePolicy, assessment: Assessment | None
) -> Iterator[DecisionReason]:
    """Why it is not sure enough, or else the one reason why it is."""
    if policy.auto_approval == AutoApproval.FIXED:
        doubts = list(_below_thresholds(machine, policy.thresholds))
        yield from doubts or [DecisionReason(PASSED, "Every value met its fixed threshold.")]
    elif assessment is None:
        yield DecisionReason(TOO_LITTLE_EVIDENCE, "It had just been turned on.")
    elif assessment.choice.threshold is None:
        yield DecisionReason(TOO_LITTLE_EVIDENCE, describe_shortfall(assessment, policy))
    else:
        yield from _against_target(machine, policy, assessment)


def _against_target(
    machine: ValueSet, policy: TypePolicy, assessment: Assessment
) -> Iterator[DecisionReason]:
    choice, titles = assessment.choice, path_titles(machine.schema)
    sender = sender_of(machine.schema, machine.record).pk
    credited = {
        path: confidence and assessment.senders.credited(sender, confidence)
        for path, confidence in confidences_by_path(machine.record).items()
        if policy.goal.covers(path)
    }
    uncovered = assessment.unproven & {path for path, _ in filled_values(machine.record)}
    doubts = [
        DecisionReason("coverage", f"The gold does not cover {titles[path]}.")
        for path in sorted(uncovered)
    ]
    if not credited:
        doubts.append(DecisionReason("empty", "The target's fields are all empty."))
    for path, confidence in credited.items():
        doubts += _doubt(titles.get(path, path), confidence, choice.threshold)
    yield from doubts or [
        DecisionReason(
            PASSED,
            f"With its sender's record it is {percent(policy.goal.lowest(credited))} sure, which "
            f"meets the threshold of {percent(choice.threshold)}. {choice.documents:,} checked "
            f"documents show at least {percent(choice.lower_bound)} of such {policy.unit} to be "
            f"right, against a target of {percent(policy.target)}.",
        )
    ]


def _below_thresholds(machine: ValueSet, thresholds: dict[str, float]) -> Iterator[DecisionReason]:
    titles = path_titles(machine.schema)
    filled = {path for path, _ in filled_values(machine.record)}
    for path, confidence in confidences_by_path(machine.record).items():
        # Its own, or else its table's, or else the one for any field.
        keys = (path, path.partition(".")[0], TypePolicy.ANY_FIELD)
        least = next((thresholds[key] for key in keys if key in thresholds), None)
        if least is not None or path in filled:
            yield from _doubt(titles.get(path, path), confidence, least)


def _doubt(title: str, confidence: float | None, least: float | None) -> Iterator[DecisionReason]:
    if least is None:
        yield DecisionReason("confidence", f"{title} has no threshold.")
    elif confidence is None:
        yield DecisionReason("confidence", f"{title} came with no confidence.")
    elif confidence < least:
        yield DecisionReason("confidence", f"{title} is less sure than its threshold.")
