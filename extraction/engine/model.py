"""A trained extractor, as plain data."""

from collections.abc import Iterator
from functools import cached_property
from typing import Protocol, TypeVar
from zlib import crc32

import msgspec
import numpy as np

from extraction.engine.candidates.options import Options
from extraction.engine.evidence.places import outline
from extraction.engine.ranking.confidence import CALIBRATION_TERMS, Critic
from extraction.engine.ranking.trees import Forest
from extraction.engine.tables import TableModel
from extraction.engine.text import shape, terms
from scoring.schema import FieldType

# Raise this whenever a feature changes its meaning: older models are then trained again.
FORMAT = 1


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

    def __post_init__(self) -> None:
        if len(self.weights) != len(self.features) or len(self.calibration) != CALIBRATION_TERMS:
            raise ValueError("The weights do not match the features")
        if any(forest.width > len(self.features) + TREE_EXTRAS for forest in self.forests):
            raise ValueError("A tree reads a feature that the model does not have")
        if not (np.abs([*self.weights, *self.words.values(), *self.calibration]) < 1e6).all():
            raise ValueError("A weight is out of range")

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.array(self.weights)

    def scores(self, options: Options) -> np.ndarray:
        table = feature_table(options, self.features)
        worded = np.array(
            [sum([self.words.get(word, 0) for word in row]) for row in words_of(options, self.type)]
        )
        linear = options.prior + table @ self._weights + worded
        if not self.forests:
            return linear
        rows = tree_rows(table, linear, worded)
        return linear + np.mean([forest.margin(rows) for forest in self.forests], axis=0)


class Model(msgspec.Struct, frozen=True):
    format: int
    fields: dict[str, Ranker]
    tables: dict[str, TableModel]
    critic: Critic | None


def dump_model(model: Model) -> bytes:
    return msgspec.msgpack.encode(model)


def load_model(data: bytes) -> Model:
    return load_checked(data, Model, FORMAT, noun="model", file="model file")


def load_checked(data: bytes, kind: type[Stored], expected: int, *, noun: str, file: str) -> Stored:
    """Decode a model of either kind. `noun` and `file` name it in the cause of a refusal."""
    try:
        stored = msgspec.msgpack.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UnreadableModel(f"The {file} cannot be read: {error}.") from error
    if stored.format != expected:
        raise UnreadableModel(
            f"The {noun} has format {stored.format}, and this version reads {expected}."
        )
    return stored


def feature_table(options: Options, names: list[str]) -> np.ndarray:
    return (
        np.array([options.feature(name) for name in names], np.float32)
        .reshape(len(names), len(options.prior))
        .T
    )


TREE_EXTRAS = 3


def tree_rows(table: np.ndarray, linear: np.ndarray, worded: np.ndarray) -> np.ndarray:
    """One document's features, with what the linear stage made of them."""
    return np.column_stack([table, linear, linear - linear.max(), worded])


def words_of(options: Options, kind: FieldType) -> list[list[int]]:
    """For each candidate, hashes of the words in and around it."""
    rows = [
        [crc32(word.encode()) for word in set(_words(options, at, kind))]
        for at in range(len(options.places))
    ]
    return rows + [[] for _ in options.candidates[len(rows) :]]


def _words(options: Options, at: int, kind: FieldType) -> Iterator[str]:
    place, candidate = options.places[at], options.candidates[at]
    side = f"{min(place.skipped, 2)}{int(candidate.traits.get('range_end', 0))}"
    yield from (f"L{side}{place.left}", f"A{place.depth}{side}{place.above}", f"R{place.right}")
    yield from (f"LA{place.left}|{place.above}", f"S{outline(place.shape)[:8]}")
    yield f"X{int(place.x0 * 8)},{int(place.y * 10)},{min(place.page, 2)}"
    for prefix, label in (
        (f"l{side}", place.left), (f"a{side}", place.above), ("b", place.below),
        ("p", place.previous_line), ("n", place.next_line),
    ):  # fmt: skip
        yield from (prefix + word for word in label.split()[-4:])
    if kind is FieldType.TEXT:
        inside = terms(candidate.text)
        yield from (f"i{word}" for word in inside[:16])
        yield from (f"F{inside[:1]}", f"E{inside[-1:]}", f"Z{outline(shape(candidate.text))[-3:]}")
        first, last = candidate.span[0], candidate.span[-1]
        yield from (f"e{word}" for word in terms(last.text)[:2])
        yield f"T{outline(shape(last.text))[:4]}"
        for prefix, cell in (("B", last.cell.below), ("U", first.cell.above)):
            yield prefix + (outline(shape(cell.text))[:4] if cell else "")
    elif kind is FieldType.CODE:
        yield f"s{place.shape}"
