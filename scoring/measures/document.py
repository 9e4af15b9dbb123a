"""One document's outcome, and what it adds to the totals. It holds counts and never a value."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Any, Final, NamedTuple

import msgspec

from scoring.comparison import Cell, Comparison
from scoring.measures.blocks import POINTS
from scoring.measures.causes import cause_of
from scoring.measures.outcomes import (
    CORRECT,
    EMPTY,
    MISSED,
    OUTCOMES,
    WRONG,
    Points,
    Tally,
    count_outcomes,
)
from scoring.measures.totals import CONFIDENCE, MILLIONTHS, Entry, Measure
from scoring.measures.touches import Touches
from scoring.records import E_INVOICE, Record, filled_values
from scoring.schema import Schema
from scoring.values import NUMERIC, is_decimal

MACHINE: Final = "machine"
FINAL: Final = "final"
# What a tally counts: all of a document's values, those of one field or column, the whole rows
# of a table, or the table as one thing.
DOCUMENT, FIELDS, ROWS, TABLES = LEVELS = ("document", "fields", "rows", "tables")

OBSERVED = Measure("document", "observed", POINTS, spread=True)
STRICT = Measure("document", "strict", POINTS, spread=True)
OBSERVED_WEIGHTED = Measure("document", "observed weighted", POINTS, True, MILLIONTHS)
EXPECTED_WEIGHTED = Measure("document", "expected weighted", POINTS, True, MILLIONTHS)
WITHOUT_BOX = Measure("document", "without box", ("values",))
FIELD_POINTS = Measure("field", "points", POINTS)
CAUSES_BY_FIELD = Measure("field", "causes")
GAPS = Measure("field", "gaps", ("gap",), spread=True, scale=MILLIONTHS**2)
UNPARSED = Measure("field", "unparsed")
FILLED = Measure(CONFIDENCE, "filled")
LEFT_EMPTY = Measure(CONFIDENCE, "left empty")
TYPES = Measure(CONFIDENCE, "types")

# Its square still fits in a float.
_LARGEST_GAP = 1e100


@cache
def tallies(stage: str, evaluation: str, level: str = DOCUMENT) -> Measure:
    """Keyed by the document's type or, below that level, by path."""
    section = "document" if level == DOCUMENT else "field"
    return Measure(section, f"{stage} {evaluation} {level}", OUTCOMES, spread=True)


@cache
def wholly_correct(stage: str, evaluation: str) -> Measure:
    return Measure("document", f"{stage} {evaluation} wholly correct")


@cache
def filled_in_field(path: str) -> Measure:
    return Measure(CONFIDENCE, f"filled {path}")


class ValueResult(NamedTuple):
    """A machine value against the truth, by value. `gap` is how far off a wrong number is."""

    path: str
    outcome: str
    confidence: float | None = None
    cause: str = ""
    gap: float | None = None
    unparsed: bool = False


class DocumentOutcome(msgspec.Struct, gc=False):
    """`tallies` is keyed by stage, evaluation and level, and then by path.

    `classified` is the type that the machine chose and its confidence, where types are scored.
    """

    type: Any
    tallies: dict[tuple[str, str, str], dict[str, Tally]] = {}
    values: list[ValueResult] = []
    points: dict[Measure, Points] = {}
    points_by_field: dict[str, Points] = {}
    classified: tuple[Any, float | None] | None = None
    without_box: int = 0

    def tally(self, stage: str = MACHINE, evaluation: str = "value") -> Tally:
        return self.tallies.get((stage, evaluation, DOCUMENT), {}).get("", Tally())

    def count(self, compared: Comparison, stage: str = MACHINE, evaluation: str = "value") -> None:
        """Take in a comparison with the truth."""
        rows = defaultdict(list)
        for row in compared.rows:
            rows[row.table].append(row.outcome)
        levels = {
            DOCUMENT: {"": compared.tally} if any(compared.tally) else {},
            FIELDS: compared.by_field,
            ROWS: {table: count_outcomes(found) for table, found in rows.items()},
            TABLES: {table: count_outcomes([found]) for table, found in compared.tables.items()},
        }
        self.tallies |= {(stage, evaluation, level): own for level, own in levels.items() if own}
        if stage == MACHINE:
            self.without_box += compared.left_out

    def explain(
        self, compared: Comparison, machine: Record | None, schema: Schema, strict: Points
    ) -> None:
        """Take in the details of the machine's comparison by value."""
        of_empty = machine.empty_confidence if machine else {}
        for cell in compared.cells:
            confidence = cell.published.confidence if cell.published else of_empty.get(cell.path)
            if cell.outcome in (CORRECT, EMPTY):
                self.values.append(ValueResult(cell.path, cell.outcome, confidence))
            else:
                cause, size = cause_of(cell) or "", _size_of_error(cell, schema)
                self.values.append(ValueResult(cell.path, cell.outcome, confidence, cause, *size))
        if compared.cells:
            self.points |= {EXPECTED_WEIGHTED: compared.weighted_points, STRICT: strict}

    def review(self, touches: Touches) -> None:
        self.points |= {OBSERVED: touches.points, OBSERVED_WEIGHTED: touches.weighted_points}
        self.points_by_field = {path: own for path, own in touches.by_field.items() if any(own)}

    def entries(self) -> Iterator[Entry]:
        for (stage, evaluation, level), by_path in self.tallies.items():
            if level != DOCUMENT:
                yield tallies(stage, evaluation, level), by_path.items()
                continue
            yield tallies(stage, evaluation), [(self.type, by_path[""])]
            if not by_path[""].edits:
                yield wholly_correct(stage, evaluation), [(self.type, ())]
        yield from ((measure, [("", points)]) for measure, points in self.points.items())
        yield FIELD_POINTS, self.points_by_field.items()
        yield WITHOUT_BOX, [("", (self.without_box,))]
        if self.classified:
            chosen, confidence = self.classified
            yield TYPES, [((confidence, self.type, chosen), ())]
        yield from self._value_entries()

    def _value_entries(self) -> Iterator[Entry]:
        found: dict[Measure, list[Any]] = defaultdict(list)
        for path, outcome, confidence, cause, gap, unparsed in self.values:
            if cause:
                found[CAUSES_BY_FIELD].append(((path, cause), ()))
                if gap is not None:
                    found[GAPS].append((path, (gap,)))
                elif unparsed:
                    found[UNPARSED].append((path, ()))
            if confidence is None:
                continue
            pair = ((confidence, not cause), ())
            if outcome in (EMPTY, MISSED):
                found[LEFT_EMPTY].append(pair)
            else:
                found[FILLED].append(pair)
                found[filled_in_field(path)].append(pair)
        yield from found.items()


def is_e_invoice(machine: Record) -> bool:
    """Such a document is reported apart: reading data says nothing of how well print is read."""
    return any(value.source == E_INVOICE for _, value in filled_values(machine))


def _size_of_error(cell: Cell, schema: Schema) -> tuple[float | None, bool]:
    """How far off a wrong amount or number is, and whether it is no number at all."""
    if cell.outcome != WRONG or schema.paths[cell.path].type not in NUMERIC:
        return None, False
    assert cell.truth and cell.published
    truth, published = cell.truth.value, cell.published.value
    if not (is_decimal(truth) and is_decimal(published)):
        return None, True
    return min(float(abs(Decimal(truth) - Decimal(published))), _LARGEST_GAP), False
