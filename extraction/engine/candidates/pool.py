"""Candidates that are in print, each with its place."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from extraction.engine.candidates.candidate import Candidate
from extraction.engine.evidence.places import Place

_MAX_POOL = 400
_ALIKE = 3
_OUTSTANDING = ("largest", "sum_of_rows", "labelled_gross", "sum_of_taxes", "net_of_taxes")


@dataclass
class CandidatePool:
    candidates: list[Candidate]
    places: list[Place]

    def only(self, kept: Sequence[int]) -> "CandidatePool":
        return CandidatePool([self.candidates[at] for at in kept], [self.places[at] for at in kept])

    def thinned(self, wanted: Callable[[Place], bool]) -> "CandidatePool":
        """Without the middle of each long run of like candidates, such as a column of a table."""
        alike = defaultdict(list)
        for at, place in enumerate(self.places):
            alike[place.left, place.skipped, place.above if place.depth else ""].append(at)
        ends = {at for run in alike.values() for at in (*run[:_ALIKE], *run[-_ALIKE:])}
        kept = [
            at
            for at, candidate in enumerate(self.candidates)
            if at in ends or len(self.places) < 60 or any(map(candidate.traits.get, _OUTSTANDING))
        ]
        if len(kept) > _MAX_POOL:
            middle = len(self.places) / 2
            kept.sort(key=lambda at: (wanted(self.places[at]), abs(at - middle)), reverse=True)
        return self.only(sorted(kept[:_MAX_POOL]))

    def traits(self) -> dict[str, np.ndarray]:
        columns: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(self.candidates))
        for at, candidate in enumerate(self.candidates):
            for name, value in candidate.traits.items():
                if value:
                    columns[name][at] = value
        return {name: np.array(column) for name, column in columns.items()}
