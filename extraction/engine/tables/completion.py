"""Completes a table's cells: with values that were not read, and with confirmed spellings."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from rapidfuzz import fuzz, process

from extraction.engine.candidates.spelling import is_slip
from extraction.engine.table_layout import Meaning
from extraction.engine.tables.candidates import FoundCell, FoundRow, TableCandidate
from extraction.engine.tables.lists import LIST_MARKER
from extraction.engine.tables.model import TableModel
from extraction.engine.tables.receipt_lines import is_count
from extraction.engine.tables.tokens import TableToken
from extraction.engine.tables.vocabulary import column_meanings
from extraction.engine.text import fold, is_unspaced
from scoring.schema import Field

_BULLETS = "»•·▪►> "
_DIGIT_IN_WORD = re.compile(r"([^\W\d]{2,})(\d)([^\W\d]+)")
_CAPITALS, _SMALL_LETTERS = {"0": "O", "1": "I", "8": "B"}, {"0": "o", "1": "l"}


class Spellings:
    """The confirmed texts of one column."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.by_key: dict[str, str] = {}
        for text in texts:
            self.by_key.setdefault(fold(text), text)

    def knows(self, text: str) -> bool:
        return fold(text) in self.by_key

    def mend(self, cell: FoundCell) -> None:
        """Only what OCR read is mended: a PDF's own text is what its sender wrote."""
        if all(token.confidence == 1 for token in cell.tokens):
            return
        keys = list(self.by_key)
        if match := process.extractOne(fold(cell.value), keys, scorer=fuzz.ratio, score_cutoff=80):
            known = self.by_key[match[0]]
            read = [(token.text, token.confidence) for token in cell.tokens]
            if known != cell.value and is_slip(read, known):
                cell.value, cell.source = known, "memory"


def tidy_name(cell: FoundCell) -> None:
    """Drops a bullet, and the specks and slips that OCR leaves in a name."""
    if sum(len(token.letters) for token in cell.tokens if not is_unspaced(token.letters)) > 2:
        cell.tokens = [token for token in cell.tokens if not _is_a_speck(token)]
    tokens = sorted(cell.tokens, key=lambda token: token.order)
    words = (_unslipped(token.text) if token.confidence < 1 else token.text for token in tokens)
    cell.value = " ".join(words).lstrip(_BULLETS) or cell.value


def drop_markers(cells: Sequence[FoundCell]) -> None:
    """Where every name is led by "1." or "(a)", those number the rows."""
    if len(cells) > 1 and all(
        len(c.tokens) > 1 and LIST_MARKER.fullmatch(c.tokens[0].text) for c in cells
    ):
        for cell in cells:
            cell.tokens = cell.tokens[1:]
            cell.value = cell.text


def _is_a_speck(token: TableToken) -> bool:
    return len(token.text) == 1 and is_unspaced(token.letters) and token.confidence < 1


def _unslipped(word: str) -> str:
    """A lone digit inside a word is the letter that it looks like: "Mi1k", "AM8USH"."""
    if len(word) < 4 or not (match := _DIGIT_IN_WORD.fullmatch(word)):
        return word
    start, digit, end = match.groups()
    letter = (_CAPITALS if word.isupper() else _SMALL_LETTERS).get(digit)
    return f"{start}{letter}{end}" if letter else word


def fill_gaps(table: Field, candidate: TableCandidate, model: TableModel) -> None:
    """A quantity that was not read follows from price and amount. Other gaps get what is usual."""
    usual = [u for u in model.implied if u.printed == candidate.has_room_for(u.column)]
    if column := column_meanings(table).get(Meaning.QUANTITY):
        _part_glued_counts(table, candidate, column)
        is_usual = any(each.column == column.name for each in model.implied)
        # Under a header, an empty cell in exact print is simply empty.
        may_be_lost = candidate.has_room_for(column.name) and (
            not candidate.header or any(t.confidence < 1 for t in candidate.rows[0].line.tokens)
        )
        for row in candidate.rows if is_usual or may_be_lost else ():
            if column.name not in row.cells and (count := _implied_count(row)):
                row.cells[column.name] = FoundCell(str(count), source="computed")
    for each in usual:
        for row in candidate.rows:
            if len(row.cells) > 1:
                row.cells.setdefault(each.column, FoundCell(each.value, source="memory"))


def count_in_name(table: Field, row: FoundRow) -> TableToken | None:
    """A number at either end of a description, in a row whose quantity was not read."""
    columns = column_meanings(table)
    if not columns.keys() >= {Meaning.QUANTITY, Meaning.DESCRIPTION}:
        return None
    name = row.cells.get(columns[Meaning.DESCRIPTION].name)
    if Meaning.QUANTITY in row.figures or not name or len(name.tokens) < 2:
        return None
    return next(filter(is_count, (name.tokens[-1], name.tokens[0])), None)


def _part_glued_counts(table: Field, candidate: TableCandidate, quantity: Field) -> None:
    """Where a description runs right up to its quantity, the arithmetic tells the two apart."""
    glued = [
        (row, token)
        for row in candidate.rows
        if (token := count_in_name(table, row)) and token.number == _implied_count(row)
    ]
    if len(glued) < len(candidate.rows) and not candidate.has_room_for(quantity.name):
        return
    for row, token in glued:
        name = row.cells[column_meanings(table)[Meaning.DESCRIPTION].name]
        name.tokens = [other for other in name.tokens if other is not token]
        name.value = name.text
        row.figures[Meaning.QUANTITY] = count = token.number or Decimal(0)
        row.cells[quantity.name] = FoundCell(f"{count:f}", (token,))


def _implied_count(row: FoundRow) -> int | None:
    price, amount = row.figures.get(Meaning.PRICE), row.figures.get(Meaning.AMOUNT)
    if not price or not amount:
        return None
    count = amount / price
    return int(count) if count == count.to_integral_value() and abs(count) < 1000 else None
