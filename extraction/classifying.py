"""Choosing a document's type, and whether a person has to check the choice."""

from collections.abc import Sequence
from dataclasses import dataclass

from documents.models import Document, DocumentType
from extraction.confirmed import confirmed_for
from extraction.engine.classification import THRESHOLD, classify
from extraction.engine.fingerprints import similarity
from extraction.models import CLASSIFIER, ExtractionContext, ModelVersion
from extraction.versioning.versions import in_use, policy_of
from reading.pages import Page

# A document this similar to a confirmed one takes its type.
SAME_KIND = 0.5
_MOST_RECENT = 500


@dataclass(frozen=True)
class TypeChoice:
    document_type: DocumentType
    confidence: float
    unsure: bool


def choose_type(
    document: Document, pages: Sequence[Page], context: ExtractionContext
) -> TypeChoice:
    """Writes nothing, but notes the classifier's version in `context`."""
    types = {
        kind.name: kind for kind in DocumentType.objects.select_related("current").order_by("pk")
    }
    context.classifier, classifier = in_use(CLASSIFIER, document.batch)
    guess = classify(pages, [kind.schema for kind in types.values()], classifier)
    name, confidence, novel = guess.type, guess.confidence, guess.novel
    is_pinned = context.classifier and context.classifier.pk == document.batch.pinned_version
    if not is_pinned:
        likeness, confirmed = _closest_since(context.classifier, bytes(context.fingerprint))
        if likeness >= SAME_KIND:
            confidence = max(confidence, likeness) if confirmed == name else likeness
            name, novel = confirmed, False
    return TypeChoice(types[name], float(confidence), novel or confidence < threshold())


def threshold() -> float:
    chosen = policy_of(CLASSIFIER).threshold
    return THRESHOLD if chosen is None else chosen


def _closest_since(version: ModelVersion | None, fingerprint: bytes) -> tuple[float, str]:
    """Reviews that the classifier has not been trained on yet take effect through this."""
    recent = confirmed_for(CLASSIFIER).filter(pk__gt=version.last_confirmed if version else 0)
    rows = recent.order_by("-pk").values_list("fingerprint", "document_type__name")[:_MOST_RECENT]
    scored = ((similarity(fingerprint, bytes(other)), name) for other, name in rows)
    return max(scored, key=lambda pair: pair[0], default=(0.0, ""))
