"""Learns a layout from confirmed rows, by trying which settings would have read them right."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from msgspec.structs import replace

from extraction.engine.tables.bands import Band, overlap
from extraction.engine.tables.headers import HeaderFinder
from extraction.engine.tables.items import Reading
from extraction.engine.tables.labels import DEDUCTIONS
from extraction.engine.tables.layouts import TableLayout, landmarks_of, letterhead, read_remembered
from extraction.engine.tables.lines import Kind, Line, Token, read_lines
from extraction.engine.tables.locating import DATE_ORDERS, Located, locate_rows
from extraction.engine.tables.till import read_till
from extraction.engine.tables.vocabulary import Role, column_roles, letters
from reading.pages import Page
from scoring.records import Row
from scoring.schema import Field, FieldType
from scoring.values import NUMERIC, match_key

_MOST_ROWS = 40
_MOST_LABELS = 16


def learn_layout(
    table: Field, pages: Sequence[Page], rows: Sequence[Row], locale: str
) -> TableLayout | None:
    """None when none of the rows is found on the pages. That there are no rows is a lesson too."""
    lines = read_lines(pages, locale)
    if not rows:
        return TableLayout(no_rows_under=letterhead(lines)) if letterhead(lines) else None
    layout = layout_from(table, lines, rows, locale, complete=len(rows) <= _MOST_ROWS)
    if layout and layout.bands and not layout.landmarks:
        # With nothing to know them by, the bands would claim every other sender's table.
        return TableLayout(left_out=layout.left_out, texts=layout.texts)
    return layout


def layout_from(
    table: Field, lines: Sequence[Line], rows: Sequence[Row], locale: str, *, complete: bool
) -> TableLayout | None:
    """`complete` says that the table has no other rows, so that other lines are not rows."""
    rows = rows[:_MOST_ROWS]
    located = locate_rows(table, lines, rows)
    if not located:
        return None
    lines = lines[: located[-1].index + 30]
    all_found = complete and len(located) == len(rows)
    base = TableLayout(
        left_out=_left_out(lines, located) if all_found else (), texts=_texts(table, rows)
    )

    def worth(reading: Reading | None) -> float:
        return _agreement(table, reading, rows, complete) if reading else -1.0

    def tried(layout: TableLayout) -> float:
        return worth(read_remembered(table, lines, layout, locale))

    best = max(_grids(table, lines, located, base), key=tried)

    if tried(best) < sum(len(row.cells) for row in rows):
        habits = product((0, 1, 2), (0, 1))
        best = max((replace(best, text_lines=n, dropped_words=k) for n, k in habits), key=tried)
    if any(column.type is FieldType.DATE for column in table.columns):
        best = max((replace(best, date_locale=order) for order in ("", *DATE_ORDERS)), key=tried)
    as_till = max(map(worth, read_till(table, lines, locale, base.left_out)), default=-1.0)
    return best if tried(best) >= as_till + (0 if best.is_headed else 1) else base


def _agreement(table: Field, reading: Reading, rows: Sequence[Row], complete: bool) -> float:
    """The cells in common, less those too many."""
    keys = {column.name: column for column in table.columns}
    wanted = Counter(
        (name, match_key(keys[name], cell.value))
        for row in rows
        for name, cell in row.cells.items()
        if name in keys
    )
    found = Counter(
        (name, match_key(keys[name], cell.value))
        for item in reading.items
        for name, cell in item.cells.items()
    )
    return (wanted & found).total() - (0.25 * (found - wanted).total() if complete else 0)


def _texts(table: Field, rows: Sequence[Row]) -> dict[str, tuple[str, ...]]:
    names = [column.name for column in table.columns if column.type is FieldType.TEXT]
    return {
        name: tuple({r.cells[name].value[:200]: 0 for r in rows if name in r.cells})
        for name in names
    }


def _left_out(lines: Sequence[Line], located: list[Located]) -> tuple[str, ...]:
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
    table: Field, lines: Sequence[Line], located: list[Located], base: TableLayout
) -> Iterator[TableLayout]:
    """The layouts worth trying, the likeliest first."""
    bands = _bands(table, lines, located)
    top = min(index for index, _ in located[0].cells.values())
    page = lines[top].page
    above = [i for i in range(top - 1, max(top - 60, -1), -1) if lines[i].page == page]
    above = [index for index in above if len(lines[index].label) >= 4]
    known = [header for header in HeaderFinder(table, {}).find(lines) if header.last < top]
    heads = [(header.first, header.last - header.first + 1, header.bands) for header in known[-1:]]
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


def _headed(line: Line, bands: Sequence[Band]) -> int:
    return min(len(line.phrases) + 1, sum(bool(_over(line, band)) for band in bands))


def _over(line: Line, band: Band) -> list[Token]:
    return [t for t in line.tokens if overlap(t.left, t.right, band.left, band.right) > 0]


def _bands(table: Field, lines: Sequence[Line], located: list[Located]) -> list[Band]:
    """A band for each column where its values stood, and one for whatever else the rows print."""
    role_of = {column.name: role for role, column in column_roles(table).items()}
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
        role = role_of.get(column.name)
        holds: Literal["prose", "words", "numbers"] = "words"
        if column.type in NUMERIC:
            holds = "numbers"
        elif column.type is FieldType.TEXT and role in (Role.DESCRIPTION, None):
            holds = "prose"
        offsets = Counter(index - row_index for row_index, index, _ in cells)
        offset = 0 if role is Role.DESCRIPTION else offsets.most_common(1)[0][0]
        left, right = min(span[0] for span in spans), max(span[1] for span in spans)
        bands.append(Band(left, right, holds, column.name, role, offset=offset))
    used = {token for row in located for _, tokens in row.cells.values() for token in tokens}
    others: list[list[Token]] = []
    reach = 0.0
    rest = (token for row in located for token in lines[row.index].tokens if token not in used)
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
        numbers = sum(token.kind is not Kind.WORD for token in tokens) * 2 >= len(tokens)
        right = max(token.right for token in tokens)
        bands.append(Band(tokens[0].left, right, "numbers" if numbers else "words"))
    return sorted(bands, key=lambda band: band.left)


def _with_headings(bands: list[Band], header: Line, named: Sequence[Band]) -> tuple[Band, ...]:
    """The bands with their headings, plus the headed columns that these rows left empty."""
    taken = {band.role for band in bands}
    headed = []
    for band in bands:
        heading = "".join(letters(token.text) for token in _over(header, band))
        over = max(
            named, key=lambda o: overlap(o.left, o.right, band.left, band.right), default=None
        )
        role = band.role
        if over and overlap(over.left, over.right, band.left, band.right) > 0:
            fits = band.holds == over.holds == "numbers" and over.role not in taken
            if band.column is None and fits:
                role = over.role
                taken.add(role)
        headed.append(replace(band, heading=heading, role=role))
    for other in named:
        apart = all(overlap(other.left, other.right, b.left, b.right) <= 0 for b in bands)
        unused = other.column is None or all(band.column != other.column for band in bands)
        if apart and unused and other.role not in taken - {None}:
            headed.append(other)
    return tuple(sorted(headed, key=lambda band: band.left))
