"""A trained classifier, as plain data."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

import msgspec
import numpy as np

from extraction.engine.classification.features import hashed_views, rarity, weighted, word_hashes
from extraction.engine.model import load_checked
from reading.pages import Page

# Raise this whenever a feature changes its meaning: older models are then trained again.
FORMAT = 1

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class TaughtType(msgspec.Struct, frozen=True):
    """One type. A document's familiarity is the share of it that the type's examples also hold.

    `usual` and `least` are the familiarities of a typical example and of an odd one, each
    measured against the other examples.
    """

    name: str
    examples: Annotated[int, msgspec.Meta(ge=1)]
    bias: Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
    usual: Share
    least: Share


class Classifier(msgspec.Struct, frozen=True, dict=True):
    """Little-endian arrays, with a row for each of the sorted `hashes` and a column for each type.

    `counts` says how many examples of the type hold the hash.
    """

    format: int
    types: Annotated[tuple[TaughtType, ...], msgspec.Meta(min_length=1)]
    hashes: bytes
    counts: bytes
    weights: bytes

    def __post_init__(self) -> None:
        hashes, _, weights = self._arrays
        if not (hashes[1:] > hashes[:-1]).all() or not (np.abs(weights) < 1e6).all():
            raise ValueError("The hashes are out of order, or a weight is out of range")

    @cached_property
    def _arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        hashes = np.frombuffer(self.hashes, "<u4")
        shape = (len(hashes), len(self.types))
        counts = np.frombuffer(self.counts, "<u2").reshape(shape)
        return hashes, counts, np.frombuffer(self.weights, "<f4").reshape(shape)

    def weigh(self, pages: Sequence[Page]) -> tuple[np.ndarray, np.ndarray]:
        """For each type, its log-odds and the document's familiarity."""
        _, counts, weights = self._arrays
        views = hashed_views(pages)
        own = np.concatenate(views)
        known, rows = self._look_up(own)
        seen_in = np.zeros(len(own))
        seen_in[known] = counts[rows].sum(axis=1)
        # Counted as if it were one of the examples, as each of those was in training.
        rarities = rarity(seen_in + 1, sum(taught.examples for taught in self.types) + 1)
        vector = weighted(np.split(rarities, np.cumsum([len(view) for view in views])[:-1]))[known]
        odds = vector @ weights[rows] + [taught.bias for taught in self.types]
        return odds, vector**2 @ (counts[rows] > 0)

    def shares(self, words: Sequence[str], at: int) -> np.ndarray:
        """For each folded word, the share of one type's examples that hold it."""
        known, rows = self._look_up(word_hashes(words))
        shares = np.zeros(len(words))
        shares[known] = self._arrays[1][rows, at] / self.types[at].examples
        return shares

    def _look_up(self, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of the hashes are known, and the rows of those."""
        hashes = self._arrays[0]
        rows = np.searchsorted(hashes, own)
        known = rows < len(hashes)
        known[known] = hashes[rows[known]] == own[known]
        return known, rows[known]


def dump_classifier(classifier: Classifier) -> bytes:
    return msgspec.msgpack.encode(classifier)


def load_classifier(data: bytes) -> Classifier:
    return load_checked(data, Classifier, FORMAT, noun="classifier", file="classifier's file")
