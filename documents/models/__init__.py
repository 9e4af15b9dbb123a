from documents.models.batches import Batch, Mode, SuppliedRecord
from documents.models.delivery import (
    Attempt,
    Event,
    Export,
    FeedEntry,
    Message,
    MessageStatus,
    Webhook,
)
from documents.models.documents import BUILT_IN, Document, Stage, State, StoredPage, ValueSet
from documents.models.jobs import Job, StepTotals, WorkerPulse
from documents.models.outcomes import Outcome, Truth
from documents.models.types import Definition, DocumentType

__all__ = [
    "BUILT_IN",
    "Attempt",
    "Batch",
    "Definition",
    "Document",
    "DocumentType",
    "Event",
    "Export",
    "FeedEntry",
    "Job",
    "Message",
    "MessageStatus",
    "Mode",
    "Outcome",
    "Stage",
    "State",
    "StepTotals",
    "StoredPage",
    "SuppliedRecord",
    "Truth",
    "ValueSet",
    "Webhook",
    "WorkerPulse",
]
