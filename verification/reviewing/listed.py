"""Fields that take their values from lists or formulas, while a person reviews them."""

from collections.abc import Iterator, Sequence

from documents.lifecycle import mark_changed
from documents.models import Document
from documents.pages import load_pages
from lists.filling import FROM_A_LIST, fill_from_lists
from lists.lookups import DocumentLookups
from lists.matching import lists_for, match, query_for
from scoring.records import Record, dump_fields
from scoring.rules.formulas import compute_fields
from scoring.schema import Schema
from verification.reviewing.edits import Edit


def following_edits(schema: Schema, record: Record, edits: Sequence[Edit]) -> Iterator[Edit]:
    """A corrected supplier must not keep the ID of the one that was read by mistake.

    What is matched after a person's help is that person's edit.
    """
    edited = {edit.field for edit in edits}
    if not any(edited & set(field.match_on) for field in schema.scalars):
        return
    for path, target in lists_for(schema).items():
        if "." in path or path in edited or not edited & set(schema.paths[path].match_on):
            continue
        query, value = query_for(target, schema, path, record), record.fields.get(path)
        if entry := match(query).entry:
            if not value or value.value != entry.key:
                yield Edit(path, value=entry.key)
        elif value and value.source == FROM_A_LIST:
            yield Edit(path)


def recompute(document: Document, schema: Schema, record: Record) -> None:
    compute_fields(schema, record, DocumentLookups(schema, record, document.pk))


def match_again(document: Document) -> None:
    """Just before the machine values are fixed, since lists and choices may have changed."""
    machine = document.machine
    if machine is None or document.batch.has_predictions:
        return
    if not (lists := lists_for(machine.schema)):
        return
    is_newer = any(it.changed_at and it.changed_at > machine.created_at for it in lists.values())
    fill_from_lists(machine.schema, machine.record, load_pages(document) if is_newer else ())
    if (fields := dump_fields(machine.record)) != machine.fields:
        machine.fields = fields
        machine.save(update_fields=["fields"])
        mark_changed(document)
