"""Whether one document may go through unseen, and why."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from documents.locks import take_turns
from documents.models import Document, ValueSet
from scoring.measures.sureness import lowest_confidence
from scoring.printers.display import percent
from scoring.records import Record, Value
from scoring.schema import Field, FieldType, Schema
from scoring.values import is_decimal
from verification.auto_approval.evidence import Extractor, Standing, recent_standing
from verification.finishing import Source, finish, fix_machine_values
from verification.models import AutoApproval, Decision, TypePolicy
from verification.policies import paths_of, policy_of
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


class Reason(NamedTuple):
    kind: str
    message: str


def weigh_evidence(document: Document) -> Standing | None:
    """The slow part of deciding, for before the transaction. None where no target is set."""
    machine = document.machine
    if machine is None or not document.batch.is_real_work:
        return None
    policy = policy_of(machine.definition.document_type_id)
    if policy.auto_approval != AutoApproval.TARGET:
        return None
    extractor = Extractor(machine.definition, machine.source, machine.model_version)
    return recent_standing(extractor, policy.target, policy.turned_on_at)


def auto_approve(document: Document, standing: Standing | None) -> bool:
    """Finish the document if it passes. Call it inside a transaction."""
    machine = document.machine
    if machine is None or not document.batch.is_real_work:
        return False
    policy = policy_of(machine.definition.document_type_id)
    if policy.auto_approval == AutoApproval.OFF:
        return False
    # Two copies of an invoice must not each find itself the first.
    take_turns("auto-approval")
    stops = list(
        dict.fromkeys(
            [*_hard_stops(document, machine, policy), *_doubts(machine, policy, standing)]
        )
    )
    reasons = stops or [_why_it_passed(machine, policy, standing)]
    recorded = {"passed": not stops, "reasons": [reason._asdict() for reason in reasons]}
    Decision.objects.update_or_create(document=document, defaults=recorded)
    if not stops:
        fix_machine_values(document)
        assert document.machine
        finish(document, machine.definition, document.machine.record, source=Source.AUTO)
    return not stops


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
    filled = list(_filled(machine.schema, machine.record))
    if not filled:
        yield Reason("empty", "The machine found no values.")
    for _, field, value in filled if policy.amount_ceiling is not None else ():
        is_amount = field.type is FieldType.AMOUNT and is_decimal(value.value)
        if is_amount and abs(Decimal(value.value)) > (policy.amount_ceiling or 0):
            yield Reason(
                "ceiling", f"{field.title} is above the ceiling of {policy.amount_ceiling:,}."
            )


def _doubts(machine: ValueSet, policy: TypePolicy, standing: Standing | None) -> Iterator[Reason]:
    titles, thresholds = paths_of(machine.schema), policy.thresholds
    filled = [
        (path, value.confidence) for path, _, value in _filled(machine.schema, machine.record)
    ]
    if policy.auto_approval == AutoApproval.TARGET:
        if standing is None or standing.choice.threshold is None:
            told = (
                describe_shortfall(standing, policy.target)
                if standing
                else "It had just been turned on."
            )
            yield Reason("evidence", told)
            return
        thresholds = {TypePolicy.ANY_FIELD: standing.choice.threshold}
        for path in sorted(standing.unproven & dict(filled).keys()):
            yield Reason("coverage", f"The gold does not cover {titles[path]}.")
    for path, confidence in [*filled, *machine.record.empty_confidence.items()]:
        table, title = path.partition(".")[0], titles.get(path, path)
        least = next(
            (thresholds[key] for key in (path, table, TypePolicy.ANY_FIELD) if key in thresholds),
            None,
        )
        if least is None:
            if (path, confidence) in filled:
                yield Reason("confidence", f"{title} has no threshold.")
        elif confidence is None:
            yield Reason("confidence", f"{title} came with no confidence.")
        elif confidence < least:
            yield Reason("confidence", f"{title} is less sure than its threshold.")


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


def _filled(schema: Schema, record: Record) -> Iterator[tuple[str, Field, Value]]:
    for field in schema.scalars:
        if value := record.fields.get(field.name):
            yield field.name, field, value
    for table in schema.tables:
        for row in record.tables.get(table.name, []):
            for column in table.columns:
                if value := row.cells.get(column.name):
                    yield f"{table.name}.{column.name}", column, value
