"""What accepting everything above a confidence would have done."""

from typing import Any

import numpy as np
from django.http import Http404

from metrics.analysis import confidences, figures, flow, groups
from metrics.analysis.savings import Savings, fit_time
from metrics.analysis.selection import Array, FieldKey, Selection
from metrics.analysis.study import Study
from scoring.measures.blocks import Block
from scoring.measures.estimates import allow_for_skew
from scoring.measures.intervals import Moments, ratio_interval, terms
from scoring.measures.outcomes import ratio
from scoring.measures.roi import Effort

COLUMNS = ("machine_value", "confidences")
THRESHOLDS = (
    *(step / 100 for step in range(0, 50, 5)),
    *(step / 100 for step in range(50, 100)),
    *(step / 1000 for step in range(991, 1000)),
)
PER = 1000
# A handful of faultless documents is luck, and no reason to name their threshold the best.
FEWEST_FOR_A_PEAK = 30


def build(study: Study) -> dict[str, Any]:
    scored = groups.scored(study.documents)
    loaded = scored.loaded
    choices = {field_name(key): key for key, each in loaded.fields.items() if not each.is_table}
    chosen = study.query.get("field") or None
    field = FieldKey(*chosen.partition(".")[::2]) if chosen else None
    if field and field not in choices.values() and not _is_defined(study, field):
        raise Http404("There is no such field. Name it like invoice.total.")
    return {
        **study.heading(),
        "documents": len(scored),
        "field": chosen,
        "fields": [
            {"name": n, "type": k.type, "title": loaded.title(k)} for n, k in choices.items()
        ],
        "values": confidences.value_confidence(scored, field, THRESHOLDS),
        "whole_documents": _by_document(study, scored),
        "currency": study.assumptions.currency,
    }


def field_name(key: FieldKey) -> str:
    return f"{key.type}.{key.path}"


def _is_defined(study: Study, field: FieldKey) -> bool:
    types = study.names.types.values()
    return any(each.name == field.type and field.path in each.schema.paths for each in types)


def _by_document(study: Study, scored: Selection) -> Block | None:
    """A document passes if its least confident value does. Money is for PER documents."""
    lowest = scored["lowest_confidence"]
    if np.isnan(lowest).all():
        return None
    weights, unchecked = _weights(study, scored)
    # How many of the thresholds each document passes. One with no confidence passes none.
    passes = np.searchsorted(THRESHOLDS, np.nan_to_num(lowest, nan=-1), side="right")

    def passing(values: Array) -> list[float]:
        sums = np.bincount(passes, values, minlength=len(THRESHOLDS) + 1)
        return np.cumsum(sums[::-1])[::-1][1:].tolist()

    correct, errors = scored["machine_value_correct"], figures.errors_in(scored, "machine")
    published = correct + scored["machine_value_wrong"] + scored["machine_value_spurious"]
    true = correct + scored["machine_value_wrong"] + scored["machine_value_missed"]
    right, values = correct * weights, (correct + errors) * weights
    seconds = _review_seconds(study, scored, errors)
    columns = {
        "documents": passing(np.ones(len(scored))),
        "raw_values": passing(correct + errors),
        "flow": passing(weights),
        "published": passing(published * weights),
        "errors": passing(errors * weights),
        "seconds": passing(weights * (0 if seconds is None else seconds)),
    }
    counts = {"right": right, "values": values}
    products = {
        term: passing(np.prod([counts[name] for name in term], axis=0))
        for term in terms(list(counts)).values()
    }
    flow_size, all_true = weights.sum().item(), (true * weights).sum().item()
    rows = []
    for at, threshold in enumerate(THRESHOLDS):
        own = {name: column[at] for name, column in columns.items()}
        moments = Moments(int(own["documents"]), {t: sums[at] for t, sums in products.items()})
        were_right, scale = moments.total({"right": 1}), PER / flow_size
        interval = ratio_interval(moments, {"right": 1}, {"values": 1}, values=own["raw_values"])
        right_share = ratio(were_right, moments.total({"values": 1}))
        hours = None if seconds is None else own["seconds"] * scale / 3600
        rows.append(
            {
                "threshold": threshold,
                "documents": moments.documents,
                "automated": own["flow"] / flow_size,
                "precision": ratio(were_right, own["published"]),
                "recall": ratio(were_right, all_true),
                "right": right_share,
                "right_interval": allow_for_skew(right_share, interval),
                "escaped_errors": own["errors"] * scale,
                "hours_saved": hours,
                "net_saving": _net_saving(study, hours, own["errors"] * scale),
            }
        )
    gains = [r for r in rows if (r["net_saving"] or 0) > 0 and r["documents"] >= FEWEST_FOR_A_PEAK]
    best = max(reversed(gains), key=lambda row: row["net_saving"], default=None)
    return {
        "per": PER,
        "thresholds": rows,
        "best_threshold": best and best["threshold"],
        "fewest_for_best": FEWEST_FOR_A_PEAK,
        "unchecked": unchecked,
        "documents": len(scored),
        "truth": figures.truth_name(scored),
    }


def _weights(study: Study, scored: Selection) -> tuple[Array, int]:
    """Audits stand for the auto-approved documents. Also, how many those are if none does."""
    delivered = groups.delivered(study.documents)
    _, automatic = flow.kinds_of(delivered.where(~delivered["seen_in_training"]), study.audits)
    weights = np.ones(len(scored.loaded.facts))
    for documents, rate in automatic.audits:
        weights[documents.rows] = 1 / rate
    return weights[scored.rows], 0 if automatic.audits else len(automatic.documents)


def _review_seconds(study: Study, scored: Selection, errors: Array) -> Array | None:
    """What each document's review took, or would have taken."""
    recorded = scored["review_seconds"]
    known = recorded[~np.isnan(recorded)]
    fit = fit_time(scored)
    if fit and fit.verification_seconds > 0 and (fit.seconds_per_touch or 0) >= 0:
        expected: Any = fit.verification_seconds + (fit.seconds_per_touch or 0) * errors
    elif len(known):
        expected = known.mean()
    elif (expected := Savings(study).seconds_per_review) is None:
        return None
    return np.where(np.isnan(recorded), expected, recorded)


def _net_saving(study: Study, hours: float | None, errors: float) -> float | None:
    """Against reviewing everything: the reviews that are spared are the work not done by hand."""
    if hours is None:
        return None
    assumed = study.assumptions
    spared = Effort(
        delivered=1,
        manual_seconds=hours * 3600,
        review_seconds=0,
        hourly_cost=assumed.hourly_cost,
        escaped_errors=errors,
        error_cost=assumed.error_cost,
    )
    return float(spared.saving)
