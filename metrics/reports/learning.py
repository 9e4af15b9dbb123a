"""Efficiency against the number of documents reviewed."""

from typing import Any

import numpy as np

from metrics.analysis import figures, groups
from metrics.analysis.selection import Selection
from metrics.analysis.study import Study
from metrics.outcomes.packing import NO_MODEL
from scoring.measures.blocks import Block
from scoring.measures.learning import has_dropped, step_size

COLUMNS = ()
# The recent reviews are set against up to this many times as many before them.
_BASELINE = 4
_FEWEST_RECENT = 10
_QUICK_WARNING = 100


def in_review_order(documents: Selection) -> Selection:
    reviewed = groups.reviewed(documents)
    return reviewed.where(np.argsort(reviewed["at"], kind="stable"))


def build(study: Study) -> dict[str, Any]:
    reviewed = in_review_order(study.documents)
    count, size = len(reviewed), step_size(len(reviewed))
    starts = list(range(0, count, size))
    # A last step of only a few documents would swing about, so it joins the one before.
    if len(starts) > 1 and count - starts[-1] < size / 2:
        starts.pop()
    types = list(reviewed.split(reviewed["type"]))
    return {
        **study.heading(),
        "documents": count,
        "efficiency": figures.efficiency(reviewed),
        "step": size,
        "curve": [
            _stretch(reviewed, start, end)
            for start, end in zip(starts, [*starts[1:], count], strict=False)
        ],
        "models": _models(study, reviewed),
        # Type by type, or a change in the mix would look like a drop.
        "drops": [
            {"type": study.names.type_name(pk), **drop} for pk, own in types if (drop := _drop(own))
        ],
    }


def _stretch(reviewed: Selection, start: int, end: int) -> Block:
    documents = reviewed.where(np.arange(start, end))
    return {
        "first": start + 1,
        "last": end,
        "efficiency": figures.efficiency(documents, weighted=False),
    }


def _models(study: Study, reviewed: Selection) -> list[Block]:
    """Each version that gave the machine values, in the order in which reviewers met them."""
    keys = reviewed["type"] << 32 | reviewed["model"] - NO_MODEL
    _, firsts = np.unique(keys, return_index=True)
    models = [
        {
            "type": study.names.type_name(own["type"][0]),
            "version": None if own["model"][0] == NO_MODEL else int(own["model"][0]),
            "first": int(first) + 1,
            "documents": len(own),
            "efficiency": figures.efficiency(own, weighted=False),
        }
        for first, (_, own) in zip(firsts, reviewed.split(keys), strict=True)
    ]
    return sorted(models, key=lambda model: model["first"])


def _drop(reviewed: Selection) -> Block | None:
    """Looks at the last step of the curve, and sooner than that where the steps are long."""
    count = len(reviewed)
    step = max(_FEWEST_RECENT, step_size(count))
    for size in sorted({step, min(step, _QUICK_WARNING)}, reverse=True):
        if count >= 2 * size:
            before = _stretch(reviewed, max(0, count - size * (1 + _BASELINE)), count - size)
            recent = _stretch(reviewed, count - size, count)
            if has_dropped(before["efficiency"], recent["efficiency"]):
                return {"before": before, "recent": recent}
    return None
