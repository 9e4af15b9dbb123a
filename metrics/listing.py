"""A page of the documents behind a figure."""

from math import isnan
from typing import Any

from django.urls import reverse
from django.utils.http import urlencode

from documents.models import Document, State, ValueSet
from metrics.analysis.figures import errors_in
from metrics.analysis.names import Names
from metrics.analysis.selection import FieldKey, Selection
from metrics.filters import Filters, local_time
from metrics.outcomes.packing import FACTS, STATES, TRUTHS
from metrics.outcomes.sides import Sides, choose_sides
from metrics.outcomes.storing import value_sets_of
from scoring.comparison import Cell, compare_records
from scoring.measures.outcomes import CORRECT, EMPTY
from scoring.printers.listings import shown_as
from verification.access import readable_documents
from verification.audits.blindness import note_sight

_CELLS_SHOWN = 4


def list_documents(
    documents: Selection, filters: Filters, field: FieldKey | None
) -> list[dict[str, Any]]:
    """With a field, each entry has its `values`: the truth beside what was extracted."""
    ids, names = documents["document"].tolist(), Names(filters.user)
    readable = readable_documents(filters.user).select_related("batch").in_bulk(ids)
    shown = _values_shown(readable, field, filters) if field else {}
    machine, final = (errors_in(documents, s, filters.evaluation) for s in ("machine", "final"))
    entries = []
    for at, pk in enumerate(ids):
        facts = dict(zip(FACTS, documents.loaded.facts[documents.rows[at]].item(), strict=True))
        document = readable.get(pk)
        anchor = f"?{urlencode({'field': field.path})}" if field else ""
        entries.append(
            {
                "id": document and pk,
                "file": document and document.name,
                "url": document and reverse("document", args=[pk]) + anchor,
                "type": names.type_name(facts["type"]) if facts["type"] else None,
                "state": State(STATES[facts["state"]]),
                "at": local_time(facts["at"]),
                "reviewer": names.people.get(facts["reviewer"]),
                "truth": str(TRUTHS[facts["truth"]]) or None,
                "machine_errors": int(machine[at]) if facts["truth"] else None,
                "delivered_errors": int(final[at]) if facts["final_checked"] else None,
                "touches": facts["htp"] if facts["reviewed"] else None,
                "seconds": None if isnan(facts["review_seconds"]) else facts["review_seconds"],
                "values": shown.get(pk),
            }
        )
    return entries


def _values_shown(
    documents: dict[int, Document], field: FieldKey, filters: Filters
) -> dict[int, list[dict[str, Any]]]:
    note_sight(filters.user, documents.keys())
    return {
        pk: _values(choose_sides(documents[pk], own), field, filters.evaluation)
        for pk, own in value_sets_of(list(documents)).items()
    }


def _values(sides: Sides, field: FieldKey, evaluation: str) -> list[dict[str, Any]]:
    """The field's cells, errors first. What was delivered is listed only where it was wrong."""
    if sides.truth is None:
        return []
    truth, show = sides.truth, shown_as(evaluation)

    def cells(values: ValueSet | None) -> list[Cell]:
        record = values.record if values else None
        compared = compare_records(truth.record, record, truth.schema, evaluation, sides.scope)
        return [c for c in compared.cells if field.path in (c.path, c.path.partition(".")[0])]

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
