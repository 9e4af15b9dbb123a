"""Reads the rows of a table whose columns are known, over as many pages as it runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from extraction.engine.table_layout import Meaning, PrintedColumn
from extraction.engine.tables.arithmetic import is_product
from extraction.engine.tables.candidates import (
    FoundRow,
    Method,
    TableCandidate,
    amounts_after,
    read_cell,
)
from extraction.engine.tables.grids.columns import TableHeader, overlap
from extraction.engine.tables.grids.descriptions import drop_subheadings, share_out_text
from extraction.engine.tables.grids.placed_lines import PlacedLine, figure_in, place_line
from extraction.engine.tables.tokens import TableToken, TokenLine
from extraction.engine.tables.vocabulary import TOTALS, LineLabel, known, label_of, opens_with
from scoring.schema import Field, FieldRole

# White space is in heights of print.
_TABLE_GAP = 5.0
# With this many figures a line is a row, though it is called "Total Care" or "Service charge".
_FIGURES_OF_A_ROW = {
    LineLabel.OPENS_LIKE_TOTAL: 2,
    LineLabel.CARRIED: 2,
    LineLabel.TAX: 3,
    LineLabel.PAYMENT: 3,
}


@dataclass(frozen=True)
class ReadingHabits:
    """How a sender's tables were confirmed.

    `text_lines` is how many lines of a description count (0 for all), and `dropped_words` is 1
    where a code at its start does not. `left_out` holds the labels of lines that are no rows.
    """

    locale: str
    text_lines: int = 0
    dropped_words: int = 0
    left_out: tuple[str, ...] = ()


def read_grid(
    table: Field,
    lines: Sequence[TokenLine],
    headers: Sequence[TableHeader],
    habits: ReadingHabits,
    method: Method,
) -> TableCandidate:
    """`headers` are the table's first header and its repeats further on."""
    fields = {column.name: column for column in table.columns}
    body = _body(fields, lines, headers, habits)
    placed = [each for each in body if each.filled]
    share_out_text(body, lines)
    if table.role is not FieldRole.LINE_ITEMS:
        drop_subheadings(placed)
    rows = [_row(fields, each, habits) for each in placed]
    row_lines = {each.index for each in placed}
    for column in (column for column in headers[0].columns if column.offset):
        for each, row in zip(placed, rows, strict=True):
            at = each.index + column.offset
            if 0 <= at < len(lines) and at not in row_lines and column.column in fields:
                _fill_from(lines[at], column, fields[column.column], row, habits.locale)
    last = max((each.index for each in placed if not each.is_doubtful), default=len(lines))
    rows = [row for row in rows if row.cells]
    return TableCandidate(method, rows, headers[0], amounts_after(lines, last))


def _body(
    fields: dict[str, Field],
    lines: Sequence[TokenLine],
    headers: Sequence[TableHeader],
    habits: ReadingHabits,
) -> list[PlacedLine]:
    """The rows, and the lines of text among them.

    After anything that may be the table's end (a total, a wide gap, a new page) only a line that
    is as full as the rows so far carries it on.
    """
    starts = {header.first: header for header in headers}
    header_pages = {lines[header.first].page: header.first for header in reversed(headers)}
    body: list[PlacedLine] = []
    patterns: Counter[frozenset[str]] = Counter()
    header = headers[0]
    summed = in_doubt = closed = False
    running_sum = Decimal(0)
    last_row = header.last
    for index in range(header.last + 1, len(lines)):
        line = lines[index]
        if index in starts:
            header, last_row = starts[index], starts[index].last
            summed = in_doubt = closed = False
        if index and line.page != lines[index - 1].page and not summed:
            closed, in_doubt = False, bool(patterns) and line.page not in header_pages
        if closed or index <= header.last or index < header_pages.get(line.page, 0):
            continue
        is_far = index > last_row + (6 if summed else 200 if patterns else 15)
        if is_far or line.page > lines[max(last_row, 0)].page + 1:
            continue
        if patterns and line.below(lines[index - 1]) > _TABLE_GAP:
            in_doubt = True
        placed = place_line(fields, index, line, header.columns, habits.locale)
        usual = patterns.most_common(1)[0][0] if patterns else frozenset()
        as_full = placed.filled >= usual and (placed.has_prose or not _last_has_prose(body))
        label = _label(placed, habits, as_full=as_full)
        is_bare = len(placed.filled) == 1 and not placed.has_prose and len(usual) > 1
        in_doubt = in_doubt or (is_bare and placed.amount is not None)
        if (
            label is LineLabel.NONE
            and len(placed.filled) == 1
            and patterns.total() + len(usual) > 2
        ):
            # Whatever its label, this is a subtotal, or a sum carried to the next page.
            label = LineLabel.CARRIED if placed.amount and placed.amount == running_sum else label
        if patterns and _heads_another_table(placed):
            closed = True
        elif label is LineLabel.NONE and not placed.filled:
            if not any(token.number is not None for token in placed.under(Meaning.AMOUNT)):
                body.append(placed)
        elif label is LineLabel.NONE and (
            not (summed or in_doubt) or (as_full and placed.is_tidy and len(placed.filled) > summed)
        ):
            previous = next((each for each in reversed(body) if each.filled), None)
            body.append(placed)
            if previous and _completes(placed, previous):
                patterns[previous.filled] -= 1
                previous.take_figures_of(placed)
                placed = previous
            patterns[placed.filled] += 1
            running_sum += placed.amount or 0
            summed, in_doubt, last_row = False, False, index
        else:
            may_be_a_row = label in (LineLabel.NONE, LineLabel.PAYMENT, LineLabel.CARRIED)
            if (
                may_be_a_row
                and placed.has_prose
                and placed.amount not in (None, running_sum)
                and not summed
            ):
                placed.is_doubtful = True
                body.append(placed)
            summed = summed or label in TOTALS
            in_doubt = bool(patterns)
    return body


def _completes(placed: PlacedLine, row: PlacedLine) -> bool:
    """A row of several lines may have its quantity on the first, and its amount on the last."""
    if row.amount is not None or placed.amount is None or placed.index > row.index + 3:
        return False
    if placed.columns != row.columns or not placed.filled.isdisjoint(row.filled):
        return False
    count, price = (
        next((t.number for t in row.under(m) + placed.under(m) if t.number is not None), None)
        for m in (Meaning.QUANTITY, Meaning.PRICE)
    )
    return not placed.has_prose or is_product(count, price, placed.amount)


def _label(placed: PlacedLine, habits: ReadingHabits, *, as_full: bool) -> LineLabel:
    if not placed.line.numbers:
        return LineLabel.NONE
    is_credit = any(token.number for token in placed.under(Meaning.CREDIT))
    if is_credit and not placed.amount:
        return LineLabel.LEFT_OUT
    label = label_of(placed.line, habits.left_out)
    # A ledger, such as a hotel's, posts its taxes as rows and its payments as deductions.
    is_dated = any(map(_has_digits, placed.under(Meaning.DATE)))
    has_balance = any(c.meaning in (Meaning.CREDIT, Meaning.BALANCE) for c in placed.columns)
    if (is_dated or (has_balance and as_full)) and placed.amount:
        if placed.amount < 0 and opens_with(placed.line, "not_items"):
            return LineLabel.PAYMENT
        if label is LineLabel.TAX:
            return LineLabel.NONE
    is_row = (as_full or label is LineLabel.CARRIED) and len(
        placed.filled
    ) >= _FIGURES_OF_A_ROW.get(label, 99)
    return LineLabel.NONE if is_row else label


def _has_digits(token: TableToken) -> bool:
    return any(map(str.isdigit, token.text))


def _heads_another_table(placed: PlacedLine) -> bool:
    """Words over the columns of figures, as a tax summary has, or totals under their labels."""
    line = placed.line
    if line.numbers or len(line.phrases) < 2:
        return False
    pairs = zip(placed.columns, placed.tokens, strict=True)
    worded = sum(any(len(t.text) > 2 for t in ts) for c, ts in pairs if c.holds == "numbers")
    has_digits = any(token.number is not None for token in line.tokens)
    is_wide = worded >= 2 and not has_digits and len(line.phrases) >= 3
    sums = known("totals", "tax")
    return is_wide or sum(any(t.letters in sums for t in phrase) for phrase in line.phrases) > 1


def _last_has_prose(body: list[PlacedLine]) -> bool:
    return next((placed.has_prose for placed in reversed(body) if placed.filled), False)


def _row(fields: dict[str, Field], placed: PlacedLine, habits: ReadingHabits) -> FoundRow:
    row = FoundRow(placed.line, is_doubtful=placed.is_doubtful)
    block = sorted((placed, *placed.around), key=lambda each: each.index)
    block = [each for each in block if len(each.tokens) == len(placed.tokens)]
    for at, column in enumerate(placed.columns):
        wanted = fields.get(column.column or "")
        parts = [each.tokens[at] for each in block if each.tokens[at]]
        if column.holds == "numbers":
            token = figure_in(column, placed.tokens[at], placed.line)
            tokens = [token] if token else []
            if column.meaning and token and token.number is not None:
                row.figures[column.meaning] = token.number
        elif column.holds == "prose":
            if len(parts) > 1 and _is_bare_code(parts[0]):
                del parts[0]
            parts = parts[: habits.text_lines or None]
            row.wrapped = len(parts) > 1
            tokens = [token for part in parts for token in part]
            if habits.dropped_words and len(tokens) > 1 and not tokens[0].text.isalpha():
                del tokens[0]
        else:
            tokens = placed.tokens[at] or next(iter(parts), [])
        if wanted and tokens and (cell := read_cell(wanted, tokens, habits.locale)):
            row.cells[wanted.name] = cell
    return row


def _is_bare_code(tokens: list[TableToken]) -> bool:
    """An article number on a line of its own, over the name."""
    text = tokens[0].text
    return len(tokens) == 1 and len(text) > 4 and sum(map(str.isdigit, text)) * 2 > len(text)


def _fill_from(
    line: TokenLine, column: PrintedColumn, wanted: Field, row: FoundRow, locale: str
) -> None:
    tokens = [t for t in line.tokens if overlap(t.left, t.right, column.left, column.right) > 0]
    if column.holds == "prose" and tokens:
        phrase = next(phrase for phrase in line.phrases if tokens[-1] in phrase)
        tokens += phrase[phrase.index(tokens[-1]) + 1 :]
    if cell := read_cell(wanted, tokens, locale):
        row.cells[wanted.name] = cell
