"""Reads the rows of a table whose columns are known, over as many pages as it runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from extraction.engine.tables.bands import Band, overlap, place
from extraction.engine.tables.headers import Header
from extraction.engine.tables.items import Item, Method, Reading, amounts_after, read_cell
from extraction.engine.tables.labels import Label, label_of
from extraction.engine.tables.lines import Kind, Line, Token
from extraction.engine.tables.vocabulary import FIGURES, UNITS, Role, letters
from scoring.schema import Field, FieldType

# White space is in heights of print.
_WRAP_GAP = 0.95
_TABLE_GAP = 5.0
# With this many figures a line is a row, though it is called "Total Care" or "Service charge".
_FIGURES_OF_A_ROW = {Label.OPENS_LIKE_TOTAL: 2, Label.OTHER: 3}


@dataclass(frozen=True)
class Habits:
    """How a sender's tables were confirmed.

    `text_lines` is how many lines of a description count (0 for all), and `dropped_words` how many
    words at its start do not. `left_out` holds the labels of lines that are no rows.
    """

    locale: str
    text_lines: int = 0
    dropped_words: int = 0
    left_out: tuple[str, ...] = ()


@dataclass(eq=False)
class _Placed:
    index: int
    line: Line
    bands: Sequence[Band]
    tokens: list[list[Token]]
    filled: frozenset[str]
    has_prose: bool
    amount: Decimal | None
    is_tidy: bool
    around: list["_Placed"] = field(default_factory=list)


def read_grid(
    table: Field,
    lines: Sequence[Line],
    headers: Sequence[Header],
    habits: Habits,
    method: Method,
) -> Reading:
    """`headers` are the table's first header and its repeats further on."""
    columns = {column.name: column for column in table.columns}
    body = _body(columns, lines, headers, habits)
    rows = [placed for placed in body if placed.filled]
    _share_out_text(body)
    items = [_item(columns, row, habits) for row in rows]
    offset_bands = [band for band in headers[0].bands if band.offset]
    row_lines = {row.index for row in rows}
    for band in offset_bands:
        for row, item in zip(rows, items, strict=True):
            at = row.index + band.offset
            if 0 <= at < len(lines) and at not in row_lines and band.column in columns:
                _fill_from(lines[at], band, columns[band.column], item, habits.locale)
    later = amounts_after(lines, rows[-1].index) if rows else set()
    return Reading(method, [item for item in items if item.cells], later)


def _body(
    columns: dict[str, Field], lines: Sequence[Line], headers: Sequence[Header], habits: Habits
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
    bands = [band for band in header.bands if not band.offset]
    summed = doubtful = closed = False
    running_sum = Decimal(0)
    last_row = header.last
    for index in range(header.last + 1, len(lines)):
        line = lines[index]
        if index in starts:
            header, last_row = starts[index], starts[index].last
            summed = doubtful = closed = False
            bands = [band for band in header.bands if not band.offset]
        if index and line.page != lines[index - 1].page and not summed:
            closed = False  # That was the page's footer.
        if closed or index <= header.last or index < header_pages.get(line.page, 0):
            continue
        pages_on = line.page - lines[max(last_row, 0)].page
        if (
            pages_on > 1
            or (summed and index > last_row + 6)
            or (not patterns and index > last_row + 15)
        ):
            continue
        if patterns and line.below(lines[index - 1]) > _TABLE_GAP:
            doubtful = True
        placed = _place(columns, index, line, bands, habits.locale)
        label = label_of(line, habits.left_out) if line.numbers else Label.NONE
        usual = patterns.most_common(1)[0][0] if patterns else frozenset()
        as_full = placed.filled >= usual and placed.has_prose == _has_prose(body, placed)
        if as_full and len(placed.filled) >= _FIGURES_OF_A_ROW.get(label, len(bands) + 1):
            label = Label.NONE
        elif placed.amount and len(placed.filled) == 1 and patterns.total() > 1:
            # Whatever its label, this is a subtotal, or a sum carried to the next page.
            label = Label.CARRIED if placed.amount == running_sum else label
        if patterns and _heads_another_table(placed):
            closed = True
        elif label is not Label.NONE:
            summed = summed or label in (Label.TOTAL, Label.OPENS_LIKE_TOTAL)
            doubtful = bool(patterns)
        elif not placed.filled:
            if not any(
                t for b, t in zip(bands, placed.tokens, strict=True) if b.role is Role.AMOUNT
            ):
                body.append(placed)
        elif not (summed or doubtful) or (
            as_full and placed.is_tidy and len(placed.filled) > summed
        ):
            body.append(placed)
            patterns[placed.filled] += 1
            running_sum += placed.amount or 0
            summed, doubtful, last_row = False, False, index
    return body


def _heads_another_table(placed: _Placed) -> bool:
    """Words over the columns of figures, as a tax summary has."""
    numeric = [
        t for band, t in zip(placed.bands, placed.tokens, strict=True) if band.holds == "numbers"
    ]
    worded = sum(any(len(token.text) > 2 for token in tokens) for tokens in numeric)
    has_digits = any(token.number is not None for token in placed.line.tokens)
    return worded >= 2 and not has_digits and len(placed.line.phrases) >= 3


def _has_prose(body: list[_Placed], otherwise: _Placed) -> bool:
    """Whether the rows so far have their description on the line of their figures."""
    return otherwise.has_prose or next((p.has_prose for p in reversed(body) if p.filled), False)


def _place(
    columns: dict[str, Field], index: int, line: Line, bands: Sequence[Band], locale: str
) -> _Placed:
    """`filled` names the bands whose values make the line a row."""
    tokens = place(line, bands)
    filled, worded = set(), set()
    typed = has_prose = False
    amount, strays = None, 0
    for band, inside in zip(bands, tokens, strict=True):
        column = columns.get(band.column or "")
        name = band.column or str(band.role)
        if band.holds == "numbers":
            if column or band.role in FIGURES:
                typed = True
                strays += sum(token.kind is Kind.WORD for token in inside)
                if token := _figure(band, inside, line):
                    filled.add(name)
                    amount = token.number if band.role is Role.AMOUNT else amount
        elif column and column.type is FieldType.DATE:
            typed = True
            if inside and read_cell(column, inside, locale):
                filled.add(name)
        elif inside:
            has_prose = has_prose or (band.holds == "prose" and any(map(_is_wording, inside)))
            worded.add(name)
    if len(filled) == 1 and strays > 1 and amount is None:
        filled.clear()  # A sentence, or a footer, with a number that happens to fall in a band.
    if not typed and tokens[0] and len(worded) >= min(2, len(bands)):
        filled = worded
    is_tidy = strays <= 2 and (len(line.phrases) > 1 or len(line.tokens) < 8)
    return _Placed(index, line, bands, tokens, frozenset(filled), has_prose, amount, is_tidy)


def _is_wording(token: Token) -> bool:
    return token.kind is Kind.WORD and len(token.text) > 1 and letters(token.text) not in UNITS


def _figure(band: Band, tokens: list[Token], line: Line) -> Token | None:
    """The band's number, unless it is part of a sentence that merely crosses the band."""
    if sum(token.kind is Kind.WORD for token in tokens) > 2:
        return None
    numbers = [token for token in tokens if token.number is not None]
    if band.role in FIGURES:
        numbers = [token for token in numbers if token.kind is not Kind.PERCENT]
    if not numbers:
        return None
    token = max(numbers, key=lambda token: overlap(token.left, token.right, band.left, band.right))
    return token if overlap(token.left, token.right, band.left, band.right) > -5 * line.em else None


def _share_out_text(body: list[_Placed]) -> None:
    """Give each line of text to the row that it belongs to: the one above, or the one below."""
    above: _Placed | None = None
    between: list[_Placed] = []
    leads = None
    for placed in body:
        if not placed.filled:
            between.append(placed)
            continue
        if leads is None:
            leads = bool(between) and not placed.has_prose
        cut = _cut([above, *between, placed], leads) if above else 0
        if above:
            above.around += _chain(above, between[:cut])
        if (not placed.has_prose and (above or leads)) or (
            above and _set_apart([above, *between, placed], cut)
        ):
            placed.around += _chain(placed, between[cut:][::-1])
        above, between = placed, []
    if above:
        above.around += _chain(above, between)


def _gaps(run: list[_Placed]) -> list[float]:
    return [lower.line.below(upper.line) for upper, lower in pairwise(run)]


def _set_apart(run: list[_Placed], cut: int) -> bool:
    """Whether the text after the cut is clearly nearer to the row below it."""
    gaps = _gaps(run)
    return max(gaps[cut + 1 :], default=0) + 0.4 < gaps[cut] < float("inf") and gaps[-1] < 0.4


def _cut(run: list[_Placed], leads: bool) -> int:
    """How many of the lines between two rows go with the upper one."""
    gaps = _gaps(run)
    if max(gaps) > min(gaps) + 0.4:
        return gaps.index(max(gaps))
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


def _item(columns: dict[str, Field], row: _Placed, habits: Habits) -> Item:
    item = Item(row.line)
    block = sorted((row, *row.around), key=lambda placed: placed.index)
    for at, band in enumerate(row.bands):
        if band.holds == "numbers":
            token = _figure(band, row.tokens[at], row.line)
            tokens = [token] if token else []
            if band.role and token and token.number is not None:
                item.figures[band.role] = token.number
        elif band.holds == "prose":
            parts = [placed.tokens[at] for placed in block if placed.tokens[at]]
            parts = parts[: habits.text_lines or None]
            item.wrapped = len(parts) > 1
            tokens = [token for part in parts for token in part]
            tokens = tokens[habits.dropped_words :] or tokens
        else:
            tokens = row.tokens[at] or next((p.tokens[at] for p in block if p.tokens[at]), [])
        column = columns.get(band.column or "")
        if column and tokens and (cell := read_cell(column, tokens, habits.locale)):
            item.cells[column.name] = cell
    return item


def _fill_from(line: Line, band: Band, column: Field, item: Item, locale: str) -> None:
    tokens = [t for t in line.tokens if overlap(t.left, t.right, band.left, band.right) > 0]
    if band.holds == "prose" and tokens:
        phrase = next(phrase for phrase in line.phrases if tokens[-1] in phrase)
        tokens += phrase[phrase.index(tokens[-1]) + 1 :]
    if cell := read_cell(column, tokens, locale):
        item.cells[column.name] = cell
