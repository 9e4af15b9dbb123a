"""Fits the tables' weights on generated documents, and writes `engine/tables/weights.json`.

    python -m extraction.generator.fit_tables [--documents N]

Run it after changing a table's features or the generator.
"""

import argparse
from collections.abc import Iterator, Sequence
from decimal import Decimal

import msgspec
import numpy as np
from scipy import optimize, special

from extraction.engine.table_layout import TableLayout
from extraction.engine.tables import TableModel, learn_layout
from extraction.engine.tables.extraction import finish
from extraction.engine.tables.learning.training import Sample, fitted, judged
from extraction.engine.tables.model import WEIGHTS_FILE, TableWeights
from extraction.engine.tables.ranking import RankedTable, ranked_candidates
from extraction.generator import Generated, Kind, generate
from extraction.generator.fit import FIRST_SEED
from scoring.builtin_types import BUILTIN_TYPES
from scoring.schema import FieldType

_SCHEMA = BUILTIN_TYPES["invoice"]
_ITEMS = _SCHEMA.paths["items"]
# Real documents go wrong in ways that generated ones never do, about this often.
_UNFORESEEN_CELLS, _UNFORESEEN_ROWS = 0.025, 0.06
# And this often where no arithmetic bears a cell out.
_UNCHECKED = 0.25
_RANKING_FIRMNESS, _CELL_FIRMNESS, _ROWS_FIRMNESS = 50.0, 20.0, 20.0
_RIVALS = 8
# Fitting starts from these estimates. A weight that no generated document speaks of keeps its own.
_START = TableWeights(
    ranking={
        "memory": 3.0,
        "place": 0.3,
        "header": 0.7,
        "alignment": 0.2,
        "list": 1.0,
        "remembered alike": 0.4,
        "read alike": 0.1,
        "adds up": 1.6,
        "adds up to a total": 0.8,
        "several add up": 0.8,
        "multiplies": 1.0,
        "does not multiply": -1.0,
        "filled": 3.0,
        "nameless": -2.5,
        "named with a number": -1.2,
        "rows": 1.0,
        "uneven rows": -0.1,
        "known headings": 1.0,
        "named like sums": -2.0,
        "no amounts": -0.5,
        "heading unused": -1.5,
        "figure without a heading": -1.0,
        "grid on a till roll": -1.3,
        "figures in name": -1.0,
        "tax summary": -3.0,
        "own headings": 6.0,
        "own section": 1.0,
        "many rows": 0.3,
        "ignores a header": -1.5,
        "aligned without a header": -1.0,
        "named in title": 2.5,
        "titled on its page": 1.5,
        "sentences": -2.0,
        "own table as a receipt": -0.8,
        "named inside": 1.5,
        "described in title": 2.0,
        "examples found": 3.0,
        "rare words near": 3.0,
    },
    cells={
        "bias": 0.6,
        "text": -0.2,
        "memory": 1.5,
        "header": 0.6,
        "alignment": 0.4,
        "doubt in OCR": -2.5,
        "doubt in OCR of text": -1.5,
        "multiplies": 0.7,
        "figure multiplies": 1.3,
        "figure does not multiply": -1.2,
        "adds up": 1.0,
        "amount adds up": 1.3,
        "figure fits nothing": -1.5,
        "nothing to check by": -1.0,
        "wrapped": -0.7,
        "confirmed before": 1.8,
        "not read": -1.2,
        "readings differ": -1.0,
        "readings agree": 0.5,
        "count in name": -3.0,
        "no amount": -1.5,
        "own table": -2.6,
        "own headings": 1.4,
        "own heading": 1.5,
        "named with a number": -1.0,
    },
    rows={
        "bias": -0.4,
        "memory": 1.8,
        "header": 0.7,
        "alignment": 0.4,
        "adds up": 1.0,
        "several add up": 1.0,
        "adds up to a total": 0.4,
        "multiplies": 1.0,
        "uneven rows": -1.5,
        "no rows before": 2.8,
        "own table": -1.0,
        "read alike": 0.3,
    },
)


def _cases(count: int) -> Iterator[tuple[Generated, list[TableLayout]]]:
    """One in four is a receipt, and one in five comes after a confirmed one of its sender."""
    for seed in range(FIRST_SEED, FIRST_SEED + count):
        kind: Kind = "invoice" if seed % 4 else "receipt"
        layouts = []
        if seed % 5 == 0:
            earlier = generate(seed + count, seed, kind=kind)
            rows = earlier.record.tables.get(_ITEMS.name, [])
            layouts = [learn_layout(_ITEMS, earlier.pages, rows, _SCHEMA.locale)]
        yield generate(seed, kind=kind), [layout for layout in layouts if layout]


def _totals(document: Generated) -> list[Decimal]:
    amounts = (field for field in _SCHEMA.scalars if field.type is FieldType.AMOUNT)
    values = (document.record.fields.get(field.name) for field in amounts)
    return [Decimal(value.value) for value in values if value]


def _gain(document: Generated, ranked: RankedTable) -> float:
    """Right cells, less wrong ones."""
    found = finish(_ITEMS, [ranked], (), TableModel())
    _, cells = judged(_ITEMS, document.record.tables[_ITEMS.name], found)
    return sum(2 * right - 1 for _, right in cells)


def _fit_ranking(choices: Sequence[tuple[list[RankedTable], list[float]]]) -> dict[str, float]:
    """Weights under which the best reading of each table is the likeliest."""
    names, start = list(_START.ranking), np.array(list(_START.ranking.values()))
    tables = [
        (np.array([[each.features.get(n, 0) for n in names] for each in ranked], float), best)
        for ranked, gains in choices
        if not (best := np.array(gains) == max(gains)).all()
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        slope = _RANKING_FIRMNESS * (weights - start)
        value = slope @ (weights - start) / 2
        for rows, best in tables:
            scores = rows @ weights
            value += special.logsumexp(scores) - special.logsumexp(scores[best])
            slope += special.softmax(scores) @ rows - special.softmax(scores[best]) @ rows[best]
        return value, slope

    weights = optimize.minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}


def _doubted(samples: Sequence[Sample], unforeseen: float) -> list[Sample]:
    return [
        (
            features,
            right * (1 - (_UNCHECKED if features.get("nothing to check by") else unforeseen)),
        )
        for features, right in samples
    ]


def fit_tables(count: int) -> TableWeights:
    choices, sets, cells = [], [], []
    for document, layouts in _cases(count):
        totals, model = _totals(document), TableModel()
        ranked = ranked_candidates(_ITEMS, document.pages, _SCHEMA.locale, layouts, totals, model)
        if not ranked or _ITEMS.name not in document.record.tables:
            continue
        found = finish(_ITEMS, ranked, layouts, model)
        rows, own = judged(_ITEMS, document.record.tables[_ITEMS.name], found)
        sets.append(rows)
        cells += own[:20]
        choices.append((ranked[:_RIVALS], [_gain(document, each) for each in ranked[:_RIVALS]]))
    return TableWeights(
        _fit_ranking(choices),
        fitted(_doubted(cells, _UNFORESEEN_CELLS), _START.cells, _CELL_FIRMNESS),
        fitted(_doubted(sets, _UNFORESEEN_ROWS), _START.rows, _ROWS_FIRMNESS),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights of tables.")
    parser.add_argument("--documents", type=int, default=800)
    weights = fit_tables(parser.parse_args().documents)
    WEIGHTS_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")


if __name__ == "__main__":
    main()
