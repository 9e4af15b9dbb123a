"""Weighs what the neighbours say about one field, and compares candidates with it."""

from collections.abc import Callable, Sequence
from math import exp
from operator import attrgetter
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process

from extraction.engine.evidence.places import Place
from extraction.engine.layout import Sheet
from extraction.engine.memory import PEER_SHARE, Neighbour
from extraction.engine.text import fold
from extraction.engine.traces import Trace
from scoring.schema import Field

# Each older document counts this much of the next. One review cannot outvote several, and two in
# a row change a habit.
_FADING = 0.68
_LEAST = 0.02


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


class Precedents:
    """The neighbours that know a field under its present type."""

    def __init__(self, field: Field, sheet: Sheet, neighbours: Sequence[Neighbour]) -> None:
        self.neighbours = [
            n for n in neighbours if _fits(n.digest.fields.get(field.name), field, sheet)
        ]
        self.traces = [neighbour.digest.fields[field.name] for neighbour in self.neighbours]
        self.weights = np.array(weigh(self.neighbours))
        self.similarity = max((n.similarity for n in self.neighbours), default=0.0)
        self.trust = trust(self.similarity)
        self.places = [place for trace in self.traces for place in trace.places]

    def share(self, holds: Callable[[Trace], object]) -> float:
        return float(self.weights @ [bool(holds(trace)) for trace in self.traces])

    def agreement(self, places: Sequence[Place]) -> dict[str, np.ndarray]:
        """Features that say how far each place is where the neighbours had the field."""
        features: dict[str, np.ndarray] = {}
        if places and self.places:
            having = [at for at, trace in enumerate(self.traces) if trace.places]
            starts = np.cumsum([0] + [len(self.traces[at].places) for at in having[:-1]])
            weights = self.weights[having]
            weights = weights / (weights.sum() + 0.02)
            # A value may be printed in several places, the later ones more likely by chance.
            standing = 0.96 ** np.concatenate([np.arange(len(t.places)) for t in self.traces])
            # What is usual for the type takes in all the neighbours, unless the sender is known.
            usual = self.trust * weights / 2 + (1 - self.trust / 2) / len(having)
            for name, likeness in _compare(places, self.places).items():
                each = np.maximum.reduceat(likeness * standing, starts, axis=1)
                features[f"same_{name}"] = self.trust * (each @ weights)
                if name in ("left", "above", "place"):
                    features[f"usual_{name}"] = each @ usual
                    features[f"ever_{name}"] = each.max(axis=1)
                if name == "place":
                    best = each.max(axis=0)
                    votes = np.exp(14 * (each - best)) * np.clip((best - 0.3) / 0.35, 0, 1)
                    features["vote"] = self.trust * (votes @ weights)
                    features["usual_vote"] = votes @ usual
        refusing = [at for at, t in enumerate(self.traces) if t.refused and self.weights[at] > 0.02]
        if places and refusing and self.trust:
            refused = [place for at in refusing for place in self.traces[at].refused]
            starts = np.cumsum([0] + [len(self.traces[at].refused) for at in refusing[:-1]])
            each = np.maximum.reduceat(_compare(places, refused)["place"], starts, axis=1)
            refusal = np.clip((each - 0.6) / 0.25, 0, 1)
            features["refused"] = self.trust * (refusal @ self.weights[refusing])
        return features


def _fits(trace: Trace | None, field: Field, sheet: Sheet) -> bool:
    if trace is None or trace.type is not field.type:
        return False
    if trace.reading and not trace.places:
        # Two senders may share a template. The name that was printed tells them apart.
        return fuzz.partial_ratio(fold(trace.reading), sheet.everything) >= 85
    return trace.value is None or not field.choices or trace.value in field.choices


def _compare(places: Sequence[Place], known: Sequence[Place]) -> dict[str, np.ndarray]:
    """Matrices of likeness, from 0 to 1, with a row for each place and a column for each known."""

    def words(name: str) -> np.ndarray:
        mine, theirs = (list(map(attrgetter(name), side)) for side in (places, known))
        ratios = process.cdist(mine, theirs, scorer=fuzz.ratio, score_cutoff=50)
        return np.maximum(ratios - 50, 0) / 50

    def printed(name: str) -> np.ndarray:
        return np.array([bool(getattr(place, name)) for place in known])

    numbers = attrgetter(
        "skipped", "depth", "x0", "x1", "y", "line", "page", "pages_after", "lines"
    )
    mine, theirs = (np.array(list(map(numbers, side)), np.float32).T for side in (places, known))
    skipped, depth, x0, x1, y, line, page, after, lines = np.abs(mine[:, :, None] - theirs[:, None])
    same_page = np.where(np.minimum(page, after) == 0, 1, 0.5).astype(np.float32)
    has_left, has_above = printed("left"), printed("above")
    likeness = {
        "left": words("left") * np.where(skipped == 0, 1, 0.55),
        "above": words("above") * np.where(depth == 0, 1, 0.6),
        "right": words("right"),
        "below": np.maximum(words("below"), words("next_line")),
        "previous": words("previous_line"),
        "shape": words("shape"),
        "column": np.exp(-np.minimum(x0, x1) / 0.05),
        "height": same_page * (np.exp(-y / 0.04) + np.exp(-line / 1.5)) / 2,
        "lines": (lines == 0).astype(np.float32),
    }
    weights: dict[str, Any] = {
        "left": np.where(has_left, 4.0, 1.0),
        "above": np.where(has_above, np.where(has_left, 1.5, 2.5), 0.7),
        "right": 1.0, "below": 0.8, "previous": 0.5, "shape": 0.8, "column": 1.0, "height": 1.0,
        "lines": 0.3,
    }  # fmt: skip
    likeness["place"] = sum(likeness[name] * weights[name] for name in weights) / sum(
        weights.values()
    )
    likeness["left"] *= has_left
    likeness["above"] *= has_above
    return likeness
