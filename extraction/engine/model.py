"""A trained extractor, as plain data."""

from functools import cached_property
from typing import Protocol, TypeVar

import msgspec
import numpy as np

from extraction.engine.candidates.lexicon import Lexicon
from extraction.engine.candidates.shortlist import Shortlist
from extraction.engine.evidence.words import words_of
from extraction.engine.ranking.confidence import CALIBRATION_TERMS, ConfidenceModel
from extraction.engine.ranking.trees import Forest, joined
from extraction.engine.tables import TableModel
from scoring.schema import FieldType

# Raise this whenever features change their meaning. An older model serves until it is replaced.
FORMAT = 2


class UnreadableModel(ValueError):
    """Bytes that are not a model of this version. The message gives the cause."""


class Versioned(Protocol):
    @property
    def format(self) -> int: ...


Stored = TypeVar("Stored", bound=Versioned)


class Ranker(msgspec.Struct, frozen=True, dict=True):
    """What one field's examples add to the prior scores. Words are kept only as hashes."""

    type: FieldType
    role: str
    features: list[str]
    weights: list[float]
    words: dict[int, float]
    forests: list[Forest]
    calibration: list[float]
    lexicon: Lexicon = Lexicon()

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.features) or len(self.calibration) != CALIBRATION_TERMS:
            raise ValueError("The weights do not match the features")
        if any(forest.width > len(self.features) + TREE_EXTRAS for forest in self.forests):
            raise ValueError("A tree reads a feature that the model does not have")
        if len({forest.depth for forest in self.forests}) > 1:
            raise ValueError("The trees differ in depth")
        if not (np.abs([*self.weights, *self.words.values(), *self.calibration]) < 1e6).all():
            raise ValueError("A weight is out of range")

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.array(self.weights)

    @cached_property
    def _forest(self) -> Forest:
        return joined(self.forests)

    def scores(self, shortlist: Shortlist) -> np.ndarray:
        table = shortlist.features(self.features)
        weight = self.words.get
        worded = np.array(
            [sum(filter(None, map(weight, row))) for row in words_of(shortlist, self.type)]
        )
        linear = shortlist.prior + table @ self._weights + worded
        if not self.forests:
            return linear
        return linear + self._forest.margin(tree_rows(table, linear, worded)) / len(self.forests)


class Model(msgspec.Struct, frozen=True):
    format: int
    fields: dict[str, Ranker]
    tables: dict[str, TableModel]
    critic: ConfidenceModel | None


def dump_model(model: Model) -> bytes:
    return msgspec.msgpack.encode(model)


def load_model(data: bytes) -> Model:
    return load_checked(data, Model, FORMAT, noun="model", file="model file")


def is_stale(model: Model) -> bool:
    """Whether it was fitted to an earlier release's features, and should be trained again."""
    return model.format < FORMAT


def load_checked(data: bytes, kind: type[Stored], expected: int, *, noun: str, file: str) -> Stored:
    """Decode a model of either kind. `noun` and `file` name it in the cause of a refusal."""
    try:
        stored = msgspec.msgpack.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableModel(f"The {file} cannot be read: {error}.") from error
    if not 1 <= stored.format <= expected:
        raise UnreadableModel(
            f"The {noun} has format {stored.format}, and this version reads {expected}."
        )
    return stored


TREE_EXTRAS = 3


def tree_rows(table: np.ndarray, linear: np.ndarray, worded: np.ndarray) -> np.ndarray:
    """One document's features, with what the linear stage made of them."""
    return np.column_stack([table, linear, linear - linear.max(), worded])
