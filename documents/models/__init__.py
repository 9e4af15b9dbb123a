from documents.models.batches import Batch, Mode, SuppliedRecord
from documents.models.documents import Document, Stage, State, StoredPage, ValueSet
from documents.models.jobs import Job, StepTotals, WorkerPulse
from documents.models.types import Definition, DocumentType

__all__ = [
    "Batch",
    "Definition",
    "Document",
    "DocumentType",
    "Job",
    "Mode",
    "Stage",
    "State",
    "StepTotals",
    "StoredPage",
    "SuppliedRecord",
    "ValueSet",
    "WorkerPulse",
]
