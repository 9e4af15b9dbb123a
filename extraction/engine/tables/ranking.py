"""Reads a table in every way that applies, and lets the evidence choose."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from math import log1p
from statistics import median
from typing import NamedTuple

from extraction.engine.layout import layout_of
from extraction.engine.table_layout import Meaning, TableLayout
from extraction.engine.tables.arithmetic import adds_up, adds_up_to, multiplies, reconciled, sum_of
from extraction.engine.tables.candidates import Method, TableCandidate
from extraction.engine.tables.grids.columns import TableHeader
from extraction.engine.tables.grids.finding import Grid, grids_by_alignment, grids_by_headings
from extraction.engine.tables.grids.meanings import interpret
from extraction.engine.tables.grids.own_columns import heading_fit, own_headings, relevance
from extraction.engine.tables.grids.rows import ReadingHabits, read_grid
from extraction.engine.tables.learning.layouts import is_known_to_have_no_rows, read_remembered
from extraction.engine.tables.lists import read_lists
from extraction.engine.tables.model import Features, TableModel, base_weights, odds
from extraction.engine.tables.own.cells import CellReader
from extraction.engine.tables.own.reading import read_own_table
from extraction.engine.tables.receipts import read_receipt
from extraction.engine.tables.skew import relined
from extraction.engine.tables.tokens import TokenLine, letters, read_lines
from extraction.engine.tables.vocabulary import (
    DEDUCTIONS,
    FIGURES,
    column_meanings,
    hashed,
    heading_meanings,
    is_priced,
    opens_with,
)
from reading.pages import Page
from scoring.schema import Field

_MOST_GRIDS = 5
# A till has no room for columns, so it sets figures among and under its names.
_WIDEST_ROLL = 29  # In heights of print.


class RankedTable(NamedTuple):
    merit: float
    features: Features
    candidate: TableCandidate


def ranked_candidates(
    table: Field,
    pages: Sequence[Page],
    locale: str,
    layouts: Sequence[TableLayout],
    totals: Collection[Decimal],
    model: TableModel,
) -> list[RankedTable]:
    """The ways of reading that found rows, the best first."""
    lines = read_lines(pages, locale)
    if is_known_to_have_no_rows(lines, layouts):
        return []
    ranked = list(_ranked(table, pages, locale, layouts, totals, model))
    best = max(ranked, key=lambda each: each.merit, default=None)
    is_beyond_doubt = best and best.features["adds up"] and best.features["multiplies"] == 1
    if not is_beyond_doubt and (straightened := relined(pages, lines)):
        again = _ranked(table, straightened, locale, layouts, totals, model)
        ranked += [each._replace(merit=each.merit - 0.1) for each in again]
    return sorted(ranked, key=lambda each: -each.merit)


def _ranked(
    table: Field,
    pages: Sequence[Page],
    locale: str,
    layouts: Sequence[TableLayout],
    totals: Collection[Decimal],
    model: TableModel,
) -> Iterator[RankedTable]:
    lines = read_lines(pages, locale)
    habits = ReadingHabits(locale, left_out=_left_out(layouts, model))
    # Under a header, what other senders' reviewers left out is no reason to drop a row.
    headed_habits = ReadingHabits(locale, left_out=_left_out(layouts, TableModel()))
    cells = CellReader(layout_of(pages), locale)
    if is_priced(table):
        grids = list(_read_grids(table, lines, habits, headed_habits, totals, model))
        cells.settle_dates(table, (row for grid in grids for row in grid.rows))
    else:
        grids = list(read_own_table(table, lines, cells, model.headings))
    found = (
        *filter(None, (read_remembered(table, lines, layout, locale) for layout in layouts)),
        *grids,
        *read_receipt(table, lines, locale, habits.left_out),
        *read_lists(table, lines),
    )
    candidates = [each for each in (reconciled(each, totals) for each in found) if each.rows]
    # Layouts that agree outvote a single careless review.
    votes = Counter(_values(each) for each in candidates if each.method == "memory")
    methods = {(_values(each), each.method) for each in candidates}
    agreeing = Counter(values for values, _ in methods)
    headed = {row.line for each in candidates if _is_well_headed(each) for row in each.rows}
    is_roll = bool(candidates) and _is_till_roll(lines)
    for candidate in candidates:
        features = _features(table, lines, candidate, totals)
        features["remembered alike"] = votes[_values(candidate)]
        is_headed = any(row.line in headed for row in candidate.rows)
        features["ignores a header"] = (
            is_headed and candidate.method in ("till", "place") and not is_roll
        )
        features["grid on a till roll"] = is_roll and candidate.method in ("header", "alignment")
        features["figures in name"] = is_roll * _share_with_figures_in_name(table, candidate)
        features["read alike"] = agreeing[_values(candidate)] > 1
        if not _is_mere_numbers(table, candidate, features):
            yield RankedTable(odds(features, base_weights().ranking), features, candidate)


def _read_grids(
    table: Field,
    lines: Sequence[TokenLine],
    habits: ReadingHabits,
    headed_habits: ReadingHabits,
    totals: Collection[Decimal],
    model: TableModel,
) -> Iterator[TableCandidate]:
    """A header that is printed again, as on each page, goes on with the same table."""
    own = own_headings(table)
    grids: dict[Method, list[Grid]] = {
        "header": list(grids_by_headings(lines, own)),
        "alignment": list(grids_by_alignment(lines, own)),
    }
    for method, found in grids.items():
        repeats: dict[object, list[Grid]] = {}
        for grid in found:
            heading = "".join(line.label for line in lines[grid.first : grid.last + 1])
            repeats.setdefault(heading or grid.first, []).append(grid)
        # A dense page has dozens of small grids, and reading them all would be slow.
        for same in sorted(repeats.values(), key=lambda same: -sum(g.size for g in same))[
            :_MOST_GRIDS
        ]:
            for at, grid in enumerate(same):
                if header := interpret(table, grid, lines, totals, model.headings):
                    later = (each for each in same[at:] if each.first != grid.first)
                    again = (_repeated(header, each, method) for each in later)
                    own_habits = headed_habits if header.last >= header.first else habits
                    yield read_grid(table, lines, [header, *again], own_habits, method)
                    break


def _repeated(header: TableHeader, grid: Grid, method: Method) -> TableHeader:
    """The same columns, where a later page has them."""
    if method == "alignment" or len(grid.columns) != len(header.columns):
        return TableHeader(grid.first, grid.last, header.columns)
    pairs = zip(header.columns, grid.columns, strict=True)
    columns = (column.moved(again.left - column.left) for column, again in pairs)
    return TableHeader(grid.first, grid.last, tuple(columns))


def _left_out(layouts: Sequence[TableLayout], model: TableModel) -> tuple[str, ...]:
    """The labels that people left out, and did not confirm elsewhere."""
    labels = (label for layout in layouts for label in layout.left_out if label != DEDUCTIONS)
    left_out = (*model.left_out, *labels, *(layouts[0].left_out if layouts else ()))
    confirmed = {letters(t) for each in layouts for texts in each.texts.values() for t in texts}
    confirmed |= set(map(hashed, confirmed))
    return tuple(label for label in left_out if label not in confirmed)


def _is_till_roll(lines: Sequence[TokenLine]) -> bool:
    """A scan may show a roll with any margin around it. Other pages are as wide as their paper."""
    left = min(line.tokens[0].left for line in lines)
    right = max(line.tokens[-1].right for line in lines)
    width = right - left if lines[0].source.page.source == "ocr" else 0.85
    return width / median(line.em for line in lines) < _WIDEST_ROLL


def _share_with_figures_in_name(table: Field, candidate: TableCandidate) -> float:
    column = column_meanings(table).get(Meaning.DESCRIPTION)
    names = [
        row.cells[column.name] for row in candidate.rows if column and column.name in row.cells
    ]
    return sum(any(t.has_cents for t in name.tokens) for name in names) / len(candidate.rows)


def _is_mere_numbers(table: Field, candidate: TableCandidate, features: Features) -> bool:
    """Labelled numbers, such as a card's and a terminal's, line up as well as items do."""
    has_cents = any(str(amount)[-3:-2] == "." for amount in candidate.later)
    is_suspect = candidate.method == "alignment" or (candidate.method == "till" and has_cents)
    if not is_priced(table) or not is_suspect:
        return False
    figures = (t for row in candidate.rows for t in row.line.tokens if t.number is not None)
    is_supported = features["adds up"] or features["multiplies"] or _is_well_headed(candidate)
    return not is_supported and all(token.text.isdigit() for token in figures)


def _values(candidate: TableCandidate) -> tuple[frozenset[tuple[str, str]], ...]:
    return tuple(
        frozenset((name, cell.value) for name, cell in row.cells.items()) for row in candidate.rows
    )


def _features(
    table: Field, lines: list[TokenLine], candidate: TableCandidate, totals: Collection[Decimal]
) -> Features:
    rows, columns = candidate.rows, candidate.columns
    products = [multiplies(row) for row in rows]
    described = column_meanings(table).get(Meaning.DESCRIPTION)
    names = [row.cells.get(described.name) for row in rows] if described else []
    texts = [name.value for name in names if name]
    headed = [column for column in columns if column.column and column.heading]
    features: Features = {
        candidate.method: 1,
        "aligned without a header": candidate.method == "alignment" and not headed,
        "adds up": adds_up(candidate, totals),
        "multiplies": products.count(True) / len(rows),
        "does not multiply": products.count(False) / len(rows),
        "filled": sum(len(row.cells) for row in rows) / len(rows) / len(table.columns),
        "nameless": (len(names) - sum(_is_a_name(text) for text in texts)) / len(rows),
        "named with a number": sum(map(_opens_with_a_code, texts)) / len(rows),
        "rows": min(len(rows), 6) / 6,
        "uneven rows": len({frozenset(row.cells) for row in rows}) > 1,
    }
    if is_priced(table):
        is_aside = candidate.header and abs(sum_of(rows)) < max(map(abs, totals), default=0) / 5
        # A grid of charges and discounts has a sum of its own, which is no sign of the items.
        features["adds up"] = features["adds up"] and not is_aside
        return features | {
            "adds up to a total": adds_up_to(candidate, totals),
            "several add up": features["adds up"] and len(rows) > 1,
            "known headings": min(_known_headings(candidate), 4) / 4,
            "named like sums": sum(opens_with(row.line, "totals") for row in rows) / len(rows),
            "figure without a heading": bool(headed)
            and any(c.meaning in FIGURES and not c.heading for c in columns),
            "heading unused": _has_unused_heading(candidate),
            "tax summary": _is_tax_summary(candidate),
            "no amounts": sum(Meaning.AMOUNT not in row.figures for row in rows) / len(rows),
        }
    fields = {column.name: column for column in table.columns}
    fits = {c.column: heading_fit(c.words, fields[c.column]) for c in headed if c.column in fields}
    fits |= candidate.fits
    counts = Counter(word for line in lines for word in line.source.terms)
    is_grid = candidate.method in ("header", "alignment")
    header = candidate.header
    start = header.last + 1 if header and header.last > 0 else lines.index(rows[0].line)
    cells = [cell.text for row in rows for cell in row.cells.values()]
    return (
        features
        | relevance(table, counts, lines[:start], cells)
        | {
            "aligned without a header": is_grid and max(fits.values(), default=0) < 1.5,
            "nameless": 0 if is_grid else features["nameless"],
            "named with a number": 0 if is_grid else features["named with a number"],
            "own table as a receipt": (candidate.method == "till") * (3 - 2 * _is_till_roll(lines)),
            "own headings": sum(min(fits.get(name, 0), 3) for name in fields) / 3 / len(fields),
            "own section": min(candidate.title_fit, 3) / 2,
            "many rows": log1p(len(rows)),
        }
    )


def _known_headings(candidate: TableCandidate) -> int:
    columns = candidate.columns
    return sum(bool(heading_meanings(column.words)) for column in columns)


def _is_well_headed(candidate: TableCandidate) -> bool:
    columns = candidate.columns
    return _known_headings(candidate) >= max(2, min(3, len(columns)))


def _has_unused_heading(candidate: TableCandidate) -> bool:
    columns = candidate.columns
    return any(
        column.meaning is not meaning and heading_meanings(column.words).get(meaning) == 1
        for column in columns
        for meaning in (Meaning.DESCRIPTION, Meaning.QUANTITY)
    )


def _is_tax_summary(candidate: TableCandidate) -> bool:
    columns = candidate.columns
    named = {meaning for column in columns for meaning in heading_meanings(column.words)}
    has_items = not named.isdisjoint((Meaning.DESCRIPTION, Meaning.QUANTITY))
    is_rated = all(
        opens_with(r.line, "tax", "including") or len(r.line.label) < 4 for r in candidate.rows
    )
    return is_rated and not has_items


def _opens_with_a_code(text: str) -> bool:
    first = text.split()[0]
    return first.isdigit() or sum(map(str.isdigit, first)) > 2


def _is_a_name(text: str) -> bool:
    return len(letters(text)) >= (3 if text.isascii() else 2)
