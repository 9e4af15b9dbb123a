"""Switching auto-approval off when audits show that it misses its target."""

from django.utils import timezone

from accounts.changes import log_change
from documents.models import DocumentType, State
from scoring.printers.display import counted, percent
from verification.auto_approval.evidence import audited
from verification.models import AutoApproval
from verification.policies import policy_of

# A long good record must not hide a sudden drop, so the latest audits are judged alone as well.
LATEST = 20


def stop_if_missing_target(document_type: DocumentType) -> None:
    """Call in the transaction that settles an audit of an auto-approved document."""
    policy = policy_of(document_type.pk)
    if not policy.approves:
        return
    from scoring.measures.auto_approval import shows_target_missed

    since = audited(
        document_type.pk, State.AUTO_APPROVED, document__decision__at__gte=policy.turned_on_at
    )
    for audits in (since, since[:LATEST]):
        if shows_target_missed(audits, policy.target):
            errors = sum(audit.errors for audit in audits)
            right = 1 - errors / sum(audit.values for audit in audits)
            policy.auto_approval = AutoApproval.OFF
            policy.stopped_because = (
                f"Switched itself off on {timezone.localdate():%-d %b %Y}: "
                f"{counted(len(audits), 'audit')} found {percent(right)} of values right, "
                f"against a target of {percent(policy.target)}."
            )
            policy.save(update_fields=["auto_approval", "stopped_because"])
            log_change(None, f"Auto-approval of {document_type.name}: {policy.stopped_because}")
            return
