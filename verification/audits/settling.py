"""Turning a keyed audit into truth, and repairing what it shows to be wrong."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from documents.errors import Conflict
from documents.lifecycle import DELIVERED, Move, check_move, mark_changed
from documents.locks import lock_family
from documents.models import Definition, Document, Stage, State, Truth, ValueSet
from documents.values import RevisionSource, add_revision
from scoring.comparison import compare_records
from scoring.records import Record, Value
from scoring.schema import Schema
from verification.audits.disputes import keyed_record, ruled_truth
from verification.auto_approval.evidence import record_evidence
from verification.auto_approval.watching import stop_if_missing_target
from verification.finishing import finish_or_ask
from verification.models import Audit, ReviewAction
from verification.policies import policy_of
from verification.reviewing import queue
from verification.reviewing.concerns import concerns_about, refuse_unanswered
from verification.reviewing.edits import name_rows, with_row_ids_of
from verification.reviewing.listed import recompute


@transaction.atomic
def settle(
    audit: Audit, rulings: Mapping[str, Any], *, manager: User | None, reason: str = ""
) -> bool:
    """Store the truth. True if that repairs the document, which is then delivered again."""
    document = audit.document
    lock_family(document)
    keyed = Audit.objects.filter(pk=audit.pk, is_open=False, settled_at=None)
    if not keyed.update(settled_at=timezone.now(), settled_by=manager):
        raise Conflict("This audit is not waiting to be settled.")
    final = document.final
    assert final
    definition, truth = ruled_truth(audit, rulings)
    schema = definition.schema
    recompute(document, schema, truth)
    own_errors = compare_records(truth, keyed_record(audit), schema).tally.edits
    Audit.objects.filter(pk=audit.pk).update(own_errors=own_errors, fields=None)
    # Gold outranks an audit as truth.
    if document.truth is None:
        author = manager or audit.auditor
        add_revision(document, Stage.TRUTH, definition, truth, source=Truth.AUDIT, author=author)
    record_evidence(document)
    mark_changed(document)
    is_wrong = (
        definition != final.definition
        or compare_records(truth, final.record, schema).tally.edits > 0
    )
    if not (is_wrong and manager and document.state in DELIVERED):
        return False
    _repair(document, definition, _repaired(final, truth, schema), manager, reason)
    if document.state == State.AUTO_APPROVED:
        stop_if_missing_target(final.definition.document_type)
    return True


def _repair(
    document: Document, definition: Definition, record: Record, manager: User, reason: str
) -> None:
    check_move(document, Move.REVISE, manager)
    policy = policy_of(definition.document_type_id)
    concerns = concerns_about(document, definition.schema, record, policy)
    refuse_unanswered(concerns, reason)
    # A change that someone has begun starts from values that are now known to be wrong.
    queue.take_out(document)
    finish_or_ask(
        document, definition, record, concerns, source=RevisionSource.REPAIR, person=manager
    )
    if reason:
        queue.record_event(document, manager, ReviewAction.APPROVED, reason)


def _repaired(final: ValueSet, truth: Record, schema: Schema) -> Record:
    """The truth, with what was right left as it was delivered: its rows' ids, text and boxes."""
    repaired = with_row_ids_of(final.record, truth, schema)
    name_rows(repaired)
    repaired.fields = _as_delivered(repaired.fields, final.record.fields)
    for table, rows in repaired.tables.items():
        delivered = {row.id: row.cells for row in final.record.tables.get(table, [])}
        for row in rows:
            row.cells = _as_delivered(row.cells, delivered.get(row.id, {}))
    return repaired


def _as_delivered(values: dict[str, Any], delivered: Mapping[str, Value | None]) -> dict[str, Any]:
    right = {
        name: old
        for name, old in delivered.items()
        if old and (new := values.get(name)) and new.value == old.value
    }
    return values | right
