"""Reads a table in every way that applies, and lets the evidence choose."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from extraction.engine.tables.evidence import adds_up, multiplies, trimmed
from extraction.engine.tables.grid import Habits, read_grid
from extraction.engine.tables.headers import Header, HeaderFinder
from extraction.engine.tables.items import Reading
from extraction.engine.tables.labels import DEDUCTIONS
from extraction.engine.tables.layouts import TableLayout, is_known_to_have_no_rows, read_remembered
from extraction.engine.tables.lines import Line, read_lines
from extraction.engine.tables.model import TableModel
from extraction.engine.tables.skew import relined
from extraction.engine.tables.till import read_till
from extraction.engine.tables.vocabulary import Role, column_roles, letters
from reading.pages import Page
from scoring.schema import Field

_TRUST = {"memory": 3.0, "header": 1.5, "place": 0.3, "till": 0.0}
_MOST_HEADERS = 8
# The merit of a full table under a header, whose rows multiply and add up.
_BEYOND_DOUBT = 8.0


def ranked_readings(
    table: Field,
    pages: Sequence[Page],
    locale: str,
    layouts: Sequence[TableLayout],
    totals: Sequence[Decimal],
    model: TableModel,
) -> list[Reading]:
    """The readings that found rows, the best first."""
    scored: list[tuple[float, Reading]] = []
    for penalty, lines in _linings(pages, locale):
        if scored and max(merit for merit, _ in scored) > _BEYOND_DOUBT:
            break
        readings = [
            trimmed(reading, totals) if reading.method != "memory" else reading
            for reading in _readings(table, lines, locale, layouts, model)
            if reading.items
        ]
        # Layouts that agree outvote a single careless review.
        votes = Counter(_values(reading) for reading in readings if reading.method == "memory")
        for reading in readings:
            support = 0.4 * votes[_values(reading)]
            scored.append((_merit(table, reading, totals) + support - penalty, reading))

    return [reading for _, reading in sorted(scored, key=lambda pair: -pair[0])]


def _linings(pages: Sequence[Page], locale: str) -> Iterator[tuple[float, list[Line]]]:
    lines = read_lines(pages, locale)
    yield 0.0, lines

    if straightened := relined(pages, lines):
        yield 0.1, read_lines(straightened, locale)


def _readings(
    table: Field, lines: list[Line], locale: str, layouts: Sequence[TableLayout], model: TableModel
) -> Iterator[Reading]:
    if is_known_to_have_no_rows(lines, layouts):
        return
    for layout in layouts:
        if reading := read_remembered(table, lines, layout, locale):
            yield reading
    taught = {
        band.heading: band.column
        for layout in reversed(layouts)
        for band in layout.bands
        if band.column and band.heading
    }
    repeats: dict[tuple[str | None, ...], list[Header]] = {}
    for header in HeaderFinder(table, model.headings | taught).find(lines):
        meaning = tuple(band.column for band in header.bands if band.column)
        repeats.setdefault(meaning, []).append(header)
    habits = Habits(locale, left_out=model.left_out)
    for headers in list(repeats.values())[:_MOST_HEADERS]:
        yield read_grid(table, lines, headers, habits, "header")
    if Role.DESCRIPTION in column_roles(table):
        # Neighbours may be other senders, whose habits with deductions say little about this one.
        labels = (label for layout in layouts for label in layout.left_out if label != DEDUCTIONS)
        left_out = (*model.left_out, *labels, *(layouts[0].left_out if layouts else ()))
        confirmed = {letters(t) for each in layouts for texts in each.texts.values() for t in texts}
        yield from read_till(table, lines, locale, tuple(x for x in left_out if x not in confirmed))


def _values(reading: Reading) -> tuple[frozenset[tuple[str, str]], ...]:
    return tuple(
        frozenset((name, cell.value) for name, cell in item.cells.items()) for item in reading.items
    )


def _merit(table: Field, reading: Reading, totals: Sequence[Decimal]) -> float:
    items = reading.items
    products = [multiplies(item) for item in items]
    filled = sum(len(item.cells) for item in items) / len(items) / len(table.columns)
    described = column_roles(table).get(Role.DESCRIPTION)
    names = [item.cells.get(described.name) for item in items] if described else []
    nameless = sum(not name or len(letters(name.value)) < 3 for name in names) / len(items)
    return (
        _TRUST[reading.method]
        + 2.5 * adds_up(reading, totals)
        + (products.count(True) - 0.5 * products.count(False)) / len(items)
        + 3 * filled
        - 2.5 * nameless
        + 0.15 * min(len(items), 6)
    )
