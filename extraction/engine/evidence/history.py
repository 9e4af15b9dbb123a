"""Weighs what the neighbours say about one field, and compares candidates with it."""

from collections.abc import Callable, Sequence
from math import exp

import numpy as np
from rapidfuzz import fuzz, process

from extraction.engine.evidence.columns import Features
from extraction.engine.evidence.places import Place, by_attribute
from extraction.engine.layout import Layout
from extraction.engine.memory import PEER_SHARE, Neighbour
from extraction.engine.summaries import FieldSummary
from extraction.engine.text import fold
from scoring.schema import Field

# Each older document counts this much of the next. One review cannot outvote several, and two in
# a row change a habit.
_FADING = 0.68
_LEAST = 0.02
_WORDED = ("left", "above", "right", "below", "next_line", "previous_line", "shape")
_NUMBERED = ("skipped", "depth", "x0", "x1", "y", "line", "page", "pages_after", "lines")
# The ways in which two places are alike. The last is the weighted mean of the others.
_ASPECTS = (
    "left", "above", "right", "below", "previous", "shape", "column", "height", "lines", "place",
)  # fmt: skip
# Their weights where the known place has no label, one above, one on its left, or both.
_WORTH = np.array(
    [
        (left, above, 1.0, 0.8, 0.5, 0.8, 1.0, 1.0, 0.3)
        for left, above in ((1.0, 0.7), (1.0, 2.5), (4.0, 0.7), (4.0, 1.5))
    ],
    np.float32,
)
_WORTH /= _WORTH.sum(axis=1, keepdims=True)


def trust(similarity: float) -> float:
    """From 0, for the likeness of any two documents in a language, to 1, for one sender."""
    return min(max((similarity - 0.18) / 0.2, 0.0), 1.0)


def weigh(neighbours: Sequence[Neighbour]) -> list[float]:
    """Shares that add up to one: larger for the more similar, and for the later."""
    if not neighbours:
        return []
    peer = PEER_SHARE * max(neighbour.similarity for neighbour in neighbours)
    weights = [exp(min(neighbour.similarity - peer, 0) / 0.04) for neighbour in neighbours]
    newer = 0.0
    for at in sorted(range(len(neighbours)), key=lambda at: -neighbours[at].key):
        fading = max(_FADING**newer, _LEAST)
        newer += weights[at]
        weights[at] *= fading
    total = sum(weights)
    return [weight / total for weight in weights]


class FieldHistory:
    """The neighbours that know a field under its present type."""

    def __init__(self, field: Field, layout: Layout, neighbours: Sequence[Neighbour]) -> None:
        self.neighbours = [
            n for n in neighbours if _fits(n.summary.fields.get(field.name), field, layout)
        ]
        self.summaries = [neighbour.summary.fields[field.name] for neighbour in self.neighbours]
        self.weights = np.array(weigh(self.neighbours))
        self.similarity = max((n.similarity for n in self.neighbours), default=0.0)
        self.trust = trust(self.similarity)
        self.places = [place for summary in self.summaries for place in summary.places]

    def share(self, holds: Callable[[FieldSummary], object]) -> float:
        return float(self.weights @ [bool(holds(summary)) for summary in self.summaries])

    @property
    def surprise(self) -> float:
        """From 0 to 1: how far the neighbours' values were not those that print alone suggests."""
        missed = [min(2.5 * (1 - summary.foreseen), 1) for summary in self.summaries]
        return float(self.weights @ missed) if missed else 0.0

    def agreement(self, places: Sequence[Place]) -> Features:
        """Features that say how far each place is where the neighbours had the field."""
        having = [at for at, summary in enumerate(self.summaries) if summary.places]
        refusing = [
            at
            for at, t in enumerate(self.summaries)
            if t.refused and self.weights[at] > 0.02 and self.trust
        ]
        refused = [place for at in refusing for place in self.summaries[at].refused]
        if not places or not (having or refusing):
            return {}
        likeness = _compare(self.places + refused, places)
        features = self._votes(likeness[:, : len(self.places)], having) if having else {}
        if refusing:
            counts = [len(self.summaries[at].refused) for at in refusing]
            each = _best_of_each(likeness[-1:, len(self.places) :], counts)[0]
            refusal = np.clip((each - 0.6) / 0.25, 0, 1)
            features["refused"] = self.trust * (self.weights[refusing] @ refusal)
        return features

    def _votes(self, likeness: np.ndarray, having: list[int]) -> Features:
        counts = [len(self.summaries[at].places) for at in having]
        # A value may be printed in several places, the later ones more likely by chance.
        standing = np.array([0.96**at for count in counts for at in range(count)], np.float32)
        each = _best_of_each(likeness * standing[:, None], counts)
        weights = self.weights[having]
        weights = self.trust * weights / (weights.sum() + 0.02)
        # What is usual for the type takes in all the neighbours, unless the sender is known.
        usual = weights / 2 + (1 - self.trust / 2) / len(having)
        features = {f"same_{name}": row for name, row in zip(_ASPECTS, weights @ each, strict=True)}
        for name in ("left", "above", "place"):
            aspect = each[_ASPECTS.index(name)]
            features[f"usual_{name}"], features[f"ever_{name}"] = usual @ aspect, aspect.max(axis=0)
        best = each[-1].max(axis=1, keepdims=True)
        votes = np.exp(14 * (each[-1] - best)) * np.clip((best - 0.3) / 0.35, 0, 1)
        return features | {"vote": weights @ votes, "usual_vote": usual @ votes}


def _fits(summary: FieldSummary | None, field: Field, layout: Layout) -> bool:
    if summary is None or summary.type is not field.type:
        return False
    if summary.reading and not summary.places:
        # Two senders may share a template. The name that was printed tells them apart.
        return fuzz.partial_ratio(fold(summary.reading), layout.everything) >= 85
    return summary.value is None or not field.choices or summary.value in field.choices


def _best_of_each(likeness: np.ndarray, counts: list[int]) -> np.ndarray:
    """The largest likeness in each run of known places. `reduceat` does this far more slowly."""
    starts, lasts = np.cumsum([0, *counts[:-1]]), np.array(counts) - 1
    best = likeness.take(starts, axis=1)
    for step in range(1, max(counts)):
        np.maximum(best, likeness.take(starts + np.minimum(step, lasts), axis=1), out=best)
    return best


def _compare(known: Sequence[Place], places: Sequence[Place]) -> np.ndarray:
    """Likeness from 0 to 1: by aspect, then by known place, then by place."""
    theirs, mine = by_attribute(known), by_attribute(places)
    ratios = [
        process.cdist(theirs[name], mine[name], scorer=fuzz.ratio, score_cutoff=50)
        for name in _WORDED
    ]
    words = np.maximum(np.array(ratios) / 50 - 1, 0)
    left, above, right, below, next_line, previous, shape = words
    old, new = (np.array([side[name] for name in _NUMBERED], np.float32) for side in (theirs, mine))
    skipped, depth, x0, x1, y, line, page, after, lines = np.abs(old[:, :, None] - new[:, None])

    def unless_apart(distance: np.ndarray, factor: float) -> np.ndarray:
        return np.maximum(distance == 0, np.float32(factor))

    likeness = np.array([
        left * unless_apart(skipped, 0.55),
        above * unless_apart(depth, 0.6),
        right,
        np.maximum(below, next_line),
        previous,
        shape,
        np.exp(np.minimum(x0, x1) / -0.05),
        (np.exp(y / -0.04) + np.exp(line / -1.5)) / 2 * unless_apart(np.minimum(page, after), 0.5),
        lines == 0,
        lines,  # Room for the whole.
    ])  # fmt: skip
    labelled = np.array([list(map(bool, theirs[name])) for name in ("left", "above")])
    worth = _WORTH[labelled[0] * 2 + labelled[1]]
    likeness[-1] = (worth[:, None] @ likeness[:-1].swapaxes(0, 1))[:, 0]
    likeness[:2] *= labelled[:, :, None]
    return likeness
