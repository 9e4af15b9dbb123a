"""The audits' own numbers, as arrays that line up with a selection of documents."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Case, Exists, IntegerField, OuterRef, Q, When
from django.db.models.functions import Cast

from documents.models import Document
from metrics.analysis.selection import Array, Selection
from verification.models import Audit

_UNSETTLED = Q(settled_at=None)
_ERASED = Document.objects.filter(pk=OuterRef("pk"), erased_at__isnull=False)
_COLUMNS: dict[str, Any] = {
    "document": "document",
    "type": "definition__document_type",
    "auditor": "auditor",
    "seconds": "seconds",
    "rate": "rate",
    "own_errors": "own_errors",
    "disputed": Cast("disputed", IntegerField()),
    "settled": Case(When(_UNSETTLED, then=0), default=1),
    "abandoned": Case(When(_UNSETTLED & Exists(_ERASED), then=1), default=0),
}


@dataclass(frozen=True)
class AuditLog:
    """The audits that somebody has keyed, by document. `log["seconds"]` is NaN where unknown."""

    columns: Mapping[str, Array]

    def __len__(self) -> int:
        return len(self["document"])

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def where(self, keep: Array) -> "AuditLog":
        return AuditLog({name: column[keep] for name, column in self.columns.items()})

    def waiting(self) -> "AuditLog":
        """The disputes that a manager can still settle."""
        return self.where((self["settled"] == 0) & (self["abandoned"] == 0))

    def of(self, documents: Selection) -> "AuditLog":
        ids = self["document"].astype(np.int64)
        return self.where(np.isin(ids, documents["document"], kind="table"))

    def column_for(self, documents: Selection, name: str, missing: float) -> Array:
        """One of the log's columns, with an item for each of the documents."""
        if not len(self):
            return np.full(len(documents), missing)
        at = np.searchsorted(self["document"], documents["document"]).clip(max=len(self) - 1)
        values = self[name][at].astype(float)
        found = (self["document"][at] == documents["document"]) & ~np.isnan(values)
        return np.where(found, values, missing)


def load_audits() -> AuditLog:
    keyed = Audit.objects.filter(is_open=False, auditor__isnull=False).order_by("pk")
    rows = np.array(list(keyed.values_list(*_COLUMNS.values())), np.float64)
    return AuditLog(dict(zip(_COLUMNS, rows.reshape(-1, len(_COLUMNS)).T, strict=True)))
