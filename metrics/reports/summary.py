"""The report that `evaluate` and `replay` give too, from stored outcomes."""

from collections.abc import Sequence

from metrics.analysis import flow, groups
from metrics.analysis.scope import ReportScope, with_basis
from metrics.analysis.selection import OutcomeSelection
from scoring.measures.blocks import Block
from scoring.measures.document import FIELD_POINTS, FINAL
from scoring.measures.outcomes import Points
from scoring.measures.summary import details


def build(scope: ReportScope) -> Block:
    documents, filters = scope.documents, scope.filters
    scored, checked = documents[groups.scored], documents[groups.checked]
    headline, figures = scope.headline(), scope.figures(scored)
    by_field = points_by_field(documents[groups.reviewed])
    return {
        **scope.heading(),
        "documents": len(scored),
        **details(figures, scope.largest_error),
        **headline,
        "machine": with_basis(figures.detailed(), scored),
        "machine_plus_human": with_basis(scope.figures(checked).detailed(FINAL), checked),
        "efficiency": headline["efficiency"] and headline["efficiency"] | {"fields": by_field},
        "estimate": flow.estimate(documents, filters.convention, filters.evaluation),
        **scope.caveats(),
    }


def points_by_field(reviewed: OutcomeSelection) -> dict[str, Block]:
    return {path: points_block(terms[1:]) for path, terms in reviewed.sums(FIELD_POINTS).items()}


def points_block(counts: Sequence[int]) -> Block:
    points = Points(*counts)
    return {**points._asdict(), "value": points.efficiency}
