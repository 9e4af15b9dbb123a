"""`classification`."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from scoring.measures.classification import classification_block
from scoring.plugins import CountingCalculator, Document, Report


class Classification(CountingCalculator):
    def count(self, document: Document) -> Sequence[Hashable]:
        if document.labels is None:
            return []
        confidence = document.prediction.type_confidence if document.prediction else None
        return [(*document.labels, confidence)]

    def finish(self, total: Counter[Any]) -> Report:
        names = [schema.name for schema in self.settings.schemas]
        return {"classification": classification_block(total, names, self.settings.truth)}
