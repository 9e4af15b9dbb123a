"""Tells a printed table's rows from its wrapped lines, section titles, totals and notes."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from extraction.engine.evidence.label_classes import class_of
from extraction.engine.evidence.paraphrases import topic_of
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
from extraction.engine.tables.own.sheets import Column, Sheet
from extraction.engine.tables.tokens import TableToken, TokenLine, in_reading_order
from extraction.engine.tables.vocabulary import TOTALS, LineLabel, known, label_of
from extraction.engine.text import terms

# White space is in heights of print.
_WRAP_GAP, _TABLE_GAP = 0.95, 4.0
_MOST_BETWEEN, _MOST_ON_A_NEW_PAGE, _LONGEST_TITLE = 6, 14, 8


@dataclass(eq=False)
class PrintedRow:
    """`section` is the title that it stands under."""

    line: TokenLine
    cells: dict[Column, list[TableToken]]
    section: Tokens = ()
    is_total: bool = False

    def join(self, other: "PrintedRow") -> None:
        for column, tokens in other.cells.items():
            if column not in self.cells or not (column.has_dates or is_figure(self.cells[column])):
                self.cells[column] = self.cells.get(column, []) + tokens


@dataclass
class RowReader:
    """`wanted` are the columns that the type asks for, and `columns` has those between them too."""

    sheet: Sheet
    columns: Sequence[Column]
    wanted: Collection[Column]
    lines: Sequence[TokenLine]
    rows: list[PrintedRow] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._figures = [c for c in self.columns if c.has_figures or (c.heading and not c.cells)]
        self._dates = [c for c in self.columns if c.has_dates and c not in self._figures]
        self._texts = [c for c in self.columns if c not in self._figures + self._dates]
        self._sums: Counter[Column] = Counter()
        self._summed = 0
        self._section: Tokens = self._title_over()
        self._waiting: list[PrintedRow] = []

    def read(self, end: int) -> list[PrintedRow]:
        """The rows before a line, or as far as the table goes."""
        last, patience, in_doubt = self.lines[max(self.sheet.last, 0)], _MOST_BETWEEN, False
        for line in self.lines[self.sheet.last + 1 : end]:
            cells = {c: own for c, own in self.sheet.place(line).items() if c in self.columns}
            if not cells:
                continue
            if line.page != last.page:
                patience, in_doubt = _MOST_ON_A_NEW_PAGE, True
            elif self.rows and (self._is_far(line, last) or (is_prose(line) and is_prose(last))):
                in_doubt = True
            row, is_apart = PrintedRow(line, cells), line.below(last) > _WRAP_GAP or self._waiting
            last, patience = line, patience - 1
            if self.rows and self._heads_another(row, is_apart=bool(is_apart)):
                break
            if not self._is_row(row):
                self._waiting.append(row)
            elif not in_doubt or self._is_as_full(row):
                self._add(row)
                patience, in_doubt = _MOST_BETWEEN, row.is_total
            if patience < 0:
                break
        self._share_out_text(None)
        return self.rows

    def _title_over(self) -> Tokens:
        first = self.sheet.first
        if not first or self.lines[first].below(self.lines[first - 1]) > 2.5:
            return ()
        pieces = pieces_of(self.lines[first - 1])
        return pieces[0].tokens if len(pieces) == 1 and _is_title(pieces[0].tokens) else ()

    def _is_far(self, line: TokenLine, last: TokenLine) -> bool:
        return line.below(last) > (_TABLE_GAP if self._figures else 2.2)

    def _heads_another(self, row: PrintedRow, *, is_apart: bool) -> bool:
        if len(row.cells) < 2 or not may_head(row.line):
            return False
        typed = [c for c in self._figures + self._dates if c.cells and c in row.cells]
        worded = sum(not (c.has_dates and is_date(row.cells[c])) for c in typed)
        is_titled = any(own.line.em > 1.12 * row.line.em for own in self._waiting)
        return worded + is_apart > 1 or is_titled

    def _is_row(self, row: PrintedRow) -> bool:
        figures = [c for c in self._figures if is_figure(row.cells.get(c, ()))]
        if figures:
            strays = sum(len(row.cells.get(c, ())) for c in self._figures if c not in figures)
            is_one_phrase = len(pieces_of(row.line)) == 1 < len(row.cells)
            return strays < 6 and (not is_one_phrase or row.line.tokens[-1].has_cents)
        if any(is_date(row.cells.get(column, ())) for column in self._dates[:1]):
            return len(row.cells) > 1
        least = max(min(2, len(self.columns)), 0.6 * sum(bool(c.cells) for c in self.columns))
        return len(row.cells) >= least and self.columns[0] in row.cells

    def _is_as_full(self, row: PrintedRow) -> bool:
        """After a total, a gap or a page's end, only a line like the rows carries the table on."""
        if label_of(row.line) in (LineLabel.TAX, LineLabel.PAYMENT) or not self.rows:
            return not self.rows
        filled = row.cells.keys() & self.wanted
        fits = all(is_figure(row.cells[c]) for c in self._figures if c in filled)
        fits = fits and all(is_date(row.cells[c]) for c in self._dates if c in filled)
        usual = sorted(len(own.cells.keys() & self.wanted) for own in self.rows)[
            len(self.rows) // 4
        ]
        is_titled = bool(self._waiting) and len(self._waiting) < 3
        return fits and (len(filled) >= max(usual - is_titled, 2) or self._is_total(row))

    def _add(self, row: PrintedRow) -> None:
        previous = self.rows[-1] if self.rows else None
        is_undated = self._dates and self._dates[0] not in row.cells
        if previous and is_undated and self._figures and not previous.cells.keys() & self._figures:
            # An entry of several lines has its date on the first, and its amount on the last.
            for other in (*self._waiting, row):
                previous.join(other)
            self._waiting = []
            return
        self._share_out_text(row)
        row.section, row.is_total = self._section, self._is_total(row)
        self.rows.append(row)
        if row.is_total:
            self._sums, self._summed = Counter(), 0
        else:
            self._sums.update(self._numbers(row))
            self._summed += 1

    def _numbers(self, row: PrintedRow) -> dict[Column, Decimal]:
        cells = ((column, row.cells.get(column, ())) for column in self._figures)
        return {c: token.number for c, own in cells for token in own if token.number is not None}

    def _is_total(self, row: PrintedRow) -> bool:
        """By its label or by its sum, unless it has the further details of a row."""
        names = [row.cells[column] for column in self._texts if column in row.cells]
        names += [own for c in self._dates if (own := row.cells.get(c)) and not is_date(own)]
        numbers = self._numbers(row)
        if not names:
            return bool(self._texts) and not row.cells.keys() & self._dates
        words = terms(in_reading_order(token for name in names for token in name))
        is_labelled = label_of(row.line) in (*TOTALS, LineLabel.CARRIED) or (
            len(words) < 6 and not known("totals").isdisjoint(words[:1] + words[-1:])
        )
        is_thin = len(names) < min(len(self._texts), 2) or len(self._texts) <= 1
        usual = [c for c in self._texts if self.rows and all(c in r.cells for r in self.rows[-3:])]
        is_thin = is_thin or not row.cells.keys() >= set(usual)
        if is_labelled and is_thin:
            return len(numbers) < 2 or not any(is_date(row.cells.get(c, ())) for c in self._dates)
        is_balance = (
            topic_of("balance").words_in(words) or class_of(" ".join(words)) == "earlier_balance"
        )
        if is_balance and self._dates and len(numbers) == 1 < len(self._figures):
            return True
        sums = [self._sums[column] == number for column, number in numbers.items() if number]
        return self._summed > 1 and is_thin and bool(sums) and 2 * sum(sums) > len(sums)

    def _share_out_text(self, row: PrintedRow | None) -> None:
        """The lines since the last row wrap from it, lead into this one, or title a section."""
        waiting, self._waiting = self._waiting, []
        if row and waiting and self._leads_into(waiting[-1], row):
            row.join(waiting.pop())
        upper = self.rows[-1] if self.rows else None
        while upper and waiting and self._wraps(upper, waiting[0]):
            self.rows[-1].join(upper := waiting.pop(0))
        for other in waiting:
            tokens = [token for own in other.cells.values() for token in own]
            if _is_title(tokens) and len(other.cells) <= 2:
                self._section, self._sums, self._summed = tokens, Counter(), 0

    def _leads_into(self, text: PrintedRow, row: PrintedRow) -> bool:
        if row.line.below(text.line) > _WRAP_GAP or not text.cells.keys() <= set(self._texts):
            return False
        column, tokens = next(iter(text.cells.items()))
        # As a row does whose first line has its code and the start of its name.
        if not row.cells.keys() & self._texts or (column not in row.cells and len(text.cells) > 1):
            return True
        is_open = tokens[-1].letters in JOINERS or tokens[-1].text[-1] in ",-&"
        goes_on = column in row.cells and row.cells[column][0].text[0].islower()
        return column in row.cells and (is_open or (goes_on and not tokens[0].text[0].islower()))

    def _wraps(self, upper: PrintedRow, lower: PrintedRow) -> bool:
        row = self.rows[-1]
        if lower.line.below(upper.line) > _WRAP_GAP or not lower.cells.keys() & self._texts:
            return False
        column, tokens = next(iter(lower.cells.items()))
        if column not in self._texts or column not in row.cells:
            return column in self._texts
        own, above = piece_of(tokens), piece_of(upper.cells.get(column) or row.cells[column])
        indent = (own.left - piece_of(row.cells[column]).left) / lower.line.em
        if indent < -0.5 or tokens[-1].text[-1] == ":":
            return abs(own.left + own.right - above.left - above.right) < lower.line.em
        if column is not self.columns[0] or len(lower.cells) > 1 or indent > 0.5:
            return True
        if not tokens[0].text[0].isupper():
            return (
                tokens[0].text[0].islower()
                or tokens[0].text[0] == "("
                or _is_full(above, own, column)
            )
        is_alike = in_reading_order(tokens).isupper() == in_reading_order(above.tokens).isupper()
        return is_alike and _is_full(above, own, column)


def _is_full(upper: Piece, lower: Piece, column: Column) -> bool:
    """Whether the lower line's first word would not have fitted on the upper."""
    word = lower.tokens[0]
    return upper.right + word.right - word.left > column.right and len(upper.tokens) > 1


def _is_title(tokens: Tokens) -> bool:
    return len(tokens) <= _LONGEST_TITLE and any(token.letters for token in tokens)
