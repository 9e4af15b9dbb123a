"""Giving a document another type, without losing what the person has corrected."""

from typing import Any

from django.db import transaction

from documents.errors import Refused
from documents.lifecycle import DELIVERED
from documents.locks import lock_family
from documents.models import Document, DocumentType
from extraction.proposals import propose
from scoring.measures.touches import ValueChange, count_touches
from scoring.records import Record, Row, dump_fields, load_fields
from scoring.schema import Field, FieldRole, Schema
from verification.models import Review, TouchPoint
from verification.reviewing import drafts
from verification.reviewing.drafts import Turn
from verification.reviewing.edits import BY_A_PERSON, name_rows, with_row_ids_of
from verification.reviewing.reopening import queueing_of_a_change
from verification.reviewing.reviews import draft_of, draft_schema, draft_type, log_changes


def change_type(review: Review, turn: Turn, new_type: DocumentType) -> bool:
    """Give the document another type, and propose that type's fields as the person's edits.

    False if they may not see that type, and so have lost the document.
    """
    document = review.document
    keeps = not turn.person.type_limit or new_type.name in turn.person.type_limit
    if drafts.is_repeat(review, turn):
        return keeps
    is_delivered = document.state in DELIVERED
    if is_delivered and not keeps:
        raise Refused("You may not see that type. Pass this document to a manager.")
    old_type, before = draft_type(review), draft_of(review)
    after = before if new_type == old_type else _proposed(review, new_type, before)
    with transaction.atomic():
        lock_family(document)
        columns: dict[str, Any] = {} if keeps else {"holder": None, "held_until": None}
        if is_delivered:
            columns = {"new_type": new_type, **queueing_of_a_change(review, turn.person)}
        drafts.write(review, turn, fields=dump_fields(after), **columns)
        if not is_delivered:
            document.document_type, document.type_unsure = new_type, False
            document.save(update_fields=["document_type", "type_unsure"])
        if new_type != old_type:
            old = old_type.name if old_type else None
            retyped = ValueChange(
                TouchPoint.TYPE_FIELD, None, "update" if old else "add", old, new_type.name
            )
            changes = count_touches(before, after, new_type.schema).changes
            log_changes(document, turn.person, [retyped, *changes])
    return keeps


def _proposed(review: Review, new_type: DocumentType, draft: Record) -> Record:
    document, schema, old_schema = review.document, new_type.schema, draft_schema(review)
    stored = (document.final, document.machine)
    own = [each for each in stored if each and each.definition.document_type_id == new_type.pk]
    if own:
        record = load_fields(own[0].fields, schema)
    else:
        record = with_row_ids_of(draft, propose(document, new_type), schema)
        name_rows(record)
    # What the person has already corrected, emptied or approved outranks a proposal.
    kept = _corrected(document, old_schema, draft)
    for field in schema.fields:
        if (old := _counterpart(field, old_schema.fields)) and old.name in kept:
            if field.is_table:
                rows = draft.tables.get(old.name, [])
                record.tables[field.name] = _carried(rows, old, field, record)
            else:
                record.fields[field.name] = draft.fields.get(old.name)
    return record


def _corrected(document: Document, schema: Schema, draft: Record) -> set[str]:
    log = list(document.touch_points.values_list("field", "at"))
    # A change of type logs its proposals too, all at the same instant.
    retyped = {at for path, at in log if path == TouchPoint.TYPE_FIELD}
    names = {path.partition(".")[0] for path, at in log if at not in retyped}
    for field in schema.fields:
        cells = [cell for row in draft.tables.get(field.name, []) for cell in row.cells.values()]
        values = filter(None, [*cells, draft.fields.get(field.name)])
        if any(document.final_id or value.source == BY_A_PERSON for value in values):
            names.add(field.name)
    return names


def _counterpart(field: Field, others: tuple[Field, ...]) -> Field | None:
    """The other type's field of the same name, or else of the same role."""
    alike = [other for other in others if other.type is field.type]
    same = [other for other in alike if other.name == field.name]
    if field.role not in (None, FieldRole.NONE):
        same += [other for other in alike if other.role is field.role]
    return next(iter(same), None)


def _carried(rows: list[Row], old: Field, table: Field, proposal: Record) -> list[Row]:
    """The person's rows, with the proposal's cells in the columns that are new."""
    proposed = {row.id: row.cells for row in proposal.tables.get(table.name, [])}
    sources = {column.name: _counterpart(column, old.columns) for column in table.columns}
    carried = []
    for row in rows:
        cells = {
            name: row.cells.get(source.name) if source else proposed.get(row.id, {}).get(name)
            for name, source in sources.items()
        }
        carried.append(Row({name: cell for name, cell in cells.items() if cell}, row.id))
    return carried
