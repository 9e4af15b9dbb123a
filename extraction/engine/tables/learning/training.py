"""Learns from many confirmed tables: headings, non-rows, usual values and confidence."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from extraction.engine.ranking.logistic import fit_logistic
from extraction.engine.table_layout import TableLayout
from extraction.engine.tables.candidates import FoundRow
from extraction.engine.tables.extraction import ExtractedTable, finish
from extraction.engine.tables.learning.teaching import learn_layout
from extraction.engine.tables.model import Features, TableModel, UsualValue, base_weights
from extraction.engine.tables.ranking import RankedTable, ranked_candidates
from extraction.engine.tables.tokens import letters
from extraction.engine.tables.vocabulary import DEDUCTIONS, hashed
from reading.pages import Page
from scoring.measures.pairing import Keys, pair_rows
from scoring.records import Row
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import match_key

# A few dozen weights settle long before this many tables, and training stays quick.
_MOST_EXAMPLES = 300
_MOST_LABELS = 400
# How firmly the starting weights hold against what a few tables show.
_FIRMNESS = 1.0
_MOST_JUDGED_ROWS = 50

Sample = tuple[Features, float]
"""The evidence, and 1 where the answer was right."""


@dataclass(frozen=True)
class TableExample:
    """`layouts` are those of the document's neighbours, never its own.

    `own` is what `learn_layout` made of it, if that is at hand.
    """

    pages: Sequence[Page]
    rows: Sequence[Row]
    layouts: Sequence[TableLayout] = ()
    own: TableLayout | None = None


def train_tables(
    table: Field, examples: Sequence[TableExample], locale: str, seed: int = 0
) -> TableModel | None:
    if not examples or table.role is FieldRole.TAX_LINES:
        return None
    examples = random.Random(seed).sample(list(examples), min(len(examples), _MOST_EXAMPLES))
    learned = (e.own or learn_layout(table, e.pages, e.rows, locale) for e in examples)
    model = _vocabulary([layout for layout in learned if layout])
    readings = [ranked_candidates(table, e.pages, locale, e.layouts, (), model) for e in examples]
    model = replace(model, implied=tuple(_implied(table, examples, readings)))
    found = (finish(table, r, e.layouts, model) for e, r in zip(examples, readings, strict=True))
    outcomes = [judged(table, e.rows, each) for e, each in zip(examples, found, strict=True)]
    start = base_weights()
    return replace(
        model,
        cell_weights=fitted([cell for _, cells in outcomes for cell in cells], start.cells),
        rows_weights=fitted([rows for rows, _ in outcomes], start.rows),
    )


def judged(table: Field, rows: Sequence[Row], found: ExtractedTable) -> tuple[Sample, list[Sample]]:
    """Whether the set of rows is right, and whether each of the first rows' cells is."""
    truth, published = _keys(table, rows), _keys(table, found.rows)
    true_row = {j: truth[i] for i, j in pair_rows(truth, published)}
    cells = [
        (described[column.name], float(j in true_row and true_row[j][at] == published[j][at]))
        for j, described in enumerate(found.cell_features[:_MOST_JUDGED_ROWS])
        for at, column in enumerate(table.columns)
        if column.name in described
    ]
    return (found.features, float(len(truth) == len(published) == len(true_row))), cells


def _vocabulary(layouts: list[TableLayout]) -> TableModel:
    """A label must be left out twice, and never confirmed, so that one slip teaches nothing."""
    headings = Counter(
        (hashed("".join(band.words)), band.column)
        for layout in layouts
        for band in layout.bands
        if len(band.heading) > 1 and band.column
    )
    confirmed = {letters(t) for layout in layouts for texts in layout.texts.values() for t in texts}
    labels = Counter(label for layout in layouts for label in layout.left_out)
    return TableModel(
        headings=dict(p for p, count in reversed(headings.most_common(_MOST_LABELS)) if count > 1),
        left_out=tuple(
            label if label == DEDUCTIONS else hashed(label)
            for label, count in labels.most_common(_MOST_LABELS)
            if count > 1 and label not in confirmed
        ),
    )


def _keys(table: Field, rows: Sequence[Row] | Sequence[FoundRow]) -> list[Keys]:
    return [
        tuple(
            match_key(c, r.cells[c.name].value) if c.name in r.cells else "" for c in table.columns
        )
        for r in rows
    ]


def _implied(
    table: Field, examples: Sequence[TableExample], readings: list[list[RankedTable]]
) -> Iterator[UsualValue]:
    """Where nothing was read, the value that was confirmed most often, and at least twice."""
    entered: dict[tuple[Field, bool], Counter[str]] = {}
    spelled: dict[str, str] = {}
    for example, ranked in zip(examples, readings, strict=True):
        items = [item for best in ranked[:1] for item in best.candidate.rows]
        pairs = pair_rows(_keys(table, example.rows), _keys(table, items))
        # Other columns would put one sender's text into another's rows.
        for column in (c for c in table.columns if c.type is FieldType.NUMBER or c.options):
            printed = bool(ranked) and ranked[0].candidate.has_room_for(column.name)
            gaps = [
                example.rows[i].cells.get(column.name)
                for i, j in pairs
                if column.name not in items[j].cells and len(items[j].cells) > 1
            ]
            keys = {
                spelled.setdefault(match_key(column, v.value), v.value) if v else "" for v in gaps
            }
            entered.setdefault((column, printed), Counter()).update(keys)
    for (column, printed), counts in entered.items():
        # Changing a value is no more work than typing one, so only emptying it counts against it.
        emptied = counts.pop("", 0)
        for value, count in counts.most_common(1):
            if count >= 2 and count > emptied:
                yield UsualValue(column.name, value, printed)


def fitted(
    samples: Sequence[Sample], start: Mapping[str, float], firmness: float = _FIRMNESS
) -> dict[str, float]:
    if not samples:
        return dict(start)
    inputs = np.array([[features.get(name, 0) for name in start] for features, _ in samples], float)
    right = np.array([outcome for _, outcome in samples], float)
    weights = fit_logistic(inputs, right, list(start.values()), firmness)
    return {name: round(float(weight), 3) for name, weight in zip(start, weights, strict=True)}
