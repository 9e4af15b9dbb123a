"""The weights that rank tables and say how sure a cell is, and what confirmed tables add."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Features = dict[str, float]


class TableWeights(msgspec.Struct, frozen=True):
    """Linear models: of the best way to read a table, of a cell, and of a set of rows."""

    ranking: dict[str, float]
    cells: dict[str, float]
    rows: dict[str, float]


class UsualValue(msgspec.Struct, frozen=True, array_like=True):
    """The value that people usually enter where nothing is read, such as a quantity of 1.

    `printed` is for tables that do seem to print the column.
    """

    column: str
    value: str
    printed: bool


class TableModel(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What many confirmed tables teach, whoever sent them.

    `headings` maps a hashed heading to its column, and `left_out` holds hashed labels of non-rows.
    """

    headings: dict[str, str] = {}
    left_out: tuple[str, ...] = ()
    implied: tuple[UsualValue, ...] = ()
    cell_weights: dict[str, float] = {}
    rows_weights: dict[str, float] = {}


@cache
def base_weights() -> TableWeights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=TableWeights)


def odds(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def chance(features: Features, weights: Mapping[str, float]) -> float:
    return round(1 / (1 + math.exp(-max(-7.0, min(7.0, odds(features, weights))))), 4)
