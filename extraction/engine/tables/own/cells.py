"""From a row's print to its cells, also where one printed column is not one of the table's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import product

from extraction.engine.candidates.dates import dates_in, settle_order
from extraction.engine.evidence.vocabulary import RANGE_ENDS
from extraction.engine.layout import Layout
from extraction.engine.tables.candidates import FoundCell, FoundRow, read_cell
from extraction.engine.tables.own.pieces import Tokens, is_figure
from extraction.engine.tables.tokens import TokenKind, in_reading_order
from scoring.parsing.dates import parse_date
from scoring.schema import Field, FieldType

_DAY_AND_MONTH = re.compile(r"(\d\d?)([./-])(\d\d?)\.?")
_MARKER = re.compile(r"[(.]?(?:[A-Z]{0,3}-?\d[\w.-]*|[A-Z])[.):]?")
_DASHES = ("-", "–", "—", ":")


@dataclass
class CellReader:
    """Reads dates in the document's own order, and gives a year to those that have none."""

    layout: Layout
    locale: str

    def read(self, column: Field, tokens: Tokens) -> FoundCell | None:
        if column.type is not FieldType.DATE:
            return read_cell(column, tokens, self.locale)
        texts = in_reading_order(tokens), tokens[0].text
        day = next(filter(None, map(self._day, texts)), None)
        return FoundCell(day, tokens) if day else None

    def settle_dates(self, table: Field, rows: Iterable[FoundRow]) -> None:
        """Reads again the dates of rows that were read by the locale alone."""
        dated = [column for column in table.columns if column.type is FieldType.DATE]
        for row, column in product(rows, dated) if dated else ():
            if cell := row.cells.get(column.name):
                row.cells[column.name] = self.read(column, cell.tokens) or cell

    def _day(self, text: str) -> str | None:
        if day := parse_date(text, self.locale, self._order):
            return day
        if not (middle := self._middle):
            return None
        short = _DAY_AND_MONTH.fullmatch(text)
        lead = f"{short[1]}{short[2]}{short[3]}{short[2]}" if short else f"{text} "
        order = self._order.replace("YMD", "MDY")
        days = (
            parse_date(f"{lead}{middle.year + step}", self.locale, order) for step in (0, -1, 1)
        )
        return min(
            filter(None, days), key=lambda d: abs(date.fromisoformat(d) - middle), default=None
        )

    @cached_property
    def _order(self) -> str:
        return settle_order(self.layout, dates_in(self.layout, self.locale), (), self.locale, ())[0]

    @cached_property
    def _middle(self) -> date | None:
        """The middle one of the first dates in print, which give a statement's period."""
        parts = dates_in(self.layout, self.locale)[:5]
        days = sorted(
            filter(None, (parse_date(p.figures, self.locale, self._order) for p in parts))
        )
        return date.fromisoformat(days[len(days) // 2]) if days else None


def part_codes(rows: Sequence[FoundRow], code: Field, name: Field) -> bool:
    """Parts "11 Taxes" or "Coverage A - Dwelling" in two, if most of the names are like that."""
    parted = [(row, _parted(row.cells[name.name].tokens)) for row in rows if name.name in row.cells]
    if 2 * sum(parts is not None for _, parts in parted) <= len(parted):
        return False
    for row, parts in parted:
        if parts:
            text = in_reading_order(parts[0]).strip("().:")
            row.cells[code.name] = FoundCell(text, parts[0])
            row.cells[name.name] = FoundCell(in_reading_order(parts[1]), parts[1])
    return True


def part_units(rows: Sequence[FoundRow], unit: Field, printed: Mapping[FoundRow, Tokens]) -> bool:
    """The word after a figure, as in "12 kg"."""
    for row in rows:
        tokens = printed.get(row, ())
        if len(tokens) > 1 and is_figure(tokens) and tokens[-1].kind is TokenKind.WORD:
            row.cells[unit.name] = FoundCell(tokens[-1].text, tokens[-1:])
    return any(unit.name in row.cells for row in rows)


def ends_of(tokens: Tokens) -> tuple[Tokens, Tokens] | None:
    """The two ends of a period, as in "1 May - 3 June"."""
    tokens = sorted(tokens, key=lambda token: token.order)
    marks = (
        at
        for at, t in enumerate(tokens[1:-1], 1)
        if t.text in _DASHES[:3] or t.letters in RANGE_ENDS
    )
    return next(((tokens[:at], tokens[at + 1 :]) for at in marks), None)


def _parted(tokens: Tokens) -> tuple[Tokens, Tokens] | None:
    tokens = sorted(tokens, key=lambda token: token.order)
    for at, token in enumerate(tokens[:2]):
        rest = tokens[at + 1 :]
        has_dash = bool(rest) and rest[0].text in _DASHES
        if _MARKER.fullmatch(token.text) and (has_dash or not at) and rest[has_dash:]:
            return [token], rest[has_dash:]
    return None
