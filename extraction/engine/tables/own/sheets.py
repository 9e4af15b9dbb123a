"""Finds printed tables of any kind, by the white space between their columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from extraction.engine.evidence.vocabulary import JOINERS
from extraction.engine.tables.own.pieces import (
    Piece,
    Tokens,
    is_date,
    is_figure,
    is_prose,
    may_head,
    piece_of,
    pieces_of,
)
from extraction.engine.tables.tokens import TableToken, TokenLine, in_reading_order
from extraction.engine.text import terms

_SAMPLED_ROWS, _MOST_BETWEEN = 30, 5
# White space is in heights of print.
_TABLE_GAP, _HEADER_GAP = 4.0, 1.1
# As a share of the page's width: how far a heading may stand from the values under it.
_ADRIFT = 0.12


@dataclass(eq=False)
class Column:
    """`cells` holds what stands in it in the first rows, by the place of their lines."""

    left: float
    right: float
    cells: dict[int, Tokens] = field(default_factory=dict)
    heading: list[TableToken] = field(default_factory=list)
    _figures: tuple[int, int] = field(default=(0, 0), init=False)

    @cached_property
    def title(self) -> str:
        return in_reading_order(self.heading)

    @cached_property
    def words(self) -> tuple[str, ...]:
        return terms(self.title.replace("- ", ""))

    @cached_property
    def texts(self) -> list[str]:
        return list(map(in_reading_order, self.cells.values()))

    @property
    def has_figures(self) -> bool:
        """Counted again when it has gained cells."""
        if self._figures[0] != len(self.cells):
            self._figures = len(self.cells), sum(map(is_figure, self.cells.values()))
        return 2 * self._figures[1] >= max(len(self.cells), 1)

    @cached_property
    def has_dates(self) -> bool:
        return 2 * sum(map(is_date, self.cells.values())) >= max(len(self.cells), 1)

    def take_in(self, other: "Column") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.cells = other.cells | self.cells
        self.heading += other.heading


@dataclass(eq=False)
class Sheet:
    """`first` and `last` are the places of its header's lines. With none, `last` is the smaller."""

    first: int
    last: int
    columns: list[Column]
    # Those of another table that is printed beside it.
    beside: list[Column] = field(default_factory=list)

    @cached_property
    def headings(self) -> tuple[tuple[str, ...], ...]:
        return tuple(column.words for column in self.columns if column.words)

    def place(self, line: TokenLine) -> dict[Column, list[TableToken]]:
        """The line's tokens by column. Print that runs on over others stays in its first."""
        placed: dict[Column, list[TableToken]] = {}
        columns = sorted(self.columns + self.beside, key=lambda column: column.left)
        for piece in pieces_of(line):
            under = _under(piece, columns)
            if not under:
                near = max(columns, key=lambda own: piece.overlap(own.left, own.right))
                if piece.overlap(near.left, near.right) > -4 * line.em:
                    placed.setdefault(near, []).extend(piece.tokens)
                continue
            column = under[0]
            if len(under) > 1 and is_figure(piece.tokens):
                column = max(under, key=lambda own: piece.overlap(own.left, own.right))
            for token in piece.tokens:
                if len(under) > 1 and token is not piece.tokens[0]:
                    later = under[under.index(column) + 1 :]
                    column = next((c for c in later if _opens(token, piece, c, line)), column)
                placed.setdefault(column, []).append(token)
        return placed


@lru_cache(maxsize=4)
def sheets_in(lines: tuple[TokenLine, ...]) -> list[Sheet]:
    """Every run of lines that may be a table. They overlap, since any words may be a header."""
    sheets, done, headed = [], -1, -1
    for at, line in enumerate(lines):
        pieces = pieces_of(line)
        if at <= done or len(pieces) < 2:
            continue
        if may_head(line):
            last = _header_end(lines, at)
            if rows := _first_rows(lines, last + 1):
                first = _header_start(lines, at)
                columns = _columns(lines, rows, range(first, last + 1))
                sheets += _side_by_side(Sheet(first, last, columns))
                done, headed = last, max(headed, rows[-1] if last == at else rows[0])
        elif (at > headed or _is_set_apart(lines, at)) and len(rows := _first_rows(lines, at)) > 1:
            sheets.append(Sheet(at, at - 1, _columns(lines, rows, ())))
            headed = max(headed, rows[-1])
    return sheets


def _is_set_apart(lines: Sequence[TokenLine], at: int) -> bool:
    """Whether a gap or a title stands over the line."""
    return lines[at].below(lines[at - 1]) > _HEADER_GAP or len(pieces_of(lines[at - 1])) < 2


def _under(piece: Piece, columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if piece.overlap(column.left, column.right) > 0]


def _opens(token: TableToken, piece: Piece, column: Column, line: TokenLine) -> bool:
    """Whether a word in the middle of a phrase is the start of the next column's cell."""
    own = piece_of((token,))
    if column.has_figures:
        is_flush = abs(own.right - column.right) < line.em
        return token is piece.tokens[-1] and token.number is not None and is_flush
    return abs(own.left - column.left) < 0.2 * line.em and len(pieces_of(line)) > 1


def _header_end(lines: Sequence[TokenLine], at: int) -> int:
    """A further line of headings has words over the figures, or is all in brackets."""
    for last in range(at, min(at + 4, len(lines) - 1)):
        line = lines[last + 1]
        if line.below(lines[last]) > _HEADER_GAP or (pieces_of(line) and not may_head(line)):
            return last
        row = next((own for own in lines[last + 2 : last + 6] if not may_head(own)), None)
        figures = [p for p in (pieces_of(row) if row else ())[1:] if is_figure(p.tokens)]
        pieces = pieces_of(line)
        over = sum(any(p.overlap(f.left, f.right) > -line.em for f in figures) for p in pieces)
        # A row of a table of words is as full as the next one, and has a word for its figure.
        is_a_row = row is not None and len(pieces) >= len(pieces_of(row)) > 2 * over
        if (is_a_row or not over) and not all(p.tokens[0].text[0] == "(" for p in pieces):
            return last
    return at


def _header_start(lines: Sequence[TokenLine], at: int) -> int:
    """A lone phrase over the header is a title, unless it heads the later columns or runs on."""
    first, second = at, pieces_of(lines[at])[0].right
    while first > max(at - 2, 0) and lines[first].below(upper := lines[first - 1]) < _HEADER_GAP:
        if not may_head(upper) or len(pieces := pieces_of(upper)) > 1:
            break
        if pieces[0].left < second and pieces[0].tokens[-1].letters not in JOINERS:
            break
        first -= 1
    return first


def _first_rows(lines: Sequence[TokenLine], start: int) -> list[int]:
    """The lines of several pieces from one on, up to a gap or to other headings."""
    rows: list[int] = []
    aligned: list[int] = []
    figures: list[Piece] = []
    for at in range(start, len(lines)):
        line, pieces = lines[at], pieces_of(lines[at])
        gap = line.below(lines[at - 1]) if at else 0.0
        if len(rows) == _SAMPLED_ROWS or at > (rows[-1] if rows else start) + _MOST_BETWEEN:
            break
        if gap > _TABLE_GAP and (at > start or may_head(line)):
            break
        if rows and is_prose(line) and is_prose(lines[at - 1]):
            break
        if len(pieces) < 2:
            continue
        if rows and may_head(line):
            over = sum(any(p.overlap(f.left, f.right) > 0 for f in figures) for p in pieces[1:])
            is_apart = at > rows[-1] + 1 or gap > _HEADER_GAP
            widest = max(lines[own].below(lines[own - 1]) for own in range(rows[-1] + 1, at + 1))
            if over + is_apart > 1 or (not figures and widest > 2 * _HEADER_GAP):
                break
        rows.append(at)
        own = [piece for piece in pieces if is_figure(piece.tokens)]
        aligned += [at] * any(p.overlap(f.left, f.right) > 0 for p in own for f in figures)
        figures += own
    # What follows the last of the figures that line up is no longer the table.
    return [at for at in rows if at <= aligned[-1]] if aligned else rows


def _columns(lines: Sequence[TokenLine], rows: list[int], header: Sequence[int]) -> list[Column]:
    """The narrowest pieces mark out the columns, since a wide one may run over several."""
    columns: list[Column] = []
    found = [(piece, at) for at in rows for piece in pieces_of(lines[at])]
    for piece, at in sorted(found, key=lambda pair: pair[0].right - pair[0].left):
        own, under = Column(piece.left, piece.right, {at: piece.tokens}), _under(piece, columns)
        is_alike = all(column.has_figures == own.has_figures for column in under)
        if len(under) < 2 or (is_alike and _are_exclusive(under)):
            for column in under:
                own.take_in(column)
                columns.remove(column)
            columns.append(own)
    if header:
        _name(columns, [lines[at] for at in header])
    columns.sort(key=lambda column: column.left)
    # Indented names, and amounts that are set off from their sums, are still one column.
    for before, column in list(pairwise(columns))[::-1]:
        is_alike = bool(before.cells and column.cells) and before.has_figures == column.has_figures
        if (
            is_alike
            and not (before.heading and column.heading)
            and _are_exclusive((before, column))
        ):
            before.take_in(column)
            columns.remove(column)
    return columns


def _are_exclusive(columns: Sequence[Column]) -> bool:
    """Whether no row fills two of them."""
    rows = [at for column in columns for at in column.cells]
    return len(rows) == len(set(rows))


def _name(columns: list[Column], header: list[TokenLine]) -> None:
    main = max(header, key=lambda line: len(pieces_of(line)))
    adrift = []
    for piece in pieces_of(main):
        if under := [column for column in _under(piece, columns) if not column.heading]:
            _share_out(piece, under)
        else:
            adrift.append(piece)
    for piece in adrift:
        near = max(
            columns, key=lambda c: piece.overlap(c.left, c.right) - _ADRIFT / 2 * bool(c.heading)
        )
        if near.heading or piece.overlap(near.left, near.right) < -_ADRIFT:
            columns.append(near := Column(piece.left, piece.right))
        near.take_in(Column(piece.left, piece.right, heading=list(piece.tokens)))
    for line in (line for line in header if line is not main):
        for piece in pieces_of(line):
            reach = Piece(piece.left - line.em, piece.right + line.em, piece.tokens)
            under = _under(piece, columns) or _under(reach, columns)
            if line.top < main.top and len(piece.tokens) < 2 * len(under):
                # One heading over several, as "Usage" is over "Peak" and "Off-peak".
                for column in under:
                    column.heading += piece.tokens
            elif under:
                _share_out(piece, under)


def _share_out(heading: Piece, columns: list[Column]) -> None:
    """Headings that stand a mere space apart are parted by the columns under them."""
    fullest = max(len(column.cells) for column in columns)
    columns = [column for column in columns if 3 * len(column.cells) >= fullest]
    if _are_exclusive(columns) and is_date(heading.tokens):
        columns = [min(columns, key=lambda column: column.left)]
    for token in heading.tokens:
        own = piece_of((token,))
        column = max(columns, key=lambda column: own.overlap(column.left, column.right))
        column.heading.append(token)
        if len(columns) == 1:
            column.left, column.right = min(column.left, own.left), max(column.right, own.right)


def _side_by_side(sheet: Sheet) -> list[Sheet]:
    """Where headings come again after a second column of names, each half is a table."""
    columns = sheet.columns
    for at in range(2, len(columns) - 1):
        earlier, later = (
            {c.title for c in part if c.title} for part in (columns[:at], columns[at:])
        )
        if columns[at - 1].has_figures and not columns[at].has_figures and earlier & later:
            halves = columns[:at], columns[at:]
            return [Sheet(sheet.first, sheet.last, *parts) for parts in (halves, halves[::-1])]
    return [sheet]
