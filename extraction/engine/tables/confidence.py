"""The chance that a cell, or a table's set of rows, is right: a small logistic model of each.

The weights here serve until there are confirmed tables; training moves on from them.
"""

import math
from collections.abc import Mapping

Features = dict[str, float]

CELL_WEIGHTS = {
    "bias": 0.9,
    "text": -0.2,
    "memory": 1.5,
    "header": 0.6,
    "doubt in OCR": -2.5,
    "doubt in OCR of text": -1.5,
    "multiplies": 0.7,
    "figure multiplies": 1.3,
    "figure does not multiply": -1.2,
    "adds up": 1.0,
    "amount adds up": 1.3,
    "wrapped": -0.7,
    "confirmed before": 1.8,
    "not read": -1.2,
    "readings differ": -1.0,
    "count in name": -3.0,
    "no amount": -1.5,
}
ROWS_WEIGHTS = {
    "bias": -0.4,
    "memory": 1.8,
    "header": 0.7,
    "adds up": 2.2,
    "multiplies": 1.0,
    "uneven rows": -1.5,
    "no rows": 0.0,
}


def chance(features: Features, weights: Mapping[str, float]) -> float:
    odds = sum(weights.get(name, 0.0) * value for name, value in features.items())
    return round(1 / (1 + math.exp(-max(-7.0, min(7.0, odds)))), 4)
