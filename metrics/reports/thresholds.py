"""What accepting everything above a confidence would have done."""

from collections.abc import Callable

from django import forms
from django.http import Http404

from metrics.analysis import flow, groups
from metrics.analysis.savings import fit_time
from metrics.analysis.scope import ReportScope
from metrics.analysis.selection import OutcomeSelection
from metrics.filters import filled_in
from metrics.outcomes.rows import PASSING, PASSING_TIME, THRESHOLDS
from scoring.measures.blocks import Block
from scoring.measures.estimates import allow_for_skew
from scoring.measures.intervals import Moments, ratio_interval
from scoring.measures.outcomes import ratio
from scoring.measures.totals import Measure

PER = 1000
USUAL_THRESHOLD = 0.9
# A handful of faultless documents is luck, and no reason to name their threshold the best.
FEWEST_FOR_A_PEAK = 30

_RIGHT = {"correct": 1}
_ERRORS = {"wrong": 1, "spurious": 1, "missed": 1}
_PUBLISHED = {"correct": 1, "wrong": 1, "spurious": 1}
_TRUE = {"correct": 1, "wrong": 1, "missed": 1}


class ThresholdForm(forms.Form):
    field = forms.CharField(required=False)
    threshold = forms.FloatField(required=False, min_value=0, max_value=1)


def build(scope: ReportScope) -> Block:
    options, scored = filled_in(ThresholdForm(scope.query)), scope.documents[groups.scored]
    choices = {
        f"{scope.type_name(pk)}.{path}": (pk, path)
        for pk, fields in scope.fields_by_type.items()
        for path, field in fields.items()
        if not field.is_table
    }
    chosen, whole = options.get("field", ""), _by_document(scope)
    if chosen and chosen not in choices and not _is_defined(scope, chosen):
        raise Http404("There is no such field. Name it like invoice.total.")
    type_id, path = choices.get(chosen) or (None, None)
    own = scored.where(lambda part: part.document_type_id == type_id) if chosen else scored
    best: float = (whole or {}).get("best_threshold") or USUAL_THRESHOLD
    wanted = options.get("threshold", best)
    return {
        **scope.heading(),
        "documents": len(scored),
        "field": chosen or None,
        "threshold": min(THRESHOLDS, key=lambda threshold: abs(threshold - wanted)),
        "fields": [
            {"name": name, "type": scope.type_name(key[0]), "title": scope.field_title(*key)}
            for name, key in choices.items()
        ],
        "values": scope.figures(own).confidence(path, THRESHOLDS),
        "whole_documents": whole,
        "currency": scope.assumptions.currency,
    }


def _is_defined(scope: ReportScope, field: str) -> bool:
    name, _, path = field.partition(".")
    return any(each.name == name and path in each.schema.paths for each in scope.types.values())


def _by_document(scope: ReportScope) -> Block | None:
    """A document passes if its least confident value does. Money is for PER documents.

    Every document's confidence is stored, so the share that passes is a count. Only the errors
    of auto-approved documents are estimated, from their audits.
    """
    _, automatic = flow.routes(scope.documents)
    known = scope.documents[groups.scored].where(lambda p: not (p.automatic and p.real_work))
    everything = OutcomeSelection([*known.parts, *automatic.documents.parts])
    if not everything.sums(PASSING).keys() - {-1}:
        return None
    audited = OutcomeSelection([part for own, _ in automatic.audits for part in own.parts])
    samples = [(_passing(own, PASSING), rate) for own, rate in automatic.audits]
    exact, unseen = _passing(known, PASSING), _passing(automatic.documents, PASSING)
    raw = _passing(OutcomeSelection([*known.parts, *audited.parts]), PASSING)
    times, seconds_of = _passing(everything, PASSING_TIME), _review_seconds(scope, everything)

    def estimated(threshold: float) -> Moments:
        """The audits of those that pass stand for them; failing any, all the audits do."""
        for level in (threshold, -1):
            if weight := sum(own[level].documents / rate for own, rate in samples):
                scale = unseen[threshold].documents / weight
                parts = (own[level].scaled(scale / rate) for own, rate in samples if scale)
                return sum(parts, exact[threshold])
        return exact[threshold]

    all_true, scale = estimated(-1).total(_TRUE), PER / len(everything)
    rows: list[Block] = []
    for threshold in THRESHOLDS:
        own, seconds = estimated(threshold), seconds_of(times[threshold])
        right, errors = own.total(_RIGHT), own.total(_ERRORS) * scale
        values = raw[threshold].total(_RIGHT | _ERRORS) or raw[-1].total(_RIGHT | _ERRORS)
        share = ratio(right, own.total(_RIGHT | _ERRORS))
        hours = None if seconds is None else seconds * scale / 3600
        rows.append(
            {
                "threshold": threshold,
                "documents": raw[threshold].documents,
                "passing": times[threshold].documents,
                "automated": times[threshold].documents / len(everything),
                "estimated": unseen[threshold].documents > 0,
                "precision": ratio(right, own.total(_PUBLISHED)),
                "recall": ratio(right, all_true),
                "right": share,
                "right_interval": allow_for_skew(
                    share, ratio_interval(own, _RIGHT, _RIGHT | _ERRORS, values=values)
                ),
                "escaped_errors": errors,
                "hours_saved": hours,
                "net_saving": None if hours is None else _net_saving(scope, hours, errors),
            }
        )
    gains = [r for r in rows if (r["net_saving"] or 0) > 0 and r["documents"] >= FEWEST_FOR_A_PEAK]
    best = max(reversed(gains), key=lambda row: row["net_saving"], default=None)
    return {
        "per": PER,
        "thresholds": rows,
        "best_threshold": best and best["threshold"],
        "fewest_for_best": FEWEST_FOR_A_PEAK,
        "unchecked": 0 if automatic.audits else len(automatic.documents),
        "documents": len(known) + len(audited),
        "represents": len(everything),
        "truth": everything.truth,
    }


def _passing(documents: OutcomeSelection, measure: Measure) -> dict[float, Moments]:
    """For each threshold, the documents that reach it. All of them reach -1."""
    found, total, reached = documents.by_key(measure), Moments(), {}
    for threshold in (*reversed(THRESHOLDS), -1):
        total = reached[threshold] = total + found[threshold] if threshold in found else total
    return reached


def _review_seconds(
    scope: ReportScope, documents: OutcomeSelection
) -> Callable[[Moments], float | None]:
    """What some reviews took, or would have taken, from their moments of PASSING_TIME."""
    fit, timed = fit_time(documents), documents.amounts("review_seconds")
    assumed, each_touch = scope.assumptions.seconds_per_review, 0.0
    usual = ratio(timed.total({"amount": 1}), timed.documents) or assumed
    if fit and fit.verification_seconds > 0 and (fit.seconds_per_touch or 0) >= 0:
        usual, each_touch = fit.verification_seconds, fit.seconds_per_touch or 0

    def seconds(own: Moments) -> float | None:
        if usual is None:
            return None
        untimed = own.documents - own.total({"timed": 1})
        return own.total({"seconds": 1, "untimed_errors": each_touch}) + untimed * float(usual)

    return seconds


def _net_saving(scope: ReportScope, hours: float, errors: float) -> float:
    """Against reviewing everything."""
    assumed = scope.assumptions
    return hours * float(assumed.hourly_cost) - errors * float(assumed.error_cost)
