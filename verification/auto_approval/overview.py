"""Where a type's auto-approval stands, for its page and the API."""

from typing import Any, NamedTuple

from documents.models import BUILT_IN
from extraction.versioning.versions import published
from scoring.printers.display import percent
from verification.auto_approval.deciding import describe_shortfall
from verification.auto_approval.evidence import Predictor, assess
from verification.models import AutoApproval, Evidence, TypePolicy


class PolicyStatus(NamedTuple):
    is_approving: bool
    text: str


def evidence_by_extractor(policy: TypePolicy) -> list[dict[str, Any]]:
    """What the target would do for the published model, and for each outside extractor seen."""
    document_type = policy.document_type
    version = published(document_type.name)
    own = Evidence.objects.filter(definition__in=document_type.definitions.all())
    sources = sorted(own.exclude(source=BUILT_IN).values_list("source", flat=True).distinct())
    return [
        _describe(Predictor(document_type.definition, source, number), policy)
        for source, number in [
            (BUILT_IN, version.number if version else None),
            *((name, None) for name in sources),
        ]
    ]


def status_of(policy: TypePolicy, evidence: list[dict[str, Any]]) -> PolicyStatus:
    """Whether documents pass now, and why, in one line."""
    if policy.auto_approval == AutoApproval.FIXED:
        return PolicyStatus(True, "Approving now: documents that meet your fixed thresholds.")
    why = policy.stopped_because or "It is turned off."
    if policy.auto_approval == AutoApproval.TARGET:
        best = max(evidence, key=lambda each: (not each["shortfall"], each["documents"]))
        if not (why := best["shortfall"]):
            return PolicyStatus(
                True,
                f"Approving now: documents at least {percent(best['threshold'])} sure, which the "
                f"evidence shows to meet the target of {percent(policy.target)}.",
            )
    if policy.trust_e_invoices:
        return PolicyStatus(True, f"Approving e-invoices from confirmed senders only. {why}")
    return PolicyStatus(False, f"Not approving now. {why}")


def _describe(predictor: Predictor, policy: TypePolicy) -> dict[str, Any]:
    assessment = assess(predictor, policy.goal)
    values, falls_short = assessment.values_per_document, assessment.choice.threshold is None
    return {
        "source": predictor.source,
        "model_version": predictor.model_version,
        "gold_or_audited": assessment.independent,
        "reviewed": assessment.reviews,
        "uses_reviews": assessment.choice.catch_rate is not None,
        "values_per_document": values,
        # In 100 documents.
        "errors_allowed": values and 100 * values * (1 - policy.target),
        "uncovered_fields": sorted(assessment.unproven),
        "shortfall": describe_shortfall(assessment, policy) if falls_short else None,
        **assessment.choice._asdict(),
    }
