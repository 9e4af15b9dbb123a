"""Working out one document's outcome from its values."""

from collections.abc import Sequence
from datetime import datetime
from math import nan
from typing import Any, NamedTuple

from documents.models import BUILT_IN, Document, ValueSet
from metrics.models import Outcome
from metrics.outcomes import packing
from metrics.outcomes.packing import anonymous_key, encode, pack
from metrics.outcomes.sides import Sides, choose_sides
from scoring.comparison import Cell, Comparison, compare_records, strict_points
from scoring.measures.amount_errors import measure_errors
from scoring.measures.causes import CAUSES, cause_of
from scoring.measures.outcomes import CORRECT, MISSED, OUTCOMES, SPURIOUS, WRONG, Evaluation
from scoring.measures.sureness import lowest_confidence
from scoring.measures.touches import count_touches
from scoring.schema import Schema
from scoring.values import NUMERIC

Facts = dict[str, Any]

_TOUCH_OUTCOMES = {"add": MISSED, "update": WRONG, "delete": SPURIOUS}
# Its square still fits in a float.
_LARGEST_GAP = 1e100


class LoggedEdit(NamedTuple):
    path: str
    seconds: float | None
    at: datetime


def measure(
    document: Document, value_sets: Sequence[ValueSet], log: Sequence[LoggedEdit]
) -> Outcome:
    sides = choose_sides(document, value_sets)
    # A failed document publishes nothing, but still counts against the model that failed it.
    made = next((values for values in value_sets if values.pk == document.machine_id), None)
    typed = sides.truth.definition if sides.truth else document
    outcome = Outcome(
        document_id=document.pk,
        batch_id=document.batch_id,
        document_type_id=typed.document_type_id,
        filed_as_id=document.document_type_id,
        reviewer_id=document.reviewer_id,
        model_version=made.model_version if made else None,
        source=made.source if made else _expected_source(document),
        state=document.state,
        at=document.finished_at or document.created_at,
        truth=sides.basis,
        lowest_confidence=lowest_confidence(sides.machine.record) if sides.machine else None,
    )
    facts = _plain_facts(document, outcome, sides)
    if sides.approval:
        _count_edits(outcome, facts, log, sides.approval)
        _count_touches(outcome, facts, sides.machine, sides.approval)
    if sides.truth:
        _compare(outcome, facts, sides, sides.truth)
    outcome.facts = packing.pack_facts(facts)
    return outcome


def _expected_source(document: Document) -> str:
    batch = document.batch
    return "predictions" if batch.has_predictions else batch.extractor or BUILT_IN


def _plain_facts(document: Document, outcome: Outcome, sides: Sides) -> Facts:
    batch, machine = document.batch, sides.machine
    # The same file in a later test set is a later run, however it was sent.
    test_file = (document.sha256, document.first_page, document.name, outcome.document_type_id)
    return {
        "document": document.pk,
        "batch": batch.pk,
        "layout": anonymous_key(document.layout) if document.layout else None,
        "source": anonymous_key(outcome.source),
        "test_file": anonymous_key(*test_file) if batch.is_test else None,
        "arrived": document.created_at.timestamp(),
        "at": outcome.at.timestamp(),
        "review_seconds": document.review_seconds,
        "lowest_confidence": outcome.lowest_confidence,
        "type_confidence": machine and machine.type_confidence,
        "type": outcome.document_type_id,
        "predicted_type": machine and machine.definition.document_type_id,
        "reviewer": outcome.reviewer_id,
        "model": packing.NO_MODEL if outcome.model_version is None else outcome.model_version,
        "state": packing.STATES.index(document.state),
        "truth": packing.TRUTHS.index(sides.basis),
        "real_work": batch.is_real_work,
        "simulated": batch.is_simulated,
        "seen_in_training": document.seen_in_training,
        "classified": batch.document_type_id is None,
        "reviewed": sides.approval is not None,
        "final_checked": sides.final_checked,
    }


def _count_touches(
    outcome: Outcome, facts: Facts, machine: ValueSet | None, approval: ValueSet
) -> None:
    touches = count_touches(machine.record if machine else None, approval.record, approval.schema)
    facts["final_definition"] = approval.definition_id
    facts["spp"], facts["htp"] = touches.points
    facts["weighted_spp"], facts["weighted_htp"] = touches.weighted_points
    kept = [(path, CORRECT) for path, own in touches.by_field.items() for _ in range(int(own.spp))]
    changed = [(change.path, _TOUCH_OUTCOMES[change.kind]) for change in touches.changes]
    _keep(outcome, facts, "touches", encode(approval.schema, OUTCOMES, [*kept, *changed]))


def _count_edits(
    outcome: Outcome, facts: Facts, log: Sequence[LoggedEdit], approval: ValueSet
) -> None:
    edits = [edit for edit in log if edit.at <= approval.created_at]
    facts["logged_edits"] = len(edits)
    edits = [edit for edit in edits if edit.path in approval.schema.paths]
    _keep(outcome, facts, "edits", encode(approval.schema, [""], ((e.path, "") for e in edits)))
    outcome.edit_seconds = pack("d", [nan if e.seconds is None else e.seconds for e in edits])


def _compare(outcome: Outcome, facts: Facts, sides: Sides, truth: ValueSet) -> None:
    facts["truth_definition"] = truth.definition_id
    published = {"machine": sides.machine.record if sides.machine else None}
    if sides.final_checked:
        published["final"] = sides.delivered.record if sides.delivered else None
    found: dict[str, Comparison] = {}
    for side, record in published.items():
        for evaluation in Evaluation:
            name = f"{side}_{evaluation}"
            found[name] = compared = compare_records(
                truth.record, record, truth.schema, evaluation, sides.scope
            )
            facts |= {f"{name}_{kind}": n for kind, n in compared.tally._asdict().items()}
            items: list[tuple[str, str]] = [(cell.path, cell.outcome) for cell in compared.cells]
            items += [(row.table, row.outcome) for row in compared.rows]
            items += [(table, f"whole {kind}") for table, kind in compared.tables.items()]
            _keep(outcome, facts, name, encode(truth.schema, packing.FIELD_KINDS, items))
    machine = found["machine_value"]
    outcome.errors = machine.tally.edits
    outcome.values = machine.tally.correct + machine.tally.edits
    if sides.final_checked:
        outcome.delivered_errors = found["final_value"].tally.edits
    facts["without_box"] = found["machine_position"].left_out
    facts["expected_weighted_spp"], facts["expected_weighted_htp"] = machine.weighted_points
    facts["strict_spp"], facts["strict_htp"] = strict_points(
        machine, truth.record, published["machine"], truth.schema, sides.scope
    )
    of_empty = published["machine"].empty_confidence if published["machine"] else {}
    confidences = [
        cell.published.confidence if cell.published else of_empty.get(cell.path)
        for cell in machine.cells
    ]
    confidences += [None] * (len(machine.rows) + len(machine.tables))
    outcome.confidences = pack("I", [packing.confidence_step(each) for each in confidences])
    _explain_errors(outcome, facts, machine, truth.schema)


def _explain_errors(outcome: Outcome, facts: Facts, machine: Comparison, schema: Schema) -> None:
    errors = [(cell, cause) for cell in machine.cells if (cause := cause_of(cell))]
    codes = encode(schema, CAUSES, ((cell.path, cause) for cell, cause in errors))
    _keep(outcome, facts, "causes", codes)
    outcome.amount_gaps = pack("d", [_gap(cell, schema) for cell, _ in errors])


def _gap(cell: Cell, schema: Schema) -> float:
    """How far off a wrong amount is: -1 if it did not parse, and NaN for any other error."""
    if cell.outcome == WRONG and schema.paths[cell.path].type in NUMERIC:
        errors = measure_errors(0, [cell])
        if errors.values:
            return min(float(errors.largest), _LARGEST_GAP)
        if errors.unparsed:
            return -1
    return nan


def _keep(outcome: Outcome, facts: Facts, column: str, codes: list[int]) -> None:
    setattr(outcome, column, pack("I", codes))
    facts[f"{column}_size"] = len(codes)
