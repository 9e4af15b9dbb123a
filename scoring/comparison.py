"""One record against the truth: the outcome of every field, cell and row."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import zip_longest
from math import fsum
from typing import NamedTuple

import msgspec

from scoring.characters import fold_case
from scoring.outcomes import (
    CORRECT,
    EMPTY,
    MISSED,
    SPURIOUS,
    WRONG,
    Evaluation,
    Outcome,
    Points,
    Tally,
    add_tallies,
    count_outcomes,
)
from scoring.pairing import Keys, Pairs, pair_rows
from scoring.positions import pair_by_place, same_place
from scoring.records import Record, Row, Value
from scoring.schema import Field, Schema
from scoring.values import edit_key, is_decimal, key_function, spaced_key

Scope = frozenset[str]
"""The paths to score, as `total`, `items` and `items.amount`."""

# Two more ways to compare, behind strict expected efficiency and touch points.
SPACED = "spaced"
EDITED = "edited"


class Cell(msgspec.Struct, gc=False):
    """A field, or a cell of a table. `path` is `total` or `items.amount`."""

    path: str
    outcome: Outcome
    truth: Value | None
    published: Value | None


class RowComparison(msgspec.Struct, gc=False):
    """Two paired rows, or one alone. The indexes count from 0 in their own records."""

    table: str
    truth_index: int | None
    published_index: int | None
    outcome: Outcome
    cells: list[Cell]


class Comparison(msgspec.Struct, gc=False):
    """`cells` holds the fields and then the cells of `rows`. `by_field` is keyed by path.

    `left_out` counts the true values that position evaluation skipped for having no box.
    """

    cells: list[Cell]
    rows: list[RowComparison]
    tables: dict[str, Outcome]
    by_field: dict[str, Tally]
    tally: Tally
    weighted_points: Points
    left_out: int

    @property
    def correct(self) -> bool:
        return self.tally.edits == 0


class _Group(NamedTuple):
    """The fields that are compared together: a table's columns, or the document's own."""

    table: str
    names: tuple[str, ...]
    paths: tuple[str, ...]
    weights: tuple[float, ...]
    keys: tuple[Callable[[str], str], ...]
    evaluation: str


class _Side(NamedTuple):
    """The rows that have something in them, and where each stands in its table."""

    indexes: list[int]
    values: list[tuple[Value | None, ...]]
    keys: list[Keys]


def compare_records(
    truth: Record,
    published: Record | None,
    schema: Schema,
    evaluation: str = Evaluation.VALUE,
    scope: Scope | None = None,
    *,
    follow_ids: bool = False,
) -> Comparison:
    """Score `published` by the fields of `schema`, the truth's type. None is all missed.

    With `follow_ids`, a row that has an id is paired by that alone.
    """
    published = published or Record()
    own, *tables = _groups(schema, evaluation, scope)
    ours, theirs = (tuple(map(record.fields.get, own.names)) for record in (truth, published))
    cells = _compare_cells(own, ours, theirs)
    left_out = len(ours) - len(cells)
    rows: list[RowComparison] = []
    table_outcomes = {}
    for group in tables:
        true_rows = truth.tables.get(group.table, [])
        found = _compare_rows(group, true_rows, published.tables.get(group.table, []), follow_ids)
        table_outcomes[group.table] = _whole([row.outcome for row in found])
        rows += found
        if evaluation == Evaluation.POSITION:
            given = (row.cells.get(name) for row in true_rows for name in group.names)
            left_out += sum(value is not None and value.box is None for value in given)
    for row in rows:
        cells += row.cells
    by_field = _tally_fields(cells)
    weighted = _weigh(by_field, (own, *tables))
    tally = add_tallies(by_field.values())
    return Comparison(cells, rows, table_outcomes, by_field, tally, weighted, left_out)


def strict_points(
    comparison: Comparison,
    truth: Record,
    published: Record | None,
    schema: Schema,
    scope: Scope | None = None,
) -> Points:
    """The expected points of a value comparison, if a spacing error is an edit too."""
    for cell in comparison.cells:
        ours, theirs = cell.truth, cell.published
        if cell.outcome != CORRECT or not ours or not theirs or ours.value == theirs.value:
            continue
        if fold_case(ours.value) != fold_case(theirs.value) and not (
            is_decimal(ours.value) and is_decimal(theirs.value)
        ):
            # The fewest edits may now come from another pairing, so start again.
            return compare_records(truth, published, schema, SPACED, scope).tally.points
    return comparison.tally.points


def mentioned_paths(records: Iterable[Record]) -> Scope:
    """What a gold file speaks of, even if only to call it empty. Nothing else is scored."""
    paths: set[str] = set()
    for record in records:
        paths.update(record.fields, record.tables)
        for table, rows in record.tables.items():
            names = {name for row in rows for name in (*row.cells, *row.blank)}
            paths.update(f"{table}.{name}" for name in names)
    return frozenset(paths)


def scored_paths(schema: Schema, scope: Scope | None = None) -> list[str]:
    """The paths of the type's fields and columns that are scored, in order."""
    return [path for group in _groups(schema, Evaluation.VALUE, scope) for path in group.paths]


@lru_cache(maxsize=1024)
def _groups(schema: Schema, evaluation: str, scope: Scope | None) -> tuple[_Group, ...]:
    def group(table: Field | None, fields: Sequence[Field]) -> _Group:
        prefix = f"{table.name}." if table else ""
        kept = [field for field in fields if scope is None or prefix + field.name in scope]
        # Gold that only ever calls a table empty speaks for all of its columns.
        fields = kept or (fields if table else ())
        return _Group(
            table.name if table else "",
            tuple(field.name for field in fields),
            tuple(prefix + field.name for field in fields),
            tuple(field.weight * (table.weight if table else 1) for field in fields),
            tuple(_key(field, evaluation) for field in fields),
            evaluation,
        )

    tables = (table for table in schema.tables if scope is None or table.name in scope)
    return (group(None, schema.scalars), *(group(table, table.columns) for table in tables))


def _key(field: Field, evaluation: str) -> Callable[[str], str]:
    if evaluation == SPACED:
        return partial(spaced_key, field)
    if evaluation == EDITED:
        return partial(edit_key, field)
    return key_function(field)


def _compare_cells(
    group: _Group, truth: Sequence[Value | None], published: Sequence[Value | None]
) -> list[Cell]:
    """With one side given as `()`, the other is an unpaired row: empty cells count for nothing."""
    by_place, by_text = group.evaluation == "position", group.evaluation == "text"
    cells = []
    outcome: Outcome
    for path, key, ours, theirs in zip_longest(group.paths, group.keys, truth, published):
        if ours is None:
            if theirs is None and not (truth and published):
                continue
            outcome = EMPTY if theirs is None else SPURIOUS
        elif by_place and ours.box is None:
            continue
        elif theirs is None:
            outcome = MISSED
        elif by_place:
            outcome = CORRECT if same_place(ours, theirs) else WRONG
        elif by_text:
            outcome = CORRECT if printed(ours) == printed(theirs) else WRONG
        elif ours.value == theirs.value or key(ours.value) == key(theirs.value):
            outcome = CORRECT
        else:
            outcome = WRONG
        cells.append(Cell(path, outcome, ours, theirs))
    return cells


def printed(value: Value) -> str:
    """The text on the page, for which the value stands in where none was recorded."""
    return value.text or value.value


def _compare_rows(
    group: _Group, truth: list[Row], published: list[Row], follow_ids: bool
) -> list[RowComparison]:
    ours, theirs = _side(group, truth), _side(group, published)
    if follow_ids:
        ids = [truth[at].id for at in ours.indexes], [published[at].id for at in theirs.indexes]
        pairs = _pair_by_id(ours, theirs, *ids)
    elif group.evaluation == Evaluation.POSITION:
        pairs = pair_by_place(ours.values, theirs.values)
    else:
        pairs = pair_rows(ours.keys, theirs.keys)
    partner = dict(pairs)
    rows = []
    for i in sorted(range(len(ours.indexes)), key=ours.indexes.__getitem__):
        j = partner.get(i)
        cells = _compare_cells(group, ours.values[i], () if j is None else theirs.values[j])
        outcomes = {cell.outcome for cell in cells} - {EMPTY}
        if outcomes:
            outcome = MISSED if j is None else CORRECT if outcomes == {CORRECT} else WRONG
            other = None if j is None else theirs.indexes[j]
            rows.append(RowComparison(group.table, ours.indexes[i], other, outcome, cells))
    alone = set(range(len(theirs.indexes))).difference(partner.values())
    for j in sorted(alone, key=theirs.indexes.__getitem__):
        cells = _compare_cells(group, (), theirs.values[j])
        rows.append(RowComparison(group.table, None, theirs.indexes[j], SPURIOUS, cells))
    return rows


def _side(group: _Group, rows: list[Row]) -> _Side:
    values = [tuple(map(row.cells.get, group.names)) for row in rows]
    indexes = [at for at, row in enumerate(values) if any(row)]
    if len(indexes) < len(values):
        values = [values[at] for at in indexes]
    columns = zip(*values, strict=True)
    if group.evaluation == Evaluation.TEXT:
        keyed = [[printed(value) if value else "" for value in column] for column in columns]
    else:
        # A value that is all punctuation has an empty loose key, and yet is filled.
        keyed = [
            [(key(value.value) or " ") if value else "" for value in column]
            for key, column in zip(group.keys, columns, strict=False)
        ]
    keys = list(zip(*keyed, strict=True))
    if group.evaluation == Evaluation.POSITION or len(set(keys)) < len(keys):
        # Rows that match alike can differ in confidence, so their order must not choose for us.
        order = sorted(range(len(keys)), key=lambda at: repr(values[at]))
        indexes = [indexes[at] for at in order]
        values, keys = [values[at] for at in order], [keys[at] for at in order]
    return _Side(indexes, values, keys)


def _pair_by_id(
    ours: _Side, theirs: _Side, our_ids: list[str | None], their_ids: list[str | None]
) -> Pairs:
    place = {row_id: j for j, row_id in enumerate(their_ids) if row_id}
    pairs = [(i, place.pop(row_id)) for i, row_id in enumerate(our_ids) if row_id in place]
    left, right = (
        [at for at, row_id in enumerate(ids) if not row_id] for ids in (our_ids, their_ids)
    )
    rest = pair_rows([ours.keys[i] for i in left], [theirs.keys[j] for j in right])
    return pairs + [(left[i], right[j]) for i, j in rest]


def _whole(rows: list[Outcome]) -> Outcome:
    """A table has the outcome that all of its rows share; any mixture is wrong."""
    kinds = set(rows) or {EMPTY}
    return kinds.pop() if len(kinds) == 1 else WRONG


def _tally_fields(cells: list[Cell]) -> dict[str, Tally]:
    outcomes: dict[str, list[Outcome]] = {}
    for cell in cells:
        outcomes.setdefault(cell.path, []).append(cell.outcome)
    return {path: count_outcomes(found) for path, found in outcomes.items()}


def _weigh(by_field: dict[str, Tally], groups: Sequence[_Group]) -> Points:
    weighted = [
        (weight, by_field[path])
        for group in groups
        for path, weight in zip(group.paths, group.weights, strict=True)
        if path in by_field
    ]
    return Points(
        fsum([weight * tally.correct for weight, tally in weighted]),
        fsum([weight * tally.edits for weight, tally in weighted]),
    )
