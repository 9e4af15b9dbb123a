"""The auditor's work: claiming an empty form, filling it in and handing it in."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from accounts.models import User
from documents.errors import Conflict
from documents.lifecycle import mark_changed
from documents.locks import lock_family
from documents.models import DocumentType
from documents.visibility import visible_documents
from scoring.records import Record, dump_fields, load_fields
from verification.audits.blindness import has_seen
from verification.audits.disputes import disputes_in
from verification.audits.settling import settle
from verification.models import Audit, Recusal
from verification.reviewing import drafts
from verification.reviewing.concerns import faults_in, refuse_unanswered
from verification.reviewing.drafts import Turn
from verification.reviewing.edits import Edit, apply_edit, with_fields
from verification.reviewing.listed import recompute


def visible_audits(person: User) -> QuerySet[Audit]:
    documents = visible_documents(person).filter(pk=OuterRef("pk"))
    return Audit.objects.filter(Exists(documents)).select_related("definition", "document")


def auditable_by(person: User) -> QuerySet[Audit]:
    return visible_audits(person).exclude(has_seen(person))


def waiting(person: User, *, skipped: bool = False) -> QuerySet[Audit]:
    """Oldest first."""
    skips = Exists(Recusal.objects.filter(document=OuterRef("pk"), person=person))
    return (
        auditable_by(person)
        .filter(
            drafts.free_for(person), skips if skipped else ~skips, is_open=True, settled_at=None
        )
        .order_by("pk")
    )


def disputed(manager: User) -> QuerySet[Audit]:
    audits = visible_audits(manager).filter(settled_at=None, is_open=False)
    return audits.select_related("auditor", "document__final__definition").order_by("pk")


def claim_next(person: User) -> Audit | None:
    while audit := waiting(person).filter(holder=person).first() or waiting(person).first():
        if drafts.take(audit, person):
            return audit
    return None


def claim(audit: Audit, person: User) -> Audit:
    if not audit.is_open:
        raise Conflict("This audit is already finished.", cause="finished")
    if not drafts.take(audit, person):
        raise Conflict("Someone else is auditing this document.", cause="not_yours")
    return audit


def draft_of(audit: Audit) -> Record:
    return load_fields(audit.fields, audit.definition.schema)


@transaction.atomic
def save_edits(audit: Audit, turn: Turn, edits: Sequence[Edit]) -> None:
    """Keying corrects no prediction, so it logs no touch points."""
    if not drafts.is_repeat(audit, turn):
        record = draft_of(audit)
        for edit in edits:
            apply_edit(record, audit.definition.schema, edit)
        recompute(audit.document, audit.definition.schema, record)
        drafts.write(audit, turn, fields=dump_fields(record))


@transaction.atomic
def change_type(audit: Audit, turn: Turn, new_type: DocumentType) -> None:
    if not drafts.is_repeat(audit, turn):
        is_other = new_type.pk != audit.definition.document_type_id
        emptied: dict[str, Any] = {"definition": new_type.definition, "fields": None}
        drafts.write(audit, turn, **(emptied if is_other else {}))


@transaction.atomic
def skip(audit: Audit, turn: Turn) -> None:
    if not drafts.is_repeat(audit, turn):
        drafts.write(audit, turn, holder=None, held_until=None)
        Recusal.objects.get_or_create(document_id=audit.pk, person=turn.person, saw_values=False)


def forget_skips(person: User) -> None:
    Recusal.objects.filter(person=person, saw_values=False).delete()


@transaction.atomic
def hand_in(audit: Audit, turn: Turn, fields: Any = None, *, reason: str = "") -> None:
    """Finish keying. If it agrees with what was delivered, that settles it."""
    if drafts.is_repeat(audit, turn):
        return
    lock_family(audit.document)
    schema = audit.definition.schema
    record = with_fields(draft_of(audit), schema, fields) if fields else draft_of(audit)
    recompute(audit.document, schema, record)
    closed = {"is_open": False, "holder": None, "held_until": None, "keyed_at": timezone.now()}
    drafts.write(audit, turn, fields=dump_fields(record), auditor=turn.person, **closed)
    refuse_unanswered(faults_in(audit.document, schema, record), reason)
    if disputes_in(audit):
        audit.disputed = True
        audit.save(update_fields=["disputed"])
        mark_changed(audit.document)
    else:
        settle(audit, {}, manager=None)
