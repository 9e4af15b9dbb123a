"""The headline blocks of a report, for any selection of documents."""

from typing import Any

import numpy as np

from documents.models import Truth
from metrics.analysis import groups
from metrics.analysis.selection import Array, Selection
from metrics.filters import Filters
from metrics.outcomes.packing import TRUTHS
from scoring.measures import blocks
from scoring.measures.blocks import POINTS, Block
from scoring.measures.outcomes import OUTCOMES, Evaluation

REVIEWERS = "reviewers"
_NAMES: dict[str, str] = {Truth.GOLD: "gold", Truth.AUDIT: "audit", Truth.REVIEW: REVIEWERS}


def truth_counts(documents: Selection) -> dict[str, int]:
    counts = np.bincount(documents["truth"], minlength=len(TRUTHS)).tolist()
    return {_NAMES[name]: n for name, n in zip(TRUTHS, counts, strict=True) if name and n}


def truth_name(documents: Selection) -> str:
    return ", ".join(truth_counts(documents))


def errors_in(documents: Selection, side: str, evaluation: str = Evaluation.VALUE) -> Array:
    prefix = f"{side}_{evaluation}_"
    return (
        documents[f"{prefix}wrong"] + documents[f"{prefix}spurious"] + documents[f"{prefix}missed"]
    )


def accuracy(documents: Selection, side: str, filters: Filters) -> Block | None:
    """`side` is "machine", or "final" for machine plus human. All the documents must have it."""
    moments = documents.moments(f"{side}_{filters.evaluation}_", OUTCOMES)
    block = blocks.accuracy_block(moments, filters.convention, truth_name(documents))
    if block and filters.evaluation == Evaluation.POSITION and not block["support"]:
        return None  # With no true box, nothing could have been right.
    return block and block | _basis(documents)


def paired(documents: Selection, filters: Filters) -> Block | None:
    both = groups.checked(documents)
    final = accuracy(both, "final", filters)
    return final and {
        "machine": accuracy(both, "machine", filters),
        "machine_plus_human": final,
        "documents": len(both),
        "truth": final["truth"],
    }


def efficiency(documents: Selection, *, weighted: bool = True) -> Block | None:
    reviewed = groups.reviewed(documents)
    by_weight = reviewed.moments("weighted_", POINTS) if weighted else None
    return blocks.efficiency_block(reviewed.moments("", POINTS), REVIEWERS, weighted=by_weight)


def expected_efficiency(documents: Selection) -> Block | None:
    scored = groups.scored(documents)
    block = blocks.efficiency_block(
        blocks.expected_points(scored.moments("machine_value_", OUTCOMES)),
        truth_name(scored),
        weighted=scored.moments("expected_weighted_", POINTS),
        strict=scored.moments("strict_", POINTS),
    )
    return block and block | _basis(scored)


def wholly_correct(documents: Selection, side: str, filters: Filters) -> Block | None:
    compared = documents.where(documents[f"{side}_{filters.evaluation}_size"] > 0)
    right = int((errors_in(compared, side, filters.evaluation) == 0).sum())
    return blocks.share_block(right, len(compared))


def share(documents: Selection, part: groups.Group, whole: groups.Group) -> Block | None:
    return blocks.share_block(int(part.test(documents).sum()), int(whole.test(documents).sum()))


def headline(documents: Selection, filters: Filters) -> dict[str, Any]:
    """The blocks that `evaluate` gives too, and the two rates."""
    pair = paired(documents, filters)
    return {
        "machine": accuracy(groups.scored(documents), "machine", filters),
        "machine_plus_human": pair and pair["machine_plus_human"],
        "paired": pair,
        "efficiency": efficiency(documents),
        "expected_efficiency": expected_efficiency(documents),
        "straight_through": share(documents, groups.straight, groups.finished),
        "untouched": share(documents, groups.untouched, groups.approved),
    }


def _basis(documents: Selection) -> Block:
    counts = truth_counts(documents)
    return {"documents_by_truth": counts, "agreement_with_reviewers": REVIEWERS in counts}
