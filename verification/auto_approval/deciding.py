"""Whether one document may go through unseen, and why."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from documents.locks import take_turns
from documents.models import Document, ValueSet
from scoring.measures.sureness import lowest_confidence
from scoring.printers.display import percent
from scoring.records import filled_values
from scoring.schema import FieldType
from scoring.values import is_decimal
from verification.auto_approval.evidence import Extractor, Standing, recent_standing
from verification.finishing import Source, finish, name_machine_rows
from verification.models import AutoApproval, Decision, TypePolicy
from verification.policies import path_titles, policy_of
from verification.reviewing.concerns import Kind, concerns_about

# The concerns' own messages quote values, which a decision must outlive.
_CONCERNS = {
    Kind.INVALID: "A value does not parse.",
    Kind.REQUIRED: "A required field is empty.",
    Kind.RULE: "A rule fails.",
    Kind.UNSURE_TYPE: "Its type is unsure.",
    Kind.DUPLICATE: "It is likely a duplicate.",
    Kind.CHANGED_IBAN: "The supplier's bank details have changed.",
}
# The kind of reason that says the target is not shown to be met.
TOO_LITTLE_EVIDENCE = "evidence"


class Reason(NamedTuple):
    kind: str
    message: str


def weigh_evidence(machine: ValueSet, policy: TypePolicy) -> Standing | None:
    """The slow part of deciding, for before the transaction. None where no target is set."""
    if policy.auto_approval != AutoApproval.TARGET:
        return None
    extractor = Extractor(machine.definition, machine.source, machine.model_version)
    return recent_standing(extractor, policy.target, policy.turned_on_at)


def auto_approve(document: Document, standing: Standing | None) -> bool:
    """Finish the document if it passes. Call it inside a transaction."""
    # Two copies of an invoice must not each find itself the first.
    take_turns("auto-approval")
    # Since the evidence was weighed, gold may have been attached or auto-approval turned off.
    document.batch.refresh_from_db(fields=["is_test"])
    machine = document.machine
    assert machine
    policy = policy_of(machine.definition.document_type_id)
    if not policy.approves or not document.batch.is_real_work:
        return False
    found = [*_hard_stops(document, machine, policy), *_doubts(machine, policy, standing)]
    stops = list(dict.fromkeys(found))
    reasons = stops or [_why_it_passed(machine, policy, standing)]
    recorded = {"passed": not stops, "reasons": [reason._asdict() for reason in reasons]}
    Decision.objects.update_or_create(document=document, defaults=recorded)
    if stops:
        return False
    name_machine_rows(document)
    finish(document, machine.definition, machine.record, source=Source.AUTO)
    return True


def describe_shortfall(standing: Standing, target: float) -> str:
    choice = standing.choice
    if choice.more_needed is None:
        return (
            f"Even among the surest documents {percent(choice.right)} of values are right, "
            f"and the target is {percent(target)}."
        )
    return (
        f"There is too little evidence for {percent(target)}. It needs about "
        f"{choice.more_needed:,} more documents with gold or an audit."
    )


def _hard_stops(document: Document, machine: ValueSet, policy: TypePolicy) -> Iterator[Reason]:
    for concern in concerns_about(document, machine.schema, machine.record):
        yield Reason(concern.kind, _CONCERNS[concern.kind])
    filled, ceiling = list(filled_values(machine.record)), policy.amount_ceiling
    if not filled:
        yield Reason("empty", "The machine found no values.")
    if ceiling is None:
        return
    for path, value in filled:
        field = machine.schema.paths[path]
        is_amount = field.type is FieldType.AMOUNT and is_decimal(value.value)
        if is_amount and abs(Decimal(value.value)) > ceiling:
            yield Reason("ceiling", f"{field.title} is above the ceiling of {ceiling:,}.")


def _doubts(machine: ValueSet, policy: TypePolicy, standing: Standing | None) -> Iterator[Reason]:
    titles, thresholds = path_titles(machine.schema), policy.thresholds
    filled = [(path, value.confidence) for path, value in filled_values(machine.record)]
    filled_paths = {path for path, _ in filled}
    if policy.auto_approval == AutoApproval.TARGET:
        if standing is None:
            yield Reason(TOO_LITTLE_EVIDENCE, "It had just been turned on.")
            return
        if standing.choice.threshold is None:
            yield Reason(TOO_LITTLE_EVIDENCE, describe_shortfall(standing, policy.target))
            return
        thresholds = {TypePolicy.ANY_FIELD: standing.choice.threshold}
        for path in sorted(standing.unproven & filled_paths):
            yield Reason("coverage", f"The gold does not cover {titles[path]}.")
    for path, confidence in [*filled, *machine.record.empty_confidence.items()]:
        title, least = titles.get(path, path), _threshold_for(path, thresholds)
        if least is None:
            if path in filled_paths:
                yield Reason("confidence", f"{title} has no threshold.")
        elif confidence is None:
            yield Reason("confidence", f"{title} came with no confidence.")
        elif confidence < least:
            yield Reason("confidence", f"{title} is less sure than its threshold.")


def _threshold_for(path: str, thresholds: dict[str, float]) -> float | None:
    """Its own, or else its table's, or else the one for any field."""
    keys = (path, path.partition(".")[0], TypePolicy.ANY_FIELD)
    return next((thresholds[key] for key in keys if key in thresholds), None)


def _why_it_passed(machine: ValueSet, policy: TypePolicy, standing: Standing | None) -> Reason:
    lowest = percent(lowest_confidence(machine.record))
    if standing is None or policy.auto_approval == AutoApproval.FIXED:
        return Reason(
            "passed", f"Every value met its fixed threshold; the least sure was {lowest}."
        )
    choice = standing.choice
    return Reason(
        "passed",
        f"Its least sure value, at {lowest}, met the threshold of {percent(choice.threshold)}. "
        f"{choice.documents:,} checked documents show at least {percent(choice.lower_bound)} of "
        f"such values to be right, against a target of {percent(policy.target)}.",
    )
