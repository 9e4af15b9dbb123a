"""Switching auto-approval off when audits show that it misses its target."""

from django.utils import timezone

from accounts.changes import log_change
from documents.models import DocumentType
from scoring.measures.auto_approval import CheckedDocument, shows_target_missed
from scoring.printers.display import counted, percent
from verification.auto_approval.evidence import MOST_DOCUMENTS
from verification.models import AutoApproval, Evidence
from verification.policies import policy_of

# A long good record must not hide a sudden drop, so the latest audits are judged alone as well.
LATEST = 20


def stop_if_missing_target(document_type: DocumentType) -> None:
    """Call in the transaction that settles an audit of an auto-approved document."""
    policy = policy_of(document_type.pk)
    if not policy.approves:
        return
    audited = Evidence.objects.filter(
        definition__document_type=document_type,
        basis=Evidence.Basis.AUDIT,
        was_auto_approved=True,
        document__decision__at__gte=policy.turned_on_at,
    )
    rows = audited.order_by("-checked_at").values_list("counts", flat=True)[:MOST_DOCUMENTS]
    since = [CheckedDocument(*policy.goal.add_up(counts)) for counts in rows]
    for audits in (since, since[:LATEST]):
        if shows_target_missed(audits, policy.target):
            errors = sum(audit.errors for audit in audits)
            right = 1 - errors / sum(audit.values for audit in audits)
            policy.auto_approval, policy.trust_e_invoices = AutoApproval.OFF, False
            policy.stopped_because = (
                f"Switched itself off on {timezone.localdate():%-d %b %Y}: "
                f"{counted(len(audits), 'audit')} found {percent(right)} of {policy.unit} right, "
                f"against a target of {percent(policy.target)}."
            )
            policy.save(update_fields=["auto_approval", "trust_e_invoices", "stopped_because"])
            log_change(None, f"Auto-approval of {document_type.name}: {policy.stopped_because}")
            return
