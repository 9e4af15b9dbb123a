"""Where values come from, apart from print and memory: the file's own data, and outside answers.

A source only proposes. One ranker chooses among all the candidates, and one calibration says how
sure that choice is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from extraction.engine.candidates.candidate import CERTAIN, PROPOSED_BY, Candidate
from extraction.engine.candidates.search import FieldSearch
from extraction.engine.candidates.tick_boxes import TickBoxes
from extraction.engine.locating import locate
from extraction.engine.own_company import OwnCompany
from extraction.engine.text import terms
from reading.pages import Fact, Page
from scoring.records import E_INVOICE, Record, Row, Value
from scoring.schema import Field, FieldRole, FieldType
from scoring.values import record_value

__all__ = ["FactSource", "OwnCompany", "RecordSource", "Source"]

_LEAST_CAPTION_MATCH = 0.75
# A due date may follow from the terms, and the rest may come from a list or from memory.
_NOT_ONLY_DATA = (None, FieldRole.NONE, FieldRole.SUPPLIER_ID, FieldRole.DUE_DATE)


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
        value = record_value(search.field, given.value, search.document.locale) if given else None
        if given and value is None:
            return []
        layout, locale = search.document.layout, search.document.locale
        is_printed = bool(value and locate(layout, search.field, value, locale))
        # Until a field is taught, a model chooses among its print better than labels do. The
        # order of day and month, though, is settled better by the whole document.
        is_untaught = bool(search.labels.topics) and not search.history.summaries
        traits = {
            "proposed": 1.0,
            PROPOSED_BY + self.name: 1.0,
            "proposed_own_field": bool(search.labels.topics),
            "proposed_unprinted": bool(value) and not is_printed,
            "proposed_untaught": is_printed and is_untaught and search.kind is not FieldType.DATE,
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
        self._ticks = TickBoxes(pages)
        # Such a page was drawn from the data, so it shows nothing that the data lacks.
        self._is_all_data = any(
            page.source == "typeset" and fact.source == E_INVOICE
            for page in pages
            for fact in page.facts
        )

    def candidates(self, search: FieldSearch) -> list[Candidate]:
        field, locale = search.field, search.document.locale
        found = [
            Candidate(value, (), "", traits, fact.source, fact.box and (page, fact.box))
            for page, fact in self._facts
            if fact.table is None and (traits := _traits(fact, search))
            if (value := record_value(field, fact.value, locale))
        ]
        if self._is_all_data and not found and field.role not in _NOT_ONLY_DATA:
            return [Candidate(None, traits={CERTAIN: 1}, source=E_INVOICE)]
        return found + self._ticks.candidates(search)

    def rows(self, table: Field, locale: str) -> list[Row] | None:
        rows: dict[int, dict[str, str]] = {}
        for _, fact in self._facts:
            is_own = fact.table is not None and fact.table is table.role
            if is_own and fact.role and (column := table.column_with(fact.role)):
                rows.setdefault(fact.row, {})[column.name] = fact.value
        return [_row(table, rows[at], locale, E_INVOICE) for at in sorted(rows)] or None


def _traits(fact: Fact, search: FieldSearch) -> dict[str, float]:
    """How the fact bears on the field. Nothing, if it is about something else."""
    named, role = {PROPOSED_BY + fact.source: 1.0}, search.field.role
    if fact.role:
        return (
            named | {CERTAIN if fact.source == E_INVOICE else "encoded": 1.0}
            if fact.role is role
            else {}
        )
    if fact.source == "barcode":
        # Nothing says what a barcode stands for, so it only bears out print, until it is learned.
        may_be = search.labels.topics or role is FieldRole.DOCUMENT_NUMBER
        return named | {"barcode": 1.0} if may_be and search.kind is FieldType.CODE else {}
    caption = search.labels.match(" ".join(terms(fact.label)))[0]
    if fact.source == E_INVOICE and search.labels.topics and caption >= _LEAST_CAPTION_MATCH:
        return named | {"encoded": 1.0, "caption": caption - 1}
    return {}


def _row(table: Field, cells: dict[str, str], locale: str, source: str) -> Row:
    return Row(
        {
            column.name: Value(value, source=source)
            for column in table.columns
            if (value := record_value(column, cells.get(column.name, ""), locale))
        }
    )
