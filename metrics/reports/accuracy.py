"""Where the errors are: by field, sender, source and document, and what they cost."""

from typing import Any

import numpy as np

from metrics.analysis import confidences, fields, figures, flow, groups
from metrics.analysis.savings import fit_time
from metrics.analysis.selection import FieldKey, Selection, latest_runs
from metrics.analysis.study import Study
from metrics.reports.summary import caveats, points_block
from scoring.measures.amount_errors import amount_errors_block
from scoring.measures.blocks import Block, accuracy_block, averages_block
from scoring.measures.intervals import Moments
from scoring.measures.outcomes import Points, ratio
from verification.access import readable_documents

COLUMNS = (
    "machine_{evaluation}",
    "final_{evaluation}",
    "machine_value",
    "touches",
    "edits",
    "edit_seconds",
    "causes",
    "amount_gaps",
)
MAX_LAYOUTS = 20
MAX_DOCUMENTS = 10


def build(study: Study) -> dict[str, Any]:
    documents, filters = study.documents, study.filters
    scored, checked = groups.scored(documents), groups.checked(documents)
    by_field = _by_field(study, scored, checked)
    values = [row["machine"] for row in by_field if row["machine"] and not row["whole_rows"]]
    types, runs = scored.split(scored["type"]), groups.scored(study.every_run)
    latest = latest_runs(runs, by_source=True)
    return {
        **study.heading(),
        "documents": len(scored),
        **figures.headline(documents, filters),
        "whole_documents": {
            "machine": figures.wholly_correct(scored, "machine", filters),
            "machine_plus_human": figures.wholly_correct(checked, "final", filters),
        },
        "auto_approved": flow.auto_approved(study),
        "estimate": flow.estimate(study),
        "fields": by_field,
        "averages": averages_block(values),
        "types": [{"name": study.names.type_name(pk), **_part(study, own)} for pk, own in types],
        "sources": [
            {"name": study.names.source(own), **_part(study, own)}
            for _, own in latest.split(latest["source"])
        ],
        **_by_layout(study, scored),
        "worst_documents": _worst(study, scored),
        "classification": confidences.classification(documents, study.names),
        **caveats(study),
    }


def _by_field(study: Study, scored: Selection, checked: Selection) -> list[Block]:
    documents, filters = study.documents, study.filters

    def blocks(selection: Selection, side: str) -> dict[FieldKey, Block | None]:
        found = fields.field_moments(selection, f"{side}_{filters.evaluation}")
        moments: dict[FieldKey, Moments] = found.fields | found.rows
        truth = figures.truth_name(selection)
        return {k: accuracy_block(each, filters.convention, truth) for k, each in moments.items()}

    machine, final = blocks(scored, "machine"), blocks(checked, "final")
    beside = machine if len(checked) == len(scored) else blocks(checked, "machine")
    points, causes = fields.points_by_field(documents), fields.causes_by_field(documents)
    times, amounts = fields.edit_time_by_field(documents), fields.amount_errors(scored)
    fit = fit_time(documents)
    slope = fit.seconds_per_touch if fit else None
    return [
        {
            "type": key.type,
            "path": key.path,
            "title": documents.loaded.title(key),
            "whole_rows": field.is_table,
            "machine": machine.get(key),
            "paired": final.get(key)
            and {"machine": beside.get(key), "machine_plus_human": final[key]},
            "efficiency": points_block(points[key]) if key in points else None,
            "logged_edits": times[key].edits,
            **_time(times[key], points.get(key, Points()), slope),
            "causes": causes.get(key),
            "amounts": amount_errors_block(amounts[key]) if key in amounts else None,
        }
        for key, field in documents.loaded.fields.items()
        if machine.get(key) or key in points
    ]


def _time(time: fields.EditTime, points: Points, slope: float | None) -> Block:
    """An edit that was not timed takes the field's mean, or else a touch costs what any does."""
    if mean := ratio(time.seconds, time.timed):
        return {"seconds": mean * time.edits, "seconds_measured": True}
    return {
        "seconds": slope * points.htp if slope and slope > 0 else None,
        "seconds_measured": False,
    }


def _part(study: Study, documents: Selection) -> Block:
    errors = figures.errors_in(documents, "machine", study.filters.evaluation)
    return {
        "documents": len(documents),
        "errors": int(errors.sum()),
        "machine": figures.accuracy(documents, "machine", study.filters),
        "whole_documents": figures.wholly_correct(documents, "machine", study.filters),
        "efficiency": figures.efficiency(documents, weighted=False),
    }


def _by_layout(study: Study, scored: Selection) -> Block:
    """Those with the most errors."""
    known = scored.where(scored["layout"] != 0)
    layouts, places = np.unique(known["layout"], return_inverse=True)
    errors = figures.errors_in(known, "machine", study.filters.evaluation)
    order = np.lexsort((-np.bincount(places), -np.bincount(places, errors)))[:MAX_LAYOUTS]
    parts = [known.where(places == place) for place in order]
    return {
        "layout_count": len(layouts),
        "layouts": [
            {"name": name, "key": key, **_part(study, own)}
            for name, key, own in zip(
                study.names.layouts(parts), layouts[order].tolist(), parts, strict=True
            )
        ],
    }


def _worst(study: Study, scored: Selection) -> list[Block]:
    prefix = f"machine_{study.filters.evaluation}_"
    errors = figures.errors_in(scored, "machine", study.filters.evaluation)
    order = [at for at in np.argsort(-errors, kind="stable")[:MAX_DOCUMENTS] if errors[at]]
    ids = scored["document"][order].tolist()
    visible = readable_documents(study.filters.user).filter(pk__in=ids)
    files = dict(visible.values_list("pk", "name"))
    return [
        {
            "id": pk if pk in files else None,
            "file": files.get(pk),
            **{k: int(scored[prefix + k][at]) for k in ("correct", "wrong", "spurious", "missed")},
        }
        for pk, at in zip(ids, order, strict=True)
    ]
