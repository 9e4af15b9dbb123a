"""Reads the rows of a table whose columns are known, over as many pages as it runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise, takewhile

from extraction.engine.tables.candidates import (
    FoundRow,
    Method,
    TableCandidate,
    amounts_after,
    read_cell,
)
from extraction.engine.tables.columns import PrintedColumn, TableHeader, overlap, place
from extraction.engine.tables.tokens import IDEOGRAPHS, TableToken, TokenKind, TokenLine
from extraction.engine.tables.vocabulary import (
    FIGURES,
    TOTALS,
    LineLabel,
    Meaning,
    is_unit,
    known,
    label_of,
    opens_with,
)
from scoring.schema import Field, FieldRole, FieldType

# White space is in heights of print.
_WRAP_GAP = 0.95
_TABLE_GAP = 5.0
_CLEARLY = 0.4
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


@dataclass(eq=False)
class _Placed:
    """A line with its tokens by column. `filled` names the columns that make it a row."""

    index: int
    line: TokenLine
    columns: Sequence[PrintedColumn]
    tokens: list[list[TableToken]]
    filled: frozenset[str]
    has_prose: bool
    amount: Decimal | None
    is_tidy: bool
    is_doubtful: bool = False
    around: list["_Placed"] = field(default_factory=list)

    def under(self, meaning: Meaning) -> list[TableToken]:
        pairs = zip(self.columns, self.tokens, strict=True)
        return next((tokens for column, tokens in pairs if column.meaning is meaning), [])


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
    _share_out_text(body, lines)
    if table.role is not FieldRole.LINE_ITEMS:
        _drop_subheadings(placed)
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
) -> list[_Placed]:
    """The rows, and the lines of text among them.

    After anything that may be the table's end (a total, a wide gap, a new page) only a line that
    is as full as the rows so far carries it on.
    """
    starts = {header.first: header for header in headers}
    header_pages = {lines[header.first].page: header.first for header in reversed(headers)}
    body: list[_Placed] = []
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
        placed = _place(fields, index, line, header.columns, habits.locale)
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
            body.append(placed)
            patterns[placed.filled] += 1
            running_sum += placed.amount or 0
            summed, in_doubt, last_row = False, False, index
        else:
            may_be_a_row = label in (LineLabel.NONE, LineLabel.PAYMENT, LineLabel.CARRIED)
            if may_be_a_row and placed.amount not in (None, running_sum) and not summed:
                placed.is_doubtful = True
                body.append(placed)
            summed = summed or label in TOTALS
            in_doubt = bool(patterns)
    return body


def _label(placed: _Placed, habits: ReadingHabits, *, as_full: bool) -> LineLabel:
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


def _heads_another_table(placed: _Placed) -> bool:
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


def _last_has_prose(body: list[_Placed]) -> bool:
    return next((placed.has_prose for placed in reversed(body) if placed.filled), False)


def _place(
    fields: dict[str, Field],
    index: int,
    line: TokenLine,
    columns: Sequence[PrintedColumn],
    locale: str,
) -> _Placed:
    columns = [column for column in columns if not column.offset]
    tokens = place(line, columns)
    filled, worded = set(), set()
    typed = has_prose = False
    amount, strays = None, 0
    for column, inside in zip(columns, tokens, strict=True):
        wanted = fields.get(column.column or "")
        name = column.column or str(column.meaning)
        if column.holds == "numbers":
            if wanted or column.meaning in FIGURES:
                typed = True
                strays += sum(map(_is_wording, inside))
                if token := _figure(column, inside, line):
                    filled.add(name)
                    amount = token.number if column.meaning is Meaning.AMOUNT else amount
        elif wanted and wanted.type is FieldType.DATE:
            typed = True
            if inside and read_cell(wanted, inside, locale):
                filled.add(name)
        elif inside:
            has_prose = has_prose or (column.holds == "prose" and any(map(_is_wording, inside)))
            worded.add(name)
    has_amounts = any(column.meaning is Meaning.AMOUNT for column in columns)
    if (
        len(filled) == 1
        and amount is None
        and (strays > 1 or (has_amounts and len(tokens) > 3 and _is_note(line)))
    ):
        filled.clear()  # A sentence, or a footer, with a number that happens to fall in a column.
    if not typed and tokens[0] and len(worded) >= min(2, len(columns)):
        filled = worded
    is_tidy = strays <= 2 and (len(line.phrases) > 1 or len(line.tokens) < 8)
    return _Placed(index, line, columns, tokens, frozenset(filled), has_prose, amount, is_tidy)


def _is_note(line: TokenLine) -> bool:
    """One run of print, a label with its value, or figures with no name."""
    is_labelled = any(token.text.endswith(":") for token in line.tokens)
    return len(line.phrases) == 1 or is_labelled or not any(map(_is_wording, line.tokens))


def _is_wording(token: TableToken) -> bool:
    is_word = token.kind is TokenKind.WORD and not is_unit(token)
    return is_word and (len(token.text) > 1 or token.letters > IDEOGRAPHS)


def _figure(column: PrintedColumn, tokens: list[TableToken], line: TokenLine) -> TableToken | None:
    """The column's number, unless it is part of a sentence that merely crosses the column."""
    if sum(map(_is_wording, tokens)) > 2:
        return None
    numbers = [token for token in tokens if token.number is not None]
    if column.meaning in FIGURES:
        numbers = [token for token in numbers if token.kind is not TokenKind.PERCENT]
    if column.meaning is Meaning.AMOUNT:  # "4.5U" was misread, but "4.50A" has its tax class.
        numbers = [t for t in numbers if t.kind is TokenKind.NUMBER or t.has_cents]

    def shared(token: TableToken) -> float:
        return overlap(token.left, token.right, column.left, column.right)

    priced = [token for token in numbers if token.has_currency]
    if column.meaning is Meaning.PRICE and len(tokens) > 2 and priced:
        return priced[0]  # As in "$80 x 2 nights".
    token = max(numbers, key=shared, default=None)
    return token if token and shared(token) > -5 * line.em else None


def _share_out_text(body: list[_Placed], lines: Sequence[TokenLine]) -> None:
    """Give each line of text to the row that it belongs to: the one above, or the one below."""
    places = [at for at, placed in enumerate(body) if placed.filled]
    if not places:
        return
    first = body[places[0]]
    opening = _chain(first, body[: places[0]][::-1])
    leads = bool(opening) and not first.has_prose and _text_leads(body, places)
    if leads:
        first.around += opening
    elif opening:
        # Figures may be centred beside a description, and a title is no nearer than the header.
        top = opening[-1]
        over = top.line.below(lines[top.index - 1]) if top.index else 0.0
        inner = max(_gaps([*opening[::-1], first]))
        if inner < -0.1 or (inner + _CLEARLY < over and _is_centred(body, places[0], len(opening))):
            first.around += opening
        else:
            first.around += opening[:1] * (first.line.below(opening[0].line) < -0.1)
    for start, end in pairwise(places):
        above, *between, below = run = body[start : end + 1]
        cut = _cut(run, leads=leads)
        above.around += _chain(above, between[:cut])
        if not below.has_prose or _is_set_apart(run, cut):
            below.around += _chain(below, between[cut:][::-1])
    body[places[-1]].around += _chain(body[places[-1]], body[places[-1] + 1 :])


def _drop_subheadings(rows: list[_Placed]) -> None:
    """Outside line items, a line of text is part of a row only where the row's own text wraps."""
    texts = [placed.under(Meaning.DESCRIPTION) for row in rows for placed in (row, *row.around)]
    margin = max((tokens[-1].right for tokens in texts if tokens), default=0.0)

    def wraps(upper: _Placed, lower: _Placed) -> bool:
        end, start = upper.under(Meaning.DESCRIPTION)[-1:], lower.under(Meaning.DESCRIPTION)[:1]
        return not (end and start) or end[0].right + start[0].right - start[0].left > margin

    for row in rows:
        block = sorted((row, *row.around), key=lambda placed: placed.index)
        at = block.index(row)
        above = takewhile(lambda pair: wraps(*pair), list(pairwise(block[: at + 1]))[::-1])
        below = takewhile(lambda pair: wraps(*pair), pairwise(block[at:]))
        row.around = [upper for upper, _ in above] + [lower for _, lower in below]


def _text_leads(body: list[_Placed], places: list[int]) -> bool:
    """Whether descriptions stand above their figures, given that some text does."""
    before, row, *rest = body[places[0] - 1 : places[0] + 2]
    trails = _chain(body[places[-1]], body[places[-1] + 1 :])
    if not rest or rest[0].filled or not trails:
        return True
    return row.line.below(before.line) < rest[0].line.below(row.line) + _CLEARLY


def _is_centred(body: list[_Placed], at: int, lines: int) -> bool:
    following = body[at + 1 : at + 1 + lines]
    return len(following) == lines and not any(placed.filled for placed in following)


def _gaps(run: list[_Placed]) -> list[float]:
    return [lower.line.below(upper.line) for upper, lower in pairwise(run)]


def _is_set_apart(run: list[_Placed], cut: int) -> bool:
    """Whether the text after the cut is clearly nearer to the row below it."""
    gaps = _gaps(run)
    inner = max(gaps[cut + 1 :], default=0)
    return inner + _CLEARLY < gaps[cut] < float("inf") and gaps[-1] < 0.6


def _cut(run: list[_Placed], *, leads: bool) -> int:
    """How many of the lines between two rows go with the upper one."""
    gaps = _gaps(run)
    if max(gaps) > min(gaps) + _CLEARLY:
        # Of gaps that are about as wide, a row's notes are likelier than a long name above it.
        wide = [at for at, gap in enumerate(gaps) if gap >= max(gaps) - _CLEARLY / 2]
        return wide[0] if leads else wide[-1]
    if leads:
        return 0
    names_follow = not run[0].has_prose
    return len(gaps) - 1 if run[-1].has_prose or names_follow else max(len(gaps) - 2, 0)


def _chain(row: _Placed, texts: list[_Placed]) -> list[_Placed]:
    """The lines that follow on from the row, up or down, without a break."""
    chain, last = [], row
    for text in texts:
        upper, lower = sorted((last, text), key=lambda placed: placed.index)
        if lower.index - upper.index > 1 or lower.line.below(upper.line) > _WRAP_GAP:
            break
        chain.append(last := text)
    return chain


def _row(fields: dict[str, Field], placed: _Placed, habits: ReadingHabits) -> FoundRow:
    row = FoundRow(placed.line, is_doubtful=placed.is_doubtful)
    block = sorted((placed, *placed.around), key=lambda each: each.index)
    block = [each for each in block if len(each.tokens) == len(placed.tokens)]
    for at, column in enumerate(placed.columns):
        wanted = fields.get(column.column or "")
        parts = [each.tokens[at] for each in block if each.tokens[at]]
        if column.holds == "numbers":
            token = _figure(column, placed.tokens[at], placed.line)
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
