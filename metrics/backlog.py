"""How many documents were waiting for review at any moment, and for how long."""

import numpy as np

from documents.models import Document, State
from metrics import groups
from metrics.selection import Array, Selection
from scoring.blocks import Block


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
    """Never, for one that still waits. One that was erased while waiting left then."""
    left = np.where(documents.in_state(State.REVIEW), np.inf, documents["at"])
    erased = Document.objects.filter(state=State.REVIEW, erased_at__isnull=False)
    if gone := {pk: at.timestamp() for pk, at in erased.values_list("pk", "erased_at") if at}:
        among = np.isin(documents["document"], list(gone))
        left[among] = [gone[pk] for pk in documents["document"][among].tolist()]
    return left
