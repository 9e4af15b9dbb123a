"""Every way in which the printed tables may fill a table of the user's own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from extraction.engine.evidence.paraphrases import topic_of
from extraction.engine.table_layout import PrintedColumn
from extraction.engine.tables.candidates import FoundCell, FoundRow, TableCandidate
from extraction.engine.tables.grids.columns import TableHeader
from extraction.engine.tables.grids.own_columns import heading_fit
from extraction.engine.tables.own.cells import CellReader, ends_of, part_codes, part_units
from extraction.engine.tables.own.matching import (
    CLEAR_FIT,
    Match,
    is_about,
    match_by_fit,
    match_by_order,
)
from extraction.engine.tables.own.pieces import Tokens, is_figure
from extraction.engine.tables.own.rows import PrintedRow, RowReader
from extraction.engine.tables.own.sheets import Column, Sheet, sheets_in
from extraction.engine.tables.own.turned import Turned, blocks, transposed
from extraction.engine.tables.tokens import TokenLine, in_reading_order
from extraction.engine.tables.vocabulary import known
from extraction.engine.text import terms
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC

# A long report has hundreds of runs of lines that may be tables. Only the likeliest are read.
_MOST_SHEETS = 40
# The fit of a column that is made from others, and so has no heading of its own.
_DERIVED_FIT = 1.5

Matches = dict[Field, Match]


def read_own_table(
    table: Field, lines: Sequence[TokenLine], cells: CellReader, taught: Mapping[str, str]
) -> Iterator[TableCandidate]:
    """`taught` maps hashed headings to the columns that they filled in confirmed tables."""
    sheets = sheets_in(tuple(lines))
    matched = {sheet: match_by_fit(table, sheet.columns, taught) for sheet in sheets}
    likeliest = sorted(sheets, key=lambda own: -sum(match.fit for match in matched[own].values()))
    repeats: dict[object, list[TableCandidate]] = defaultdict(list)
    for sheet in sorted(likeliest[:_MOST_SHEETS], key=lambda own: own.first):
        again = (
            s.first for s in sheets if s.first > sheet.last and s.headings == sheet.headings != ()
        )
        for number, found in enumerate(
            _upright(table, sheet, lines, next(again, len(lines)), matched[sheet], cells)
        ):
            yield found
            clear = frozenset(name for name, fit in found.fits.items() if fit >= CLEAR_FIT)
            same = repeats[
                clear if len(clear) > 1 else sheet.headings, round(sheet.columns[0].left, 1)
            ]
            is_new = not same or lines.index(same[-1].rows[-1].line) < sheet.first
            if not number and sheet.headings and found.rows and is_new:
                same.append(found)
    # A header that is printed again, on each page or over each section, goes on with the table.
    for parts in (parts for parts in repeats.values() if len(parts) > 1):
        rows = [row for part in parts for row in part.rows]
        yield replace(parts[0], rows=rows, title_fit=parts[0].title_fit * _is_one_table(parts))
    for turned in (blocks(table, lines), *(transposed(sheet, lines) for sheet in sheets)):
        yield from _turned(table, turned, cells, taught)


def _is_one_table(parts: Sequence[TableCandidate]) -> bool:
    """Not if only the first has a title that names it, and another stands on the same page."""
    first, second = parts[:2]
    return second.rows[0].line.page != first.rows[-1].line.page or second.title_fit > 0


def _upright(
    table: Field,
    sheet: Sheet,
    lines: Sequence[TokenLine],
    end: int,
    matches: Matches,
    cells: CellReader,
) -> Iterator[TableCandidate]:
    """The whole sheet, and then each section whose title names the table."""
    matches = _names_before_codes(table, matches)
    signed = _debit_and_credit(table, sheet.columns, matches)
    period = _period(table, matches)
    matches = {field: match for field, match in matches.items() if field not in period} | period
    left = [own for own in table.columns if own not in matches and own not in signed]
    # These come from a title or from part of a cell, where there is a name for them to go with.
    derived = [own for own in left if _is_derived(own) and _names(table, own)]
    matches = matches | match_by_order(
        [f for f in left if f not in derived], sheet.columns, matches
    )
    used = [
        *(match.column for match in matches.values()),
        *(c for own in signed.values() for c in own),
    ]
    if len(used) < min(2, len(table.columns)):
        return
    places = list(map(sheet.columns.index, used))
    last = max(places) + 1
    while last < len(sheet.columns) and sheet.columns[last].has_figures:
        last += 1
    printed = RowReader(sheet, sheet.columns[min(places) : last], used, lines).read(end)
    printed = [row for row in printed if not row.is_total or _keeps_totals(table, row)]
    sections = [list(rows) for _, rows in groupby(printed, lambda row: row.section)]
    named = [rows for rows in sections if _title_fit(table, rows)]
    is_one_of_several = len(named) == 1 < len(sections)
    is_one_of_several &= not any(is_about(field, "section") for field in derived)
    for rows in (printed, *named[:is_one_of_several]):
        found = _candidate(table, sheet.first, sheet.last, rows, matches, cells)
        pairs = list(zip(found.rows, rows, strict=True))
        for field, (debit, credit) in signed.items():
            found.fits[field.name] = CLEAR_FIT
            _fill_signed(field, debit, credit, pairs, cells)
        for side, (field, (column, _)) in enumerate(period.items()):
            for own, row in pairs:
                if ends := ends_of(row.cells.get(column, ())):
                    _fill(own, field, ends[side], cells)
        for field in derived:
            if _derive(table, field, pairs, matches):
                found.fits[field.name] = _DERIVED_FIT
            elif spare := match_by_order([field], sheet.columns, matches).get(field):
                for own, row in pairs:
                    _fill(own, field, row.cells.get(spare.column, ()), cells)
        _carry_dates_down(table, found.rows)
        has_figures = [f.name for f in matches if f.type in NUMERIC] + [f.name for f in signed]
        found.rows = [
            row
            for row in found.rows
            if len(row.cells) >= min(2, len(table.columns))
            if len(row.cells) > 2 or not has_figures or not row.cells.keys().isdisjoint(has_figures)
        ]
        titles = [heading_fit(column.words, table) for column in sheet.columns[: min(places) + 1]]
        if sheet.beside:
            titles += [heading_fit((word,), table) for words in sheet.headings for word in words]
        found.title_fit = max(_title_fit(table, rows), *titles)
        yield found


def _title_fit(table: Field, rows: Sequence[PrintedRow]) -> float:
    """How well the title that all the rows stand under names the table."""
    is_one_section = bool(rows) and rows[0].section == rows[-1].section
    return heading_fit(terms(in_reading_order(rows[0].section)), table) if is_one_section else 0.0


def _turned(
    table: Field, turned: Turned, cells: CellReader, taught: Mapping[str, str]
) -> Iterator[TableCandidate]:
    columns, rows = turned
    matches = match_by_fit(table, columns, taught) if rows else {}
    if sum(match.fit >= CLEAR_FIT for match in matches.values()) >= max(2, len(table.columns) / 2):
        left = [field for field in table.columns if field not in matches]
        matches |= match_by_order(left[:1], columns[:1], matches)
        yield _candidate(table, 0, 0, rows, matches, cells)


def _candidate(
    table: Field,
    first: int,
    last: int,
    rows: Sequence[PrintedRow],
    matches: Matches,
    cells: CellReader,
) -> TableCandidate:
    found = [FoundRow(row.line) for row in rows]
    for own, row in zip(found, rows, strict=True):
        for field, (column, _) in matches.items():
            _fill(own, field, row.cells.get(column, ()), cells)
    columns = tuple(
        PrintedColumn(c.left, c.right, "words", field.name, heading=" ".join(c.words))
        for field, (c, _) in matches.items()
    )
    fits = {field.name: match.fit for field, match in matches.items()}
    header = TableHeader(first, last, columns)
    return TableCandidate("header" if last >= first else "alignment", found, header, fits=fits)


def _fill(row: FoundRow, field: Field, tokens: Tokens, cells: CellReader) -> None:
    if tokens and (cell := cells.read(field, tokens)):
        row.cells[field.name] = cell
        row.wrapped = row.wrapped or tokens[0].run.line is not tokens[-1].run.line


def _keeps_totals(table: Field, row: PrintedRow) -> bool:
    """Where its description says so, as in "each line, including subtotals"."""
    words = terms(table.description)
    is_asked = any(
        word.startswith(("includ", "inkl"))
        and "not" not in words[max(at - 1, 0) : at]
        and any(later.removesuffix("s") in known("totals") for later in words[at + 1 : at + 7])
        for at, word in enumerate(words)
    )
    return is_asked and not all(map(is_figure, row.cells.values()))


def _period(table: Field, matches: Matches) -> Matches:
    """The columns for a start and an end, where one printed column has both."""
    sides = [
        next((f for f in table.columns if is_about(f, *own)), None)
        for own in (("start", "from"), ("end", "to"))
    ]
    for match in (matches[field] for field in sides if field in matches and all(sides)):
        cells = match.column.cells.values()
        if 2 * sum(ends_of(cell) is not None for cell in cells) > len(cells):
            return dict.fromkeys(filter(None, sides), match)
    return {}


def _names_before_codes(table: Field, matches: Matches) -> Matches:
    """A column such as "No. and name" goes to the name, from which the code is then parted."""
    given = dict(matches)
    for field, match in matches.items():
        names = _names(table, field)[:1] if _is_derived(field) and is_about(field, "number") else ()
        texts = match.column.texts
        is_worded = 2 * sum(len(terms(text)) > 0 and " " in text for text in texts) > len(texts)
        if names and names[0] not in given and is_worded:
            given[names[0]] = given.pop(field)
    return given


def _debit_and_credit(
    table: Field, columns: Sequence[Column], matches: Matches
) -> dict[Field, tuple[Column, Column]]:
    """One column of amounts for a statement's two. It gives up either that it has matched."""
    debit, credit = (
        next((c for c in columns if topic_of(side).words_in(c.words) and not c.has_dates), None)
        for side in ("debit", "credit")
    )
    fields = [own for own in table.columns if own.type in NUMERIC]
    amount = next((own for own in fields if is_about(own, "amount")), None)
    is_split = any(is_about(own, "debit", "credit") for own in fields)
    if not amount or not debit or not credit or debit is credit or is_split:
        return {}
    for field, match in list(matches.items()):
        if field is amount or match.column in (debit, credit):
            del matches[field]
    return {amount: (debit, credit)}


def _fill_signed(
    field: Field,
    debit: Column,
    credit: Column,
    pairs: Sequence[tuple[FoundRow, PrintedRow]],
    cells: CellReader,
) -> None:
    is_signed = bool(topic_of("negative").words_in(terms(field.description)))
    for own, row in pairs:
        _fill(own, field, row.cells.get(debit, ()), cells)
        if (cell := own.cells.get(field.name)) and float(cell.value):
            cell.value = f"-{cell.value.lstrip('-')}" if is_signed else cell.value
        else:
            _fill(own, field, row.cells.get(credit, ()), cells)


def _is_derived(field: Field) -> bool:
    return field.type not in (*NUMERIC, FieldType.DATE) and is_about(
        field, "section", "category", "number", "unit"
    )


def _names(table: Field, field: Field) -> list[Field]:
    """The other columns of text, the next one first."""
    at = table.columns.index(field)
    others = (*table.columns[at + 1 :], *table.columns[:at])
    texts = [own for own in others if own.type is FieldType.TEXT]
    names = [own for own in texts if not _is_derived(own)]
    # Beside `chapter_number`, `chapter_name` is the name.
    is_a_code = is_about(field, "number")
    return names or [own for own in texts if is_a_code and not is_about(own, "number", "unit")]


def _derive(
    table: Field, field: Field, pairs: Sequence[tuple[FoundRow, PrintedRow]], matches: Matches
) -> bool:
    rows = [own for own, _ in pairs]
    if is_about(field, "unit"):
        figures = next((m.column for m in matches.values() if m.column.has_figures), None)
        return figures is not None and part_units(
            rows, field, {own: row.cells.get(figures, ()) for own, row in pairs}
        )
    if is_about(field, "number"):
        return part_codes(rows, field, _names(table, field)[0])
    for own, row in pairs:
        if row.section:
            own.cells[field.name] = FoundCell(
                in_reading_order(row.section).rstrip(": "), row.section
            )
    return any(row.section for _, row in pairs)


def _carry_dates_down(table: Field, rows: Sequence[FoundRow]) -> None:
    """A statement prints a day's date only on its first entry."""
    if (first := table.columns[0]).type is FieldType.DATE:
        for above, row in pairwise(rows):
            if first.name in above.cells:
                row.cells.setdefault(first.name, replace(above.cells[first.name]))
