"""The report that `evaluate` and `replay` give too, from stored outcomes."""

from collections import defaultdict
from typing import Any

from documents.models import State
from metrics.analysis import confidences, fields, figures, flow, groups
from metrics.analysis.study import Study
from metrics.outcomes.packing import STATES
from scoring.measures.blocks import Block
from scoring.measures.outcomes import Evaluation, Points

COLUMNS = (
    "machine_{evaluation}",
    "final_{evaluation}",
    "machine_value",
    "confidences",
    "touches",
    "causes",
    "amount_gaps",
)


def build(study: Study) -> dict[str, Any]:
    documents, filters = study.documents, study.filters
    scored = groups.scored(documents)
    efficiency = figures.efficiency(documents)
    return {
        **study.heading(),
        "documents": len(scored),
        "machine": fields.detailed(scored, "machine", filters),
        "machine_plus_human": fields.detailed(groups.checked(documents), "final", filters),
        "paired": figures.paired(documents, filters),
        "efficiency": efficiency and efficiency | {"fields": _points(study)},
        "expected_efficiency": figures.expected_efficiency(documents),
        "straight_through": figures.share(documents, groups.straight, groups.finished),
        "untouched": figures.share(documents, groups.untouched, groups.approved),
        "auto_approved": flow.auto_approved(study),
        "estimate": flow.estimate(study),
        "classification": confidences.classification(documents, study.names),
        "confidence": confidences.value_confidence(scored),
        "amounts": fields.amounts(scored),
        **caveats(study),
    }


def caveats(study: Study) -> Block:
    """What the figures leave out, and how many documents are in each state."""
    documents = study.documents
    by_position = study.filters.evaluation == Evaluation.POSITION
    return {
        "states": {
            State(state).value: count
            for state in STATES
            if (count := int(documents.in_state(state).sum()))
        },
        "seen_in_training": int(groups.seen.test(documents).sum()),
        "earlier_runs": len(study.every_run) - len(documents),
        "unsettled_audits": flow.unsettled_audits(study),
        "left_out": int(groups.scored(documents)["without_box"].sum()) if by_position else 0,
    }


def points_block(points: Points) -> Block:
    return {**points._asdict(), "value": points.efficiency}


def _points(study: Study) -> Block:
    pooled: dict[str, Points] = defaultdict(Points)
    for key, (spp, htp) in fields.points_by_field(study.documents).items():
        pooled[key.path] = Points(pooled[key.path].spp + spp, pooled[key.path].htp + htp)
    return {path: points_block(points) for path, points in pooled.items()}
