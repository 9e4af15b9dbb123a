"""Which finished documents are audited."""

import random
from collections import Counter

from documents.models import Document, ValueSet
from documents.values import RevisionSource
from scoring.measures.auto_approval import audit_chance, confidences_by_path
from verification.models import Audit, AutoApproval
from verification.policies import policy_of


def draw_for_audit(document: Document, final: ValueSet) -> None:
    """Call in the transaction that delivers real work. A document has one chance, its first."""
    if final.revision > 1:
        unbegun = Audit.objects.filter(document=document, is_open=True, fields__isnull=True)
        unbegun.update(definition=final.definition)
        return
    policy = policy_of(final.definition.document_type_id)
    rate, is_reviewed = policy.audit_rate, final.source == RevisionSource.REVIEW
    if policy.auto_approval == AutoApproval.TARGET and is_reviewed and document.machine:
        confidence = policy.goal.lowest(confidences_by_path(document.machine.record))
        if (raised := audit_chance(rate, confidence, Counter())) > rate:
            sought = Audit.objects.filter(definition__document_type=policy.pk, rate=raised)
            rate = audit_chance(rate, confidence, Counter({raised: sought.count()}))
    if random.random() < rate:
        Audit.objects.create(document=document, definition=final.definition, rate=rate)
