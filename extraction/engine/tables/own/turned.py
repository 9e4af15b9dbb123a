"""Tables whose rows do not run across the page: those turned on their side, and lists of blocks."""

from collections.abc import Iterator, Sequence

from extraction.engine.tables.grids.own_columns import heading_fit
from extraction.engine.tables.own.matching import CLEAR_FIT
from extraction.engine.tables.own.pieces import Tokens, is_figure, pieces_of
from extraction.engine.tables.own.rows import PrintedRow
from extraction.engine.tables.own.sheets import Column, Sheet
from extraction.engine.tables.tokens import TokenLine, in_reading_order
from extraction.engine.text import terms
from scoring.schema import Field

Turned = tuple[list[Column], list[PrintedRow]]
_LONGEST_LABEL, _MOST_BETWEEN = 5, 12


def transposed(sheet: Sheet, lines: Sequence[TokenLine]) -> Turned:
    """Its first column holds the headings, and each further one is a row."""
    labels, *others = sheet.columns
    if labels.has_figures or labels.has_dates or len(labels.cells) < 2:
        return [], []
    places = sorted(labels.cells)
    columns = [
        Column(0, 1, heading=list(own))
        for own in (labels.heading, *map(labels.cells.get, places))
        if own is not None
    ]
    rows = []
    for number, other in enumerate(other for other in others if other.cells):
        printed = (other.heading, *(other.cells.get(at, ()) for at in places))
        cells = {column: list(own) for column, own in zip(columns, printed, strict=True) if own}
        rows.append(PrintedRow(lines[places[0]], cells))
        for column, tokens in cells.items():
            column.cells[number] = tokens
    return [column for column in columns if column.cells], rows


def blocks(table: Field, lines: Sequence[TokenLine]) -> Turned:
    """Labels that name the table's columns. One that comes again begins the next row."""
    columns: dict[Field, Column] = {}
    rows: list[PrintedRow] = []
    last = 0
    for at, line in enumerate(lines):
        for label, value in _pairs(line):
            words = terms(in_reading_order(label))
            field = max(table.columns, key=lambda own: heading_fit(words, own))
            if heading_fit(words, field) < CLEAR_FIT:
                continue
            column = columns.setdefault(field, Column(0, 1, heading=list(label)))
            if not rows or column in rows[-1].cells or at > last + _MOST_BETWEEN:
                rows.append(PrintedRow(line, {}))
            rows[-1].cells[column] = column.cells[len(rows)] = list(value)
            last = at
    least = max(2, len(table.columns) / 2)
    return list(columns.values()), [row for row in rows if len(row.cells) >= least]


def _pairs(line: TokenLine) -> Iterator[tuple[Tokens, Tokens]]:
    pieces = [piece.tokens for piece in pieces_of(line)]
    for tokens, following in zip(pieces, [*pieces[1:], ()], strict=False):
        colon = next(
            (at for at, t in enumerate(tokens[:_LONGEST_LABEL], 1) if t.text[-1] == ":"), 0
        )
        if colon and (value := tokens[colon:] or following):
            yield tokens[:colon], value
        elif (
            len(pieces) == 2
            and following
            and len(tokens) <= _LONGEST_LABEL
            and not is_figure(tokens)
        ):
            yield tokens, following
