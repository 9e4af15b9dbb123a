"""A page of the documents behind a figure."""

from collections.abc import Iterable
from typing import Any

from django.urls import reverse
from django.utils.http import urlencode

from accounts.models import User
from documents.models import Document, State, ValueSet
from documents.visibility import visible_types
from metrics.analysis.scope import OTHER_TYPE
from metrics.filters import Filters
from metrics.models import Outcome
from metrics.outcomes import rows
from metrics.outcomes.measuring import value_sets_of
from metrics.outcomes.sides import ComparedSets, choose_sides
from scoring.comparison import Cell, compare_records
from scoring.measures.document import FINAL, MACHINE
from scoring.measures.outcomes import CORRECT, EMPTY
from scoring.printers.listings import shown_as
from verification.access import readable_documents
from verification.audits.blindness import note_sight

_CELLS_SHOWN = 4
_STATES = dict(State.choices)


def list_documents(ids: Iterable[int], filters: Filters, path: str) -> list[dict[str, Any]]:
    """With a field's path, each entry has its `values`: the truth beside what was extracted."""
    ids = list(ids)
    stored = {each.outcome.pk: each for each in rows.load(Outcome.objects.filter(pk__in=ids))}
    readable = readable_documents(filters.user).select_related("batch").in_bulk(ids)
    shown = _values_shown(readable, path, filters) if path else {}
    types = dict(visible_types(filters.user).values_list("pk", "name"))
    people = dict(User.objects.values_list("pk", "username"))
    anchor = f"?{urlencode({'field': path})}" if path else ""
    entries = []
    for pk in filter(stored.__contains__, ids):
        row, scores, document = stored[pk].outcome, stored[pk].scores(), readable.get(pk)
        machine, final = (scores.tally(s, filters.evaluation).edits for s in (MACHINE, FINAL))
        entries.append(
            {
                "outcome": row,
                "file": document and document.name,
                "url": document and reverse("document", args=[pk]) + anchor,
                "type": row.document_type_id and types.get(row.document_type_id, OTHER_TYPE),
                "state": _STATES.get(row.state, row.state.capitalize()),
                "reviewer": people.get(row.reviewer_id or 0),
                "machine_errors": machine if row.truth else None,
                "delivered_errors": final if row.final_checked else row.corrections or None,
                "values": shown.get(pk),
            }
        )
    return entries


def _values_shown(
    documents: dict[int, Document], path: str, filters: Filters
) -> dict[int, list[dict[str, Any]]]:
    note_sight(filters.user, documents.keys())
    return {
        pk: _values(choose_sides(documents[pk], own), path, filters.evaluation)
        for pk, own in value_sets_of(list(documents)).items()
    }


def _values(sides: ComparedSets, path: str, evaluation: str) -> list[dict[str, Any]]:
    """The field's cells, errors first. What was delivered is listed only where it was wrong."""
    if sides.truth is None:
        return []
    truth, show = sides.truth, shown_as(evaluation)

    def cells(values: ValueSet | None) -> list[Cell]:
        record = values.record if values else None
        compared = compare_records(truth.record, record, truth.schema, evaluation, sides.scope)
        return [c for c in compared.cells if path in (c.path, c.path.partition(".")[0])]

    listed = [("machine", cell) for cell in cells(sides.machine)]
    if sides.final_checked:
        escaped = (c for c in cells(sides.delivered) if c.outcome not in (CORRECT, EMPTY))
        listed = [*(("delivered", cell) for cell in escaped), *listed]
    listed.sort(key=lambda item: item[1].outcome in (CORRECT, EMPTY))
    return [
        {
            "stage": stage,
            "outcome": cell.outcome,
            "truth": cell.truth and show(cell.truth),
            "value": cell.published and show(cell.published),
            "confidence": cell.published.confidence
            if cell.published and stage == "machine"
            else None,
        }
        for stage, cell in listed[:_CELLS_SHOWN]
    ]
