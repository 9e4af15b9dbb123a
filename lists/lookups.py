"""What rules and formulas may ask of lists, and of the other documents that name an entry."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property

from documents.lifecycle import DELIVERED
from documents.models import Document, State
from lists.matching import listed_entries, values_at
from lists.models import EntryTotals, ListEntry
from lists.senders import digest, key_of
from scoring.records import Record
from scoring.schema import FieldRole, Schema
from scoring.values import NUMERIC, is_decimal


class DocumentLookups:
    """A `scoring.rules.evaluation.Lookups` for one record. It asks nothing until it is asked."""

    def __init__(self, schema: Schema, record: Record, document: int | None = None) -> None:
        self.schema, self.record, self.document = schema, record, document

    @cached_property
    def entries(self) -> dict[str, dict[str, ListEntry]]:
        return listed_entries(self.schema, self.record)

    def entry(self, path: str, key: str) -> Mapping[str, str] | None:
        found = self.entries.get(path, {}).get(key)
        if found is None or found.is_retired:
            return None
        return dict.fromkeys(found.list.columns, "") | found.cells

    def earlier(self, path: str, key_path: str, key: str) -> Decimal:
        others = self._totals[_entry_digest(self.schema, key_path, key)]
        return sum((Decimal(totals.get(path, 0)) for totals in others), Decimal(0))

    @cached_property
    def _totals(self) -> defaultdict[str, list[dict[str, str]]]:
        named = {
            _entry_digest(self.schema, path, value.value)
            for path, field in self.schema.paths.items()
            if field.list_name
            for value in values_at(self.record, path)
        }
        approved = EntryTotals.objects.filter(
            entry__in=named, document__state__in=(*DELIVERED, State.SECOND_APPROVAL)
        ).exclude(document=self.document or 0)
        found = defaultdict(list)
        for entry, totals in approved.values_list("entry", "totals"):
            found[entry].append(totals)
        return found


def note_totals(document: Document, schema: Schema, record: Record) -> None:
    """Store what approved values add to each entry that they name, such as an order."""
    listed = [path for path, field in schema.paths.items() if field.list_name]
    if not listed:
        return
    is_credit = key_of(schema, record, FieldRole.DOCUMENT_KIND, str) == "credit_note"
    sums: defaultdict[str, defaultdict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    for path in listed:
        table, _, name = path.rpartition(".")
        numbers = [it for it in schema.paths if it.rpartition(".")[0] == table]
        numbers = [it for it in numbers if schema.paths[it].type in NUMERIC]
        for values in (
            [row.cells for row in record.tables.get(table, [])] if table else [record.fields]
        ):
            for number in numbers if (key := values.get(name)) else ():
                value = values.get(number.rpartition(".")[2])
                if key and value and is_decimal(value.value):
                    amount = -abs(Decimal(value.value)) if is_credit else Decimal(value.value)
                    sums[_entry_digest(schema, path, key.value)][number] += amount
    EntryTotals.objects.bulk_create(
        EntryTotals(document=document, entry=entry, totals={k: str(v) for k, v in totals.items()})
        for entry, totals in sums.items()
    )


def forget_totals(document: Document) -> None:
    EntryTotals.objects.filter(document=document).delete()


def _entry_digest(schema: Schema, path: str, key: str) -> str:
    return digest(f"{schema.name} {path} {key}")
