"""The sets of documents that figures rest on. A figure and its list of documents share these."""

from typing import Any

from django.db.models import Q

from documents.models import State, Truth
from metrics.models import WITHDRAWN, AuditResult
from metrics.outcomes.rows import WAITING


class Group:
    """Each condition names a column of `Dimensions`, or `latest`, and gives its value or values."""

    def __init__(self, title: str, *within: "Group", **conditions: Any) -> None:
        self.title = title
        self.conditions: dict[str, tuple[Any, ...]] = {}
        for group in within:
            self.conditions |= group.conditions
        for name, wanted in conditions.items():
            self.conditions[name] = wanted if isinstance(wanted, tuple) else (wanted,)

    @property
    def q(self) -> Q:
        return Q(**{f"{name}__in": wanted for name, wanted in self.conditions.items()})


_TRUTHS = (Truth.GOLD, Truth.AUDIT, Truth.REVIEW)
_DELIVERED = (State.APPROVED, State.AUTO_APPROVED)
_TURNED_DOWN = (State.REJECTED, WITHDRAWN)

everything = Group("All documents")
extracted = Group("Documents that say how well the extractor does", e_invoice=False)
unseen = Group("Documents new to the model", extracted, seen_in_training=False)
scored = Group("Documents with a truth to compare with", unseen, truth=_TRUTHS, latest=True)
checked = Group("Finished documents with gold or a settled audit", unseen, final_checked=True)
seen = Group("Documents that the model had learned from", truth=_TRUTHS, seen_in_training=True)
e_invoices = Group("Documents read from an e-invoice's data", e_invoice=True, latest=True)
e_invoices_scored = Group("E-invoices with a truth to compare with", e_invoices, truth=_TRUTHS)
reviewed = Group("Reviewed documents", extracted, reviewed=True)
all_reviewed = Group("Reviewed documents, e-invoices among them", reviewed=True)
reviewed_checked = Group("Reviewed documents with gold or a settled audit", reviewed, checked)
handled = Group(
    "Documents that a reviewer finished",
    state=(State.APPROVED, State.SPLIT, *_TURNED_DOWN),
    automatic=False,
)
all_rejected = Group("Rejected documents", state=State.REJECTED)
waiting = Group("Documents that wait for a person", state=WAITING)
failed = Group("Documents that failed", state=State.FAILED)
auto_approved = Group("Auto-approved documents", state=State.AUTO_APPROVED)
auto_checked = Group("Auto-approved documents with gold or a settled audit", auto_approved, checked)
unsettled = Group("Documents with an unsettled audit", audit=AuditResult.UNSETTLED)

real_work = Group("Live work", real_work=True)
finished = Group("Finished documents", real_work, state=(*_DELIVERED, *_TURNED_DOWN))
delivered = Group("Delivered documents", real_work, state=_DELIVERED)
opened = Group("Documents that took a reviewer's time", real_work, handled)
straight = Group("Documents that nobody opened", finished, automatic=True)
rejected = Group("Rejected documents", real_work, all_rejected)
approved = Group("Documents approved by a reviewer", real_work, all_reviewed)
keyed = Group("Audited documents", real_work, audit=tuple(filter(None, AuditResult)))
audited = Group(
    "Documents with a settled audit",
    delivered,
    audit=(AuditResult.AGREED, AuditResult.SETTLED),
    final_checked=True,
)
audit_sample = Group("Audited documents that the estimate rests on", audited, unseen)
sampled = Group("Delivered documents that were reviewed or audited", delivered, scored)

GROUPS = {name: group for name, group in globals().items() if isinstance(group, Group)}
