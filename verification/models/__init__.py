from verification.models.audits import Audit, Recusal
from verification.models.log import Action, Event, TouchPoint
from verification.models.policies import AutoApproval, Decision, TypePolicy
from verification.models.retention import Retention
from verification.models.reviews import Draft, Review, ReviewDate, Skip
from verification.models.suppliers import SupplierEntry

__all__ = [
    "Action",
    "Audit",
    "AutoApproval",
    "Decision",
    "Draft",
    "Event",
    "Recusal",
    "Retention",
    "Review",
    "ReviewDate",
    "Skip",
    "SupplierEntry",
    "TouchPoint",
    "TypePolicy",
]
