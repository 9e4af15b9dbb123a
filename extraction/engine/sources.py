"""Where values come from, apart from print and memory: the file's own data, and outside answers.

A source only proposes. One ranker chooses among all the candidates, and one calibration says how
sure that choice is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from extraction.engine.candidates.candidate import CERTAIN, PROPOSED_BY, Candidate
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.evidence.labels import labels_of
from extraction.engine.locating import locate
from extraction.engine.own_company import OwnCompany
from extraction.engine.text import fold, terms
from reading.pages import Fact, Page
from scoring.records import E_INVOICE, Record, Row, Value
from scoring.schema import Field, FieldType
from scoring.values import record_value

__all__ = ["FactSource", "OwnCompany", "RecordSource", "Source"]

_LEAST_CAPTION_MATCH = 0.55


class Source(Protocol):
    def candidates(self, search: FieldSearch) -> Sequence[Candidate]:
        """What the field might be. A candidate whose value is None says that it is empty."""

    def rows(self, table: Field, locale: str) -> list[Row] | None:
        """The table's rows, or None if the source says nothing of them."""


@dataclass(frozen=True)
class RecordSource:
    """An outside answer for one document, such as a language model's or a supplier list's."""

    name: str
    record: Record

    def candidates(self, search: FieldSearch) -> list[Candidate]:
        if search.field.name not in self.record.fields:
            return []
        given = self.record.fields[search.field.name]
        value = given and record_value(search.field, given.value, search.document.locale)
        if given and value is None:
            return []
        layout, locale = search.document.layout, search.document.locale
        traits = {
            "proposed": 1.0,
            PROPOSED_BY + self.name: 1.0,
            "proposed_own_field": bool(search.labels.topics),
            "proposed_unprinted": bool(value and not locate(layout, search.field, value, locale)),
        }
        return [Candidate(value, traits=traits, source=self.name)]

    def rows(self, table: Field, locale: str) -> list[Row] | None:
        if table.name not in self.record.tables:
            return None
        given = (
            {name: cell.value for name, cell in row.cells.items()}
            for row in self.record.tables[table.name]
        )
        return [row for cells in given if (row := _row(table, cells, locale, self.name)).cells]


class FactSource:
    """What the file holds as data: an e-invoice, payment codes, barcodes and tick boxes."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._facts = [(page.number, fact) for page in pages for fact in page.facts]

    def candidates(self, search: FieldSearch) -> list[Candidate]:
        return [
            Candidate(value, (), fact.label, traits, fact.source, fact.box and (page, fact.box))
            for page, fact in self._facts
            if fact.table is None
            for given, traits in _proposals(fact, search.field)
            if (value := record_value(search.field, given, search.document.locale))
        ]

    def rows(self, table: Field, locale: str) -> list[Row] | None:
        rows: dict[int, dict[str, str]] = {}
        for _, fact in self._facts:
            is_own = fact.table is not None and fact.table is table.role
            if is_own and fact.role and (column := table.column_with(fact.role)):
                rows.setdefault(fact.row, {})[column.name] = fact.value
        return [_row(table, rows[at], locale, E_INVOICE) for at in sorted(rows)] or None


def _proposals(fact: Fact, field: Field) -> Iterator[tuple[str, dict[str, float]]]:
    named = {PROPOSED_BY + fact.source: 1.0}
    caption = labels_of(field).match(" ".join(terms(fact.label)))[0]
    is_fitting = (fact.source == "tick-box") == (field.type is FieldType.FLAG)
    if fact.role and fact.role is field.role:
        yield fact.value, named | {CERTAIN if fact.source == E_INVOICE else "encoded": 1.0}
    elif fact.source == "tick-box" and field.type is FieldType.CHOICE:
        # "Full time" is ticked, and not the "Full" that it begins with.
        choices = [c for c in field.choices if f" {_spaced(c)} " in f" {_spaced(fact.label)} "]
        if choices and fact.value == "true":
            choice = max(choices, key=len)
            share = len(fold(choice)) / max(len(fold(fact.label)), 1)
            yield choice, named | {"encoded": 1.0, "caption": max(share, caption) - 1}
    elif fact.role is None and is_fitting and caption >= _LEAST_CAPTION_MATCH:
        traits = {CERTAIN: 1.0} if fact.source == E_INVOICE and caption == 1 else {}
        yield fact.value, named | traits | {"encoded": 1.0, "caption": caption - 1}


def _spaced(text: str) -> str:
    return " ".join(filter(None, map(fold, text.replace("_", " ").replace("-", " ").split())))


def _row(table: Field, cells: dict[str, str], locale: str, source: str) -> Row:
    return Row(
        {
            column.name: Value(value, source=source)
            for column in table.columns
            if (value := record_value(column, cells.get(column.name, ""), locale))
        }
    )
