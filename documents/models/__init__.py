from documents.models.batches import Batch, Mode, Purpose, SuppliedRecord
from documents.models.documents import (
    BUILT_IN,
    ChangedDocument,
    Document,
    Stage,
    State,
    StoredEnclosure,
    StoredPage,
    Truth,
    ValueSet,
)
from documents.models.jobs import Job, StepTotals, WorkerPulse
from documents.models.search import SearchEntry
from documents.models.types import Definition, DocumentType

__all__ = [
    "BUILT_IN",
    "Batch",
    "ChangedDocument",
    "Definition",
    "Document",
    "DocumentType",
    "Job",
    "Mode",
    "Purpose",
    "SearchEntry",
    "Stage",
    "State",
    "StepTotals",
    "StoredEnclosure",
    "StoredPage",
    "SuppliedRecord",
    "Truth",
    "ValueSet",
    "WorkerPulse",
]
