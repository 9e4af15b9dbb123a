"""One record against the truth: the outcome of every field, cell and row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import zip_longest
from math import fsum
from operator import attrgetter
from typing import NamedTuple

import msgspec

from scoring.measures.outcomes import (
    CORRECT,
    EMPTY,
    MISSED,
    OUTCOMES,
    SPURIOUS,
    WRONG,
    Evaluation,
    Outcome,
    Points,
    Tally,
    add_tallies,
    count_outcomes,
)
from scoring.measures.pairing import Keys, pair_rows
from scoring.measures.positions import pair_by_place, same_place
from scoring.parsing.characters import fold_case
from scoring.records import Record, Row, Value
from scoring.schema import Field, Schema
from scoring.values import edit_key, is_decimal, key_function, spaced_key

Scope = frozenset[str]
"""The paths to score, as `total`, `items` and `items.amount`."""

# Two more ways to compare, behind strict expected efficiency and touch points.
SPACED = "spaced"
EDITED = "edited"

_NOTHING = frozenset({EMPTY})
_RIGHT = frozenset({CORRECT, EMPTY})
_ONCE = {outcome: count_outcomes([outcome]) for outcome in OUTCOMES}
_canonical = attrgetter("value")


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


_Values = tuple[Value | None, ...]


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
    by_field = {cell.path: _ONCE[cell.outcome] for cell in cells} | _tally_columns(rows)
    for row in rows:
        cells += row.cells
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
        # A computed field is nobody's work, so it earns no point and costs none.
        fields = [field for field in fields if not field.formula]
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
    ours, theirs = _filled_rows(group, truth), _filled_rows(group, published)
    partner = {}
    left, right = ours, theirs
    if follow_ids:
        place = {published[j].id: j for j in theirs if published[j].id}
        partner = {i: place.pop(truth[i].id) for i in ours if truth[i].id in place}
        left = {i: values for i, values in ours.items() if not truth[i].id}
        right = {j: values for j, values in theirs.items() if not published[j].id}
    if left and right:
        partner |= _pair(group, left, right)
    rows = []
    for i, values in ours.items():
        j = partner.get(i)
        cells = _compare_cells(group, values, () if j is None else theirs.pop(j))
        outcomes = {cell.outcome for cell in cells}
        if not outcomes <= _NOTHING:
            outcome: Outcome = MISSED if j is None else CORRECT if outcomes <= _RIGHT else WRONG
            rows.append(RowComparison(group.table, i, j, outcome, cells))
    for j, values in theirs.items():
        rows.append(
            RowComparison(group.table, None, j, SPURIOUS, _compare_cells(group, (), values))
        )
    return rows


def _filled_rows(group: _Group, rows: list[Row]) -> dict[int, _Values]:
    """The rows that have something in them, by their place in the table."""
    names = group.names
    return {
        at: values for at, row in enumerate(rows) if any(values := tuple(map(row.cells.get, names)))
    }


def _pair(group: _Group, ours: dict[int, _Values], theirs: dict[int, _Values]) -> dict[int, int]:
    if group.evaluation == Evaluation.POSITION:
        left, right = _by_content(ours), _by_content(theirs)
        pairs = pair_by_place([ours[i] for i in left], [theirs[j] for j in right])
    else:
        by_text = group.evaluation == Evaluation.TEXT
        (left, our_texts), (right, their_texts) = _texts(ours, by_text), _texts(theirs, by_text)
        pairs = pair_rows(our_texts, their_texts, () if by_text else group.keys)
    return {left[i]: right[j] for i, j in pairs}


def _texts(rows: dict[int, _Values], by_text: bool) -> tuple[list[int], list[Keys]]:
    spelling = printed if by_text else _canonical
    texts = {
        at: tuple(map(spelling, row) if all(row) else [spelling(v) if v else "" for v in row])  # type: ignore[arg-type]
        for at, row in rows.items()
    }
    if len(set(texts.values())) == len(texts):
        return list(texts), list(texts.values())
    order = _by_content(rows)
    return order, [texts[at] for at in order]


def _by_content(rows: dict[int, _Values]) -> list[int]:
    """Rows that read alike can differ in confidence, so their order must not choose for us."""
    return sorted(rows, key=lambda at: msgspec.msgpack.encode(rows[at], enc_hook=float))


def _whole(rows: list[Outcome]) -> Outcome:
    """A table has the outcome that all of its rows share; any mixture is wrong."""
    kinds = set(rows) or {EMPTY}
    return kinds.pop() if len(kinds) == 1 else WRONG


def _tally_columns(rows: list[RowComparison]) -> dict[str, Tally]:
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    for row in rows:
        for cell in row.cells:
            outcomes[cell.path].append(cell.outcome)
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
