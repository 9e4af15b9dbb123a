from metrics.models.assumptions import SavedAssumption
from metrics.models.outcomes import (
    ERASED_UNREVIEWED,
    WITHDRAWN,
    AuditResult,
    FieldOutcome,
    Outcome,
    OutcomeSum,
    Run,
    ValueOutcome,
)
from metrics.models.subscriptions import Subscription

__all__ = [
    "ERASED_UNREVIEWED",
    "WITHDRAWN",
    "AuditResult",
    "FieldOutcome",
    "Outcome",
    "OutcomeSum",
    "Run",
    "SavedAssumption",
    "Subscription",
    "ValueOutcome",
]
