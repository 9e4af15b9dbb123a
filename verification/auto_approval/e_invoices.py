"""What an e-invoice's data does not vouch for, such as the accounts that its lines are coded to."""

from collections.abc import Iterator

from documents.models import Document, ValueSet
from extraction.models import ConfirmedDocument
from lists.filling import FROM_A_LIST
from scoring.records import E_INVOICE, FORMULA, Record, Value, filled_values, load_fields
from scoring.schema import FieldRole, Schema

# A list entry that is matched on two grounds, or that a reviewer chose, is surer than this.
SURE_MATCH = 0.975
# A line that people have coded alike twice is as sure as this.
SURE_CODE = 0.9


def unsure_paths(machine: ValueSet) -> list[str]:
    own = _buyers_own(machine.schema)

    def is_sure(path: str, value: Value) -> bool:
        if value.source == FROM_A_LIST:
            return (value.confidence or 0) > SURE_MATCH
        if value.source == "memory" and path in own:
            return (value.confidence or 0) >= SURE_CODE
        return value.source in (E_INVOICE, FORMULA)

    return [path for path, value in filled_values(machine.record) if not is_sure(path, value)]


def uncoded_paths(document: Document, machine: ValueSet) -> Iterator[str]:
    """What people filled in throughout on the sender's latest document, and this one lacks."""
    senders = ConfirmedDocument.objects.filter(
        document_type=machine.definition.document_type_id, document__layout=document.layout
    )
    latest = senders.order_by("-pk").values_list("values__fields", flat=True).first()
    before = load_fields(latest, machine.schema)
    for path in _buyers_own(machine.schema):
        earlier = _places(before, path)
        is_coded = earlier and all(each and each.source != E_INVOICE for each in earlier)
        if is_coded and not all(_places(machine.record, path)):
            yield path


def _buyers_own(schema: Schema) -> list[str]:
    """With no role, a field or column is not among what an e-invoice is sure to hold."""
    return [
        path
        for path, field in schema.paths.items()
        if field.role in (None, FieldRole.NONE) and not (field.is_table or field.formula)
    ]


def _places(record: Record, path: str) -> list[Value | None]:
    table, _, column = path.partition(".")
    rows = record.tables.get(table, [])
    return (
        [row.cells.get(column) for row in rows if row.cells]
        if column
        else [record.fields.get(path)]
    )
