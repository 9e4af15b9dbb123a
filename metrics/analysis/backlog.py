"""How many documents were waiting for review at any moment, and for how long."""

import numpy as np

from documents.models import State
from metrics.analysis import groups
from metrics.analysis.selection import Array, Selection
from scoring.measures.blocks import Block


class Backlog:
    def __init__(self, documents: Selection) -> None:
        queued = groups.queued(documents)
        self._arrived, self._left = queued["arrived"], left_queue(queued)

    def at(self, moment: float) -> Block:
        ages = moment - self._arrived[(self._arrived <= moment) & (self._left > moment)]
        return {
            "documents": len(ages),
            "oldest_seconds": ages.max().item() if len(ages) else None,
            "median_seconds": np.median(ages).item() if len(ages) else None,
            "at": moment,
        }


def left_queue(documents: Selection) -> Array:
    """Never, for one that still waits."""
    return np.where(documents.in_state(State.REVIEW), np.inf, documents["at"])
