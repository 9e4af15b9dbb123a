from verification.models.approvals import ApprovalReminder, SecondApproval
from verification.models.audits import Audit, Recusal
from verification.models.log import ReviewAction, ReviewEvent, TouchPoint
from verification.models.policies import AutoApproval, Decision, Evidence, TypePolicy
from verification.models.retention import Retention
from verification.models.reviews import Draft, Review, ReviewDate, Skip, Suggestion

__all__ = [
    "ApprovalReminder",
    "Audit",
    "AutoApproval",
    "Decision",
    "Draft",
    "Evidence",
    "Recusal",
    "Retention",
    "Review",
    "ReviewAction",
    "ReviewDate",
    "ReviewEvent",
    "SecondApproval",
    "Skip",
    "Suggestion",
    "TouchPoint",
    "TypePolicy",
]
