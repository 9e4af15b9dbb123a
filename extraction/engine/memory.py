"""The confirmed documents of one type, searchable by fingerprint."""

from collections import OrderedDict
from collections.abc import Callable, Mapping
from threading import RLock
from typing import NamedTuple

import numpy as np

from extraction.engine.fingerprints import SIZE
from extraction.engine.summaries import LayoutSummary, load_summary

NEIGHBOURS = 24
# Documents at least this similar, as a share of the best, count as equally similar.
PEER_SHARE = 0.8
_NEWEST_PEERS = 6
_CACHED_DIGESTS = 1024
_WORDS = SIZE // 8


class Neighbour(NamedTuple):
    key: int
    similarity: float
    summary: LayoutSummary


class Memory:
    """Holds 280 bytes a document, and the digests unless `fetch` supplies them on demand."""

    def __init__(self, fetch: Callable[[list[int]], Mapping[int, bytes]] | None = None) -> None:
        self._fetch = fetch
        self._slots: dict[int, int] = {}
        self._keys = np.zeros(0, np.int64)
        # A row for each 64 bits, so that a search runs along whole rows.
        self._bits = np.zeros((_WORDS, 0), np.uint64)
        self._kept: dict[int, bytes] = {}
        self._cache: OrderedDict[int, LayoutSummary] = OrderedDict()
        self._lock = RLock()

    def __len__(self) -> int:
        return len(self._slots)

    def __contains__(self, key: int) -> bool:
        return key in self._slots

    def add(self, key: int, fingerprint: bytes, digest: bytes | None = None) -> None:
        """A larger key is a later confirmation. Adding a key again replaces its document."""
        bits = _as_words(fingerprint)
        with self._lock:
            self.remove(key)
            slot = self._slots[key] = len(self._slots)
            if slot == len(self._keys):
                more = max(slot // 2, 64)
                self._keys = np.pad(self._keys, (0, more))
                self._bits = np.pad(self._bits, ((0, 0), (0, more)))
            self._keys[slot], self._bits[:, slot] = key, bits
            if digest is not None:
                self._kept[key] = bytes(digest)

    def remove(self, key: int) -> None:
        with self._lock:
            if (slot := self._slots.pop(key, None)) is None:
                return
            self._kept.pop(key, None)
            self._cache.pop(key, None)
            if slot != (last := len(self._slots)):
                self._keys[slot], self._bits[:, slot] = self._keys[last], self._bits[:, last]
                self._slots[int(self._keys[slot])] = slot

    def nearest(self, fingerprint: bytes, count: int) -> list[tuple[int, float]]:
        """Keys with their similarity: the most similar first, and among equals the latest."""
        keys, similarities = self._compare(fingerprint)
        return [(int(keys[at]), float(similarities[at])) for at in _best(keys, similarities, count)]

    def neighbours(self, fingerprint: bytes, *, without: int | None = None) -> list[Neighbour]:
        """The documents to learn from, most similar first.

        The sender's latest documents are always among them. Otherwise a correction would be lost
        behind hundreds of older documents that happen to share one more word.
        """
        keys, similarities = self._compare(fingerprint)
        if without is not None:
            keys, similarities = keys[keys != without], similarities[keys != without]
        peers = np.flatnonzero(similarities >= PEER_SHARE * similarities.max(initial=0))
        newest = peers[np.argsort(keys[peers])[-_NEWEST_PEERS:]]
        order = [*newest.tolist(), *_best(keys, similarities, NEIGHBOURS).tolist()]
        chosen = list(dict.fromkeys(order))[:NEIGHBOURS]
        found = sorted(((float(similarities[at]), int(keys[at])) for at in chosen), reverse=True)
        digests = self._digests([key for _, key in found])
        return [Neighbour(key, share, digests[key]) for share, key in found if key in digests]

    def _compare(self, fingerprint: bytes) -> tuple[np.ndarray, np.ndarray]:
        """`fingerprints.similarity` to every document at once."""
        query = _as_words(fingerprint)[:, None]
        step = 2048  # Small enough for the processor's cache.
        with self._lock:
            count = len(self._slots)
            similarities = np.zeros(count)
            for start in range(0, count, step):
                block = self._bits[:, start : min(start + step, count)]
                shares = _ones(block & query) / np.maximum(_ones(block | query), 1)
                similarities[start : start + step] = shares.mean(axis=0)
            return self._keys[:count].copy(), similarities

    def _digests(self, keys: list[int]) -> dict[int, LayoutSummary]:
        with self._lock:
            digests = {key: self._cache[key] for key in keys if key in self._cache}
            missing = [key for key in keys if key not in digests]
            stored = {key: self._kept[key] for key in missing if key in self._kept}
            if self._fetch and (absent := [key for key in missing if key not in stored]):
                stored.update(self._fetch(absent))
            digests |= {key: load_summary(data) for key, data in stored.items()}
            for key in digests.keys() & self._slots.keys():
                self._cache[key] = digests[key]
                self._cache.move_to_end(key)
            while len(self._cache) > _CACHED_DIGESTS:
                self._cache.popitem(last=False)
        return digests


def _as_words(fingerprint: bytes) -> np.ndarray:
    if len(fingerprint) != SIZE:
        raise ValueError(f"A fingerprint has {SIZE} bytes, and this one has {len(fingerprint)}.")
    return np.frombuffer(fingerprint, np.uint64)


def _ones(block: np.ndarray) -> np.ndarray:
    """The number of bits set in either half of each fingerprint."""
    return np.bitwise_count(block).reshape(2, _WORDS // 2, -1).sum(axis=1, dtype=np.uint16)


def _best(keys: np.ndarray, similarities: np.ndarray, count: int) -> np.ndarray:
    least = np.partition(similarities, -count)[-count] if len(keys) > count else 0
    near = np.flatnonzero(similarities >= least)
    return near[np.lexsort((-keys[near], -similarities[near]))[:count]]
