"""Reads items that have no header, as a till prints them: a name, then an amount at the right."""

import re
from collections.abc import Sequence
from decimal import Decimal

from extraction.engine.table_layout import Meaning
from extraction.engine.tables.arithmetic import is_product
from extraction.engine.tables.candidates import FoundRow, TableCandidate, amounts_after, read_cell
from extraction.engine.tables.receipt_lines import ReceiptLine, is_count, parse_receipt_lines
from extraction.engine.tables.tokens import TokenKind, TokenLine
from extraction.engine.tables.vocabulary import TOTALS, LineLabel, column_meanings, heading_meanings
from extraction.engine.text import fold
from scoring.schema import Field

_TIME = re.compile(r"\d:\d\d")
_MOST_TEXT_BETWEEN_ITEMS = 3


def read_receipt(
    table: Field, lines: Sequence[TokenLine], locale: str, left_out: tuple[str, ...]
) -> list[TableCandidate]:
    """A reading for each run of priced lines, down to the first total."""
    if Meaning.DESCRIPTION not in column_meanings(table):
        return []
    parsed = parse_receipt_lines(lines, left_out)
    readings = []
    for run in _runs(parsed)[-8:]:
        block = parsed[_start(parsed, run[0]) : _end(parsed, run[-1])]
        skipped = [
            p.figure(Meaning.AMOUNT) or Decimal(0) for p in block if p.label is not LineLabel.NONE
        ]
        if found := _items(block):
            items = [_item(table, parts, locale) for parts in found]
            for item, parts in zip(items, found, strict=True):
                item.is_doubtful = not parts.text and any(other.text for other in found)
            reading = TableCandidate("till", [item for item in items if item.cells])
            reading.later = amounts_after(lines, max(parts.index for parts in found))
            reading.adjustments = sum((amount for amount in skipped if amount < 0), Decimal(0))
            reading.indented = _is_indented(found, parsed[run[-1] :])
            readings.append(reading)
    return readings


def _runs(parsed: list[ReceiptLine]) -> list[list[int]]:
    """The places of the priced lines, in runs that stand close together."""
    runs: list[list[int]] = []
    for parts in parsed:
        if parts.label in TOTALS:
            if runs and any(near.line.numbers for near in parsed[parts.index : parts.index + 2]):
                break
        elif parts.priced and parts.label is LineLabel.NONE and not _tells_the_time(parts):
            between = parsed[runs[-1][-1] + 1 : parts.index] if runs else []
            text = sum(
                o.label is LineLabel.NONE and not (o.meanings or o.is_own_row) for o in between
            )
            if not runs or text > _MOST_TEXT_BETWEEN_ITEMS or any(map(_is_header, between)):
                runs.append([])
            if runs[-1] or parts.figure(Meaning.AMOUNT):
                runs[-1].append(parts.index)
            else:
                runs.pop()
    return runs


def _tells_the_time(parts: ReceiptLine) -> bool:
    return any(_TIME.search(token.text) for token in parts.line.tokens)


def _is_header(parts: ReceiptLine) -> bool:
    """In one language or another, a word or two of an item's name may well be a heading."""
    if parts.priced or parts.is_own_row or _is_rate(parts):
        return False
    words = [token for token in parts.line.tokens if len(token.letters) > 2]
    headings = sum(
        bool(heading_meanings((word.letters,))) and not any(map(str.isdigit, word.text))
        for word in words
    )
    return headings >= max(2, len(words) / 3)


def _has_text(parts: ReceiptLine) -> bool:
    """A name, or a size such as 3.5"x6" that a name wraps into. Not a rule of dashes."""
    return parts.named or (
        not parts.meanings and len(fold("".join(t.text for t in parts.text))) > 2
    )


def _is_name(parts: ReceiptLine) -> bool:
    """Text that could be an item's name, and is not "Cashier: Ann"."""
    plain = _has_text(parts) and not parts.priced and parts.label is LineLabel.NONE
    labelled = any(token.text.endswith(":") for token in parts.line.tokens)
    return plain and not (labelled or _is_header(parts) or _tells_the_time(parts))


def _is_detail(parts: ReceiptLine) -> bool:
    """A line such as "2 x 4.50", which belongs to the item above or below it."""
    figures = Meaning.QUANTITY in parts.meanings or Meaning.PRICE in parts.meanings
    return figures and not parts.named and not parts.priced


def _is_rate(parts: ReceiptLine) -> bool:
    """A line such as "Discount -40%"."""
    last = parts.line.tokens[-1]
    return last.kind is TokenKind.PERCENT and last is parts.line.phrases[-1][0]


def _start(parsed: list[ReceiptLine], first: int) -> int:
    """Where the first item begins, which may be above its amount."""
    if first and _is_detail(parsed[first - 1]):
        return first - 1
    start = first
    while not parsed[first].named and start > max(first - 3, 0) and _is_name(parsed[start - 1]):
        upper, lower = parsed[start - 1].line, parsed[start].line
        aligned = abs(upper.tokens[0].left - lower.tokens[0].left) < lower.em
        if start == first or not parsed[start].named:
            if lower.below(upper) > 1.5:
                break
        elif lower.below(upper) > 0.4 or not aligned:
            break
        start -= 1
    return start


def _end(parsed: list[ReceiptLine], last: int) -> int:
    end = last + 1
    while end < min(len(parsed), last + 4) and parsed[end].label is LineLabel.NONE:
        if parsed[end].line.below(parsed[end - 1].line) > 0.7 or _tells_the_time(parsed[end]):
            break
        end += 1
    return end


def _items(block: list[ReceiptLine]) -> list[ReceiptLine]:
    lines = [parts for parts in block if parts.label is LineLabel.NONE and not _is_rate(parts)]
    details_lead = _is_detail(lines[0]) if lines else False
    figures_lead = bool(lines) and lines[0].priced and not lines[0].named
    items: list[ReceiptLine] = []
    waiting: ReceiptLine | None = None
    for at, parts in enumerate(lines):
        last = items[-1] if items else None
        ahead = lines[at + 1 : at + 4]
        if _is_detail(parts):
            if last and not _belongs_below(parts, last, ahead, details_lead):
                last.meanings = parts.meanings | last.meanings
            else:
                waiting = parts
        elif parts.priced and not parts.named:
            if figures_lead:
                parts.text = []
                items.append(parts)
            elif last and not last.priced:
                last.meanings, last.index = last.meanings | parts.meanings, parts.index
                _take_count_from_name(last)
        elif last and _is_extra(parts, last, lines) and not _names_the_next(last, ahead):
            parts.is_own_row = True
            items.append(parts)
        elif last and not waiting and _wraps(parts, last, [] if figures_lead else ahead):
            last.wrapped = bool(last.text)
            last.text += parts.text
        elif parts.named:
            if waiting:
                parts.meanings, waiting = waiting.meanings | parts.meanings, None
            items.append(parts)
    return [parts for parts in items if parts.priced or _opens_a_row(parts)]


def _take_count_from_name(item: ReceiptLine) -> None:
    last = item.text[-1]
    could_count = Meaning.QUANTITY not in item.meanings and len(item.text) > 1 and is_count(last)
    if could_count and is_product(
        last.number, item.figure(Meaning.PRICE), item.figure(Meaning.AMOUNT)
    ):
        item.meanings[Meaning.QUANTITY] = item.text.pop()


def _belongs_below(
    detail: ReceiptLine, above: ReceiptLine, ahead: list[ReceiptLine], leads: bool
) -> bool:
    count, price = detail.figure(Meaning.QUANTITY), detail.figure(Meaning.PRICE)
    fits_above = is_product(count, price, above.figure(Meaning.AMOUNT))
    fits_below = any(is_product(count, price, below.figure(Meaning.AMOUNT)) for below in ahead[:1])
    return fits_below if fits_above != fits_below else leads


def _opens_a_row(parts: ReceiptLine) -> bool:
    """With no amount, a line needs a quantity in front, or the sign of an extra: "+ ice"."""
    if parts.is_own_row:
        return True
    count = parts.meanings.get(Meaning.QUANTITY)
    first = parts.text[0]
    return first.text[0] in "+-*=" or (
        count is not None and count.left <= first.left + parts.line.em
    )


def _wraps(parts: ReceiptLine, item: ReceiptLine, ahead: list[ReceiptLine]) -> bool:
    """Whether a line of text is the rest of the name above it, and no item of its own."""
    if parts.priced or not _has_text(parts) or (item.text and _opens_a_row(parts)):
        return False
    return not _names_the_next(item, ahead)


def _names_the_next(item: ReceiptLine, ahead: list[ReceiptLine]) -> bool:
    priced = next((other for other in ahead if other.priced), None)
    return item.priced and priced is not None and not priced.named


def _is_extra(parts: ReceiptLine, item: ReceiptLine, lines: list[ReceiptLine]) -> bool:
    """Text under an item that is no wrapped name, as its first word would have fitted above."""
    amount = item.meanings.get(Meaning.AMOUNT)
    if parts.meanings or not parts.named or not item.text or amount is None:
        return False
    if item.text[-1] not in item.line.tokens or amount not in item.line.tokens:
        return False
    end, word = item.text[-1].right, parts.text[0]
    figures = (
        token.left for other in lines for token in other.meanings.values() if token.left > end
    )
    return end + word.right - word.left + 3 * parts.line.em < min(figures, default=end)


def _is_indented(items: list[ReceiptLine], below: list[ReceiptLine]) -> bool:
    """Whether the names leave room on their left, where a till prints the quantity."""
    margins = [p.line.tokens[0].left + p.line.em / 2 for p in below[1:9] if p.priced and p.named]
    lefts = [parts.text[0].left for parts in items if parts.text]
    return bool(margins and lefts and min(lefts) > min(margins))


def _item(table: Field, parts: ReceiptLine, locale: str) -> FoundRow:
    figures = {meaning: t.number for meaning, t in parts.meanings.items() if t.number is not None}
    item = FoundRow(parts.line, figures=figures, wrapped=parts.wrapped)
    printed = {meaning: [token] for meaning, token in parts.meanings.items()}
    printed[Meaning.DESCRIPTION] = parts.text
    for meaning, column in column_meanings(table).items():
        if meaning in printed and (cell := read_cell(column, printed[meaning], locale)):
            item.cells[column.name] = cell
    return item
