"""Where a type's auto-approval stands, for its page and the API."""

from typing import Any

from documents.models import BUILT_IN, DocumentType
from extraction.versioning.versions import published
from metrics.models import Outcome
from metrics.outcomes import catch_up
from verification.auto_approval.deciding import describe_shortfall
from verification.auto_approval.evidence import Extractor, standing_of


def evidence_by_extractor(document_type: DocumentType, target: float) -> list[dict[str, Any]]:
    """What the target would do for the published model, and for each outside extractor seen."""
    version = published(document_type.name)
    catch_up()
    outside = Outcome.objects.filter(document_type=document_type).exclude(source__in=("", BUILT_IN))
    sources = sorted(outside.values_list("source", flat=True).distinct())
    return [
        _describe(Extractor(document_type.definition, source, number), target)
        for source, number in [
            (BUILT_IN, version.number if version else None),
            *((name, None) for name in sources),
        ]
    ]


def _describe(extractor: Extractor, target: float) -> dict[str, Any]:
    standing = standing_of(extractor, target)
    values, falls_short = standing.values_per_document, standing.choice.threshold is None
    return {
        "source": extractor.source,
        "model_version": extractor.model_version,
        "gold_or_audited": standing.independent,
        "reviewed": standing.reviews,
        "values_per_document": values,
        # In 100 documents.
        "errors_allowed": values and 100 * values * (1 - target),
        "uncovered_fields": sorted(standing.unproven),
        "shortfall": describe_shortfall(standing, target) if falls_short else None,
        **standing.choice._asdict(),
    }
