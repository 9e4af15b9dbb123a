"""Reads the pages of a replay's files on the other cores, as reading takes most of its time."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path

from django.conf import settings

from reading.limits import Limits
from reading.pages import Page, UnreadableFile
from reading.read import read_pages
from reading.unpack import Found, unpack

# Enough to keep the readers busy while a model trains, and little enough to hold in memory.
_AHEAD = 32


def read_ahead(paths: Sequence[Path], readers: int) -> Iterator[dict[str, list[Page]]]:
    """For each file in turn, its pages by their document's SHA-256.

    What is left out, as everything is with no readers, the pipeline reads or refuses by itself.
    """
    if not readers:
        yield from ({} for _ in paths)
        return
    pool = ProcessPoolExecutor(readers, mp_context=get_context("spawn"))
    try:
        waiting = deque(pool.submit(_read, path, settings.LIMITS) for path in paths[:_AHEAD])
        for at in range(len(paths)):
            following = paths[at + _AHEAD : at + _AHEAD + 1]
            waiting.extend(pool.submit(_read, path, settings.LIMITS) for path in following)
            reading = waiting.popleft()
            yield {} if reading.exception() else reading.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _read(path: Path, limits: Limits) -> dict[str, list[Page]]:
    with path.open("rb") as file, suppress(UnreadableFile):
        first = next(unpack(path.name, file, limits), None)
        if isinstance(first, Found):
            pages = read_pages(first.content, first.media_type, limits)
            return {hashlib.sha256(first.content).hexdigest(): pages}
    return {}
