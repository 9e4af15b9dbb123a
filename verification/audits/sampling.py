"""Which finished documents are audited."""

import random

from documents.models import Document, ValueSet
from verification.models import Audit
from verification.policies import policy_of


def draw_for_audit(document: Document, final: ValueSet) -> None:
    """Call in the transaction that delivers real work. A document has one chance, its first."""
    if final.revision > 1:
        unbegun = Audit.objects.filter(document=document, is_open=True, fields__isnull=True)
        unbegun.update(definition=final.definition)
        return
    rate = policy_of(final.definition.document_type_id).audit_rate
    if random.random() < rate:
        Audit.objects.create(document=document, definition=final.definition, rate=rate)
