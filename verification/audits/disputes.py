"""Where an audit and the delivered values disagree, and the truth that a set of rulings makes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from documents.errors import Refused
from documents.models import Definition, ValueSet
from scoring.comparison import Cell, RowComparison, compare_records
from scoring.measures.outcomes import CORRECT, EMPTY
from scoring.records import Record, Row, Value, load_fields
from scoring.schema import Field
from scoring.values import parse_value
from verification.models import Audit

DELIVERED, AUDIT, TYPE_KEY = "delivered", "audit", "_type"


@dataclass(frozen=True)
class Dispute:
    """A field, a cell, a row that only one side has, or the type.

    `field` is set where a third value can be ruled. `shown` is the place on the page, if known.
    """

    key: str
    title: str
    delivered: str | None
    audit: str | None
    field: Field | None = None
    shown: tuple[Value, ...] = ()


def keyed_record(audit: Audit) -> Record:
    record = load_fields(audit.fields, audit.definition.schema)
    record.tables = {
        name: [row for row in rows if row.cells] for name, rows in record.tables.items()
    }
    return record


def disputes_in(audit: Audit) -> list[Dispute]:
    merger = _Merger(audit, None)
    merger.merge()
    return merger.disputes


def ruled_truth(audit: Audit, rulings: Mapping[str, Any]) -> tuple[Definition, Record]:
    """A ruling is "delivered", "audit", or {"value": text or None} where both are wrong."""
    return _Merger(audit, rulings).merge()


class _Merger:
    """One walk over both sides finds the disputes and applies the rulings, so their keys agree."""

    def __init__(self, audit: Audit, rulings: Mapping[str, Any] | None) -> None:
        assert audit.document.final
        self.audit, self.rulings = audit, rulings
        self.final: ValueSet = audit.document.final
        self.disputes: list[Dispute] = []

    def merge(self) -> tuple[Definition, Record]:
        schema, keyed = self.final.schema, keyed_record(self.audit)
        if self.audit.definition.document_type_id != self.final.definition.document_type_id:
            dispute = Dispute(
                TYPE_KEY,
                "Document type, with its values",
                schema.title,
                self.audit.definition.schema.title,
            )
            return self._rule(
                dispute, (self.final.definition, self.final.record), (self.audit.definition, keyed)
            )
        comparison = compare_records(keyed, self.final.record, schema)
        cells = {cell.path: cell for cell in comparison.cells}
        truth = Record(type=schema.name)
        for field in schema.scalars:
            truth.fields[field.name] = self._value(
                cells[field.name], field, field.name, field.title
            )
        for table in schema.tables:
            pairs = sorted((p for p in comparison.rows if p.table == table.name), key=_position)
            rows = (self._row(table, pair, number) for number, pair in enumerate(pairs, 1))
            truth.tables[table.name] = [row for row in rows if row.cells]
        return self.final.definition, truth

    def _row(self, table: Field, pair: RowComparison, number: int) -> Row:
        key, title = f"{table.name}.{number}", f"{table.title}, row {number}"
        cells = {cell.path.partition(".")[2]: cell for cell in pair.cells}
        if pair.truth_index is None or pair.published_index is None:
            delivered = {name: cell.published for name, cell in cells.items() if cell.published}
            keyed = {name: cell.truth for name, cell in cells.items() if cell.truth}
            shown = _placed(*delivered.values(), *keyed.values())
            dispute = Dispute(key, title, _in_a_line(delivered), _in_a_line(keyed), shown=shown)
            return Row(self._rule(dispute, delivered, keyed))
        values = {
            column.name: self._value(
                cells[column.name], column, f"{key}.{column.name}", f"{title}: {column.title}"
            )
            for column in table.columns
            if column.name in cells
        }
        return Row({name: value for name, value in values.items() if value})

    def _value(self, cell: Cell, field: Field, key: str, title: str) -> Value | None:
        delivered, keyed = cell.published, cell.truth
        if cell.outcome in (CORRECT, EMPTY):
            # Only the auditor's own box is independent evidence of where the value stands.
            return keyed and delivered and msgspec.structs.replace(keyed, value=delivered.value)
        texts = (delivered.value if delivered else None, keyed.value if keyed else None)
        return self._rule(
            Dispute(key, title, *texts, field, _placed(delivered, keyed)), delivered, keyed
        )

    def _rule(self, dispute: Dispute, delivered: Any, keyed: Any) -> Any:
        self.disputes.append(dispute)
        ruling: Any = DELIVERED if self.rulings is None else self.rulings.get(dispute.key)
        if ruling in (DELIVERED, AUDIT):
            return delivered if ruling == DELIVERED else keyed
        is_third_value = isinstance(ruling, dict) and isinstance(ruling.get("value", 0), str | None)
        if dispute.field and is_third_value:
            if not (text := (ruling["value"] or "").strip()):
                return None
            if value := parse_value(dispute.field, text, self.final.schema.locale):
                return Value(value)
            raise Refused(f"{dispute.title}: {text!r} is not a valid {dispute.field.type}.")
        raise Refused(f"{dispute.title} needs a ruling.", key=dispute.key)


def _position(pair: RowComparison) -> int:
    """Where the row stands in what was delivered, or else in the audit."""
    return (pair.truth_index or 0) if pair.published_index is None else pair.published_index


def _in_a_line(cells: dict[str, Value]) -> str | None:
    return " · ".join(value.value for value in cells.values()) or None


def _placed(*values: Value | None) -> tuple[Value, ...]:
    # Both sides often point at the same words, and one mark is enough.
    placed = (value for value in values if value and value.page and value.box)
    return tuple({(v.page, *(round(side, 2) for side in v.box or ())): v for v in placed}.values())
