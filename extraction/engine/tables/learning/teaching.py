"""Learns a layout from confirmed rows, by trying which settings would have read them right."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from msgspec.structs import replace

from extraction.engine.layout import layout_of
from extraction.engine.table_layout import Meaning, PrintedColumn, TableLayout
from extraction.engine.tables.arithmetic import reconciled
from extraction.engine.tables.candidates import FoundRow, TableCandidate
from extraction.engine.tables.grids.columns import overlap
from extraction.engine.tables.grids.finding import grids_by_headings
from extraction.engine.tables.grids.meanings import interpret
from extraction.engine.tables.learning.coding import learn_codes
from extraction.engine.tables.learning.confirmed_rows import PrintedRow, printed_rows
from extraction.engine.tables.learning.layouts import landmarks_of, letterhead, read_remembered
from extraction.engine.tables.receipts import read_receipt
from extraction.engine.tables.tokens import TableToken, TokenKind, TokenLine, read_lines
from extraction.engine.tables.vocabulary import DEDUCTIONS, column_meanings, is_unit
from reading.pages import Page
from scoring.records import Row
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import NUMERIC, match_key

# Locales that between them read a date with the day first and with the month first.
_DATE_ORDERS = ("en_GB", "en_US")
_MOST_ROWS = 40
_MOST_LABELS = 16


def learn_layout(
    table: Field, pages: Sequence[Page], rows: Sequence[Row], locale: str
) -> TableLayout | None:
    """None when none of the rows is found on the pages. That there are no rows is a lesson too."""
    lines = read_lines(pages, locale)
    if not rows:
        return TableLayout(no_rows_under=letterhead(lines)) if letterhead(lines) else None
    if table.role is FieldRole.TAX_LINES:
        found = printed_rows(table, layout_of(pages), lines, rows[:_MOST_LABELS], locale)
        return TableLayout(tax_labels=tuple({lines[row.index].label: 0 for row in found}))
    layout = layout_from(table, pages, rows, locale, complete=len(rows) <= _MOST_ROWS)
    if layout and layout.bands and not layout.landmarks:
        # With nothing to know them by, the bands would claim every other sender's table.
        return TableLayout(left_out=layout.left_out, texts=layout.texts, codes=layout.codes)
    return layout


def layout_from(
    table: Field, pages: Sequence[Page], rows: Sequence[Row], locale: str, *, complete: bool
) -> TableLayout | None:
    """`complete` says that the table has no other rows, so that other lines are not rows."""
    every_row, rows = rows, rows[:_MOST_ROWS]
    lines = read_lines(pages, locale)
    located = printed_rows(table, layout_of(pages), lines, rows, locale)
    if not located:
        return None
    lines = lines[: located[-1].index + 30]
    all_found = complete and len(located) == len(rows)
    base = TableLayout(
        left_out=_left_out(lines, located) if all_found else (),
        texts=_texts(table, rows),
        codes=learn_codes(table, every_row, _printed_columns(located, rows)),
    )

    given = {lines[row.index] for row in located}

    def worth(candidate: TableCandidate | None) -> float:
        if candidate is None:
            return -1.0
        found = reconciled(candidate, ()).rows
        return _agreement(table, [row for row in found if complete or row.line in given], rows)

    def tried(layout: TableLayout) -> float:
        return worth(read_remembered(table, lines, layout, locale))

    best = max(_grids(table, lines, located, base), key=tried)

    if tried(best) < sum(len(row.cells) for row in rows):
        habits = product((0, 1, 2), (0, 1))
        best = max((replace(best, text_lines=n, dropped_words=k) for n, k in habits), key=tried)
    if any(column.type is FieldType.DATE for column in table.columns):
        best = max((replace(best, date_locale=order) for order in ("", *_DATE_ORDERS)), key=tried)
    as_till = max(map(worth, read_receipt(table, lines, locale, base.left_out)), default=-1.0)
    return best if tried(best) >= as_till + (0 if best.is_headed else 1) else base


def _printed_columns(located: list[PrintedRow], rows: Sequence[Row]) -> set[str]:
    """A short code may stand on the page by chance, so most of a column's values must."""
    given = Counter(name for row in rows for name in row.cells)
    found = Counter(name for row in located for name in row.cells)
    return {
        name for name, count in found.items() if count * 2 > given[name] * len(located) / len(rows)
    }


def _agreement(table: Field, found: Sequence[FoundRow], rows: Sequence[Row]) -> float:
    """The cells in common, less those too many. A wrong cell is no worse than an empty one."""
    columns = {column.name: column for column in table.columns}

    def counted(rows: Sequence[Row] | Sequence[FoundRow]) -> Counter[tuple[str, str]]:
        cells = (pair for row in rows for pair in row.cells.items() if pair[0] in columns)
        return Counter((name, match_key(columns[name], cell.value)) for name, cell in cells)

    def filled(cells: Counter[tuple[str, str]]) -> Counter[str]:
        return Counter(name for name, _ in cells.elements())

    wanted, read = counted(rows), counted(found)
    return (wanted & read).total() - 0.25 * (filled(read) - filled(wanted)).total()


def _texts(table: Field, rows: Sequence[Row]) -> dict[str, tuple[str, ...]]:
    names = [column.name for column in table.columns if column.type is FieldType.TEXT]
    return {
        name: tuple({r.cells[name].value[:200]: 0 for r in rows if name in r.cells})
        for name in names
    }


def _left_out(lines: Sequence[TokenLine], located: list[PrintedRow]) -> tuple[str, ...]:
    """The labels of lines with a number, among the rows and after them, that are no rows."""
    used = {token for row in located for _, tokens in row.cells.values() for token in tokens}
    rest = [
        line
        for line in lines[located[0].index : located[-1].index + 12]
        if line.numbers and 2 <= len(line.label) <= 30 and used.isdisjoint(line.tokens)
    ]
    labels = [line.label for line in rest]
    among = [line for line in lines[located[0].index : located[-1].index + 2] if line in rest]
    if any(line.numbers[-1] < 0 for line in among) and all((t.number or 0) >= 0 for t in used):
        labels.insert(0, DEDUCTIONS)
    return tuple(dict.fromkeys(labels))[:_MOST_LABELS]


def _grids(
    table: Field, lines: Sequence[TokenLine], located: list[PrintedRow], base: TableLayout
) -> Iterator[TableLayout]:
    """The layouts worth trying, the likeliest first."""
    bands = _bands(table, lines, located)
    top = min(index for index, _ in located[0].cells.values())
    page = lines[top].page
    above = [i for i in range(top - 1, max(top - 60, -1), -1) if lines[i].page == page]
    above = [index for index in above if len(lines[index].label) >= 4]
    grids = [grid for grid in grids_by_headings(lines, ()) if grid.last < top]
    known = list(filter(None, (interpret(table, grid, lines, (), {}) for grid in grids[-1:])))
    heads = [
        (header.first, header.last - header.first + 1, header.columns) for header in known[-1:]
    ]
    for index, size, named in heads:
        # Where the headings alone read the table right, one example should change nothing.
        yield replace(base, bands=named, landmarks=landmarks_of(lines[index]), header_lines=size)
    plain = [index for index in above if not lines[index].numbers]
    if plain:
        index = max(plain, key=lambda i: _headed(lines[i], bands) - 0.3 * min(top - i, 6))
        heads.append((index, 1, ()))
    heads += [(index, 1, ()) for index in above[:1]]
    for index, size, named in heads:
        is_header = named or (index in plain and len(lines[index].phrases) >= min(3, len(bands)))
        headed = _with_headings(bands, lines[index], named) if is_header else tuple(bands)
        yield replace(base, bands=headed, landmarks=landmarks_of(lines[index]), header_lines=size)
    if not above:
        yield replace(base, bands=tuple(bands))


def _headed(line: TokenLine, bands: Sequence[PrintedColumn]) -> int:
    return min(len(line.phrases) + 1, sum(bool(_over(line, band)) for band in bands))


def _over(line: TokenLine, band: PrintedColumn) -> list[TableToken]:
    return [t for t in line.tokens if overlap(t.left, t.right, band.left, band.right) > 0]


def _bands(
    table: Field, lines: Sequence[TokenLine], located: list[PrintedRow]
) -> list[PrintedColumn]:
    """A band for each column where its values stood, and one for whatever else the rows print."""
    meaning_of = {column.name: meaning for meaning, column in column_meanings(table).items()}
    bands = []
    for column in table.columns:
        cells = [
            (row.index, *row.cells[column.name]) for row in located if column.name in row.cells
        ]
        if not cells:
            continue
        spans = [(min(t.left for t in ts), max(t.right for t in ts)) for _, _, ts in cells]
        # A value such as "1" may have been found in the wrong column of some rows.
        meetings = [sum(overlap(*span, *other) > 0 for other in spans) for span in spans]
        typical = spans[meetings.index(max(meetings))]
        spans = [span for span in spans if overlap(*span, *typical) > 0]
        meaning = meaning_of.get(column.name)
        holds: Literal["prose", "words", "numbers"] = "words"
        if column.type in NUMERIC:
            holds = "numbers"
        elif column.type is FieldType.TEXT and meaning in (Meaning.DESCRIPTION, None):
            holds = "prose"
        offsets = Counter(index - row_index for row_index, index, _ in cells)
        offset = 0 if meaning is Meaning.DESCRIPTION else offsets.most_common(1)[0][0]
        left, right = min(span[0] for span in spans), max(span[1] for span in spans)
        bands.append(PrintedColumn(left, right, holds, column.name, meaning, offset=offset))
    used = {token for row in located for _, tokens in row.cells.values() for token in tokens}
    others: list[list[TableToken]] = []
    reach = 0.0
    rest = [token for row in located for token in lines[row.index].tokens if token not in used]
    if len(located) < 3:
        # That a person shortened one text does not make a column of the words left over.
        runs = (p for row in located for p in lines[row.index].phrases if not used.isdisjoint(p))
        shortened = {
            token
            for run in runs
            for token in run
            if token.number is None and not is_unit(token) and not any(map(str.isdigit, token.text))
        }
        rest = [token for token in rest if token not in shortened]
    for token in sorted(rest, key=lambda token: token.left):
        if any(
            not b.offset and overlap(token.left, token.right, b.left, b.right) > 0 for b in bands
        ):
            continue
        if not others or token.left > reach + 0.4 * lines[located[0].index].em:
            others.append([])
        others[-1].append(token)
        reach = max(reach, token.right)
    for tokens in others:
        numbers = sum(token.kind is not TokenKind.WORD for token in tokens) * 2 >= len(tokens)
        right = max(token.right for token in tokens)
        bands.append(PrintedColumn(tokens[0].left, right, "numbers" if numbers else "words"))
    return sorted(bands, key=lambda band: band.left)


def _with_headings(
    bands: list[PrintedColumn], header: TokenLine, named: Sequence[PrintedColumn]
) -> tuple[PrintedColumn, ...]:
    """The bands with their headings, plus the headed columns that these rows left empty."""
    taken = {band.meaning for band in bands}
    headed = []
    for band in bands:
        heading = " ".join(filter(None, (token.letters for token in _over(header, band))))
        over = max(
            named, key=lambda o: overlap(o.left, o.right, band.left, band.right), default=None
        )
        meaning = band.meaning
        if over and overlap(over.left, over.right, band.left, band.right) > 0:
            fits = band.holds == over.holds == "numbers" and over.meaning not in taken
            if band.column is None and fits:
                meaning = over.meaning
                taken.add(meaning)
        headed.append(replace(band, heading=heading, meaning=meaning))
    for other in named:
        apart = all(overlap(other.left, other.right, b.left, b.right) <= 0 for b in bands)
        unused = other.column is None or all(band.column != other.column for band in bands)
        if apart and unused and other.meaning not in taken - {None}:
            headed.append(other)
    return tuple(sorted(headed, key=lambda band: band.left))
