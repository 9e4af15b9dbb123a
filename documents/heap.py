"""Keeping garbage collection out of a busy process's way."""

import gc

# Reading a document makes tens of thousands of small objects, and hardly any cycles. At Python's
# default of 700, looking for those took 7% of a worker's time.
OBJECTS_BETWEEN_COLLECTIONS = 30_000


def tune_heap() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
