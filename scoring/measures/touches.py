"""Touch points: what the machine gave against what was delivered."""

from typing import Literal, NamedTuple

from scoring.comparison import EDITED, Cell, compare_records
from scoring.measures.outcomes import MISSED, SPURIOUS, WRONG, Points
from scoring.records import Record
from scoring.schema import Schema

Kind = Literal["add", "update", "delete"]
_KINDS: dict[str, Kind] = {MISSED: "add", WRONG: "update", SPURIOUS: "delete"}


class ValueChange(NamedTuple):
    """A field or cell that ended up different. `row` is the row's id, where it has one."""

    path: str
    row: str | None
    kind: Kind
    old: str | None
    new: str | None


class Touches(NamedTuple):
    """One document's points. A changed type is in `points`, but not in `by_field` or `changes`."""

    points: Points
    weighted_points: Points
    by_field: dict[str, Points]
    changes: list[ValueChange]


def count_touches(
    machine: Record | None,
    final: Record,
    schema: Schema,
    *,
    follow_ids: bool = True,
    cuts: int = 0,
) -> Touches:
    """Count by the fields of `schema`, the final type.

    Rows are followed by id, so a final row with none is new; it is paired, for the fewest edits,
    only with machine rows that have none either. Without `follow_ids`, all rows are paired so.
    A changed type is one point, which also pays for dropping the old type's fields.
    So is each of the `cuts` that a person added, removed or moved to get this document.
    """
    machine = machine or Record()
    compared = compare_records(final, machine, schema, EDITED, follow_ids=follow_ids)
    own = len(compared.cells) - sum(len(row.cells) for row in compared.rows)
    changes = _changes(compared.cells[:own], None)
    for row in compared.rows:
        sides = ((final, row.truth_index), (machine, row.published_index))
        ids = (record.tables[row.table][at].id for record, at in sides if at is not None)
        changes += _changes(row.cells, next(ids))
    retyped = machine.type is not None and machine.type != (final.type or schema.name)
    return Touches(
        Points(compared.tally.correct, compared.tally.edits + retyped + cuts),
        Points(compared.weighted_points.spp, compared.weighted_points.htp + retyped + cuts),
        {path: tally.points for path, tally in compared.by_field.items()},
        changes,
    )


def rework(log_rows: int, htp: int) -> int:
    """Logged edits beyond the points: repeated, or undone."""
    return max(0, log_rows - htp)


def _changes(cells: list[Cell], row: str | None) -> list[ValueChange]:
    return [
        ValueChange(
            cell.path,
            row,
            _KINDS[cell.outcome],
            cell.published.value if cell.published else None,
            cell.truth.value if cell.truth else None,
        )
        for cell in cells
        if cell.outcome in _KINDS
    ]
