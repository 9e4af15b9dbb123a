"""Turning a keyed audit into truth, and repairing what it shows to be wrong."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from documents.errors import Conflict
from documents.lifecycle import mark_changed
from documents.models import Stage, State, Truth, ValueSet
from documents.values import add_revision
from scoring.comparison import compare_records
from scoring.records import Record, Value
from scoring.schema import Schema
from verification.audits.disputes import keyed_record, ruled_truth
from verification.auto_approval.watching import stop_if_missing_target
from verification.finishing import Source, finish
from verification.models import Audit
from verification.reviewing.edits import name_rows, with_row_ids_of


@transaction.atomic
def settle(audit: Audit, rulings: Mapping[str, Any], *, manager: User | None) -> bool:
    """Store the truth. True if that repaired the document, which is then delivered again."""
    keyed = Audit.objects.filter(pk=audit.pk, is_open=False, settled_at=None)
    if not keyed.update(settled_at=timezone.now(), settled_by=manager):
        raise Conflict("This audit is not waiting to be settled.")
    document = audit.document
    final = document.final
    assert final
    definition, truth = ruled_truth(audit, rulings)
    schema = definition.schema
    own_errors = compare_records(truth, keyed_record(audit), schema).tally.edits
    Audit.objects.filter(pk=audit.pk).update(own_errors=own_errors, fields=None)
    add_revision(
        document,
        Stage.TRUTH,
        definition,
        truth,
        source=Truth.AUDIT,
        author=manager or audit.auditor,
    )
    is_wrong = (
        definition != final.definition
        or compare_records(truth, final.record, schema).tally.edits > 0
    )
    if is_wrong:
        finish(
            document,
            definition,
            _repaired(final, truth, schema),
            source=Source.REPAIR,
            person=manager,
        )
    else:
        mark_changed(document)
    if document.state == State.AUTO_APPROVED and is_wrong:
        stop_if_missing_target(final.definition.document_type)
    return is_wrong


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
