"""Storing a document's machine, final and true values. Call these inside a transaction."""

from enum import StrEnum

import msgspec
from django.utils import timezone

from accounts.models import User
from documents.models import BUILT_IN, Definition, Document, Stage, ValueSet
from documents.search.index import index_documents
from scoring.records import Record, dump_fields


class RevisionSource(StrEnum):
    """How final values came about. The last two mend what was delivered, and earn no points."""

    REVIEW = "review"
    AUTO = "auto"
    # From an audit.
    REPAIR = "repair"
    # By someone other than its reviewer, or after its audit.
    CORRECTION = "correction"


def store_machine(
    document: Document,
    definition: Definition,
    record: Record,
    *,
    source: str = BUILT_IN,
    model_version: int | None = None,
) -> bool:
    """Set or refresh the machine values. False, and no change, once they are fixed."""
    # Writing the row first makes a simultaneous claim wait, or be seen.
    open_to_change = Document.objects.filter(pk=document.pk, machine_fixed_at=None, erased_at=None)
    if not open_to_change.update(document_type=definition.document_type_id):
        return False
    document.document_type_id = definition.document_type_id
    stored = Document.objects.filter(pk=document.pk).values_list("machine", flat=True).get()
    document.machine = ValueSet(
        pk=stored,
        document=document,
        stage=Stage.MACHINE,
        definition=definition,
        fields=dump_fields(record),
        type_confidence=record.type_confidence,
        notices=msgspec.to_builtins(record.notices),
        source=source,
        model_version=model_version,
    )
    document.machine.save()
    if stored is None:
        document.save(update_fields=["machine"])
    index_documents([document])
    return True


def fix_machine(document: Document) -> None:
    """End refreshing: a person is about to see the machine values."""
    Document.objects.filter(pk=document.pk, machine_fixed_at=None).update(
        machine_fixed_at=timezone.now()
    )


def add_revision(
    document: Document,
    stage: Stage,
    definition: Definition,
    record: Record,
    *,
    source: str,
    author: User | None = None,
    scope: list[str] | None = None,
) -> ValueSet:
    """Store final or true values as the next revision, and make it the current one."""
    is_first = getattr(document, f"{stage}_id") is None
    earlier = 0 if is_first else document.value_sets.filter(stage=stage).count()
    values = ValueSet.objects.create(
        document=document,
        stage=stage,
        revision=earlier + 1,
        definition=definition,
        fields=dump_fields(record),
        source=source,
        author=author,
        scope=scope,
    )
    setattr(document, stage, values)
    document.save(update_fields=[stage.value])
    if stage == Stage.FINAL:
        index_documents([document])
    return values
