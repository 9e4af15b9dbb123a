"""Keeping a long-running process lean. What needs glibc does nothing elsewhere."""

import ctypes
import gc

M_ARENA_MAX = -8
# Reading a document makes tens of thousands of small objects, and hardly any cycles. At Python's
# default of 700, looking for those took 7% of a worker's time.
OBJECTS_BETWEEN_COLLECTIONS = 30_000

_libc = ctypes.CDLL(None)


def tune_heap() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Each thread would get its own heap, and keep the room of the largest page that it drew.
    if hasattr(_libc, "mallopt"):
        _libc.mallopt(M_ARENA_MAX, 1)


def release_memory() -> None:
    """Give the system back what a large job left free."""
    gc.collect()
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
